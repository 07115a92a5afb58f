"""Each case is one mistake, and so must give one finding."""

import re

import pytest
from support import ROOT, write
from support.contracts import column_text as column
from support.contracts import dcs_text as dcs
from support.contracts import odcs_text as odcs

import lastro
from lastro.linting.catalog import SEVERITIES

TABLE = "schema: [{name: t, properties: [{name: a, logicalType: timestamp}]}]"


def rule(lines, version="v3.2.0"):
    """A contract with one quality rule, whose lines begin on line 7."""
    return column("logicalType: string\nquality:\n- " + lines.replace("\n", "\n  "), version)


def options(kind, text, version="v3.2.0"):
    return column(f"logicalType: {kind}\nlogicalTypeOptions: {{{text}}}", version)


def field(text, version="1.2.1"):
    return dcs(f"models:\n  orders:\n    fields:\n      x: {text}", version)


def columns(*texts):
    return odcs("schema:\n- name: t\n  properties:\n" + "".join(f"  - {text}\n" for text in texts))


def query(text, server="postgres"):
    servers = {"postgres": "host: h, port: 1, database: d, schema: s", "bigquery": "project: p, dataset: d"}
    return (
        rule(f"type: sql\nquery: >\n  {text}\nmustBe: 0")
        + f"servers: [{{server: s, type: {server}, {servers[server]}}}]"
    )


MISTAKES = [
    ("a: [1", "invalid-yaml", 1, "not valid YAML"),
    ("name: x", "not-a-contract", 1, "not a data contract"),
    ("info: {version: 1.0.0}\nschema:\n- {name: a, required: maybe}", "unreadable", 3, "true or false"),
    (column("requird: true"), "unknown-key", 5, "Did you mean `required`?"),
    (column("logicalTyp: integer\nlogicalTypeOptions:\n  minimum: 1"), "unknown-key", 5, "`logicalType`?"),
    (column("logicalType: integer\nminimum: 1"), "unknown-key", 6, "under `logicalTypeOptions`"),
    (options("string", "maxLenght: 3"), "unknown-key", 6, "Did you mean `maxLength`?"),
    (options("string", "minimum: 3"), "unknown-key", 6, "`minimum`"),
    (columns("nmae: a"), "unknown-key", 4, "Did you mean `name`?"),
    (odcs("schema:\n- name: t\n  columns: [{name: a}]"), "unknown-key", 3, "Did you mean `properties`?"),
    (rule("metirc: nullValues\nmustBe: 0"), "unknown-key", 7, "Did you mean `metric`?"),
    (rule("rule: nullValues\nmustBe: 0"), "unknown-key", 7, "Did you mean `metric`?"),
    (rule("metric: nullValues\nmustbe: 0"), "unknown-key", 8, "Did you mean `mustBe`?"),
    (rule("metric: nullValues\nmustBeLessThen: 1"), "unknown-key", 8, "Did you mean `mustBeLessThan`?"),
    (rule("query: SELECT 1\nmustBe: 1"), "misplaced-key", 7, "no `type`"),
    (column("logicalType: string\nitems: {logicalType: string}"), "misplaced-key", 6, "`items`"),
    (column("logicalTypeOptions:\n  minimum: 1"), "missing-key", 4, "`logicalType`"),
    (rule("type: sql\nmustBe: 0"), "missing-key", 7, "`query`"),
    (field("{quality: [{description: good}]}"), "missing-key", 4, "`type`"),
    (field("{type: text}").replace("title", "titel"), "missing-key", 7, "Did you mean `title`?"),
    (odcs(f"version: 1.0\n{TABLE}"), "wrong-type", 1, "in quotes"),
    (odcs(f"team: ana\n{TABLE}"), "wrong-type", 1, "or a list"),
    (column("required: yes"), "wrong-type", 5, "true or false"),
    (column("required: maybe"), "wrong-type", 5, "true or false"),
    (column("description:"), "wrong-type", 5, "needs a value"),
    (rule("metric: nullValues\nmustBeLessThan: few"), "wrong-type", 8, "a number"),
    (options("strnig", "minLength: 1"), "invalid-value", 5, "Did you mean `string`?"),
    (rule("type: sqll\nquery: SELECT 1\nmustBe: 1"), "invalid-value", 7, "Did you mean `sql`?"),
    (rule("mustBe: 0\nmetric: nulValues"), "unknown-metric", 8, "Did you mean `nullValues`?"),
    (rule("mustBe: 0\nmetric: 5"), "wrong-type", 8, "`metric` must be text"),
    (rule("mustBe: 0\nmetric:"), "wrong-type", 8, "`metric` needs a value"),
    (rule("type: text\nmetric: nullValues\nmustBe: 0"), "ignored", 8, "never run"),
    (column("primaryKeyPosition: 1"), "ignored", 5, "without `primaryKey: true`"),
    (rule("mustBe: 0\nmetric: entropy", "v3.1.0"), "unknown-metric", 8, "`rowCount`"),
    (rule("metric: nullValues\nmustBeBetween: [1]"), "invalid-value", 8, "at least 2"),
    (odcs(f"servers:\n- {{server: s, type: bigqery,\n  project: p}}\n{TABLE}"), "invalid-value", 2, "`bigquery`?"),
    (column("relationships:\n- to: people"), "invalid-value", 6, "`table.column`"),
    (odcs(TABLE, "v9.0.0"), "invalid-value", 2, "`v9.0.0`"),
    (field("{type: strng}"), "invalid-value", 4, "Did you mean `string`?"),
    (dcs("models:\n  my orders:\n    fields: {a: {type: int}}"), "invalid-value", 2, "`my orders`"),
    (rule("metric: nullValues"), "one-operator", 7, "`mustBe`"),
    (rule("metric: nullValues\nmustBeGreaterThan: 0\nmustBeLessThan: 5"), "one-operator", 7, "`mustBeBetween`"),
    (column("logicalType: timestamp\nid: a", "v3.0.0"), "newer-feature", 5, "Raise `apiVersion` to v3.1.0"),
    (column("enum: [{value: a}]", "v3.1.0"), "newer-feature", 5, "v3.2.0"),
    (field("{type: time}", "1.1.0"), "newer-feature", 4, "`dataContractSpecification` to 1.2.0"),
    (odcs(TABLE, "v2.2.2"), "wrong-version", 2, "Correct `apiVersion`"),
    (columns("name: a", "name: a"), "duplicate-name", 5, "line 4"),
    (
        odcs(f"servers:\n- {{server: s, type: custom}}\n- {{server: s, type: custom}}\n{TABLE}"),
        "duplicate-name",
        3,
        "`s`",
    ),
    (columns("{name: a, id: x}", "{name: b, id: x}"), "duplicate-id", 5, "line 4"),
    (options("number", "minimum: 10, maximum: 5"), "crossed-bounds", 6, "`minimum` 10 and `maximum` 5"),
    (options("number", "minimum: 5, exclusiveMinimum: true, maximum: 5", "v3.0.2"), "crossed-bounds", 6, "5"),
    (options("integer", "exclusiveMinimum: 1, exclusiveMaximum: 2"), "crossed-bounds", 6, "Nothing can meet"),
    (options("date", "minimum: 2026-02-01, maximum: 2026-01-31"), "crossed-bounds", 6, "2026-02-01"),
    (options("string", "minLength: 3, maxLength: 2"), "crossed-bounds", 6, "`maxLength`"),
    (options("array", "minItems: 3, maxItems: 2"), "crossed-bounds", 6, "`maxItems`"),
    (field("{type: int, minimum: 2, maximum: 1}"), "crossed-bounds", 4, "`maximum`"),
    (
        column("physicalType: char(2)\nlogicalType: string\nlogicalTypeOptions: {minLength: 3}"),
        "crossed-bounds",
        7,
        "char(2)",
    ),
    (rule("metric: rowCount\nmustBeBetween: [9, 1]"), "crossed-bounds", 8, "lower first"),
    (rule("metric: nullValues\nmustBeLessThan: 0"), "crossed-bounds", 8, "below 0"),
    (options("string", "pattern: '[a-'"), "invalid-pattern", 6, "never closed"),
    (rule("metric: invalidValues\nmustBe: 0\narguments:\n  pattern: '('"), "invalid-pattern", 10, "never closed"),
    (
        odcs("schema:\n- name: t\n  properties: [{name: a}]\n  relationships:\n  - {from: [t.a], to: [t.a, t.a]}"),
        "uneven-reference",
        5,
        "2 columns",
    ),
    ("info: {version: 1.0.0, owner: a}\nid: t\nschema: [{name: a, required: true}]", "flat-shape", 3, "one table, `t`"),
    (field("{type: text, maxLenght: 3}"), "ignored", 4, "Did you mean `maxLength`?"),
    (column("relationships:\n- to: order.total"), "unresolved-reference", 6, "Did you mean `orders`?"),
    (column("relationships:\n- to: gone.yaml#people.id"), "unresolved-reference", 6, "no file"),
    (field("{$ref: '#/definitions/x'}"), "unresolved-reference", 4, "no such definition"),
    (
        odcs(f"slaProperties:\n- {{property: latency, value: 1, element: t.b}}\n{TABLE}"),
        "unresolved-reference",
        2,
        "`b`",
    ),
    (query("SELEC COUNT(*) FROM {object}"), "invalid-sql", 8, "postgres"),
    (query("SELECT 'open FROM {object}"), "invalid-sql", 8, "does not parse"),
    (query("DELETE FROM {object}"), "invalid-sql", 8, "changes nothing"),
    (query("SELECT 1; SELECT 2"), "invalid-sql", 8, "one `SELECT`"),
    (query("WITH gone AS (DELETE FROM t RETURNING *) SELECT 1"), "invalid-sql", 8, "changes nothing"),
    (query("SELECT " + "(" * 3000), "invalid-sql", 8, "does not parse"),
    (rule("mustBe: 0\nrule: nulValues", "v3.0.2"), "unknown-metric", 8, "Did you mean `nullValues`?"),
    (options("string", "format: emial"), "cannot-run", 6, "Did you mean `email`?"),
    (options("string", "pattern: '(?<=a)b'"), "cannot-run", 6, "(?<="),
    (options("date", "minimum: soon"), "cannot-run", 6, "2026-01-31"),
    (rule("rule: rowCount\nmustBeBetween: [true, 2]", "v3.0.2"), "wrong-type", 8, "a number"),
    (odcs(f"slaProperties:\n- {{property: latency, value: soon}}\n{TABLE}"), "cannot-run", 2, "length of time"),
    (odcs(f"version: '1.0'\n{TABLE}"), "version-not-semver", 1, "MAJOR.MINOR.PATCH"),
    (field("{type: int}").replace("1.0.0", "first"), "version-not-semver", 7, "`first`"),
    (column("logicalType: integer\nphysicalType: date"), "type-conflict", 4, "physical `date`"),
    (column("logicalType: number\nphysicalType: decimal(2,12)"), "type-conflict", 4, "precision first"),
    (column("logicalType: integer\nenum: [{value: 1}, {value: many}]"), "impossible-value", 6, "allows `many`"),
    (field("{type: text, maxLength: 2, enum: [MG, MINAS]}"), "impossible-value", 4, "allows `MINAS`"),
    (columns("name: a", "name: A"), "similar-name", 5, "`A` and `a`"),
    (columns(*(f"{{name: {n}, primaryKey: true, primaryKeyPosition: 1}}" for n in "ab")), "key-position", 5, "`b`"),
    (odcs(f"slaProperties:\n- {{property: freshnes, value: 1}}\n{TABLE}"), "unknown-sla", 2, "`freshness`?"),
    (rule("type: custom\nengine: soda\nimplementation: x"), "not-checked", 7, "soda"),
    (odcs(f"team: {{members: []}}\n{TABLE}"), "no-owner", 1, "`team.name`"),
    (odcs("schema: []"), "no-columns", 1, "no column"),
]

FINE = [
    options("number", "minimum: 5, maximum: 5"),
    options("number", "exclusiveMinimum: 1, exclusiveMaximum: 2"),
    options("integer", "minimum: 0, exclusiveMinimum: true", "v3.0.2"),
    options("timestamp", "minimum: '2026-01-01T12:00:00+09:00', maximum: '2026-01-01T04:00:00Z'"),
    options("string", "pattern: '^(?=.*[0-9])(?<code>[A-Z0-9]+)$'"),
    options("vector", "dimensions: 3, distanceMetric: cosine"),
    column("logicalType: date\nphysicalType: timestamp", "v3.0.2"),
    column("relationships: [{to: 'shop.yaml#orders.total'}]"),
    rule("type: text\ndescription: It looks right."),
    rule("rule: duplicateCount\nmustBeGreaterThan: 0\nmustBeLessThan: 5", "v3.0.2"),
    query("SELECT COUNT(*) FROM ${object} WHERE {property} > '${LIMIT:-5}' AND ${FLAG}; -- done"),
    query("SELECT COUNTIF(a) FROM `p.d.t` UNION ALL SELECT 1", "bigquery"),
    odcs(f"version: 2.0.0-rc.1+build.5\nslaProperties: [{{property: frequency, value: 1}}]\n{TABLE}"),
    field("{type: text, x-team: sales}"),
    field("{type: text}", "0.9.3") + "servers: {lake: {type: gcs, location: 'gs://lake/orders'}}",
]


@pytest.mark.parametrize(("text", "rule_id", "line", "words"), MISTAKES, ids=[case[1] for case in MISTAKES])
def test_one_mistake_is_one_finding(text, rule_id, line, words):
    findings = lastro.lint(write("shop.yaml", text)).findings
    assert [(each.rule, each.file, each.line) for each in findings] == [(rule_id, "shop.yaml", line)]
    assert words in str(findings[0].message)


@pytest.mark.parametrize("text", FINE, ids=range(len(FINE)))
def test_what_is_fine_gives_no_finding(text):
    assert lastro.lint(write("shop.yaml", text)).findings == ()


def test_one_mistake_hides_no_other():
    text = column("""
        logicalType: integer
        requird: true
        logicalTypeOptions: {minimum: 2, maximum: 1}
        relationships: [{to: people.id}]
    """)
    found = [(each.rule, each.line) for each in lastro.lint(write("shop.yaml", text)).findings]
    assert found == [("unknown-key", 6), ("crossed-bounds", 7), ("unresolved-reference", 8)]


def test_a_mistake_in_a_shared_definition_is_found_once_in_its_own_file():
    write("sku.yaml", "type: text\npattern: '('")
    result = lastro.lint(write("shop.yaml", field("{$ref: sku.yaml}\n      y: {$ref: sku.yaml}")))
    assert [(each.rule, each.file, each.line) for each in result.findings] == [("invalid-pattern", "sku.yaml", 2)]


def test_every_rule_has_a_case():
    assert {case[1] for case in MISTAKES} | {"invalid-pipeline", "invalid-expression"} == SEVERITIES.keys()


def test_every_rule_is_in_the_manual_with_its_severity():
    manual = (ROOT / "docs/lint.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"^\| `([a-z-]+)` \| (error|warning|info) \|", manual, re.MULTILINE)) == SEVERITIES
