"""Strict parsing of text, on DuckDB."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lastro.contract.types import BOOLEAN, DOUBLE, INTEGER, TIMESTAMP, DataType
from lastro.engines.duckdb import DuckDB
from lastro.files.profile.date_formats import formats_of
from lastro.messages import LastroError
from lastro.rules import sql
from lastro.rules.parsing import Spelling, is_null_marker, numbers, parse, parse_native

MONEY = DataType("decimal", precision=12, scale=2)
WIDE = DataType("decimal", precision=38, scale=9)
DATE, TIME = DataType("date"), DataType("time")
TEXT = sql.column("text")


@pytest.fixture(scope="module")
def evaluate():
    with DuckDB() as engine:

        def on_each(expression, texts):
            engine.register("texts", pa.table({"text": pa.array(list(texts), pa.string())}))
            return dict(
                zip(texts, (row[0] for row in engine.fetch(sql.select([expression], sql.table("texts")))), strict=True)
            )

        yield on_each


@pytest.fixture(scope="module")
def check(evaluate):
    def check(to, good, bad=(), parser=parse, **spelling):
        expected = good | dict.fromkeys(bad)
        assert evaluate(parser(TEXT, to, Spelling(**spelling)), expected) == expected

    return check


def decimals(pairs):
    return {text: Decimal(value) for text, value in pairs.items()}


def test_integers_are_never_rounded(check):
    good = {
        "7": 7,
        "-007": -7,
        "+3": 3,
        " 3\t": 3,
        "3.0": 3,
        "3,00": 3,
        "1.234.567": 1234567,
        "1 234": 1234,
        "1.5e1": 15,
    }
    bad = ["1.7", "0x10", "0b11", "1_000", "1.299", "1.23457E+13", "9223372036854775808", "1 2", "١٢", "", "1\n2"]
    check(INTEGER, good | {"-9223372036854775808": -(2**63)}, bad)
    check(DataType("integer", bits=8, unsigned=True), {"255": 255}, ["256", "-1"])


def test_money_as_people_write_it(check):
    good = {
        "1.299,90": "1299.90", "1,299.90": "1299.90", "1 299,90": "1299.90", "1\xa0299,90": "1299.90",
        "1\u202f299,9": "1299.90", "1'299.90": "1299.90", "199.90": "199.90", "R$\xa07,33": "7.33", "R$ -7,33": "-7.33",
        "-R$ 7,33": "-7.33", "US$5": "5", "5 €": "5", ",8": "0.8", "-,8": "-0.8", "- 1,5": "-1.5", "\u22121,5": "-1.5",
        "(1,50)": "-1.5", "R$ (1,50)": "-1.5", "1,50-": "-1.5", "1.5e2": "150", "15E-1": "1.5", "0,120": "0.12",
        "12.9000": "12.9", "9999999999.99": "9999999999.99",
    }  # fmt: skip
    bad = [
        "12,905",
        "0.125",
        "1.2.9,90",
        "12,34.50",
        "1e-5",
        "--1",
        "-1-",
        "(1",
        "(-1)",
        "1%",
        "R$",
        "nan",
        "10000000000",
    ]
    check(MONEY, decimals(good), bad)


def test_a_declared_mark_is_enforced(check):
    check(
        MONEY,
        decimals({"1.234,56": "1234.56", "1.299": "1299", "1,290": "1.29"}),
        ["1.5", "1,299.90"],
        decimal_mark=",",
    )
    check(MONEY, decimals({"1,299": "1299", "1.5": "1.5"}), ["1,5", "28,53", "0,123"], decimal_mark=".")


def test_a_settled_mark_decides_only_what_is_ambiguous(check):
    check(WIDE, decimals({"1.299": "1299", "1,299": "1.299", "1.5": "1.5", "0.299": "0.299"}), settled_mark=",")
    check(WIDE, decimals({"1234.299": "1234.299"}), ["1.299", "R$ 1,299", "-1.299"])


def test_doubles_are_finite_unless_they_were_stored_otherwise(check):
    check(DOUBLE, {"1e308": 1e308, "1,5E-3": 0.0015, "0e9": 0.0}, ["nan", "inf", "1e999", "1e-999", "1_0"])
    check(DOUBLE, {"-inf": float("-inf"), "1.299": 1.299}, parser=parse_native)
    check(INTEGER, {"1e+18": 10**18, "3.00": 3}, ["1.299", "1,299"], parser=parse_native, decimal_mark=",")


def test_booleans_and_null_markers(check, evaluate):
    words = {"TRUE": True, "Sim": True, " s ": True, "1": True, "NÃO": False, "nao": False, "N": False, "Falso": False}
    check(BOOLEAN, words, ["2", "maybe", "10"])
    markers = {"NULL": True, " null ": True, "-": True, "...": True, "N/A": True, "\xa0": True, "NA": False, "0": False}
    assert evaluate(is_null_marker(TEXT), markers) == markers


def test_dates_that_read_in_one_way(check):
    texts = [
        "2026-03-25", "2026/3/25", "2026.03.25", "20260325", "25/03/2026", "3-25-2026", "25.03.2026", " 2026-03-25 ",
        "25 de Março de 2026", "25-MAR-2026", "March 25th, 2026", "qua, 25/03/2026", "2026-03-25 00:00:00",
    ]  # fmt: skip
    bad = [
        "03/04/2026",
        "2026-02-30",
        "25/03/26",
        "2026-03-25 10:30",
        "epoch",
        "infinity",
        "0000-01-01",
        "03/2026",
        "46106",
    ]
    check(DATE, dict.fromkeys(texts, date(2026, 3, 25)) | {"04/04/2026": date(2026, 4, 4)}, bad)


def test_a_settled_order_and_months(check):
    check(DATE, {"03/04/2026": date(2026, 4, 3), "3/4/2026": date(2026, 4, 3)}, day_first=True)
    check(DATE, {"03/04/2026": date(2026, 3, 4)}, day_first=False)
    months = ["03/2026", "2026-03", "202603", "março 2026", "mar/2026", "2026/Mar"]
    check(DATE, dict.fromkeys(months, date(2026, 3, 1)), ["13/2026"], months=True)


def test_a_declared_format_is_enforced(check):
    good = {"03/04/2026": date(2026, 4, 3), "2026-04-03": date(2026, 4, 3)}
    check(DATE, good, ["04/25/2026", "3/4/2026", "2026/04/03"], formats=("dd/MM/yyyy", "yyyy-MM-dd"))
    check(DATE, {"03/04/26": date(2026, 4, 3)}, formats=("dd/MM/yy",))


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "dd/MM", "yyyy-MM-dd[", "yyyy-QQ", "yyyy-MM-dd 'at", "yyyy-MM-yyyy"])
def test_a_format_that_cannot_work_is_refused(pattern):
    with pytest.raises(LastroError):
        parse(TEXT, DATE, Spelling(formats=(pattern,)))


def test_timestamps_keep_their_offset_and_half_of_the_day(check):
    texts = [
        "2026-03-25 13:05:00", "2026-03-25T13:05Z", "2026-03-25T10:05:00-03:00", "2026-03-25 18:35:00+0530",
        "25/03/2026 1:05 PM", "25/03/2026 às 13h05", "2026-03-25 13:05:00.000000000 UTC",
        "Wed, 25 Mar 2026 13:05:00 GMT",
    ]  # fmt: skip
    bad = [
        "2026-03-25 24:00:00",
        "2026-03-25 10:",
        "2026-03-25 13:05 PM",
        "2026-03-25 13:05 BRT",
        "2026-03-25 13:05:00.1234567",
    ]
    instant = datetime(2026, 3, 25, 13, 5, tzinfo=UTC)
    check(TIMESTAMP, dict.fromkeys(texts, instant), bad)
    check(TIMESTAMP, {"2026-03-25 10:05:00": instant, "2026-03-25T13:05Z": instant}, zone="America/Sao_Paulo")


def test_times(check):
    good = {"9:05": time(9, 5), "12:00 am": time(0), "23:59:59.5": time(23, 59, 59, 500_000)}
    check(TIME, good, ["1:2", "24:00", "2026-03-25", "10:00-03:00"])


def test_every_leaf_of_json_is_parsed_as_strictly(check):
    items = DataType("array", item=DataType("object", fields=(("a/b", INTEGER),)))
    check(items, {'[{"a/b": 1}, {}]': [{"a/b": 1}, {"a/b": None}]}, ['[{"a/b": 1.5}]', "[1]", "{}", "[{"])


@settings(max_examples=20)
@given(
    st.lists(st.decimals(-(10**20), 10**20, places=4), min_size=30, max_size=60),
    st.sampled_from(",."),
    st.sampled_from(["", " ", "other"]),
)
def test_any_written_number_reads_back(check, values, mark, group):
    separators = str.maketrans({".": mark, ",": {"other": ",.".replace(mark, "")}.get(group, group)})
    check(WIDE, {f"{value:,f}".translate(separators): value for value in values}, decimal_mark=mark)


@settings(max_examples=20)
@given(
    st.lists(st.text("0123456789" * 2 + ".,,. -()eR$'\xa0", max_size=9), min_size=100, max_size=200, unique=True),
    st.sampled_from(",."),
)
def test_what_init_takes_for_a_number_is_what_run_parses(evaluate, texts, mark):
    for text, value in evaluate(parse(TEXT, DOUBLE, Spelling(mark)), texts).items():
        reading = numbers.readings(text).get(mark)
        if reading is None or "e" not in reading:
            assert (None if value is None else abs(value)) == (reading and float(reading)), text


@settings(max_examples=25)
@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2200, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S.%f%z", "%d/%m/%Y %H:%M:%S,%f %z", "%b %d, %Y %I:%M:%S.%f %p %z"]),
    st.integers(-48, 56),
)
def test_a_timestamp_reads_back_in_the_format_found_for_it(check, naive, layout, quarters):
    instant = naive.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))
    text = instant.strftime(layout)
    check(TIMESTAMP, {text: instant}, formats=(formats_of(text)[0].pattern,))
