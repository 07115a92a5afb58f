"""Delimiters, headers and footers."""

import pytest
from support.reading import read

from lastro.messages import LastroError

HEADERS = ["id", "name", "amount"]
HEADER = "id;name;amount\n"
BODY = "1;Ana;10,50\n2;Bia;7,25\n3;Caio;1,00\n"
VALUES = [["1", "Ana", "10,50"], ["2", "Bia", "7,25"], ["3", "Caio", "1,00"]]
TEXT = "name;city;state\nAna;Recife;PE\nBia;Natal;RN\n"


@pytest.mark.parametrize("delimiter", ";\t|")
def test_a_decimal_comma_is_not_the_delimiter(delimiter):
    assert read((HEADER + BODY).replace(";", delimiter)).values == VALUES


@pytest.mark.parametrize(
    ("text", "headers"),
    [
        ("id,tags\n1,a;b;c\n2,d;e;f\n3,g;h;i\n", ["id", "tags"]),
        ("id,tags\n1,a|b\n2,c|d\n", ["id", "tags"]),
        ("rain, mm;heat, C\n1,5;2,5\n3,5;4,5\n", ["rain, mm", "heat, C"]),
        ('"a;b",c\n1,2\n', ["a;b", "c"]),
        ("amount\n1,50\n2,75\n3,10\n", ["amount"]),
        ("name\nSilva, Ana\nSouza, Bia\nLima, Caio\n", ["name"]),
        ("name\nAna\nSouza;Bia\nCaio\n", ["name"]),
        ("a;b\n", ["a", "b"]),
        ("a,b", ["a", "b"]),
        ("id\n", ["id"]),
        ("[id];[name]\n1;x\n", ["[id]", "[name]"]),
        (",a,b\n0,x,1\n1,y,2\n", ["", "a", "b"]),
        ("a,a,b\n1,2,3\n", ["a", "a", "b"]),
        ("state;2020;2021\nSP;10;20\nRJ;30;40\n", ["state", "2020", "2021"]),
        ("state;2020\nSP;10\nRJ;30\n", ["state", "2020"]),
        ("state;2020\nSP;10\n", ["state", "2020"]),
        ("Sales;;\nstate;2020;2021\nSP;10;20\nRJ;30;40\n", ["state", "2020", "2021"]),
        ("country,1/22/20,1/23/20\nBrazil,0,1\nChile,2,3\n", ["country", "1/22/20", "1/23/20"]),
        ("P001,P002,P003\n1,2,3\n4,5,6\n", ["P001", "P002", "P003"]),
        ("V0001,V0002\nA-1,A-2\nA-3,A-4\n", ["V0001", "V0002"]),
        ("name;0 a 4 anos;5 a 9 anos\nSP;1;2\nRJ;3;4\n", ["name", "0 a 4 anos", "5 a 9 anos"]),
        ('id,"unit\nprice"\n1,2\n', ["id", "unit\nprice"]),
    ],
)
def test_the_header_and_its_delimiter(text, headers):
    table = read(text)
    assert (table.headers, table.faults) == (headers, {})


def test_a_sep_line_names_the_delimiter():
    table = read("sep=^\na^b,c\n1^2,3\n")
    assert (table.headers, table.rows) == (["a", "b,c"], {3: ["1", "2,3"]})


@pytest.mark.parametrize("delimiter", ["¦", " ", "~"])
def test_a_declared_delimiter(delimiter):
    assert read(f'a{delimiter}b\n1{delimiter}"x{delimiter}y"\n', delimiter=delimiter).values == [
        ["1", f"x{delimiter}y"]
    ]


TITLES = [
    "Sales report\n",
    "Sales report\n\n",
    "\n\n",
    "Sales report;;\n;;\n",
    '"Sales, by day, March"\n',
    "Sales, by day, March\nACME, Inc.\n\n",
    "Company:;ACME\nPeriod:;03/2026\n",
    "Company:;ACME;\nIssued:;01/03/2026;\nPages:;3;\n",
    "Company;ACME;\nUser;ana;\n;;\n",
    "Company;ACME\nYear;2026\n\n",
    "Sales;;01/03/2026\n\n",
    "# exported by ERP\n# version 2\n",
    'The "best sales\n',
]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("table", [HEADER + BODY, HEADER + BODY[:12], TEXT], ids=["typed", "one row", "text"])
def test_titles_are_set_aside(title, table):
    titled, clean = read(title + table), read(table)
    assert (titled.headers, titled.values, titled.faults) == (clean.headers, clean.values, {})
    assert titled.layout["header_line"] == title.count("\n") + 1
    assert titled.aside.startswith("Set aside above the header: line")


def test_a_title_above_one_column_is_told_by_the_expected_name_or_a_blank_line():
    assert read("Customers\nname\nAna\n", expected=["Name"]).rows == {3: ["Ana"]}
    assert read("Orders\n\nid\n1\n2\n").headers == ["id"]


def test_expected_names_find_a_header_that_shape_cannot():
    assert read("made;by;hand\n" + TEXT, expected=["Name", "state"]).layout["header_line"] == 2


@pytest.mark.parametrize("first", ["x;Ana;y", "x;;", ";Ana;", "oops", "x;Ana", "x;Ana;y;z", 'x;"Ana;y'])
def test_a_bad_first_row_is_no_header(first):
    table = read(f"{HEADER}{first}\n{BODY}")
    assert (table.headers, len(table.rows) + len(table.faults)) == (HEADERS, 4)


@pytest.mark.parametrize(
    ("top", "headers"),
    [
        (";Sales;\nstate;units;amount\n", ["state", "units", "amount"]),
        ("state;Sales;\n;units;amount\n", ["state", "units", "amount"]),
        ("state;Sales;Sales\nstate;units;amount\n", ["state", "units", "amount"]),
        ("state;Year;\n;2020;2021\n", ["state", "2020", "2021"]),
    ],
)
def test_two_line_headers(top, headers):
    table = read(top + "SP;1;2,5\nRJ;3;4,5\nMG;5;6,5\n")
    assert (table.headers, list(table.rows)) == (headers, [3, 4, 5])


def test_names_that_repeat_under_different_groups_gain_the_group():
    table = read("state;Urban;;Rural;\n;men;women;men;women\nSP;1;2;3;4\nRJ;5;6;7;8\n")
    assert table.headers == ["state", "Urban men", "Urban women", "Rural men", "Rural women"]


@pytest.mark.parametrize(
    "footer",
    [
        "Total;;18,75\n",
        ";TOTAL GERAL;18,75\n",
        "\nTotal: 3\n",
        "Total de registros: 3\n",
        "3 rows\n",
        "Registros: 3\n",
        "(3 rows affected)\n",
        "Fonte: IBGE\n\nNotas\n1 - Dados preliminares; sujeitos a revisão\n",
        "Source;ERP;\n",
        "Gerado em 01/03/2026 10:00;;\n",
        "* values in thousands of reais\n",
        "\nAll amounts exclude tax\n",
        "Subtotal;;18,75\nTotal;;18,75\n\nPage 1 of 1\n",
    ],
)
def test_footers_are_set_aside(footer):
    table = read(HEADER + BODY + footer)
    assert (table.values, table.faults, table.layout["footer_lines"]) == (VALUES, {}, footer.count("\n"))
    assert "Set aside as a footer: line" in table.aside


@pytest.mark.parametrize(
    "last", ["4;Dani", "4", '4;"Dani;1', "4;Dani;1;2", "oops", "x;y", "\n4;Dani", "4 Dani 1,00", "4,Dani,1"]
)
def test_a_damaged_last_row_is_a_reject_and_never_a_footer(last):
    assert list(read(f"{HEADER}{BODY}{last}\n").raw.values()) == [last.strip()]


def test_a_damaged_row_before_a_footer_is_a_reject():
    table = read(f"{HEADER}{BODY}4;Dani\nTotal;;18,75\n")
    assert (table.raw, table.layout["footer_lines"]) == ({5: "4;Dani"}, 1)


@pytest.mark.parametrize(
    "text",
    [
        "name;city;state\nAna;Recife;PE\nMaria da Silva Sou",
        "company;amount\nShell;10\nTotal Express;20\n",
        "company;city;amount\nShell;Rio;10\nTotal;Paris;20\n",
        "company;amount\nShell;100\nBP;300\nTotal;20\n",
        "kind;amount\nUrban;1\nTotal;1\nUrban;2\nTotal;2\n",
        "name;amount\nAna;1\nFonte Nova;2\n",
        "name;amount\nAna;1\nNota;2\n",
        "id;name;amount\n1;Ana;2\nx;Bia;y\n",
        "id;name;amount\n1;Ana;2\n;Total;3\n4;Bia;5\n",
        "id;note;amount\n1;ok;2\n;left at the door;\n",
        "id;plan;amount\n1;Basic;2\n2;Total;30\n",
        "a;b;c;d;e\nx;y;z;u;v\nx;y;;;\n\nBranch of the south;;;;\nz;w;;;\n",
        "id;amount\n1;2\nSubtotal;2\n3\n",
        "title;n\nDune;1\nPage 3 stories;2\n",
    ],
)
def test_rows_that_only_resemble_a_footer_are_rows(text):
    assert read(text).layout["footer_lines"] == 0


def test_a_total_under_a_text_column_is_known_by_its_size():
    assert read("state;amount\nSP;1.000,50\nRJ;300\nTotal;1.300,50\n").layout["footer_lines"] == 1


@pytest.mark.usefixtures("any_block_size")
def test_the_footer_of_a_file_larger_than_the_sample():
    table = read(HEADER + f"1;{'Ana' * 400};10,50\n" * 150 + "Total;;9999,00\n\nFonte: ERP\n")
    assert (len(table.rows), table.faults) == (150, {})
    assert table.aside == "Set aside as a footer: lines 152-154, starting `Total;;9999,00`."


def test_settings_overrule_detection():
    table = read("a;b\nc;d\n1;2\nTotal;2\n5;6\n", header_line=2, footer_lines=1)
    assert (table.headers, table.values) == (["c", "d"], [["1", "2"], ["Total", "2"]])
    assert len(read(HEADER + BODY + "Total;;18,75\n", footer_lines=0).rows) == 4
    assert read(HEADER + BODY, footer_lines=99).rows == {}


@pytest.mark.parametrize(
    ("content", "settings", "words"),
    [
        (b"", {}, "data: The file is empty"),
        (b"\xef\xbb\xbf\n \n", {}, "is empty"),
        (BODY, {}, "data:1: The file has no header.*`header_line: 1`"),
        ("2011;Ana\n2012;Bia\n2013;Caio\n", {}, "has no header"),
        (HEADER, {"header_line": 9}, "no row starts on that line"),
        ('a;"b\n1;2\n3;4\n', {}, "data:1: The header has a broken quote"),
        (bytes(range(256)) * 9, {}, "not a file that lastro reads"),
        (b"%PDF-1.7\n", {}, "not a file that lastro reads"),
        ("<html><table><tr><td>1", {}, "HTML or XML"),
        (b"a;b\n" + b"x" * 17_000_000, {}, "data:2: This line is longer than"),
        (",".join(f"c{index}" for index in range(17_000)), {}, "17,000 columns"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, settings, words):
    with pytest.raises(LastroError, match=words):
        read(content, **settings)


LONG_HEADER = "date;product;quantity;amount\n"
LONG_BODY = "".join(f"1{n}/03/2026;Pen;{n};{n},50\n" for n in range(1, 9))


@pytest.mark.parametrize(
    "title",
    [
        "Company;ACME;CNPJ;12.345.678/0001-95\nUser;ana;Issued;01/03/2026\n",
        "Sales report;;;Page 1\nCompany;ACME;Branch;South\n",
        "# a;b;c;d\n",
    ],
)
def test_a_title_as_wide_as_the_table_is_told_by_the_wording_of_the_header(title):
    assert read(title + LONG_HEADER + LONG_BODY).layout["header_line"] == title.count("\n") + 1


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Series;433\nUnit;Percent\nDate;Value\n" + "11/03/2026;1,5\n" * 5, 3),
        ("Customers;;\nIssued by Ana;in March;\n" + TEXT, 3),
        ("name;doc;phone\nAna;exempt;none\n\nBia;exempt;missing\n" + "Caio;1234;5678\n" * 5, 1),
        ("Prices\n;Month;\n;March 2026;April 2026\nBrazil;0,21;0,64\nSource: IBGE;;\n", 3),
        ("Updated;2026-01-01;\n\nCountry;Code;1960;1961;\n" + "Aruba;ABW;1.5;;\n" * 3, 3),
        ("field;meaning\nname;Name of the customer\ndate;Date of the order\n", 1),
    ],
)
def test_the_header_among_lines_of_its_shape(text, line):
    assert read(text).layout["header_line"] == line


def test_columns_with_values_and_no_name_are_named_by_position():
    table = read("month;variable;\n" + "03/2026;Inflation;0.25;%\n" * 3)
    assert (table.headers, table.faults) == (["month", "variable", "column_3", "column_4"], {})


@pytest.mark.parametrize(
    "total",
    [
        ";;36;40,00",
        ";;;40,00",
        "Total;8 rows;36;40,00",
        ";T O T A L;36;40,00",
        "Total;Total;36;40,00",
        ";Total Geral (R$);36;40,00",
        ";Totalizador;36;40,00",
        ";Total vendido;36;40,00",
    ],
)
def test_totals_by_their_label_or_their_sum(total):
    table = read(LONG_HEADER + LONG_BODY + total)
    assert (len(table.rows), table.layout["footer_lines"]) == (8, 1)


def test_a_total_that_is_a_mean_is_known_by_the_note_below_it():
    assert read("region;rate\nNorth;4,1\nSouth;6,1\nTotal;5,1\nSource: IBGE\n").layout["footer_lines"] == 2


@pytest.mark.parametrize(
    "text",
    [
        LONG_HEADER + LONG_BODY + ";;35;41,00",
        LONG_HEADER + LONG_BODY + "19/03/2026,Blue ink pen,1,3.5",
        LONG_HEADER + LONG_BODY + "19/03/2026 Blue ink pen 1 3,5",
        "supplier;city;amount\nAcme;Rio;10\nBeta;Rio;5\nSoma Ltda;;500",
        "name;city\nAna;Rio\n;\v\n",
        "customer;amount\n1001;10\n1002;5\nTOTAL EXPRESS;3",
    ],
)
def test_a_last_row_that_is_no_sum_and_no_sentence_stays(text):
    assert read(text).layout["footer_lines"] == 0


@pytest.mark.parametrize("dashes", ["--;----;------", "---+------+------"])
def test_dashes_under_the_names_belong_to_the_header(dashes):
    table = read(f"{HEADER}{dashes}\n{BODY}")
    assert (table.values, table.faults, min(table.rows)) == (VALUES, {}, 3)


def test_figures_below_a_total_that_adds_up_are_in_the_footer():
    text = "code;name;kind;shares\n" + "ABEV3;Ambev;ON;1.000\n" * 4 + "Quantidade Total;;;{}\nRedutor;;;16,5\n"
    assert [read(text.format(total)).layout["footer_lines"] for total in ("4.000", "70")] == [2, 0]
