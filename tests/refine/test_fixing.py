import csv
import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest
from support import cli, write
from support.projects import Project, column, counts, warned

from lastro.refine.reformatting import Cell, is_reformatting


def exported(project, file="fix.csv"):
    assert project.command("rejects", "export", then=[file]).code == 0
    if file.endswith(".csv"):
        return list(csv.DictReader(Path(file).open(encoding="utf-8-sig", newline="")))
    header, *rows = openpyxl.load_workbook(file).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def resubmit(project, rows, file="fix.csv", code=0):
    if file.endswith(".csv"):
        with Path(file).open("w", encoding="cp1252", newline="") as out:  # as Excel saves it in Brazil
            csv.writer(out, delimiter=";").writerows([list(rows[0]), *(row.values() for row in rows)])
    else:
        book = openpyxl.Workbook()
        for row in [list(rows[0]), *(list(row.values()) for row in rows)]:
            book.active.append(row)
        book.save(file)
    finished = project.command("rejects", "resubmit", then=[file])
    assert finished.code == code, finished.out
    return finished.json


@pytest.mark.parametrize("file", ["fix.csv", "fix.xlsx"])
def test_aurora_is_fixed_in_a_spreadsheet(file):
    aurora = Project.aurora()
    aurora.run()
    rows = exported(aurora, file)
    assert list(rows[0])[:4] == ["_reject", "_reasons", "pedido_id", "data_pedido"]
    assert [row["_reject"] for row in rows] == ["vendas:L1-4", "vendas:L1-5", "vendas:L1-6"]
    rows[0]["data_pedido"], rows[1]["uf"] = "2026-01-03", "MG"
    assert counts(resubmit(aurora, rows, file)) == (7, 4, 1, 1, 1)
    assert resubmit(aurora, rows, file)["status"] == "unchanged"
    assert counts(aurora.run("--rebuild")) == (7, 4, 1, 1, 1)
    assert aurora.values("pedido_id") == ["P-1001", "P-1002", "P-1003", "P-1006"]
    assert aurora.query("select uf from bronze.vendas where _line = 5") == [{"uf": "Minas"}]
    [fact] = [
        json.loads(line)
        for line in Path("lake/bronze/vendas/journal.jsonl").read_text().splitlines()
        if '"corrected"' in line
    ]
    assert (fact["rows"][1]["old"]["uf"], fact["rows"][1]["new"], bool(fact["by"] and fact["at"])) == (
        "Minas",
        {"uf": "MG"},
        True,
    )


CODES = [column("code"), column("day", "date", format="dd/MM/yyyy"), column("n", "integer", minimum=1)]


def test_the_spreadsheets_reformatting_is_ignored_and_listed():
    project = Project(CODES)
    project.load("code,day,n\n007,03/04/2026,0\n1,01/01/2026,1\n")
    [row] = exported(project)
    result = resubmit(project, [row | {"code": "7", "day": "4/3/26", "n": "2"}])
    assert project.silver()[0] == {"code": "007", "day": date(2026, 4, 3), "n": 2}
    assert warned(result, "`007`", "`7`")
    assert warned(result, "`4/3/26`")


def test_a_date_typed_into_a_workbook_is_a_date_whatever_the_format():
    project = Project(CODES)
    project.load("code,day,n\na,ontem,1\nb,01/01/2026,1\n")
    resubmit(project, [exported(project, "fix.xlsx")[0] | {"day": date(2026, 4, 3)}], "fix.xlsx")
    assert project.values("day") == [date(2026, 4, 3), date(2026, 1, 1)]


@pytest.mark.parametrize(
    ("old", "new", "kind", "expected"),
    [
        ("007", "7", "blamed text", True),
        ("7", "007", "blamed text", False),
        ("12345678901234567890", "1,23457E+19", "text", True),
        ("12345678901234567890", "12345678901234500000", "text", True),
        ("12345678901234567890", "12345678901234567891", "text", False),
        ("12,90", "12.9", "typed", True),
        ("12,90", "12,95", "typed", False),
        ("2026-01-03 10:20:30", "03/01/2026 10:20", "typed", True),
        ("2026-01-03", "46025", "typed", True),
        ("03/04/2026", "04/03/2026", "typed", False),
        ("2026/01/03", "2026-01-03", "unreadable", False),
        (" SP", "SP", "blamed text", False),
        ("03/09/2026", "2026-03-09", "blamed", False),
        ("1.000", "1", "blamed", False),
        ("0,00", "0", "blamed", True),
        ("true", "VERDADEIRO", "text", True),
    ],
)
def test_reformatting(old, new, kind, expected):
    flags = {
        "is_text": "text" in kind,
        "is_blamed": kind.startswith(("blamed", "unreadable")),
        "is_unreadable": kind == "unreadable",
    }
    assert is_reformatting(old, new, Cell(**flags)) is expected


@pytest.mark.parametrize("file", ["fix.csv", "fix.xlsx"])
def test_formulas_are_exported_as_text_and_come_back_unchanged(file):
    project, texts = (
        Project([column("=v"), column("n", "integer")]),
        ["=1+1", "+55", "-x", "@a", "'=b", "'c", "<r>x</r>"],
    )
    project.load("=v,n\nok,1\n" + "".join(f"{text},x{at}\n" for at, text in enumerate(texts)))
    rows = exported(project, file)
    if file.endswith(".csv"):
        assert not any(cell[0] in "=+-@" for row in rows for cell in (*row, *row.values()))
        resubmit(project, [row | {"n": "1"} for row in rows])
    else:
        book = openpyxl.load_workbook(file)
        assert {cell.data_type for row in book.active for cell in row} == {"s"}
        for row in list(book.active)[1:]:
            row[3].value = "1"
        book.save(file)
        project.command("rejects", "resubmit", then=[file])
    assert project.values("=v") == ["ok", *texts]


def test_a_ragged_row_is_fixed_in_its_line_or_in_its_cells():
    project = Project([column("a", "integer"), column("b")])
    project.load("a,b\n1,x\n2\n3,y,z\n4,y,z\n5,x\nq,x\n")
    rows = exported(project)
    assert [row["_raw"] for row in rows] == ["2", "3,y,z", "4,y,z", ""]
    rows[0] |= {"a": "2", "b": "w"}
    rows[1]["_raw"], rows[2]["_raw"] = '3,"y,z"', "4,y,z,w"
    assert warned(resubmit(project, rows), "fix.csv:4", "2 fields")
    assert (project.values("b"), list(project.blame())) == (["x", "w", "y,z", "x"], [5, 7])


def test_a_fixed_row_keeps_its_place_in_dedupe_and_may_be_fixed_again():
    project = Project([column("id"), column("n", "integer", maximum=9)], "dedupe: {key: id, keep: first}")
    project.load("id,n\n1,x\n1,2\n")
    stale = exported(project)
    resubmit(project, [stale[0] | {"n": "10"}])
    assert project.blame() == {2: ["n.maximum"]}
    resubmit(project, [exported(project)[0] | {"n": "1"}])
    assert resubmit(project, stale)["status"] == "unchanged"
    assert (project.values("n"), project.blame()) == ([1], {3: ["dedupe"]})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"_reject": "L1-99"}, "no reject"),
        ({"_reject": "L7-2"}, "no reject"),
        ({"_reject": ""}, "not the id"),
        ({"_reject": "u:L1-2"}, "another table"),
    ],
)
def test_a_wrong_id_changes_nothing(change, words):
    project = Project(CODES)
    project.load("code,day,n\na,,0\nb,,1\n")
    assert words in resubmit(project, [exported(project)[0] | {"n": "1"} | change], code=2)["message"]
    assert project.delta().version() == 0


def test_a_good_row_cannot_be_edited_and_an_export_overwrites_no_data():
    project = Project(CODES)
    project.load("code,day,n\na,,0\nb,,1\n")
    assert warned(resubmit(project, [exported(project)[0] | {"_reject": "L1-3", "n": "5"}]), "not an invalid row")
    assert project.command("rejects", "export", then=["data.csv"]).code == 2


def test_rejects_are_filtered_and_dismissed():
    aurora = Project.aurora()
    aurora.run()

    def lines(*arguments):
        return [reject["line"] for reject in aurora.rejects(*arguments)]

    assert lines("--rule", "vendas.uf.format") == lines("--rule", "uf.format") == lines("--rule", "uf") == [5]
    assert (lines("--outcome", "dropped"), lines("--load", "2"), lines("--limit", "2")) == ([7], [], [3, 4])
    assert cli("rejects", "dismiss", "vendas").code == cli("rejects", "dismiss", "vendas", "L1-2").code == 2
    assert cli("rejects", "dismiss", "vendas", "L1-6").code == 0
    assert counts(aurora.run("--rebuild")) == (7, 2, 3, 1, 1)
    assert (lines("--unseen"), len(exported(aurora))) == ([3, 4, 5, 7], 2)
    assert cli("rejects", "dismiss", "vendas", "fix.csv").code == 0
    assert [reject["dismissed"] for reject in aurora.rejects()] == [False, True, True, True, False]


def test_thirty_snapshots_keep_the_first_days_fix_and_a_current_workbook():
    columns = [column("id", "integer", primaryKey=True), column("uf", format="uf")]
    project = Project(columns, "source: {path: hoje.csv, mode: snapshot}\noutputs: [saida/t.xlsx]")
    for day in range(1, 31):
        write(
            "hoje.csv",
            "id;uf\n" + "".join(f"{100 * day + at};SP\n" for at in range(day)) + f"1;Minas\n2;Rio{'!' * (day > 9)}\n",
        )
        result = project.run()
        if day == 1:
            resubmit(project, [row | {"uf": uf} for row, uf in zip(exported(project), ("MG", "RJ"), strict=True)])
    expected = [*((3000 + at, "SP") for at in range(30)), (1, "MG")]
    assert (counts(result), [tuple(row.values()) for row in project.silver()]) == ((32, 31, 1, 0, 0), expected)
    assert list(openpyxl.load_workbook("saida/t.xlsx").active.values) == [("id", "uf"), *expected]


def test_a_correction_has_no_say_in_how_other_rows_are_read():
    project = Project([column("d", "date"), column("v", "decimal(12,3)")], "source: {locale: pt-BR}")
    project.load("d;v\n03/04/2026;1.299\nx;abc\n")
    resubmit(project, [exported(project)[0] | {"d": "12/25/2026", "v": "19.90"}])
    assert [(row["d"], float(row["v"])) for row in project.silver()] == [
        (date(2026, 4, 3), 1299),
        (date(2026, 12, 25), 19.9),
    ]


@pytest.mark.parametrize("mode", ["append", "snapshot"])
def test_headers_that_differ_in_case_share_a_column_and_a_fix(mode):
    project = Project([column("id"), column("v", "integer")], f"source: {{mode: {mode}}}")
    project.load("ID,V\n1,1\n2,x\n", file="a.csv")
    if mode == "append":
        project.load("id,v\n3,1\n4,x\n", file="b.csv")
    rows = exported(project)
    assert (list(rows[0])[2:], resubmit(project, rows)["status"]) == (["ID", "V"], "unchanged")
    resubmit(project, [row | {"V": "5"} for row in rows])
    project.load("id,v\n2,x\n9,1\n", file="c.csv")
    assert project.values("v") == ([1, 5, 1, 5, 1] if mode == "append" else [5, 1])


def test_a_second_export_keeps_the_edited_one():
    project = Project(CODES)
    project.load("code,day,n\na,,0\nb,,1\n")
    exported(project)
    project.edit("fix.csv", '"0"', '"77"')
    exported(project)
    assert b'"77"' in Path("fix.previous.csv").read_bytes()
