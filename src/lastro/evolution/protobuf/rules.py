"""The rules for Protobuf. Their ids are stable, and docs/event-schemas.md lists them."""

from lastro.evolution.catalog import BOTH, READERS, WRITERS
from lastro.evolution.events.change import SchemaChange
from lastro.messages import Location, Message
from lastro.results.diff import Party

# Whom each breaks, and whether it deserves a warning where it does not block.
_RULES: dict[tuple[tuple[Party, ...], bool], str] = {
    (BOTH, False): "field-removed field-renumbered type-changed cardinality-changed oneof-changed default-changed "
    "value-removed value-renumbered reserved-removed package-changed encoding-changed rpc-changed rpc-removed "
    "required-added required-removed",
    (WRITERS, False): "message-removed",
    (READERS, False): "event-added",
    ((), True): "name-not-reserved field-renamed json-name-changed value-renamed type-converted presence-changed "
    "map-changed oneof-field-removed number-retired type-removed closed-value-added",
    ((), False): "field-added field-retired value-added value-retired type-added rpc-added deprecated",
}
RULES = {f"proto-{rule}": grade for grade, rules in _RULES.items() for rule in rules.split()}


def change(
    rule: str,
    path: str,
    location: Location,
    message: Message,
    safe_way: Message | None = None,
    *,
    sides: tuple[str | None, str | None] = (None, None),
    breaks: tuple[Party, ...] | None = None,
) -> SchemaChange:
    victims, is_risky = RULES[rule]
    return SchemaChange(
        rule=rule,
        path=path,
        location=location,
        message=message,
        breaks=breaks or victims,
        is_risky=is_risky,
        safe_way=safe_way,
        old=sides[0],
        new=sides[1],
    )


def setting_changed(
    rule: str, path: str, location: Location, what: str, sides: tuple[str, str], safe_way: Message | None
) -> SchemaChange:
    message = Message("diff.setting_changed", what=what, path=path, old=sides[0], new=sides[1])
    return change(rule, path, location, message, safe_way, sides=sides)
