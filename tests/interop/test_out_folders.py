from pathlib import Path

import pytest
from support import cli, write

from lastro.interop.exporting import export
from lastro.messages import speaking


def contract(name, *tables):
    schema = ", ".join(f"{{name: {table}, properties: [{{name: id, logicalType: integer}}]}}" for table in tables)
    head = "apiVersion: v3.1.0\nkind: DataContract\nversion: 1.0.0\nstatus: active"
    return write(f"{name}.odcs.yaml", f"{head}\nid: {name}\nschema: [{schema}]\n")


def test_a_final_slash_makes_a_folder_for_an_import():
    source = write("shop.sql", "CREATE TABLE t (id integer);")
    assert cli("import", source, "--from", "sql", "--out", "new/").code == 0
    assert Path("new/shop.odcs.yaml").is_file()


@pytest.mark.parametrize(("to", "name"), [("avro", "shop.avsc"), ("soda", "t.yml"), ("html", "index.html")])
def test_a_final_slash_makes_a_folder_for_an_export(to, name):
    assert cli("export", contract("shop", "t"), "--to", to, "--out", "v1.html/").code == 0
    assert Path("v1.html", name).is_file()


@pytest.mark.parametrize("to", ["sql", "markdown", "odcs", "codeowners"])
def test_one_file_never_takes_the_name_of_a_folder(to):
    assert cli("export", contract("shop", "t"), "--to", to, "--out", "new/").code == 2
    assert not Path("new").exists()


@pytest.mark.parametrize(("to", "suffix"), [("soda", ".yml"), ("gx", ".json")])
def test_the_file_of_a_table_that_left_fails_the_check(to, suffix):
    export(contract("shop2", "theirs"), to=to, out="out")
    write(f"out/mine{suffix}", "{}")
    shop = contract("shop", "kept", "gone")
    export(shop, to=to, out="out")
    assert export(shop, to=to, out="out", check=True, table="kept").exit_code == 0
    arguments, gone = ("export", contract("shop", "kept"), "--to", to, "--out", "out"), Path(f"out/gone{suffix}")
    written = export(shop, to=to, out="out")
    assert [loss.location.path for loss in written.losses if loss.message.id == "exchange.leftover"] == [str(gone)]
    assert (written.exit_code, cli(*arguments, "--check").code) == (0, 1)
    gone.unlink()
    assert cli(*arguments, "--check").code == 0


def test_a_link_that_leads_to_itself_is_an_error():
    Path("loop").symlink_to("loop")
    source = write("shop.sql", "CREATE TABLE t (id integer);")
    assert cli("export", contract("shop", "t"), "--to", "sql", "--out", "loop").code == 2
    assert cli("import", source, "--from", "sql", "--out", "loop", "--force").code == 2


@pytest.mark.parametrize(("to", "suffix"), [("soda", ".yml"), ("gx", ".json")])
def test_the_file_of_a_deleted_contract_fails_the_check_of_its_folder(to, suffix):
    def leftovers(path):
        return [each.path for each in export(path, to=to, out="out", check=True).documents if each.state == "leftover"]

    write("ours/kept.odcs.yaml", contract("kept", "a").read_text())
    export(contract("theirs", "b"), contract("deleted", "c"), to=to, out="out")
    write(f"out/mine{suffix}", "{}")
    Path("deleted.odcs.yaml").unlink()
    assert leftovers("ours") == []  # outside a repository, the contract could be anywhere
    Path(".git").mkdir()
    assert (leftovers("ours"), leftovers("ours/kept.odcs.yaml")) == ([str(Path(f"out/c{suffix}"))], [])
    write("deleted.odcs.yaml", "kind: [")
    assert leftovers("ours") == []


@pytest.mark.parametrize("to", ["html", "markdown"])
def test_a_page_is_up_to_date_in_whichever_language_it_was_written(to):
    settings = {"to": to, "out": "page.html"}
    with speaking("pt-BR"):
        export(contract("shop", "t"), **settings)
    assert export(contract("shop", "t"), check=True, **settings).exit_code == 0
    assert export(contract("shop", "other"), check=True, **settings).exit_code == 1
