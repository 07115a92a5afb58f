from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
from support.projects import Project, column, warned

COLUMNS = [
    column("id"),
    column("v", "decimal(20,2)"),
    column("day", "date"),
    column("at", "timestamp"),
    column("ok", "boolean"),
]
DATA = "id;v;day;at;ok\n007;-12,90;2026-01-03;2026-01-03T10:00:00-03:00;sim\n=1+1;123456789012345678,91;1850-01-01;;\n"


def test_each_kind_is_typed_and_changes_no_value():
    project = Project(COLUMNS, "source: {locale: pt-BR}\noutputs: [out/t.xlsx, out/t.csv, out/t.parquet]")
    project.load(DATA)
    sheet = openpyxl.load_workbook("out/t.xlsx").active
    assert list(sheet.values)[1:] == [
        ("007", -12.9, datetime(2026, 1, 3), datetime(2026, 1, 3, 13), True),
        ("=1+1", "123456789012345678.91", "1850-01-01", None, None),
    ]
    assert sheet["A3"].data_type == "s"
    assert Path("out/t.csv").read_text(encoding="utf-8-sig").replace('"', "").splitlines()[1:] == [
        "007;-12,90;2026-01-03;2026-01-03 13:00:00;true",
        "'=1+1;123456789012345678,91;1850-01-01;;",
    ]
    first = pq.read_table("out/t.parquet").to_pylist()[0]
    assert (first["v"], first["at"]) == (Decimal("-12.90"), datetime(2026, 1, 3, 13, tzinfo=UTC))
    assert sorted(path.name for path in Path("out").iterdir()) == ["t.csv", "t.parquet", "t.xlsx"]


def test_a_locked_file_does_not_undo_the_run_and_is_refreshed_by_the_next(monkeypatch):
    project, replace = Project(COLUMNS, "outputs: [t.xlsx]"), Path.replace

    def as_on_windows(source, target):
        if target.name == "t.xlsx":
            raise PermissionError(13, "in use")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        result = project.load(DATA)
    assert (result["status"], warned(result, "t.xlsx", "open in another program")) == ("published", True)
    assert (project.run()["status"], openpyxl.load_workbook("t.xlsx").active.max_row) == ("unchanged", 3)


def test_excels_row_limit_is_a_clear_warning():
    result = Project([column("n", "integer")], "outputs: [t.xlsx]").load("n\n" + "1\n" * 1_048_576)
    assert warned(result, "1,048,576", "1,048,575")
    assert not Path("t.xlsx").exists()


def test_an_output_is_never_taken_for_a_source():
    project = Project(COLUMNS, "source: {path: '*.csv'}\noutputs: [t.csv]")
    project.load(DATA)
    assert project.run()["status"] == "unchanged"
