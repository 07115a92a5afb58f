"""No rule is skipped in silence, and a verdict follows the exact figure."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import shared, write
from support.checking import by_id, column, contract, not_passed, parquet, sql_rule, table

import lastro
from lastro.check import keys
from lastro.check.judging import percentage
from lastro.contract.loading import load_contract


def checked(*columns, rows=None, strict=False, **more):
    return lastro.test(contract(table(*columns, **more)), pa.table(rows or {"a": ["x"]}), strict=strict)


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ({"metric": "nulValues", "mustBe": 0}, "Did you mean `nullValues`?"),
        ({"metric": "invalidValues", "mustBe": 0, "arguments": {"validValue": ["x"]}}, "no argument `validValue`"),
        ({"metric": "invalidValues", "mustBe": 0}, "needs `validValues` or `pattern`"),
        ({"metric": "nullValues"}, "Add an operator"),
        ({"metric": "nullValues", "mustBe": "none"}, "must be a number"),
        ({"metric": "nullValues", "mustBeBetween": [2, 1]}, "the lower first"),
        ({"metric": "nullValues", "mustBe": 0, "unit": "bytes"}, "`bytes`"),
        ({"metric": "duplicateValues", "mustBe": 0, "arguments": {"properties": ["b"]}}, "no column `b`"),
        ({"metric": "invalidValues", "mustBe": 0, "arguments": {"pattern": "(a"}}, "never closed"),
        ({"metric": "invalidValues", "mustBe": 0, "arguments": {"pattern": "a(?=b)"}}, "cannot run"),
        ({"metric": "invalidValues", "mustBe": 0, "arguments": {"pattern": "(a{900}){900}"}}, "repetition"),
        ({"type": "sql", "query": "selec 1", "mustBe": 0}, "selec"),
        ({"type": "sql", "query": "", "mustBe": 0}, "single SELECT"),
        ({"type": "sql", "query": "select 0", "dialect": "klingon", "mustBe": 0}, "`klingon`"),
    ],
)
@pytest.mark.parametrize("severity", ["error", "warning"])
def test_a_rule_that_cannot_run_is_an_error_of_its_own(rule, says, severity):
    result = checked(column("a", required=True, quality=[{"name": "r", "severity": severity, **rule}]))

    assert (not_passed(result), result.exit_code) == ({"r": "error"}, 2)
    assert says in by_id(result)["r"].message


@pytest.mark.parametrize(
    ("given", "status"),
    [
        ({"quality": [{"type": "text", "description": "Looks right."}]}, "passed"),
        ({"quality": [{"type": "custom", "engine": "soda", "implementation": "x"}]}, "warned"),
        ({"options": {"format": "isbn"}}, "warned"),
        ({"options": {"minimum": 1}}, "warned"),
        ({"options": {"precision": 4}}, "warned"),
    ],
)
def test_a_rule_that_is_not_for_lastro_is_listed_and_fails_under_strict(given, status):
    lenient, strict = (checked(column("a", "string", **given), strict=flag) for flag in (False, True))

    assert list(not_passed(lenient).values()) == ["skipped"]
    assert (lenient.status, strict.status) == (status, "failed")


@pytest.mark.parametrize("given", [{"rows": {"a": [1], "extra": [1]}}, {"requird": True}])
def test_what_the_contract_does_not_cover_warns_and_fails_under_strict(given):
    assert [checked(column("a"), strict=flag, **given).status for flag in (False, True)] == ["warned", "failed"]


def test_a_column_declared_twice_does_not_lose_its_second_rules_in_silence():
    assert not_passed(checked(column("a"), column("a", options={"minLength": 5}))) == {"t.a.declaration": "error"}


@pytest.mark.parametrize("data", [lambda: parquet(a=[1, None], bb=[1, 1]), lambda: write("t.csv", "a,bb\n1,1\n,1\n")])
def test_a_missing_column_fails_once_and_the_rest_run(data):
    b = column("b", "integer", required=True, unique=True, quality=[sql_rule("select max({property}) from {object}")])

    result = lastro.test(contract(table(column("a", required=True), b)), data())

    skipped = dict.fromkeys(["t.b.type", "t.b.required", "t.b.unique", "own"], "skipped")
    assert not_passed(result) == {"t.a.required": 1, "t.b.present": "failed", "t.bb.undeclared": "warned", **skipped}
    assert by_id(result)["t.b.present"].message.startswith("The column `b` is missing. The data has `bb`")


@pytest.mark.parametrize(
    ("operator", "limit", "status"),
    [
        ("mustBe", 2, "passed"), ("mustBe", 3, "failed"), ("mustNotBe", 3, "passed"), ("mustNotBe", 2, "failed"),
        ("mustBeGreaterThan", 1, "passed"), ("mustBeGreaterThan", 2, "failed"),
        ("mustBeGreaterOrEqualTo", 2, "passed"), ("mustBeGreaterOrEqualTo", 2.5, "failed"),
        ("mustBeLessThan", 3, "passed"), ("mustBeLessThan", 2, "failed"),
        ("mustBeLessOrEqualTo", 2, "passed"), ("mustBeLessOrEqualTo", 1, "failed"),
        ("mustBeBetween", [1, 3], "passed"), ("mustBeBetween", [3, 4], "failed"), ("mustBeBetween", [2, 4], "warned"),
        ("mustNotBeBetween", [3, 4], "passed"), ("mustNotBeBetween", [1, 3], "failed"),
        ("mustNotBeBetween", [1, 2], "warned"),
    ],
)  # fmt: skip
def test_every_operator_on_every_kind_of_figure(operator, limit, status):
    quality = [{"metric": "nullValues", operator: limit}, {"metric": "rowCount", operator: limit}]
    quality.append(sql_rule("select 2.0", **{operator: limit}))

    result = checked(column("a", quality=quality), rows={"a": pa.nulls(2, pa.int64())})

    assert [(check.status, check.value) for check in result.checks[1:]] == [(status, 2)] * 3


def test_a_share_just_under_the_limit_passes_and_is_not_printed_as_the_limit():
    rule = {"metric": "nullValues", "unit": "percent", "mustBeLessThan": 100}

    check = checked(column("a", quality=[rule]), rows={"a": [1] + [None] * 99_999}).checks[-1]

    assert (check.status, check.value) == ("passed", Decimal("99.999"))
    assert "99,999 of 100,000 rows (99.999%)" in check.message


@given(st.integers(1, 10**12), st.fractions(0, 1), st.decimals(0, 100, places=3))
def test_a_printed_share_is_on_the_same_side_of_each_limit_as_the_true_one(rows, part, limit):
    exact = Fraction(100 * int(rows * part), rows)

    shown = Fraction(percentage(exact, [limit]))

    assert abs(shown - exact) <= Fraction(1, 200)
    assert all((shown < mark, shown > mark) == (exact < mark, exact > mark) for mark in (0, Fraction(limit), 100))


def test_a_broken_warning_rule_only_warns():
    result = checked(column("a", quality=[{"metric": "nullValues", "mustBe": 1, "severity": "warning"}]))

    assert (result.status, result.exit_code) == ("warned", 0)


def test_a_query_in_another_dialect_is_translated():
    rule = sql_rule("select countif(safe_cast(a as int64) is null) from `{object}`", mustBe=1) | {"dialect": "bigquery"}

    assert not_passed(checked(column("a"), quality=[rule])) == {}


def test_keys_whose_hashes_collide_are_not_duplicates(monkeypatch):
    call = keys.function

    def weak(name, *arguments):
        return keys.sql.template("hash(:key) % 2", key=arguments[0]) if name == "hash" else call(name, *arguments)

    monkeypatch.setattr(keys, "function", weak)
    monkeypatch.setattr("lastro.engines.repeats._BLOCK", 3)

    check = checked(column("a", unique=True), rows={"a": [*range(20), 7]}).checks[-1]

    assert (check.failed_rows, [sample.value for sample in check.samples]) == (1, ["7"])


@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "Asia/Tokyo"])
def test_freshness_does_not_depend_on_the_zone_of_the_machine(zone):
    then = datetime.now(UTC) - timedelta(minutes=30)
    limits = [("naive", "1h"), ("zoned", "1h"), ("naive", "20m"), ("zoned", "20m")]
    levels = [{"property": "freshness", "value": value, "element": name, "id": name + value} for name, value in limits]
    path = contract(table(column("naive", "timestamp"), column("zoned", "timestamp")), slaProperties=levels)
    data = parquet(naive=[then.replace(tzinfo=None)], zoned=[then])
    command = [sys.executable, "-m", "lastro", "test", path, "--data", data]

    done = subprocess.run(command, env=os.environ | {"TZ": zone}, capture_output=True, text=True, check=False)

    assert [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAILED")][:-1] == [
        "naive20m",
        "zoned20m",
    ]


def test_a_rule_named_in_the_flat_shape_keeps_its_name_and_severity():
    flat = """
        id: t
        schema: [{name: a, type: integer}, {name: b, type: integer}]
        quality: [{rule: a_positivo, severity: warning}]
    """

    assert not_passed(lastro.test(write("flat.yaml", flat), parquet(a=[0], b=[0]))) == {"a_positivo": 1}
    assert lastro.test("flat.yaml", "t.parquet").status == "warned"


def test_every_contract_of_the_corpus_can_be_tested_without_a_traceback():
    paths = [
        path for folder in ("odcs/valid", "dcs/valid", "wild") for path in shared(f"corpus/{folder}").rglob("*.y*ml")
    ]
    tested = 0
    for path in paths:
        try:
            tables = load_contract(path).tables
        except lastro.LastroError:
            continue
        if 0 < len(tables) < 20:  # the one with 68 tables only takes longer
            # With data for every table, no server that the contract names is ever contacted.
            data = {
                each.name: pa.table({c.stored_name: pa.nulls(1) for c in each.columns} or {"x": [1]}) for each in tables
            }
            result = lastro.test(path, data)
            assert [
                check.message
                for check in result.checks
                if check.status == "error" and check.kind in ("data", "required", "type")
            ] == []
            tested += 1
    assert tested > 30
