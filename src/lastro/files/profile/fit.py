"""Tells when values that all fail their declared format would all fit another."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pyarrow as pa
from sqlglot import exp

from lastro.engines.duckdb import DuckDB
from lastro.files.profile.date_formats import formats_of, merged
from lastro.messages import Message
from lastro.pipeline.fields import Field
from lastro.rules import formats, sql
from lastro.rules.parsing import Mark, is_null_marker, parse

DOCUMENTS = ("cpf", "cnpj", "cep", "uf", "phone_br", "email", "uuid")
_SERIAL_DAY = re.compile(r"\s*[1-6][0-9]{4}(?:[.,][0-9]+)?\s*")


def better_fit(field: Field, texts: Sequence[str]) -> Message | None:
    """A sentence that names the format or decimal mark that all these texts fit, if there is one.

    Call it when no value of the column passed, with some hundreds of its distinct texts.
    """
    if field.type.kind in ("date", "timestamp") and texts and all(map(_SERIAL_DAY.fullmatch, texts)):
        return Message("fit.serial_days", column=field.label)
    text = sql.column("text")
    candidates = list(_candidates(field, texts, text))
    if not candidates:
        return None
    counts = [sql.count_if(exp.true()), *(sql.count_if(test) for _, test in candidates)]
    with DuckDB() as engine:
        engine.register("texts", pa.table({"text": pa.array(texts, pa.string())}))
        [(total, *fitting)] = engine.fetch(sql.select(counts, sql.table("texts"), sql.negated(is_null_marker(text))))
    found = [setting for (setting, _), count in zip(candidates, fitting, strict=True) if count == total > 0]
    return Message("fit.other", column=field.label, settings=found) if found else None


def _candidates(field: Field, texts: Sequence[str], text: exp.Expr) -> Iterator[tuple[str, exp.Expr]]:
    """Each other setting as it is written in YAML, with the test of a text that fits it."""
    if field.type.is_number and field.spelling.decimal_mark:
        mark: Mark = "." if field.spelling.decimal_mark == "," else ","
        yield f'decimal_mark: "{mark}"', sql.is_set(parse(text, field.type, replace(field.spelling, decimal_mark=mark)))
    elif field.type.is_temporal:
        found = [entry for value in texts for entry in formats_of(value)]
        found = [entry for entry in found if (entry.kind == "time") == (field.type.kind == "time")]
        orders = ([(e.pattern, 1) for e in found if e.day_first in (None, order)] for order in (True, False))
        for patterns in dict.fromkeys(tuple(merged(counts)) for counts in orders if counts):
            written = patterns[0] if len(patterns) == 1 else f"[{', '.join(patterns)}]"
            if len(patterns) <= 3 and patterns != field.spelling.formats:
                yield (
                    f"format: {written}",
                    sql.is_set(parse(text, field.type, replace(field.spelling, formats=patterns))),
                )
    elif field.column and "format" in field.column.constraints:
        for name in DOCUMENTS:
            if name != field.column.constraints["format"].text().lower():
                yield f"format: {name}", is_document(text, name)


def is_document(text: exp.Expr, name: str) -> exp.Expr:
    known = formats.string_format(name)
    assert known, f"{name} is one of DOCUMENTS"
    return known[0](text)
