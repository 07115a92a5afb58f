"""What `diff` found."""

from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, Literal, TypeAlias

from lastro.messages import Location, Message

Level: TypeAlias = Literal["breaking", "risky", "safe"]
Response: TypeAlias = Literal["block", "warn", "notice"]
Bump: TypeAlias = Literal["none", "patch", "minor", "major"]
Party: TypeAlias = Literal["readers", "writers"]

BUMPS: tuple[Bump, ...] = ("none", "patch", "minor", "major")
RESPONSES: tuple[Response, ...] = ("block", "warn", "notice")


@dataclass(frozen=True)
class Consumer:
    kind: str  # pipeline, contract, listed, model or exposure
    name: str
    column: str | None = None  # of its own, that is made from what changed
    location: Location | None = None

    def to_dict(self) -> dict[str, Any]:
        file, line = (self.location.path, self.location.line) if self.location else (None, None)
        return {"kind": self.kind, "name": self.name, "column": self.column, "file": file, "line": line}


@dataclass(frozen=True, kw_only=True)
class Change:
    rule: str
    level: Level
    response: Response
    contract: str
    path: str  # `table.column`, in the names that consumers know
    location: Location
    message: Message
    old: str | None = None
    new: str | None = None
    breaks: tuple[Party, ...] = ()
    reason: Message | None = None  # for the response
    safe_way: Message | None = None  # for whoever makes the change
    action: Message | None = None  # for the consumers
    deadline: date | None = None  # until which the old shape is served
    exception: str | None = None  # the reason for which the contract accepts it
    consumers: tuple[Consumer, ...] = ()

    @property
    def file(self) -> str:
        return self.location.path

    @property
    def line(self) -> int:
        return self.location.line or 1

    def to_dict(self) -> dict[str, Any]:
        words = {"reason": self.reason, "safe_way": self.safe_way, "action": self.action, "deadline": self.deadline}
        return {
            "rule": self.rule,
            "level": self.level,
            "response": self.response,
            "contract": self.contract,
            "path": self.path,
            "file": self.file,
            "line": self.line,
            "message": str(self.message),
            "old": self.old,
            "new": self.new,
            "breaks": list(self.breaks),
            **{key: None if value is None else str(value) for key, value in words.items()},
            "exception": self.exception,
            "consumers": [consumer.to_dict() for consumer in self.consumers],
        }


@dataclass(frozen=True)
class Compared:
    """One contract that was looked at."""

    id: str
    file: str
    old_version: str | None = None
    new_version: str | None = None
    required_bump: Bump = "none"
    mode: str | None = None
    owner: str | None = None


@dataclass(frozen=True)
class DiffResult:
    contracts: tuple[Compared, ...]
    changes: tuple[Change, ...]

    def count(self, level: Level) -> int:
        return sum(change.level == level for change in self.changes)

    @property
    def required_bump(self) -> Bump:
        """The largest that any of the contracts needs."""
        return BUMPS[max((BUMPS.index(contract.required_bump) for contract in self.contracts), default=0)]

    @property
    def status(self) -> Literal["passed", "warned", "failed"]:
        responses = {change.response for change in self.changes}
        return "failed" if "block" in responses else "warned" if "warn" in responses else "passed"

    @property
    def exit_code(self) -> int:
        return int(self.status == "failed")

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "required_bump": self.required_bump,
            "contracts": [asdict(contract) for contract in self.contracts],
            "changes": [change.to_dict() for change in self.changes],
        }
