"""A run's sentences name commands. Where the page has a button for one, it is the button that is offered."""

from collections.abc import Sequence

from lastro.messages import Message
from lastro.results.run import HeldLoad


def with_buttons(text: str, held: Sequence[HeldLoad]) -> str:
    for load in held:
        text = text.replace(f"`runs discard --load {load.load}`", f"“{Message('console.discard')}”")
    return text


def not_pending(warnings: Sequence[str], held: Sequence[HeldLoad], undone: Sequence[str]) -> list[str]:
    """Without those that only repeat the card of what waits for a person."""
    shown = [f"{load.file}: {Message('run.load_withheld', load=load.load)}" for load in held]
    if undone:
        shown += map(str, (Message("run.edit_withheld"), Message("run.corrections_withheld")))
    return [warning for warning in warnings if warning not in shown]
