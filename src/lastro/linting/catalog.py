"""The rules of `lint`. Their ids are stable, and docs/lint.md explains each."""

from lastro.messages import LastroError, Location, Message
from lastro.results.lint import Finding, Severity

_RULES: dict[Severity, str] = {
    "error": "invalid-yaml not-a-contract unreadable unknown-key misplaced-key missing-key wrong-type invalid-value "
    "one-operator newer-feature wrong-version duplicate-name duplicate-id crossed-bounds invalid-pattern "
    "uneven-reference invalid-pipeline invalid-expression",
    "warning": "flat-shape ignored unresolved-reference invalid-sql unknown-metric cannot-run version-not-semver "
    "type-conflict impossible-value similar-name key-position unknown-sla",
    "info": "not-checked no-owner no-columns",
}
SEVERITIES = {rule: severity for severity, rules in _RULES.items() for rule in rules.split()}


def finding(rule: str, message: Message, location: Location) -> Finding:
    return Finding(rule, SEVERITIES[rule], message, location)


def finding_of(rule: str, error: LastroError, fallback: Location) -> Finding:
    return finding(rule, error.message, error.location or fallback)
