from datetime import date

import pytest
from support.changes import TODAY, VALOR, commit, compared, custom, document, levels, rules, save
from support.checking import column

import lastro

CRITICAL = VALOR | {"criticalDataElement": True}
RENAMED = {"name": "valor_total"}


def response(result, rule="column-renamed"):
    return next(change.response for change in result.changes if change.rule == rule)


@pytest.mark.parametrize(
    ("new", "version", "bump", "status"),
    [
        (document(column("nota")), "1.1.0", "minor", "passed"),
        (document(column("nota")), "1.0.1", "minor", "warned"),
        (document(name="Vendas"), "1.0.1", "patch", "passed"),
        (document(name="Vendas"), "1.0.0", "patch", "warned"),
        (document(), "1.0.0", "none", "passed"),
        (document(VALOR), "1.9.0", "major", "failed"),
        (document(VALOR), "2.0.0", "major", "warned"),
    ],
)
def test_a_change_needs_the_bump_that_it_implies(new, version, bump, status):
    result = compared(document(), new | {"version": version})
    assert (result.required_bump, result.status) == (bump, status)


def test_low_criticality_and_drafts_only_warn():
    low = VALOR | custom(criticality="low")
    assert response(compared(document(low), document(low | RENAMED))) == "warn"
    assert response(compared(document(CRITICAL, status="draft"), document(CRITICAL | RENAMED))) == "warn"


def test_the_old_side_sets_the_terms():
    lowered = VALOR | RENAMED | custom(criticality="low")
    new = document(lowered, status="draft", version="2.0.0", **custom(compatibility="none", deprecationPeriod="0d"))
    assert response(compared(document(CRITICAL), new)) == "block"


def test_removing_a_table_is_as_critical_as_its_columns():
    assert response(compared(document(CRITICAL), document(schema=[], version="2.0.0")), "table-removed") == "block"


@pytest.mark.parametrize(
    ("end", "period", "kept", "expected"),
    [
        ("2026-08-30", "90d", CRITICAL, "warn"),
        ("2026-08-29", "90d", CRITICAL, "block"),
        ("2026-07-01", "30d", CRITICAL, "warn"),
        ("2027-01-01", "90d", CRITICAL | RENAMED, "block"),
    ],
)
def test_a_critical_change_needs_the_old_major_beside_it(end, period, kept, expected):
    terms = custom(deprecationPeriod=period)
    save("new/v1.json", document(kept, **terms, **levels(endOfSupport=end)))
    [change] = compared(document(CRITICAL, **terms), document(CRITICAL | RENAMED, version="2.0.0", **terms)).changes
    assert (change.response, change.deadline) == (expected, date.fromisoformat(end) if expected == "warn" else None)


@pytest.mark.parametrize(
    ("since", "version", "expected"),
    [("2026-03-03", "2.0.0", "warn"), ("2026-03-04", "2.0.0", "block"), ("2026-01-01", "1.1.0", "block")],
)
def test_or_an_old_deprecation(since, version, expected):
    old = CRITICAL | {"deprecated": True} | custom(deprecatedSince=since)
    assert response(compared(document(old), document(version=version)), "column-removed") == expected


@pytest.mark.parametrize(("day", "status"), [("2026-02-01", "warned"), ("2026-05-01", "failed")])
def test_git_tells_the_age_of_an_undated_deprecation(day, status):
    for when, flag, name in (("2025-01-01", False, "a"), (day, True, "a"), ("2026-05-30", True, "b")):
        save("c.json", document(CRITICAL | {"deprecated": flag}, name=name))
        commit(when)
    save("c.json", document(version="2.0.0", name="b"))
    assert lastro.diff(against="HEAD", today=TODAY).status == status


@pytest.mark.parametrize(
    ("more", "expected"),
    [({}, "warn"), ({"until": "2026-05-31"}, "block"), ({"path": "vendas.id"}, "block")],
)
def test_an_exception_is_shown_with_its_reason(more, expected):
    accepted = {"rule": "column-renamed", "path": "vendas.valor", "reason": "Agreed with BI", **more}
    change = compared(document(CRITICAL), document(CRITICAL | RENAMED, **custom(acceptedChanges=[accepted]))).changes[0]
    assert (change.response, change.exception) == (expected, "Agreed with BI" if expected == "warn" else None)


def test_an_exception_needs_a_reason():
    with pytest.raises(lastro.LastroError, match="reason"):
        compared(document(VALOR), document(**custom(acceptedChanges=[{"rule": "column-removed", "path": "x"}])))


@pytest.mark.parametrize(
    ("old", "new", "failing"),
    [
        ([], [column("a")], ""),
        ([column("a")], [], ""),
        ([], [VALOR], "backward full"),
        ([VALOR], [], "forward full"),
        ([VALOR], [VALOR | RENAMED], "backward forward full"),
        ([column("a", None, "int")], [column("a", None, "bigint")], "forward full"),
        ([column("a", enum=[1, 2])], [column("a", enum=[1])], "backward full"),
        ([column("a", "string")], [column("a", "date")], "backward forward full"),
    ],
)
def test_the_registrys_modes(old, new, failing):
    for mode in ("backward", "forward", "full", "none"):
        stated = custom(compatibility=mode.upper())
        by_contract = compared(document(*old, **stated), document(*new, **stated))
        assert by_contract.exit_code == compared(document(*old), document(*new), mode=mode).exit_code
        assert by_contract.exit_code == (mode in failing.split()), mode


def test_a_transitive_mode_says_when_it_has_no_history():
    result = compared(document(), document(column("a")), mode="full_transitive")
    assert rules(result) == ["history-unreadable", "column-added"]
