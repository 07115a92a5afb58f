import pytest
from support import cli, write


def inspect(content, *options):
    return cli("inspect", write("data.csv", content), "--format", "json", *options).json


def column(values, header="x", *options):
    return inspect(f"n\t{header}\n" + "".join(f"1\t{value}\n" for value in values), "--header-line=1", *options)[
        "columns"
    ][1]


def test_the_text_says_how_and_why_with_the_first_rows_and_the_faulty_ones():
    content = "Relatório\nid;preço\n1;1,50\n2\n3;\x1b[2J\nTotal;9,50\n".encode("cp1252")
    text = cli("inspect", write("data.csv", content)).out
    for words in (
        "data.csv: delimited, 3 rows, 2 columns",
        "cp1252  its accents are not UTF-8",
        "Set aside above the header: line 1.",
        "Set aside as a footer: line 6, starting `Total;9,50`.",
        "3  1   1,50",
        "4  The row has 1 field, and 2 are expected.",
        "\\x1b[2J",
    ):
        assert words in text


@pytest.mark.parametrize(
    ("values", "header", "expected"),
    [
        (["1", "-20", "NULL", " 3 "], "x", ("integer", None)),
        (["1.299,90", "R$ 5,00", "(1,50)"], "x", ("decimal(18,2)", ",")),
        (["1,299.5", "2"], "x", ("decimal(18,4)", ".")),
        (["10", "20"], "Preço", ("decimal(18,2)", None)),
        (["1.299", "1.234.567"], "x", ("integer", ",")),
        (["1.299", "0.125"], "x", ("decimal(18,5)", ".")),
        (["1,50", "2.50"], "price", ("decimal(18,2)", None)),
        (["1234567890123456,5"], "price", ("decimal(38,2)", ",")),
        (["1.5e-7", "2"], "x", ("double", ".")),
        (["0.30000000000000004"], "x", ("double", ".")),
        (["007", "12"], "x", ("string", None)),
        (["12345678901234567890"], "x", ("string", None)),
        (["13083970"], "CEP", ("string", None)),
        (["20260304"], "x", ("integer", None)),
        (["1", "2", "3", "4", "oops"], "x", ("integer", None)),
        (["1", "2", "12A", "S/N"], "x", ("string", None)),
        (["Sim", "não", "-"], "x", ("boolean", None)),
        (["N", "N"], "x", ("string", None)),
        (["0", "1"], "x", ("integer", None)),
        (["10.0.0.1", "10.0.0.2"], "x", ("string", None)),
        (["1.2.10", "1.3.11"], "x", ("string", None)),
        (["2019/20", "2020/21"], "x", ("string", None)),
        (["31/02/2026"], "x", ("string", None)),
        (["00/00/0000", "25/12/2026"], "x", ("date", None)),
        (["10:30", "10:45", "03/04/2026"], "x", ("string", None)),
        (["", ""], "x", ("string", None)),
    ],
)
def test_types(values, header, expected):
    found = column(values, header)
    assert (found["physical_type"], found["decimal_mark"]) == expected


@pytest.mark.parametrize(
    ("values", "kind", "formats"),
    [
        (["03/04/2026", "25/04/2026"], "date", ["dd/MM/yyyy"]),
        (["03/04/2026", "04/25/2026"], "date", ["MM/dd/yyyy"]),
        (["3.4.2026", "25.12.2026"], "date", ["d.M.yyyy"]),
        (["25/12/26"], "date", ["dd/MM/yy"]),
        (["2026-03-04", "2026-03-05", "25/12/2026"], "date", ["yyyy-MM-dd", "dd/MM/yyyy"]),
        (["20260304"], "date", ["yyyyMMdd"]),
        (["03/2026"], "date", ["MM/yyyy"]),
        (["março 1980", "maio 1980"], "date", ["MMMM yyyy"]),
        (["4 de março de 2026"], "date", ["d 'de' MMMM 'de' yyyy"]),
        (["Mar 14, 2026"], "date", ["MMM dd, yyyy"]),
        (["04-MAR-26"], "date", ["dd-MMM-yy"]),
        (["2026-03-04T10:00:00Z", "2026-03-04T10:00:00.5-03:00"], "timestamp", ["yyyy-MM-dd'T'HH:mm:ss[.SSSSSS]XXX"]),
        (["12/25/2026 1:05 PM"], "timestamp", ["MM/dd/yyyy h:mm a"]),
        (["09:30", "9:45"], "time", ["H:mm"]),
    ],
)
def test_date_formats(values, kind, formats):
    found = column(values, "data")
    assert (found["type"], found["formats"]) == (kind, formats)


@pytest.mark.parametrize(
    ("content", "options", "locale", "reason"),
    [
        ("data,peso\n03/04/2026,1.299\n", [], "pt-BR", "the file is in Portuguese"),
        ("a;b\n03/04/2026;1.299\n", [], "pt-BR", "the file is separated by semicolons"),
        ("date,weight\n03/04/2026,1.299\n", [], "en-US", "the file is in English"),
        ("é,b\n03/04/2026,1.299\n".encode("cp1252"), [], "pt-BR", "the file is in cp1252"),
        ("data,peso\n03/04/2026,1.299\n", ["--locale", "en-US"], "en-US", "it was declared"),
    ],
)
def test_what_the_values_leave_open_goes_by_the_locale_and_is_said(content, options, locale, reason):
    found = inspect(content, *options)
    day, number = found["columns"]
    expected = {"pt-BR": ("dd/MM/yyyy", ","), "en-US": ("MM/dd/yyyy", ".")}[locale]
    assert (found["locale"], (day["format"], number["decimal_mark"])) == (locale, expected)
    assert reason in day["notes"][0]
    assert reason in number["notes"][0]


def test_the_last_value_of_a_long_file_counts():
    assert column(["03/04/2026"] * 400_000 + ["25/04/2026"], "date")["format"] == "dd/MM/yyyy"


def test_options_overrule_detection():
    found = inspect("a~b\nc~d\n1~2\n3~4\n", "--delimiter=~", "--header-line=2", "--footer-lines=1", "--encoding=latin1")
    assert ([entry["name"] for entry in found["columns"]], found["rows"]) == (["c", "d"], 1)
    assert found["reasons"]["delimiter"] == "it was declared"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["absent.csv"], "no file absent.csv"), (["."], "is a folder"), (["a", "--encoding=x"], "--encoding: ")],
)
def test_a_mistake_exits_with_2(arguments, words):
    finished = cli("inspect", *arguments)
    assert finished.code == 2
    assert words in finished.err


@pytest.mark.parametrize(
    ("header", "values", "kind", "pattern"),
    [
        ("data", ["01032026", "25032026"], "date", "ddMMyyyy"),
        ("competencia", ["012012", "022012"], "date", "MMyyyy"),
        ("competencia", ["201201", "201202"], "date", "yyyyMM"),
        ("conta", ["1.101", "2.304"], "string", None),
        ("saldo_conta", ["1.10", "2.30"], "decimal", None),
        ("horas", ["10:30", "15:30", "20:30", "35:30", "40:30"], "string", None),
        ("data", ["2026 T1", "2026 T2"], "string", None),
        ("periodo", ["2026.1", "2026.2"], "string", None),
        ("mes", ["1/2026", "5/2026"], "date", "M/yyyy"),
        ("turno", ["T", "N"], "string", None),
        ("valor", [" R$ 1,50 ", " R$ -   "], "decimal", None),
    ],
)
def test_columns_as_erps_write_them(header, values, kind, pattern):
    found = column(values, header)
    assert (found["type"], found["format"]) == (kind, pattern)


def test_subtotals_among_the_rows_are_pointed_out():
    [note] = column(["Pen", "Subtotal", "Ink", "Total Express", "Pad"])["notes"]
    assert note.startswith("It labels 1 row as totals, such as `Subtotal`.")
