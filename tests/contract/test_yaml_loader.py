from decimal import Decimal
from pathlib import Path

import pytest
from support import write

from lastro import LastroError
from lastro.contract.yaml_loader import MAX_BYTES, MAX_DEPTH, load_document, parse_document


def parsed(text):
    return parse_document(text if isinstance(text, bytes) else text.encode(), "c.yaml")


def refusal(text):
    with pytest.raises(LastroError) as raised:
        parsed(text)
    return raised.value.message.id, raised.value.location.line


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("NO", "NO"),
        ("on", "on"),
        ("2026-01-31", "2026-01-31"),
        ("10:30", "10:30"),
        ("0.1", Decimal("0.1")),
        ("007", 7),
        ("'007'", "007"),
        ("!!str 1", "1"),
        ("~", None),
        ("True", True),
        (r'"\ud83d\ude00"', "\U0001f600"),
        ("!!python/name:os.getcwd x", "x"),
    ],
)
def test_scalars_are_those_of_yaml_1_2(written, value):
    found = parsed(f"key: {written}").plain()["key"]
    assert (found, type(found)) == (value, type(value))


def test_a_number_keeps_its_spelling():
    assert parsed("version: 1.10").text_of("version") == "1.10"


def test_a_value_has_the_line_of_its_key():
    root = parsed("# note\na:\n  - x\n  - y\nb:\n  c: 1\n")
    assert [root.need(key).location.line for key in "ab"] == [2, 5]
    assert [item.location.line for item in root.items_of("a")] == [3, 4]


def test_own_keys_win_over_merged_ones():
    assert parsed("a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}").plain()["b"] == {"x": 1, "y": 2}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_common_encodings(encoding):
    assert parsed("nome: Preço".encode(encoding)).plain() == {"nome": "Preço"}


def test_json_indented_with_tabs():
    assert parsed('{\n\t"a": [\n\t\t1\n\t]\n}').plain() == {"a": [1]}


def test_the_fingerprint_follows_meaning_and_not_layout():
    assert parsed("a: [1]  # note").fingerprint() == parsed("a:\n- 1").fingerprint() != parsed("a: ['1']").fingerprint()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: 1\nb: 2\na: 3", ("yaml.duplicate_key", 3)),
        ("a: 1\n b: 2", ("yaml.syntax", 2)),
        ("a: [1\nb: 2", ("yaml.syntax_from", 2)),
        ("a: *nobody", ("yaml.unknown_alias", 1)),
        ("a: &a [*a]", ("yaml.unknown_alias", 1)),
        ("a: {{ name }}", ("yaml.complex_key", 1)),
        ("a: 1\n---\nb: 2", ("yaml.several_documents", 3)),
        ("# nothing", ("yaml.empty", None)),
        (b"PK\x03\x04\0\0", ("yaml.not_text", None)),
    ],
)
def test_mistakes_have_their_line(text, expected):
    assert refusal(text) == expected


def test_size_is_limited():
    with pytest.raises(LastroError, match="larger than"):
        load_document(write("big.yaml", b"#" * (MAX_BYTES + 1)))


def test_depth_is_limited():
    assert parsed("[" * MAX_DEPTH + "]" * MAX_DEPTH).items()
    assert refusal("[" * 100_000)[0] == "yaml.too_deep"


def test_depth_is_limited_through_aliases():
    lines = ["a0: &a0 []", *(f"a{n}: &a{n} [*a{n - 1}]" for n in range(1, 100))]
    assert refusal("\n".join(lines))[0] == "yaml.too_deep"


def test_alias_expansion_is_limited():
    lines = ["a0: &a0 [x]", *(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12))]
    assert refusal("\n".join(lines))[0] == "yaml.too_many_values"


def test_a_missing_file_is_named():
    with pytest.raises(LastroError, match=r"no file absent\.yaml"):
        load_document(Path("absent.yaml"))


@pytest.mark.parametrize("accent", ["", "é"])
def test_a_control_character_is_refused_and_a_tab_or_a_hard_space_is_not(accent):
    assert refusal(f"a: '{accent}\x07'\r\n")[0] == "yaml.syntax"
    assert parsed(f"a: '{accent}\t\xa0'\r\n").entries()["a"].value == f"{accent}\t\xa0"
