"""Plain values as YAML that reads the same in YAML 1.1 and 1.2."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

_RESERVED = ("true", "false", "null", "yes", "no", "on", "off", "y", "n")
_SHORT_LIST = 80
_WIDEST_EXPONENT = 60


def yaml_text(value: object) -> str:
    lines = _block(value) if _is_block(value) else [flow(value)]
    return "".join(f"{line if line.strip() else ''}\n" for line in lines)


def _is_block(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(isinstance(item, Mapping | list | tuple) for item in value) or len(flow(value)) > _SHORT_LIST
    return isinstance(value, Mapping) and bool(value)


def _block(value: object) -> Iterator[str]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            if _is_block(item):
                yield from (f"{flow(key)}:", *indented(_block(item)))
            elif isinstance(item, str) and _is_literal(item):
                yield from (f"{flow(key)}: {'|' if item.endswith(chr(10)) else '|-'}", *indented(item.splitlines()))
            else:
                yield f"{flow(key)}: {flow(item)}"
    elif isinstance(value, list | tuple):
        for item in value:
            yield from list_item(_block(item) if _is_block(item) else [flow(item)])


def _is_literal(text: str) -> bool:
    """Whether it has several lines, and a `|` block gives back exactly these."""
    lines = text.removesuffix("\n").split("\n")
    is_plain = all(line.isprintable() and not line.isspace() for line in lines)
    return len(lines) > 1 and is_plain and bool(lines[0][:1].strip() and lines[-1])


def indented(lines: Iterable[str], spaces: int = 2) -> list[str]:
    return [" " * spaces + line for line in lines]


def list_item(lines: Iterable[str]) -> list[str]:
    first, *rest = lines
    return [f"- {first}", *indented(rest)]


def flow(value: object) -> str:
    """A value on one line, quoted only where it must be."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, float | Decimal):
        return _number(Decimal(str(value)))
    if not isinstance(value, str):
        return json.dumps(value)
    if re.fullmatch(r"(?:[^\W\d]|\.\./)[\w./-]*(?: [\w./-]+)*", value) and value.lower() not in _RESERVED:
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable()) if value.isascii() else _quoted(value)


def _quoted(text: str) -> str:
    escaped = (char if char.isprintable() else f"\\U{ord(char):08x}" for char in re.sub(r'["\\]', r"\\\g<0>", text))
    return f'"{"".join(escaped)}"'


def _number(value: Decimal) -> str:
    if not value.is_finite():
        return flow(str(value))
    digits = max(1, len(value.as_tuple().digits) - 1)  # YAML 1.1 wants a point in every fraction
    return f"{value:f}" if abs(value.adjusted()) < _WIDEST_EXPONENT else f"{value:.{digits}e}"
