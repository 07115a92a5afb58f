"""A few orders that break each row rule once. The generator's break only five, so a tool could skip the rest unseen."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harness.orders import CSV, PARQUET, write_truth

VALID: dict[str, object] = {
    "pedido_id": "P-0",
    "cliente_id": 1,
    "data_pedido": date(2020, 1, 1),
    "uf": "SP",
    "categoria": "ç" * 40,
    "preco_unitario": Decimal("0.01"),
    "quantidade": 1000,
    "status": "pago",
    "atualizado_em": datetime.fromisoformat("2025-01-01 00:00:00"),
}
FAULTS: dict[str, object] = {f"{name}.required": None for name in VALID if name != "categoria"} | {
    "pedido_id.pattern": "P-1x",
    "data_pedido.minimum": date(2019, 12, 31),
    "uf.invalidValues": "sp",
    "categoria.maxLength": "x" * 41,
    "preco_unitario.exclusiveMinimum": Decimal("0.00"),
    "quantidade.minimum": 0,
    "quantidade.maximum": 1001,
    "status.invalidValues": "perdido",
}
NARROWED = {"preco_unitario": pa.decimal128(12, 2), "quantidade": pa.int32()}


def make_every_fault(folder: Path) -> None:
    rows = [
        VALID | {"pedido_id": f"P-{at}", rule.partition(".")[0]: value}
        for at, (rule, value) in enumerate(FAULTS.items(), start=1)
    ]
    # The two valid rows tie on their key, and only the later line gives the right revenue.
    rows += [VALID, VALID | {"categoria": None, "preco_unitario": Decimal("1299.90"), "quantidade": 1}]
    rows.append(VALID | {"pedido_id": "P-99", "status": "cancelado"})
    columns = {name: pa.array([row[name] for row in rows], NARROWED.get(name)) for name in VALID}
    pq.write_table(pa.table(columns), folder / PARQUET)
    lines = [";".join(VALID), *(";".join("" if each is None else str(each) for each in row.values()) for row in rows)]
    (folder / CSV).write_text("\n".join(lines).replace("1299.90", "1.299,90") + "\n", "utf-8")
    test = {"rows": len(rows), "pedido_id.unique": 1} | dict.fromkeys(FAULTS, 1)
    counts = {"bronze": len(rows), "silver": 1, "invalid": len(FAULTS), "duplicate": 1, "dropped": 1}
    write_truth(folder, test, counts | {"sum_receita": "1299.90"})
