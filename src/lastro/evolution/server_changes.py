"""Compares the servers, which say where the tables are."""

from collections.abc import Iterator, Sequence

from lastro.contract.document import Node
from lastro.contract.model import Server
from lastro.evolution.difference import Difference, Place, changed
from lastro.evolution.edition import meaning, shown
from lastro.evolution.pairing import pair_by

_ADDRESS = (
    "type", "host", "port", "account", "project", "catalog", "database", "dataset", "schema", "table", "topic",
    "stream", "path", "location", "endpointUrl", "region", "serviceName", "format", "delimiter", "encoding",
)  # fmt: skip
_USUAL_PORTS = {"postgres": "5432", "mysql": "3306", "sqlserver": "1433", "oracle": "1521", "redshift": "5439"}
_NOT_PRODUCTION = ("dev", "development", "test", "testing", "staging", "qa", "uat", "sandbox", "ci")


def server_changes(old: Sequence[Server], new: Sequence[Server], place: Place) -> Iterator[Difference]:
    found = pair_by(old, new, lambda server: server.name, lambda server: tuple(_address(server).items()))
    for before, after in found.pairs:
        here = place.at(after.location)
        if before.name != after.name:
            yield changed("server-changed", here, "server", before.name, after.name)
        was, now = _address(before), _address(after)
        if moved := [key for key in _ADDRESS if was.get(key) != now.get(key)]:
            line = next((after.settings[key].location for key in moved if key in after.settings), None)
            texts = (", ".join(f"{key} {side[key]}" for key in moved if key in side) or None for side in (was, now))
            yield changed(_rule_of_move(before), here.at(line), f"servers.{after.name}", next(texts), next(texts))
        for key in {**before.settings, **after.settings}:
            first, second = before.settings.get(key), after.settings.get(key)
            if key not in (*_ADDRESS, "server") and meaning(first) != meaning(second):
                rule = "wording-changed" if key in ("description", "id") else "server-changed"
                what = f"servers.{after.name}.{key}"
                line = second.location if second else None
                yield changed(rule, here.at(line), what, _harmless(key, first), _harmless(key, second))
    for server in found.removed:
        yield changed(_rule_of_move(server), place, "server", server.name, None)
    for server in found.added:
        yield changed("server-added", place.at(server.location), "server", None, server.name)


def _harmless(key: str, setting: Node | None) -> str | None:
    """Some contracts hold a password, which a report must not repeat."""
    return shown(setting) if setting is None or key in ("description", "environment") else "***"


def _address(server: Server) -> dict[str, str]:
    address = {key: text for key in _ADDRESS if (text := meaning(server.settings.get(key)))}
    address["type"] = server.type.lower().replace("postgresql", "postgres")
    if port := _USUAL_PORTS.get(address["type"]):
        address.setdefault("port", port)
    return address


def _rule_of_move(server: Server) -> str:
    environment = meaning(server.settings.get("environment")) or server.name
    return "server-changed" if environment.lower() in _NOT_PRODUCTION else "table-moved"
