"""with_lakelogic.py CSV FOLDER: lakelogic on DuckDB, its faster engine here, and FOLDER gets Silver and the rejects."""

import sys
from pathlib import Path

import polars as pl
from lakelogic import DataProcessor

contract, file, out = Path(__file__).with_name("silver.lakelogic.yaml"), sys.argv[1], Path(sys.argv[2])
raw = pl.read_csv(file, separator=";", infer_schema=False, row_index_name="line")
result = DataProcessor(contract, engine="duckdb").run(raw)
result.good.drop("line", "place").write_parquet(out / "silver.parquet", compression="snappy")
place = pl.col("place")
for name, chosen in {"invalid": place.is_null(), "duplicate": place > 1, "dropped": place == 1}.items():
    result.bad.filter(chosen).write_parquet(out / f"{name}.parquet", compression="snappy")
