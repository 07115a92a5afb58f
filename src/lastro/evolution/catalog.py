"""The rules of `diff`. Their ids are stable, and docs/diff-rules.md shows an example of each."""

from dataclasses import dataclass

from lastro.results.diff import Bump, Level, Party

READERS: tuple[Party, ...] = ("readers",)
WRITERS: tuple[Party, ...] = ("writers",)
BOTH = READERS + WRITERS


@dataclass(frozen=True)
class Rule:
    level: Level
    breaks: tuple[Party, ...]  # writers: old data may fail the new contract; readers: new data may fail the old one
    bump: Bump


def _rules(level: Level, bump: Bump, ids_by_victim: dict[tuple[Party, ...], str]) -> dict[str, Rule]:
    return {rule: Rule(level, breaks, bump) for breaks, ids in ids_by_victim.items() for rule in ids.split()}


RULES = {
    **_rules(
        "breaking",
        "major",
        {
            READERS: "contract-removed table-removed column-removed required-removed unique-removed key-removed "
            "relationship-removed sla-loosened",
            WRITERS: "required-column-added required-added unique-added key-added relationship-added type-narrowed "
            "value-removed bound-tightened constraint-added quality-added quality-tightened",
            BOTH: "table-renamed table-moved column-renamed type-changed unit-changed format-changed key-changed",
        },
    ),
    **_rules(
        "risky",
        "minor",
        {
            READERS: "type-widened value-added bound-loosened constraint-removed quality-removed quality-loosened",
            WRITERS: "freshness-tightened",
            BOTH: "type-unclear pattern-changed quality-rewritten",
            (): "critical-description-changed classification-changed id-changed server-changed protection-lowered "
            "short-notice unknown-change",
        },
    ),
    **_rules(
        "risky",
        "none",
        {(): "version-lowered history-unreadable producer-unresolved table-not-produced required-unenforced"},
    ),
    **_rules("safe", "minor", {(): "table-added column-added server-added sla-tightened deprecated"}),
    **_rules("safe", "patch", {(): "owner-changed wording-changed advisory-changed"}),
    **_rules("safe", "none", {(): "contract-added contract-moved contract-retired version-bump"}),
}
