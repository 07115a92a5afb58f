"""with_dataframely.py CSV FOLDER: Polars parses and dedupes, dataframely judges, and FOLDER gets Silver and rejects."""

import sys
from datetime import date
from pathlib import Path

import dataframely as dy
import polars as pl
from vocabulary import ORDER_ID, STATUSES, UFS


class Orders(dy.Schema):
    pedido_id = dy.String(regex=ORDER_ID)
    cliente_id = dy.Int64()
    data_pedido = dy.Date(min=date(2020, 1, 1))
    uf = dy.Enum(UFS)
    categoria = dy.String(check=lambda text: text.str.len_chars() <= 40)  # its max_length counts bytes
    preco_unitario = dy.Decimal(12, 2, min_exclusive=0)
    quantidade = dy.Int64(min=1, max=1000)
    status = dy.Enum(STATUSES)
    atualizado_em = dy.Datetime()
    receita = dy.Decimal(18, 2)


def parsed(file: str) -> pl.LazyFrame:
    """What does not parse is null, which the schema refuses."""
    price = pl.col("preco_unitario")
    with_point = price.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True)
    either = pl.when(price.str.contains(",", literal=True)).then(with_point).otherwise(price)
    typed = pl.scan_csv(file, separator=";", infer_schema=False).with_columns(
        pl.col("cliente_id", "quantidade").cast(pl.Int64, strict=False),
        pl.col("data_pedido").str.to_date("%Y-%m-%d", strict=False),
        pl.col("uf").cast(pl.Enum(UFS), strict=False),
        pl.col("categoria").fill_null("Sem categoria"),
        either.cast(pl.Decimal(12, 2), strict=False),
        pl.col("status").cast(pl.Enum(STATUSES), strict=False),
        pl.col("atualizado_em").str.to_datetime("%Y-%m-%d %H:%M:%S", time_unit="us", strict=False, cache=False),
    )
    return typed.with_columns(receita=(price * pl.col("quantidade")).cast(pl.Decimal(18, 2)))


def losers(valid: pl.DataFrame) -> pl.Series:
    """The latest row wins its key, and a tie goes to the later line. Only keys whose hash repeats are sorted."""
    repeats = pl.col("pedido_id").hash().is_duplicated()
    rivals = valid.lazy().select("pedido_id", "atualizado_em").with_row_index().filter(repeats)
    lost = rivals.sort("atualizado_em", "index").filter(~pl.col("pedido_id").is_last_distinct()).collect()
    return pl.repeat(False, len(valid), eager=True).scatter(lost["index"].sort(), True)


out = Path(sys.argv[2])
valid, failures = Orders.filter(parsed(sys.argv[1])).collect_all()
failures.write_parquet(out / "invalid.parquet", compression="snappy")
lost, cancelled = pl.col("lost"), pl.col("status") == "cancelado"
judged = valid.with_columns(lost=losers(valid)).lazy()
parts = {"silver": ~lost & ~cancelled, "duplicate": lost, "dropped": ~lost & cancelled}
for name, chosen in parts.items():
    judged.filter(chosen).drop("lost").sink_parquet(out / f"{name}.parquet", compression="snappy")
