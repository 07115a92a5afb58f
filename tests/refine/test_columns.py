from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import cli, write
from support.projects import Project, column, counts, warned

ID = column("id")


@pytest.mark.parametrize(
    ("steps", "text", "expected"),
    [
        ("clean: [trim, upper]", " sp\u00a0", "SP"),
        ("clean: squish", " a   b ", "a b"),
        ("clean: [title, unaccent]", "SÃO joão", "Sao Joao"),
        ("clean: digits", "529.982.247-25", "52998224725"),
        ("clean: digits, default: none", "abc", "none"),
        ("clean: upper, map: {MINAS: MG}", "Minas", "MG"),
        ("map: {007: bond, x: null}", "007", "bond"),
        ("map: {x: null}", "x", None),
        ("map: {it's: \"'; --\"}", "it's", "'; --"),
        ("default: 007", "", "007"),
        ("", " N/A", " N/A"),
    ],
)
def test_steps_on_text(steps, text, expected):
    project = Project([ID, column("v")], f"columns: {{v: {{{steps}}}}}")
    project.load(f"id;v\n1;{text}\n")
    assert project.values("v") == [expected]


def test_a_yaml_number_means_the_same_under_any_decimal_mark():
    project = Project(
        [ID, column("v", "decimal(9,3)")], 'columns: {v: {decimal_mark: ",", default: 1.299, map: {half: 0.5}}}'
    )
    project.load("id;v\n1;\n2;N/A\n3;half\n4;1.299\n5;1.5\n")
    assert project.values("v") == [Decimal("1.299"), Decimal("1.299"), Decimal("0.5"), 1299]
    assert project.blame() == {6: ["v.type"]}


def test_null_values_apply_to_text_too():
    project = Project([ID, column("v"), column("n", "integer")], 'source: {null_values: ["#NULO#", -1]}')
    project.load("id;v;n\n1;#NULO#;-1\n2;NULL;-\n")
    assert project.silver() == [{"id": "1", "v": None, "n": None}, {"id": "2", "v": "NULL", "n": None}]


def test_a_row_has_all_its_reasons_and_one_for_each_cause():
    columns = [column("a", "integer", required=True, minimum=1), column("b", "integer", minimum=0)]
    project = Project(
        [*columns, column("c", "integer", required=True)], "columns: {c: {derive: a + 1}}\nchecks: {small: a < 9}"
    )
    project.load("a,b\nabc,-5\n,1\n9,1\n1,\n")
    assert project.blame() == {2: ["a.type", "b.minimum"], 3: ["a.required"], 4: ["small"]}
    assert project.rejects()[0]["raw"] == {"a": "abc", "b": "-5"}
    assert project.silver() == [{"a": 1, "b": None, "c": 2}]


def test_a_ragged_row_is_rejected_whole():
    project = Project([column("a", "integer", required=True), column("b", "integer")])
    project.load("a,b\n1,2\n3\n4,5,6\n7,8\n")
    assert project.values("a") == [1, 7]
    assert [(r["line"], r["raw"], len(r["reasons"])) for r in project.rejects()] == [
        (3, {"_raw": "3"}, 1),
        (4, {"_raw": "4,5,6"}, 1),
    ]


def test_values_follow_each_files_header():
    project = Project([column("preco_unitario"), column("b")], "columns: {b: {from: [novo, b]}}")
    project.load("preco_unitario,b\n1,2\n", file="1.csv")
    project.load("Novo,Preço Unitário\n4,3\n", file="2.csv")
    assert project.silver() == [{"preco_unitario": "1", "b": "2"}, {"preco_unitario": "3", "b": "4"}]


@pytest.mark.parametrize(
    ("settings", "rows", "expected"),
    [
        ("", "1.299;1\n2,5;1", 1299),
        ("", "1.299;1\n2.5;1", Decimal("1.299")),
        ("source: {locale: en-US}", "1.299;1\n2,5;1", 1299),
        ("source: {locale: pt-BR}", "1.299;1\n2,5;1\n2.5;1", 1299),
        ("source: {locale: en-US}", "1.299;1,5", Decimal("1.299")),
        ("", "1.299;1,5", 1299),
        ('columns: {b: {decimal_mark: ","}}', "1.299;1", 1299),
    ],
)
def test_an_ambiguous_number_is_settled_by_its_column_then_the_locale_then_the_file(settings, rows, expected):
    project = Project([column("a", "decimal(9,3)"), column("b", "number")], settings)
    project.load(f"a;b\n{rows}\n")
    assert project.values("a")[0] == expected


@pytest.mark.parametrize(
    ("kind", "text", "setting"), [("number", "1.299", "decimal_mark"), ("date", "03/04/2026", "format")]
)
def test_what_nothing_settles_halts_until_a_setting_does(kind, text, setting):
    project = Project([ID, column("v", kind)])
    halted = project.load(f"id;v\n1;\n2;{text}\n", code=1)
    assert all(part in halted["message"] for part in ("data.csv:3", text, setting, "locale"))
    project.pipeline("source: {locale: pt-BR}")
    project.run()
    assert project.values("v") == [None, 1299 if kind == "number" else date(2026, 4, 3)]


def test_a_doubt_far_down_a_large_file_is_settled_from_all_of_it():
    project = Project([ID, column("v", "number"), column("d", "date")])
    filler = f"{'x' * 200};1;2026-01-01\n" * 60_000
    project.load(f"id;v;d\na;2,5;25/12/2026\n{filler}z;1.299;03/04/2026\n")
    assert project.query("select v, d from silver.t where id = 'z'") == [{"v": 1299, "d": "2026-04-03"}]


def test_months_stand_for_dates_only_in_a_column_of_months():
    project = Project([column("m", "date"), column("d", "date")])
    project.load("m;d\n03/2026;2026-01-05\nmarço 1980;2026-01-06\n04/2026;03/2026\n")
    assert project.values("m") == [date(2026, 3, 1), date(1980, 3, 1)]
    assert project.blame() == {4: ["d.type"]}


def test_the_pipelines_format_comes_before_the_contracts():
    project = Project([ID, column("d", "date", format="yyyy-MM-dd")], "columns: {d: {format: [dd/MM/yyyy, yyyyMMdd]}}")
    project.load("id;d\n1;03/04/2026\n2;20260405\n3;2026-04-06\n")
    assert (project.values("d"), project.blame()) == ([date(2026, 4, 3), date(2026, 4, 5)], {4: ["d.type"]})


def test_every_type_reaches_delta_and_polars():
    point = column("o", "object", properties=[column("x", "integer", required=True), column("at", "time")])
    columns = [
        column("b", "boolean"),
        column("small", "integer", physicalType="smallint"),
        column("f", "number", physicalName="Física"),
        column("ts", "timestamp", defaultTimezone="America/Sao_Paulo"),
        column("clock", "time"),
        column("list", "array", items={"logicalType": "integer"}),
        point,
        column("_line", "integer"),
    ]
    project = Project(columns)
    good = 'sim|7|1,5|2026-01-03 10:00|8:30|[1,2]|{"x": 1, "at": "10:00"}'
    project.load(f'b|small|f|ts|clock|list|o\n{good}\n|40000||||[1.5]|{{"at": "10:00"}}\n')
    expected = [True, 7, 1.5, datetime(2026, 1, 3, 13, tzinfo=UTC), "08:30:00", [1, 2], {"x": 1, "at": "10:00:00"}, 2]
    assert [list(row.values()) for row in project.delta().to_pyarrow_table().to_pylist()] == [expected]
    frame = pl.read_delta("lake/silver/t")
    assert (list(frame.row(0)), frame.columns[2], frame.dtypes[1]) == (expected, "Física", pl.Int16)
    assert project.blame() == {3: ["small.type", "list.type", "o.x.required"]}


def test_parquet_values_are_not_read_as_a_persons_text():
    day = date(2026, 4, 3)
    pq.write_table(pa.table({"n": [1.299, 1.5], "i": [2.0, 2.5], "d": [day, day]}), "data.parquet")
    columns = [column("n", "decimal(9,3)"), column("i", "integer"), column("d", "date", format="dd/MM/yyyy")]
    project = Project(columns, 'columns: {n: {decimal_mark: ","}}')
    project.run("data.parquet")
    assert (project.silver(), project.blame()) == ([{"n": Decimal("1.299"), "i": 2, "d": day}], {2: ["i.type"]})


def test_a_contract_alone_runs_a_file():
    project = Project([column("a", "integer")])
    assert counts(cli("run", "t.odcs.yaml", write("x.csv", "a\n1\nx\n"), "--format", "json").json) == (2, 1, 1, 0, 0)
    assert "--rebuild" in project.run("x.csv", code=2)["message"]
    assert project.run("x.csv", "--rebuild")["status"] == "published"


def test_warning_rules_keep_the_row_and_tolerances_are_judged_on_the_table():
    mild = {"metric": "invalidValues", "arguments": {"validValues": ["a"]}, "mustBe": 0, "severity": "warning"}
    tolerant = {"metric": "nullValues", "mustBeLessThan": 50, "unit": "percent"}
    project = Project([ID, column("v", quality=[mild, tolerant])])
    result = project.load("id,v\n1,a\n2,b\n3,\n", file="1.csv")
    assert counts(result) == (3, 3, 0, 0, 0)
    assert warned(result, "t.v.invalidValues", "1 row")
    assert "t.v.nullValues" in project.load("id,v\n4,\n", file="2.csv", code=1)["message"]


def test_no_rule_is_skipped_in_silence():
    quality = [
        {"type": "text", "name": "words", "description": "x"},
        {"type": "custom", "name": "theirs", "engine": "soda"},
    ]
    stale = [{"property": "freshness", "value": 1, "unit": "d", "element": "t.d"}]
    result = Project([column("d", "date"), column("v", format="isbn")], quality=quality, sla=stale).load(
        "d,v\n2020-01-01,x\n"
    )
    assert {rule["rule"] for rule in result["not_run"]} == {"t.v.format", "words", "theirs"}
    assert all(warned(result, rule) for rule in ("t.v.format", "theirs", "t.d.freshness"))


def test_control_characters_do_not_reach_the_terminal():
    Project([column("a", "integer"), column("b")])
    write("x.csv", b'a,b\n1,"\x1b[2J"\n"\x1b]0;x\x07",b\n')
    for arguments in (("run", "t.odcs.yaml", "x.csv"), ("rejects", "list", "t"), ("query", "from silver.t")):
        out = cli(*arguments).out
        assert "\\x1b" in out
        assert "\x1b" not in out


def test_a_column_that_fits_another_format_says_which():
    project = Project([ID, column("d", "date", format="yyyy-MM-dd")])
    assert "dd/MM/yyyy" in project.load("id;d\n1;25/12/2026\n2;03/04/2026\n", file="1.csv", code=1)["message"]
    assert warned(project.load("id;d\n1;25/12/2026\n2;\n", file="2.csv", code=1), "dd/MM/yyyy")


def test_a_map_key_that_cleaning_rules_out_is_a_warning():
    project = Project([column("uf")], "columns: {uf: {clean: upper, map: {Minas: MG, RIO: RJ}}}")
    [warning] = project.load("uf\nMinas\n")["warnings"]
    assert "`Minas`" in warning
