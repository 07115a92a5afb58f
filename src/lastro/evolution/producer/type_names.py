"""What a type's name means in the dialect that it is written in."""

import re
from dataclasses import replace

from lastro.contract.types import BOOLEAN, DOUBLE, NAIVE, STRING, TIMESTAMP, DataType, parse_type

_ANY_WIDTH = DataType("integer")
_BINARY = DataType("binary")
_WIDE_INTEGERS = dict.fromkeys(("int", "integer", "bigint", "smallint", "tinyint"), _ANY_WIDTH)
_OWN_MEANINGS: dict[str, dict[str, DataType]] = {
    "postgres": {
        "float": DOUBLE,
        "timestamp": NAIVE,
        "char": replace(STRING, length=1),
        "character": replace(STRING, length=1),
        "serial2": DataType("integer", bits=16),
        "serial4": DataType("integer", bits=32),
        "serial8": DataType("integer", bits=64),
    },
    "mysql": {
        "tinyint(1)": BOOLEAN,
        "bit(1)": BOOLEAN,
        "serial": DataType("integer", bits=64, unsigned=True),
        "integer unsigned": DataType("integer", bits=32, unsigned=True),
        "mediumint unsigned": DataType("integer", bits=32, unsigned=True),
        "real": DOUBLE,
        **dict.fromkeys(("tinyblob", "mediumblob", "longblob"), _BINARY),
    },
    "tsql": {
        "bit": BOOLEAN,
        "tinyint": DataType("integer", bits=8, unsigned=True),
        "float": DOUBLE,
        **dict.fromkeys(("timestamp", "rowversion", "image"), _BINARY),
    },
    "duckdb": {"timestamp": NAIVE, "float": DataType("double", bits=32)},
    "sqlite": {**_WIDE_INTEGERS, "real": DOUBLE},
    "snowflake": {**_WIDE_INTEGERS, "real": DOUBLE},
    "bigquery": {**_WIDE_INTEGERS, "timestamp": TIMESTAMP, "datetime": NAIVE},
    "oracle": {"date": NAIVE, "binary_double": DOUBLE, "raw": _BINARY},
}
# The precision and scale of a decimal that states none. In PostgreSQL it has no limit.
_BARE_DECIMALS = {
    **dict.fromkeys(("mysql", "spark", "databricks", "hive"), "(10,0)"),
    **dict.fromkeys(("tsql", "redshift"), "(18,0)"),
    "duckdb": "(18,3)",
    "snowflake": "(38,0)",
    "bigquery": "(38,9)",
}


def type_in(dialect: str, name: str) -> DataType | None:
    name = name.strip().lower()
    if array := re.fullmatch(r"(.+?)(?:(?:\s*\[\d*\])| array(?:\[\d*\])?)", name):
        return DataType("array", item=type_in(dialect, array[1]))
    if wrapped := re.fullmatch(r"(?:nullable|lowcardinality)\((.+)\)", name):
        return type_in(dialect, wrapped[1])
    if bits := re.fullmatch(r"float\((\d{1,3})\)", name):
        return DataType("double", bits=32 if int(bits[1]) <= 24 else 64)
    own = _OWN_MEANINGS.get(dialect, {})
    name = re.sub(r" (?:signed|zerofill)\b", "", name)
    if name in ("decimal", "numeric", "dec", "number"):
        name += _BARE_DECIMALS.get(dialect, "")
    parsed, plain = parse_type(name), re.sub(r"\(\d+\)", "", name)
    if parsed and parsed.length:
        return parsed
    return own.get(name) or own.get(plain) or parsed or parse_type(name.removesuffix(" unsigned"))
