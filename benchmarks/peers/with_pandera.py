"""with_pandera.py FILE: pandera on Polars, a column at a time: as fast as all at once, and in less memory."""

import json
import sys
from datetime import date

import pandera.polars as pa
import polars as pl
from pandera.errors import SchemaErrors
from vocabulary import ORDER_ID, STATUSES, UFS

COLUMNS = {
    "pedido_id": pa.Column(pl.String, pa.Check.str_matches(ORDER_ID, error="pattern"), unique=True),
    "cliente_id": pa.Column(pl.Int64),
    "data_pedido": pa.Column(pl.Date, pa.Check.ge(date(2020, 1, 1), error="minimum")),
    "uf": pa.Column(pl.String, pa.Check.isin(UFS, error="invalidValues")),
    "categoria": pa.Column(pl.String, pa.Check.str_length(max_value=40, error="maxLength"), nullable=True),
    "preco_unitario": pa.Column(pl.Decimal(12, 2), pa.Check.gt(0, error="exclusiveMinimum")),
    "quantidade": pa.Column(pl.Int32, [pa.Check.ge(1, error="minimum"), pa.Check.le(1000, error="maximum")]),
    "status": pa.Column(pl.String, pa.Check.isin(STATUSES, error="invalidValues")),
    "atualizado_em": pa.Column(pl.Datetime("us")),
}

answer = {}
for name, column in COLUMNS.items():
    values = pl.read_parquet(sys.argv[1], columns=[name])
    answer["rows"] = len(values)
    try:
        pa.DataFrameSchema({name: column}).validate(values, lazy=True)
    except SchemaErrors as errors:
        for error in errors.schema_errors:
            cases = error.failure_cases
            if error.check == "field_uniqueness":  # it lists every row of a key that repeats
                answer[f"{name}.unique"] = len(cases) - cases.n_unique()
            else:
                answer[f"{name}.{'required' if error.check == 'not_nullable' else error.check.error}"] = len(cases)
print(json.dumps(answer))
