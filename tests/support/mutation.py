"""Makes one small mistake in a document, as a person might."""

import copy
import json
from decimal import Decimal

ODD_VALUES = [
    None,
    "",
    "x",
    "a.b",
    -1,
    0,
    1.5,
    1e300,
    True,
    [],
    ["x"],
    [[1]],
    [None],
    [{}],
    {},
    {"x": 1},
    {"x": {}},
    "(",
    "\0",
]


def as_json(document):
    return json.dumps(document, indent=1, default=lambda value: float(value) if isinstance(value, Decimal) else value)


def places(value):
    """Each container in the document, with each key or position in it."""
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


def mutated(document, random):
    """A copy with one change, and words for that change."""
    document = copy.deepcopy(document)
    everywhere = list(places(document))
    parent, key = random.choice(everywhere)
    how = random.choice(["replace", "replace", "remove", "mistype", "transplant"])
    if how == "remove":
        del parent[key]
    elif how == "mistype" and isinstance(parent, dict):
        parent[key + key[-1:]] = parent.pop(key)
    elif how == "transplant" and isinstance(parent, dict):
        donor, key = random.choice([place for place in everywhere if isinstance(place[0], dict)])
        parent[key] = copy.deepcopy(donor[key])
    else:
        parent[key] = copy.deepcopy(random.choice(ODD_VALUES))
        how = f"set to {parent[key]!r}"
    return document, f"{key}: {how}"
