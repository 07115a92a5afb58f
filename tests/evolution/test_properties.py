import random

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st
from support.changes import compared, document, save
from support.checking import table

import lastro

TYPES = {"integer": pa.int64(), "string": pa.string()}
VALUES = {"integer": [None, -1, 0, 1, 2, 3, 4, 6, 200, 70_000], "string": [None, "", "a", "b", "ab", "abc", "B1"]}
FLAGS = {"required": [True], "unique": [True], "primaryKey": [True]}
NULLS = [[{"metric": "nullValues", "mustBeLessThan": limit}] for limit in (1, 2, 3)]
SETTINGS = {
    "integer": {
        **FLAGS,
        "physicalType": ["tinyint", "smallint", "bigint"],
        "enum": [[1], [1, 2], [0, 2, 4]],
        "quality": NULLS,
    },
    "string": {
        **FLAGS,
        "physicalType": ["varchar(1)", "varchar(2)", "text"],
        "enum": [["a"], ["a", "ab"]],
        "quality": NULLS,
    },
}
OPTIONS = {
    "integer": {"minimum": [0, 1], "exclusiveMinimum": [-1, 0], "maximum": [2, 4], "multipleOf": [2, 3, 6]},
    "string": {"minLength": [0, 1, 2], "maxLength": [1, 2], "pattern": ["^a", "b"]},
}


def altered(column, chance):
    """With one setting given, replaced or taken away."""
    kind, options = column["logicalType"], column.get("logicalTypeOptions", {})
    is_option = chance.random() < 0.5
    key, choices = chance.choice(list((OPTIONS if is_option else SETTINGS)[kind].items()))
    value = chance.choice([None, *choices])
    return column | ({"logicalTypeOptions": options | {key: value}} if is_option else {key: value})


def random_column(name, chance):
    column = {"name": name, "logicalType": chance.choice(list(TYPES))}
    for _ in range(chance.randrange(5)):
        column = altered(column, chance)
    return column


def evolved(columns, chance):
    columns = list(columns)
    for _ in range(chance.randint(1, 3)):
        at, step = chance.randrange(len(columns)), chance.random()
        name = chance.choice(sorted(set("abcdefg") - {column["name"] for column in columns}))
        if step < 0.7:
            columns[at] = altered(columns[at], chance)
        elif step < 0.8:
            columns[at] = columns[at] | {"name": name}
        elif step < 0.9 or len(columns) == 1:
            columns.append(random_column(name, chance))
        else:
            del columns[at]
    return columns


def contract_of(columns):
    return document(schema=[table(*columns)])


def passes(columns, rows):
    kinds = {column["name"]: column["logicalType"] for column in columns}
    arrays = {name: pa.array([row.get(name) for row in rows], TYPES[kind]) for name, kind in kinds.items()}
    return lastro.test(save("held.json", contract_of(columns)), data=pa.table(arrays)).status in ("passed", "warned")


def plausible(column, chance):
    """Mostly a value that the column allows, or nearly every table would fail the old contract."""
    return chance.choice(column.get("enum") or VALUES[column["logicalType"]])


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from([None, "full"]))
def test_a_contract_against_itself_has_no_change_in_any_order(seed, mode):
    chance = random.Random(seed)
    columns = [random_column(name, chance) for name in "abcd"]
    assert compared(contract_of(columns), contract_of(chance.sample(columns, 4)), mode=mode).changes == ()


def test_data_that_passed_still_passes_after_a_backward_compatible_change():
    chance, held = random.Random(6), 0
    for _ in range(60):
        old = [random_column(name, chance) for name in "ab"]
        tables = ([{c["name"]: plausible(c, chance) for c in old} for _ in range(size)] for size in (3, 2, 2, 1, 1))
        rows = next((rows for rows in tables if passes(old, rows)), None)
        for new in (evolved(old, chance) for _ in range(5 if rows else 0)):
            if compared(contract_of(old), contract_of(new), mode="backward").count("breaking") == 0:
                assert passes(new, rows), (old, new, rows)
                held += 1
    assert held >= 80  # or the cases would prove little
