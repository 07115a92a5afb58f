"""Fuzzes the value parsers. With atheris installed: `python tests/rules/fuzz_parsing.py -max_total_time=300`.

No text and no date format may fail a query, and a value must keep the digits of its text.
"""

import re
import sys
from decimal import Decimal

import atheris
import pyarrow as pa

with atheris.instrument_imports(include=["lastro.rules.parsing", "lastro.files.profile"]):
    from lastro.files.profile.date_formats import formats_of, merged
    from lastro.rules.parsing import Spelling, numbers, parse
    from lastro.rules.parsing.date_patterns import java_pattern
from lastro import LastroError
from lastro.contract.types import BOOLEAN, DOUBLE, INTEGER, TIMESTAMP, DataType
from lastro.engines.duckdb import DuckDB
from lastro.rules import sql

ENGINE = DuckDB()
TEXT = sql.column("text")
DECIMAL = DataType("decimal", precision=20, scale=4)
TYPES = [DECIMAL, INTEGER, DOUBLE, BOOLEAN, DataType("date"), TIMESTAMP, DataType("time")]
SPELLINGS = [Spelling(decimal_mark=",", day_first=True, months=True), Spelling(zone="America/Sao_Paulo")]
PARSED = [parse(TEXT, to, spelling) for spelling in SPELLINGS for to in TYPES]
QUERY = sql.select([TEXT, PARSED[0], *map(sql.as_text, PARSED[1:])], sql.table("texts"))
waiting = []  # the parsers are SQL, and a query for each text would be slow


def check(data):
    text = data.decode(errors="replace")
    waiting.append(text)
    numbers.readings(text)
    found = formats_of(text)
    for pattern in merged((entry.pattern, 1) for entry in found):
        assert re.fullmatch(java_pattern(pattern).regex, text.strip().lower())
    if text.startswith("="):
        check_format(text[1:])
    if len(waiting) == 5000:
        ENGINE.register("texts", pa.table({"text": waiting}))
        for written, value, *_ in ENGINE.fetch(QUERY):
            assert value is None or abs(value) == Decimal(numbers.readings(written)[","]), written
        waiting.clear()


def check_format(pattern):
    try:
        tree = parse(sql.literal("2026-03-04"), TIMESTAMP, Spelling(formats=(pattern,)))
    except LastroError:
        return
    ENGINE.fetch(sql.select([sql.as_text(tree)]))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
