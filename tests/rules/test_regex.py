import re

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lastro.messages import LastroError
from lastro.rules.regex import respell, searches

ATOMS = st.sampled_from(
    ["a", "é", "1", r"\d", r"\W", r"\s", ".", "[a-c]", "[^1é]", r"[\d-]", r"\.", r"\p{Ll}", "(a|1)"]
)
REPEATED = st.builds(str.__add__, ATOMS, st.sampled_from(["", "*", "+?", "{2}", "{1,}"]))
PATTERNS = st.lists(REPEATED | st.sampled_from(["^", "$", r"\b", "|"]), max_size=5).map("".join)
ENGINE = duckdb.connect()


@settings(max_examples=200)
@given(PATTERNS, st.text("aé1 .-\n", max_size=5))
def test_two_unlike_engines_agree_on_a_respelled_pattern(pattern, text):
    [(in_re2,)] = ENGINE.execute("SELECT regexp_matches(?, ?)", [text, respell(pattern, "re2")]).fetchall()

    assert in_re2 == bool(re.search(respell(pattern, "python"), text))


@pytest.mark.parametrize("pattern", ["(a", "a)", "[a", "*a", "a{2,1}", "[z-a]", "a\\", "(" * 2000])
def test_a_broken_pattern_is_refused(pattern):
    with pytest.raises(LastroError, match="does not compile"):
        searches(pattern)


@pytest.mark.parametrize("pattern", ["a(?=b)", "(?<!a)b", r"(a)\1", "^(?=a)b|c", "a{99999}"])
def test_what_an_engine_lacks_is_refused_by_name(pattern):
    with pytest.raises(LastroError, match="cannot run"):
        searches(pattern)
