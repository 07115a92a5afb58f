"""The names of the columns that the stages add. Parentheses keep them apart from any column of a contract."""

LINE = "(line)"
LOAD = "(load)"
FILE = "(file)"
INGESTED_AT = "(ingested at)"
FAULT = "(fault)"  # why the line could not be split into cells
OMITTED = "(omitted)"  # by the pipeline's `sql`
DOUBT = "(doubt)"  # a value can be read only once its column's spelling is settled
DELETED = "(deleted)"

ROW = "(row)"  # the load and the line in one number, which sorts as they do
STANDING = "(standing)"
REASONS = "(reasons)"
WARNED = "(warned)"

# What a pipeline may call the facts that every Bronze row has.
META = {"_ingested_at": INGESTED_AT, "_ingestao_em": INGESTED_AT, "_load": LOAD, "_file": FILE, "_line": LINE}

LINES_PER_LOAD = 10**12


def text(column: str) -> str:
    return f"{column} (text)"


def native(column: str) -> str:
    return f"{column} (native)"


def broken(column: str) -> str:
    """Whether the column has no value because its own text, or its own expression, failed."""
    return f"{column} (broken)"


def source(column: str) -> str:
    """A column of the file, where the contract lacks the name or derives it."""
    return f"{column} (source)"


def is_source(name: str) -> bool:
    return name.endswith(source(""))


def joined(join: str, column: str) -> str:
    return f"{join}.{column} (joined)".lower()


def staged(column: str) -> str:
    """A column named `rowid` would hide an engine's own. A stored index has it under this name too."""
    return f"{column} (value)" if column.lower() == "rowid" else column


def converted(column: str) -> str:
    """To the type that Delta stores."""
    return f"{column} (stored)"


def plain(name: str) -> str:
    """A column's name as the pipeline writes it."""
    written = next((word for word, fact in META.items() if fact == name), name)
    return written.removesuffix(" (source)").removesuffix(" (joined)")


def key(position: int) -> str:
    return f"(key {position + 1})"


def order(position: int) -> str:
    return f"(order {position + 1})"
