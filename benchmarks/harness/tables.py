"""Markdown tables, ready for the docs."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
    """The columns after the first `text_columns` hold figures, and align right. A short row is padded."""
    print(_line(header))
    print(f"|{'---|' * text_columns}{'--:|' * (len(header) - text_columns)}")
    for row in rows:
        print(_line([*row, *[""] * (len(header) - len(row))]), flush=True)


def _line(cells: Sequence[object]) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"
