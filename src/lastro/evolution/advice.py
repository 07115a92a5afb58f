"""What to do about a change: the safe way for whoever makes it, and the task for those who depend on it."""

from lastro.evolution.difference import Difference
from lastro.messages import Message


def safe_way(difference: Difference) -> Message | None:
    match difference.rule:
        case "column-renamed" | "table-renamed":
            return Message("diff.way.rename", old=difference.old, new=difference.new)
        case "column-removed" | "table-removed":
            return Message("diff.way.remove")
        case "contract-removed":
            return Message("diff.way.retire")
        case "required-column-added":
            return Message("diff.way.optional_first")
        case "type-changed" | "type-narrowed" | "unit-changed" | "format-changed":
            return Message("diff.way.second_column")
        case "table-moved":
            return Message("diff.way.both_places")
    if "writers" in difference.breaks:
        return Message("diff.way.warn_first")
    return Message("diff.way.tell_readers") if difference.breaks else None


def action(difference: Difference) -> Message:
    path = difference.place.path
    match difference.rule:
        case "column-renamed" | "table-renamed":
            return Message("diff.do.rename", old=difference.old, new=difference.new)
        case "column-removed" | "table-removed" | "contract-removed":
            return Message("diff.do.stop", path=path)
        case "table-moved":
            return Message("diff.do.move")
        case "required-removed":
            return Message("diff.do.nulls", path=path)
        case "unique-removed" | "key-removed" | "key-changed":
            return Message("diff.do.repeats", path=path)
        case "unit-changed" | "type-changed" | "format-changed":
            return Message("diff.do.convert", path=path, new=difference.new)
    if difference.breaks == ("writers",):
        return Message("diff.do.comply", path=path)
    return Message("diff.do.review", path=path)
