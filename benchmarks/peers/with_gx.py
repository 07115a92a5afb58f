"""with_gx.py FILE: Great Expectations on pandas, in the only types whose bounds it does not test row by row."""

import json
import sys
from datetime import datetime

import great_expectations as gx
import great_expectations.expectations as expect
import pyarrow as pa
import pyarrow.parquet as pq
from vocabulary import ORDER_ID, STATUSES, UFS

REQUIRED = ["pedido_id", "cliente_id", "data_pedido", "uf", "preco_unitario", "quantidade", "status", "atualizado_em"]
VECTORIZED = {"data_pedido": pa.timestamp("ns"), "preco_unitario": pa.float64(), "quantidade": pa.int64()}
between, among = expect.ExpectColumnValuesToBeBetween, expect.ExpectColumnValuesToBeInSet
EXPECTATIONS = {f"{name}.required": expect.ExpectColumnValuesToNotBeNull(column=name) for name in REQUIRED} | {
    "columns": expect.ExpectTableColumnsToMatchSet(column_set=[*REQUIRED, "categoria"], exact_match=False),
    "rows": expect.ExpectTableRowCountToBeBetween(min_value=1),
    "pedido_id.unique": expect.ExpectColumnProportionOfUniqueValuesToBeBetween(column="pedido_id", min_value=1),
    "pedido_id.pattern": expect.ExpectColumnValuesToMatchRegex(column="pedido_id", regex=ORDER_ID),
    "data_pedido.minimum": between(column="data_pedido", min_value=datetime.fromisoformat("2020-01-01")),
    "uf.invalidValues": among(column="uf", value_set=UFS),
    "categoria.maxLength": expect.ExpectColumnValueLengthsToBeBetween(column="categoria", max_value=40),
    "preco_unitario.exclusiveMinimum": between(column="preco_unitario", min_value=0, strict_min=True),
    "quantidade.minimum": between(column="quantidade", min_value=1),
    "quantidade.maximum": between(column="quantidade", max_value=1000),
    "status.invalidValues": among(column="status", value_set=STATUSES),
}

context = gx.get_context(mode="ephemeral")
context.variables.progress_bars = {"globally": False}
for name, expectation in EXPECTATIONS.items():
    expectation.meta = {"name": name}
suite = gx.ExpectationSuite("pedidos", expectations=list(EXPECTATIONS.values()))
table = pq.read_table(sys.argv[1])
table = table.cast(pa.schema((field.name, VECTORIZED.get(field.name, field.type)) for field in table.schema))
frame = table.to_pandas(self_destruct=True)
batch = context.data_sources.add_pandas("bench").read_dataframe(frame)
answer = {}
for result in batch.validate(suite, result_format="BASIC").results:
    name, found = result.expectation_config.meta["name"], result.result
    if name == "rows":
        answer[name] = found["observed_value"]
    elif name == "pedido_id.unique" and not result.success:
        answer[name] = round((1 - found["observed_value"]) * frame["pedido_id"].count())
    elif not result.success:
        answer[name] = found["unexpected_count"]
print(json.dumps(answer))
