"""Each line ends up in one row or one reject."""

from pathlib import Path

import pytest
from support.reading import read

from lastro.files import open_table
from lastro.messages import LastroError

pytestmark = pytest.mark.usefixtures("any_block_size")


def test_short_and_long_rows_are_rejects_and_their_neighbours_are_intact():
    table = read("a,b\n1,2\n3\n4,5,6\n7,8\n")
    assert table.rows == {2: ["1", "2"], 5: ["7", "8"]}
    assert table.faults == {
        3: ("The row has 1 field, and 2 are expected.", "3"),
        4: ("The row has 3 fields, and 2 are expected.", "4,5,6"),
    }


def test_an_extra_field_is_not_cut_even_when_it_is_empty():
    assert read("a,b\n1,2\n3,4,\n5,6\n").raw == {3: "3,4,"}


def test_rows_that_are_all_too_long_do_not_become_the_header():
    table = read("a,b\n1,2,3\n4,5,6\n")
    assert (table.headers, list(table.faults)) == (["a", "b"], [2, 3])
    assert read("a,b\nx,y,z\nu,v,w\n").headers == ["a", "b"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("is_closed", [True, False])
def test_line_ends(end, is_closed):
    assert read(end.join(["a;b", "1;x", "2;y"]) + end * is_closed).rows == {2: ["1", "x"], 3: ["2", "y"]}


def test_mixed_line_ends():
    assert read("a;b\r\n1;x\n2;y\r3;z\r\n4;w\rv\n5;u\r\n").raw == {6: "v"}


def test_quotes_hold_separators_quotes_and_line_breaks_and_lines_stay_true():
    table = read('id,note\n1,"a,b"\n2,"say ""hi"""\n3,"one\r\n\ntwo"\n4,""\n5,32" TV\n')
    assert table.rows == {
        2: ["1", "a,b"],
        3: ["2", 'say "hi"'],
        4: ["3", "one\r\n\ntwo"],
        7: ["4", None],
        8: ["5", '32" TV'],
    }


def test_cells_are_not_trimmed_but_space_outside_quotes_is_not_part_of_them():
    assert read('a,b\n 1 , x \n2, "y, z" \n3," w "\n').values == [[" 1 ", " x "], ["2", "y, z"], ["3", " w "]]


def test_a_space_after_every_separator_of_the_header_and_rows_belongs_to_the_separator():
    table = read('a, b, c\n1, 007, "x, y"\n2, ,  z\n')
    assert (table.headers, table.values) == (["a", "b", "c"], [["1", "007", "x, y"], ["2", None, " z"]])


def test_words_that_other_readers_take_for_null_are_text():
    assert read("a,b\n1,NULL\n2,NA\n3,nan\n").values == [["1", "NULL"], ["2", "NA"], ["3", "nan"]]


@pytest.mark.parametrize("later", ["3;c;z", '3;"c";z', '3;"";z', '"3";"c";"z"', '3;"c\nd";z'])
def test_an_unclosed_quote_costs_only_its_line(later):
    table = read(f'id;name;tag\n1;"a;x\n2;b;y\n{later}\n')
    assert table.raw == {2: '1;"a;x'}
    assert list(table.rows) == [3, 4]


def test_text_after_a_closing_quote_is_a_reject():
    assert read('a,b\n1,"x"y\n2,z\n').raw == {2: '1,"x"y'}


@pytest.mark.parametrize("between", [0, 1, 40])
def test_two_stray_quotes_do_not_merge_rows(between):
    table = read('id;name;qty\n1;"Ana;5\n' + "2;Bia;6\n" * between + '3;TV 32";7\n4;Caio;8\n')
    assert table.raw == {2: '1;"Ana;5', 3 + between: '3;TV 32";7'}
    assert len(table.rows) == between + 1


def test_stray_quotes_in_different_columns_do_not_merge_rows():
    table = read('id;name;tag\n1;"Ana;x\n2;Bia;y\n3;Caio;32"\n')
    assert (list(table.faults), list(table.rows)) == ([2], [3, 4])


def test_an_address_on_two_lines_is_one_field_though_it_holds_the_separator():
    assert read('id,address\n1,"Rua A\nCentro, SP"\n2,x\n').rows == {2: ["1", "Rua A\nCentro, SP"], 4: ["2", "x"]}
    assert read('name,address\nAna,"Rua A\nCentro, SP"\n').values == [["Ana", "Rua A\nCentro, SP"]]


def test_blank_rows_are_set_aside_and_reported():
    table = read('a;b\n1;2\n\n;\n  \n"";""\n3;4\n;;;\n5;6\n')
    assert (list(table.rows), table.faults) == ([2, 7, 9], {})
    assert table.aside == "Set aside as blank: lines 3-6, 8."


def test_a_long_list_of_blank_lines_is_cut_and_counted():
    assert read("a;b\n" + "\n1;2\n" * 30).aside.endswith("14, 16 and others, 30 in all.")


def test_in_one_column_a_blank_line_between_rows_is_a_null():
    assert read('name\nAna\n\n""\nSilva, Bia\n\n').values == [["Ana"], [None], [None], ["Silva, Bia"]]


@pytest.mark.parametrize(
    "text", ["a;b;\n1;2;\n3;;\n", "a;b\n1;2;\n3;;\n", "a;b;\n1;2\n3;\n", "a;b;;;\n1;2;;;\n3;;;;\n"]
)
def test_trailing_separators_make_no_column(text):
    table = read(text)
    assert (table.headers, table.values, table.faults) == (["a", "b"], [["1", "2"], ["3", None]], {})


def test_a_trailing_separator_hides_neither_a_missing_field_nor_an_extra_one():
    table = read("a;b;\n" + "1;2;\n" * 400 + "3;\n4;5;6\n7;8\n")
    assert table.raw == {402: "3;", 403: "4;5;6"}
    assert table.rows[404] == ["7", "8"]


def test_a_mark_at_the_start_of_a_later_line_is_kept_wherever_the_block_starts():
    assert read("a;b\n" + "\ufeffxxxxxxxxxx;2\n" * 3).values == [["\ufeffxxxxxxxxxx", "2"]] * 3


def test_a_very_wide_table():
    names = [f"c{index}" for index in range(1200)]
    table = read(",".join(names) + "\n" + ",".join(['"1"'] * 1200) + "\n1,2\n")
    assert (table.headers, table.values, list(table.faults)) == (names, [["1"] * 1200], [3])


@pytest.mark.usefixtures("any_block_size")
@pytest.mark.parametrize("header", ["id;name", '\ufeff"id";"name"', "\ufeffid;name"])
def test_the_header_of_a_second_export_is_set_aside(header):
    table = read(f"{header}\n1;Ana\n{header}\n2;name\n{header}\n")
    assert (table.rows, table.faults) == ({2: ["1", "Ana"], 4: ["2", "name"]}, {})
    assert table.aside.startswith("Set aside as a repeat of the header: lines 3")


def test_a_second_export_in_another_order_is_refused():
    with pytest.raises(LastroError, match=r"data:3: .* another order"):
        read("cost;price\n1;2\nprice;cost\n4;3\n")


def test_text_that_is_wrapped_for_excel():
    table = read('code;note\n="007";="a"&"b"\n"=""008""";=""\n')
    assert table.values == [["007", '="a"&"b"'], ["008", None]]


def test_a_layout_that_predates_a_way_of_reading_does_without_it():
    layout = read('id;name\n="01";Ana\nid;name\n').layout
    del layout["header_cells"], layout["unwraps_text"]
    [batch] = open_table(Path("data"), layout=layout).batches()
    assert batch["c0"].to_pylist() == ['="01"', "id"]
