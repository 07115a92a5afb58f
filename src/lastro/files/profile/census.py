"""Counts a column's values by their shape, so that judging it takes one example of each shape and no more."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lastro.files.layout import TextTable
from lastro.rules.parsing.date_patterns import MONTH_NAME, WEEKDAY

FEW_VALUES = 40
_MOST_SHAPES = 2000
_LONGEST_SHAPE = 60
_AS_NINES = np.frombuffer(bytes(range(256)).translate(bytes.maketrans(b"012345678", b"9" * 9)), np.uint8)
_WORDS = rf"{MONTH_NAME}|{WEEKDAY}|r\$|us\$|de|of|[àa]s|at|st|nd|rd|th|[ap]\.?m\.?|utc|gmt|[tzeh]"
_VALUE_LIKE = rf"(?i)^(?:[-9\s\x{{a0}}\x{{202f}}\x{{2212}}.,:/+()'$€£º°]|{_WORDS})+$"
_ORDER_TRAITS = (r"^\D*(?:1[3-9]|[23]\d)\D", r"^\D*\d\d?[-/.](?:1[3-9]|[23]\d)\D")
_ZERO_DATES = ("00/00/0000", "00.00.0000", "0000-00-00", "0000-00-00 00:00:00")
_SUBTOTAL = r"(?i)^\s*(?:sub-? ?total\b|tota(?:l|is)\s*(?:$|:|geral|d[aeo]s? ))"
_STAND_INS = r"^\s*(?:[-.*?]+|[xX]|#?(?i:null|nulo|none|nan|nat|nil|ne|n[/.]?[ad]\.?)#?|\\N|R\$\s*-)?\s*$"


@dataclass
class Shape:
    """Values that differ only in their digits, and alike in a leading zero and in what they say of day and month."""

    count: int
    least: str
    most: str
    is_native: bool


@dataclass
class Census:
    rows: int = 0
    nulls: int = 0
    shapes: dict[tuple[object, ...], Shape] = field(default_factory=dict)  # of what may be numbers and dates
    stand_ins: Counter[str] = field(default_factory=Counter)  # texts that may mean "no value"
    words: int = 0  # all other values
    nested: Counter[str] = field(default_factory=Counter)  # native lists and objects, by their bracket
    totals: Counter[str] = field(default_factory=Counter)  # the words that label a subtotal
    first_word: str | None = None
    few: Counter[str] | None = field(default_factory=Counter)  # every value, while they are few
    sample: list[str] = field(default_factory=list)
    may_be_unique: bool = True

    def add(self, cells: pa.Array, is_native: pa.Array | bool) -> None:
        self.rows += len(cells)
        self.nulls += cells.null_count
        if not self.sample:
            self.sample = pc.unique(cells.drop_null()[:2000])[:200].to_pylist()
        if self.may_be_unique:
            self.may_be_unique = len(pc.unique(cells.drop_null())) == len(cells) - cells.null_count
        if isinstance(is_native, bool):
            self._add(cells.drop_null(), is_native)
        else:
            self._add(cells.filter(is_native).drop_null(), True)
            self._add(cells.filter(pc.invert(is_native)).drop_null(), False)

    def _add(self, cells: pa.Array, is_native: bool) -> None:
        if not len(cells):
            return
        values, counts = pc.value_counts(cells).flatten()
        if self.few is not None and len(values) <= FEW_VALUES:
            self.few.update(dict(zip(values.to_pylist(), counts.to_pylist(), strict=True)))
        if self.few is None or max(len(values), len(self.few)) > FEW_VALUES:
            self.few = None
        found = pa.table({"value": values, "count": counts})
        shapes = pc.dictionary_encode(_shapes(values))
        is_stand_in = pc.match_substring_regex(shapes.dictionary, _STAND_INS).take(shapes.indices)
        is_stand_in = pc.or_(is_stand_in, pc.is_in(values, pa.array(_ZERO_DATES)))
        self.stand_ins.update({row["value"]: row["count"] for row in found.filter(is_stand_in).to_pylist()})
        is_shaped = pc.and_not(_is_value_like(shapes.dictionary).take(shapes.indices), is_stand_in)
        words = found.filter(pc.invert(pc.or_(is_shaped, is_stand_in)))
        if len(words):
            self._add_words(words, is_native)
        if is_shaped.true_count:
            self._add_shapes(found.append_column("shape", shapes.dictionary_decode()).filter(is_shaped), is_native)

    def _add_words(self, words: pa.Table, is_native: bool) -> None:
        self.words += pc.sum(words["count"]).as_py()
        self.first_word = self.first_word or words["value"][0].as_py()
        totals = words.filter(pc.match_substring_regex(words["value"], _SUBTOTAL))
        if len(totals):
            self.totals[totals["value"][0].as_py()[:60]] += pc.sum(totals["count"]).as_py()
        for bracket in "[{" if is_native else "":
            self.nested[bracket] += pc.sum(words["count"].filter(pc.starts_with(words["value"], bracket))).as_py() or 0

    def _add_shapes(self, found: pa.Table, is_native: bool) -> None:
        has_order = pc.match_substring_regex(pc.unique(found["shape"]), r"^\D*99?[-/.]99?[-/.]99").true_count
        for index, pattern in enumerate((r"^\D*0", *(_ORDER_TRAITS if has_order else ()))):
            found = found.append_column(f"trait{index}", pc.match_substring_regex(found["value"], pattern))
        keys = found.column_names[2:]
        groups = found.group_by(keys, use_threads=False).aggregate([("count", "sum"), ("value", "min_max")])
        for group in groups.to_pylist():
            key, (least, most) = (is_native, *(group[name] for name in keys)), group["value_min_max"].values()
            if key not in self.shapes and len(self.shapes) >= _MOST_SHAPES:
                self.words += group["count_sum"]
                continue
            shape = self.shapes.setdefault(key, Shape(0, least, most, is_native))
            shape.count += group["count_sum"]
            shape.least, shape.most = min(shape.least, least), max(shape.most, most)


def _shapes(values: pa.Array) -> pa.Array:
    """Each digit as a 9."""
    validity, offsets, data = values.buffers()
    nines = _AS_NINES[np.frombuffer(data or b"", np.uint8)]
    return pa.Array.from_buffers(
        values.type, len(values), [validity, offsets, pa.py_buffer(nines)], offset=values.offset
    )


def _is_value_like(shapes: pa.Array) -> pa.Array:
    is_short = pc.less_equal(pc.binary_length(shapes), _LONGEST_SHAPE)
    return pc.and_(pc.and_(is_short, pc.match_substring(shapes, "9")), pc.match_substring_regex(shapes, _VALUE_LIKE))


def take_census(table: TextTable, batches: Iterable[pa.RecordBatch]) -> list[Census]:
    """Of the rows that have no fault."""
    columns = [Census() for _ in table.headers]
    for batch in batches:
        sound = batch.filter(batch["fault"].is_null()) if batch["fault"].null_count < len(batch) else batch
        for index, census in enumerate(columns):
            census.add(sound.column(index), sound[f"n{index}"] if index in table.mixed else index in table.native)
    return columns
