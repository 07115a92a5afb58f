"""Numbers and dates as the reader writes them. They are for prose: a person's own values are never rewritten."""

import datetime as dt
from decimal import Decimal

from lastro.messages.language import current_language

_SWAPPED_MARKS = str.maketrans(",.", ".,")


def number(value: float | Decimal, spec: str) -> str:
    """By one of Python's format specs."""
    return marked(format(value, spec))


def marked(text: str) -> str:
    """Of a number that is written with a decimal point."""
    return text if current_language() == "en" else text.translate(_SWAPPED_MARKS)


def integer(value: int) -> str:
    return number(value, ",")


def decimal(value: float | Decimal, places: int = 2) -> str:
    return number(value, f",.{places}f")


def percent(share: float, places: int = 1) -> str:
    """Of a share from 0 to 1."""
    return number(share, f",.{places}%")


def size(count: int) -> str:
    """Of a count of bytes."""
    amount = float(count)
    for unit in ("B", "kB", "MB", "GB", "TB"):
        if round(amount, 1) < 1000 or unit == "TB":
            break
        amount /= 1000
    return f"{decimal(amount, 0 if unit == 'B' else 1)} {unit}"


def duration(seconds: float) -> str:
    if round(seconds, 1) < 60:
        return f"{decimal(seconds, 1)} s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{integer(hours)} h {minutes} min" if hours else f"{minutes} min {rest} s"


def date(day: dt.date) -> str:
    parts = f"{day.year:04}", f"{day.month:02}", f"{day.day:02}"
    return "-".join(parts) if current_language() == "en" else "/".join(reversed(parts))


def iso(text: str) -> str:
    """Of a day or a moment in ISO 8601. Any other text stays as it is."""
    try:
        when = dt.datetime.fromisoformat(text)
    except ValueError:
        return text
    return f"{moment(when, seconds=True)} {when:%Z}".strip() if ":" in text else date(when)


def time(clock: dt.time | dt.datetime, *, seconds: bool = False) -> str:
    return format(clock, "%H:%M:%S" if seconds else "%H:%M")


def moment(when: dt.datetime | str, *, seconds: bool = False) -> str:
    """In its own time zone. Text is read as ISO 8601."""
    parsed = dt.datetime.fromisoformat(when) if isinstance(when, str) else when
    return f"{date(parsed)} {time(parsed, seconds=seconds)}"


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, with an ellipsis where some were left off."""
    return text if len(text) <= limit else text[: limit - 1] + "…"
