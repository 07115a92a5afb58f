import csv
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest
from support import cli, write
from support.checking import column, contract, not_passed, parquet, sql_rule, table

import lastro
from lastro.results.check import Sample

MARKUP = "<script>`|\x1b[2J@all"


@pytest.fixture
def shop():
    orders = table(
        column("id", "integer", primaryKey=True),
        column("price", "number", tags=["money"], options={"minimum": 0}),
        column("note", "string", options={"maxLength": 3}),
        name="orders",
        quality=[
            {"metric": "rowCount", "mustBeGreaterThan": 0, "name": "some"},
            {"type": "text", "description": "Neat."},
        ],
    )
    parquet("orders.parquet", id=[1, 2, 2], price=[1.0, -1.0, -2.0], note=["=1+1", MARKUP, "ok"])
    parquet("people.parquet", id=[1])
    servers = [{"server": name, "type": "local", "path": "{model}.parquet"} for name in ("prod", "dev")]
    return contract(orders, table(column("id", required=True), name="people"), servers=servers)


def test_json_has_the_fixed_keys_and_the_line_of_the_promise(shop):
    done = cli("test", shop, "--server", "prod", "--format", "json")

    check = next(each for each in done.json["checks"] if each["id"] == "orders.price.minimum")
    assert (done.code, done.json["status"], done.json["queries"]) == (1, "failed", 4)
    assert (
        check.items() >= {"table": "orders", "column": "price", "kind": "minimum", "failed_rows": 2, "value": 2}.items()
    )
    assert [(each["value"], each["key"]) for each in check["samples"]] == [("-1.0", {"id": "2"}), ("-2.0", {"id": "2"})]
    assert '"minimum"' in shop.read_text().splitlines()[check["line"] - 1]


@pytest.mark.parametrize("output", ["text", "markdown", "html", "junit", "github", "sarif"])
def test_every_format_tells_the_failures_and_what_was_not_run(shop, output):
    done = cli("test", shop, "--server", "prod", "--format", output)

    assert done.code == 1
    assert all(text in done.out for text in ("orders.price.minimum", "2 of 3 rows", "orders.text", "contract.yaml"))
    assert "\x1b" not in done.out


def test_a_value_stays_text_in_each_report(shop):
    html, markdown, junit, sarif = (
        cli("test", shop, "--server", "dev", "--format", each).out for each in ("html", "markdown", "junit", "sarif")
    )

    assert "<script" not in html
    assert "&lt;script&gt;" in html
    assert "`` <script>`\\|\\x1b[2J@all ``" in markdown
    assert ElementTree.fromstring(junit).attrib.items() >= {"failures": "3", "skipped": "1", "errors": "0"}.items()
    assert len(json.loads(sarif)["runs"][0]["results"]) == 4


@pytest.mark.parametrize(
    ("only", "ids"),
    [
        (["people"], {"people.id.present", "people.id.required"}),
        (["tag:money", "kind:minimum"], {"orders.price.minimum"}),
        (["column:id", "kind:required", "table:orders"], {"orders.id.required"}),
        (["some", "maxLength"], {"some", "orders.note.maxLength"}),
        (["orders.note"], {"orders.note.present", "orders.note.type", "orders.note.maxLength"}),
    ],
)
def test_only_selects_and_counts_what_it_leaves_out(shop, only, ids):
    everything, result = lastro.test(shop, server="dev"), lastro.test(shop, server="dev", only=only)

    assert {check.id for check in result.checks} == ids
    assert result.left_out == len(everything.checks) - len(ids)


def test_a_selected_rule_brings_the_absence_of_its_column_along(shop):
    result = lastro.test(shop, parquet(id=[1]), only="minimum")

    assert not_passed(result) == {"orders.price.present": "failed", "orders.price.minimum": "skipped"}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([], "Choose one with `--server`"),
        (["--server", "prdo"], "Did you mean `prod`?"),
        (["--server", "dev", "--only", "people", "--only", "prise"], "Did you mean `price`?"),
        (["--server", "dev", "--only", "table:people", "--only", "tag:money"], "nothing was tested"),
        (["--server", "dev", "--only", "kind:text"], "nothing was tested"),
        (["--data", "orders.parquet"], "--data TABLE=FILE"),
        (["--data", "order=orders.parquet"], "Did you mean `orders`?"),
        (["--server", "dev", "--where", "id > 1; drop table orders"], "one SQL condition"),
        (["--server", "dev", "--where", "nope > 1"], "nope"),
        (["--server", "dev", "--now", "noon"], "2026-01-31"),
        (["--server", "dev", "--locale", "pt-XX"], "pt-XX"),
        (["--server", "dev", "--failed-rows", "bad.xml"], "`.csv`"),
        (["--server", "dev", "--failed-rows", "orders.parquet"], "is being tested"),
    ],
)
def test_when_nothing_is_tested_the_exit_is_2_and_says_why(shop, arguments, says):
    before = Path("orders.parquet").read_bytes()

    done = cli("test", shop, *arguments)

    assert done.code == 2
    assert says in done.out + done.err
    assert Path("orders.parquet").read_bytes() == before


def test_a_slice_with_no_row_warns(shop):
    done = cli("test", shop, "--server", "dev", "--only", "people", "--where", "id > 9", "--format", "json")

    assert (done.code, done.json["status"]) == (0, "warned")
    assert "No row of `people`" in done.json["warnings"][0]


def test_an_error_is_json_too():
    done = cli("test", "nowhere.yaml", "--format", "json")

    assert (done.code, done.json["status"], done.json["checks"]) == (2, "error", [])


def test_a_folder_of_contracts_is_tested_and_one_that_is_unreadable_does_not_stop_the_rest():
    for name in ("a", "b"):
        contract(
            table(column("x", required=True), name=name),
            servers=[{"server": "s", "type": "local", "path": f"{name}.parquet"}],
            path=f"all/{name}.yaml",
        )
    write("all/b.pipeline.yaml", "contract: b.yaml")
    parquet("all/b.parquet", x=[1, None])

    done = cli("test", "all", "--format", "json")

    assert done.code == 2
    assert {each["id"] for each in done.json["checks"] if each["status"] in ("error", "failed")} == {
        "a.data",
        "b.x.required",
    }


def test_samples_are_bounded_and_the_count_is_not():
    path, data = (
        contract(table(column("a", "integer", options={"maximum": -1}))),
        parquet("a=1/t.parquet", a=range(5000)),
    )

    some, none = (cli("test", path, "--data", data, "--samples", n, "--show-sql").out for n in (20, 0))

    assert "Showing 20 of 5,000" in some
    assert "LIMIT 20" in some
    assert "5,000 of 5,000 rows" in none
    assert (some.count(";\n"), none.count(";\n")) == (2, 1)


def test_many_failing_rules_share_one_scan_for_their_samples():
    names = [f"c{at}" for at in range(40)]
    columns = [column(name, "integer", options={"maximum": 1}) for name in names]
    write("t.csv", "\n".join([",".join(["id", *names]), *(",".join([str(n)] * 41) for n in (1, 10, 9, 8))]))

    result = lastro.test(contract(table(column("id", unique=True, tags=["pii"]), *columns)), "t.csv", samples=2)

    found = [check.samples for check in result.checks if check.status == "failed"]
    assert found == [(Sample("10", {"id": "***"}, "t.csv", 3), Sample("9", {"id": "***"}, "t.csv", 4))] * 40


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_failed_rows_has_each_row_once_with_all_its_reasons(shop, suffix):
    data = write("orders.csv", "id,price,note\n1,1,ok\n1,-1,=1+1\nx,2,ok\n")
    path = Path(f"out/bad.{suffix}")

    cli("test", shop, "--data", f"orders={data}", "--failed-rows", path)

    if suffix == "parquet":
        rows = pq.read_table(path).to_pylist()
    else:
        lines = path.read_text().splitlines()
        rows = list(csv.DictReader(lines) if suffix == "csv" else map(json.loads, lines))
    assert [(int(row["_line"]), row["id"], row["price"], row["_rules"]) for row in rows] == [
        (3, "1", "-1.0", "orders.primaryKey; orders.price.minimum; orders.note.maxLength"),
        (4, "x", "2.0", "orders.id.type"),
    ]
    assert rows[0]["note"] == ("'=1+1" if suffix == "csv" else "=1+1")
    assert rows[1]["_reasons"] == "`id` must be a whole number."


def test_a_clean_run_empties_an_older_file_of_failed_rows(shop):
    write("bad.csv", "old\nrows\n")

    lastro.test(shop, server="dev", only="people", failed_rows="bad.csv")

    assert Path("bad.csv").read_text().splitlines() == ["_table,_file,_line,_rules,_reasons,id"]


@pytest.mark.parametrize("source", ["t.parquet", "t.csv"])
@pytest.mark.parametrize(
    "query",
    [
        "select count(*) - 1 from 'sibling.parquet'",
        "select count(*) - 1 from read_text('contract.yaml')",
        "select count(*) * 0 from glob('*')",
        "copy (select 0) to 't.parquet' (use_tmp_file false)",
        "copy (select 0) to 'new.csv'",
        "with c as (copy (select 0) to 't.parquet' (use_tmp_file false)) select 0",
        "from json_execute_serialized_sql(json_serialize_sql('select 0'))",
        "attach 'new.duckdb'",
        "set enable_external_access = true",
    ],
)
def test_a_contracts_sql_reaches_no_file_but_the_data(source, query):
    parquet(a=[1]), parquet("sibling.parquet", a=[1]), write("t.csv", "a\n1\n")
    path = contract(table(column("a", required=True), quality=[sql_rule(query)]))
    before = {file: file.read_bytes() for file in Path().iterdir()}

    assert not_passed(lastro.test(path, source)) == {"own": "error"}
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_a_sql_rule_may_read_another_table_of_its_contract():
    orphans = sql_rule("select count(*) from t anti join other using (a)", mustBe=1)
    path = contract(table(column("a"), quality=[orphans]), table(column("a"), name="other"))

    result = lastro.test(path, {"t": parquet(a=[1, 2]), "other": write("other.csv", "a\n1\n")}, only="own")

    assert (result.status, len(result.checks)) == ("passed", 1)


def test_help_loads_no_engine_and_pytest_collects_nothing_of_ours():
    probe = """
        import sys
        from click.testing import CliRunner
        from lastro import TestResult
        from lastro.cli import lastro

        assert CliRunner().invoke(lastro, ["test", "--help"]).exit_code == 0
        assert not {"duckdb", "psycopg", "boto3", "pyarrow"} & set(sys.modules)
        from lastro import test

        def test_one(): ...
    """
    command = [sys.executable, "-m", "pytest", "-q", "-W", "error", write("test_probe.py", probe)]

    assert "1 passed in" in subprocess.run(command, capture_output=True, text=True, check=False).stdout


def test_a_line_with_no_cells_is_written_whole_among_the_failed_rows():
    data = write("t.csv", "id,a,b\n1,x,y\n2,lost\n3,x,y\n")
    columns = table(column("id", "integer", primaryKey=True), column("a"), column("b"))

    result = lastro.test(contract(columns), data, failed_rows="bad.jsonl")

    assert json.loads(Path("bad.jsonl").read_text())["_reasons"].endswith("3 are expected. It reads: 2,lost")
    assert [(sample.line, sample.key) for check in result.checks for sample in check.samples] == [(3, {})]


def test_the_empty_text_is_visible_among_listed_values():
    result = lastro.test(contract(table(column("a", options={"enum": ["", "x"]}))), parquet(a=["y"]))

    assert 'one of `""`, `x`.' in result.checks[-1].message


@pytest.mark.parametrize("seconds", ["soon", "-1", "nan"])
def test_a_time_limit_must_be_a_number_of_seconds(shop, monkeypatch, seconds):
    monkeypatch.setenv("LASTRO_SQL_TIMEOUT", seconds)

    with pytest.raises(lastro.LastroError, match="number of seconds"):
        lastro.test(shop, server="dev")
    assert lastro.test(shop, server="dev", sql_timeout=0).status == "failed"


def test_repeated_keys_in_parquet_are_found_without_pandas(shop):
    program = "import sys, lastro; lastro.test('contract.yaml', server='dev'); sys.exit('pandas' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
