"""What an importer or an exporter is given, and where it says what did not cross over."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

from lastro.contract.loading import load_contract
from lastro.contract.model import Contract, Server, Table
from lastro.messages import LastroError, Location, Message, did_you_mean, os_error
from lastro.results.exchange import Loss
from lastro.rules.compiler import table_rules
from lastro.rules.model import Rule, UnrunRule

Leave: TypeAlias = Callable[[Message, Location], None]  # as `Job.leave`


@dataclass(frozen=True)
class Written:
    """ODCS that an importer wrote itself, to keep what the model has no field for."""

    contract: Contract
    text: str


@dataclass(kw_only=True)
class Job:
    format: str
    table: str | None = None
    dialect: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    _left: list[Loss] = field(default_factory=list, init=False)

    def leave(self, message: Message, location: Location) -> None:
        """Lists something that did not cross over, and that is no compiled rule."""
        self._left.append(Loss(message, location))

    def losses(self) -> list[Loss]:
        return list(dict.fromkeys(self._left))


@dataclass(kw_only=True)
class ImportJob(Job):
    source: str  # as typed: a path or a URL

    @property
    def path(self) -> Path:
        return Path(self.source)


@dataclass(kw_only=True)
class ExportJob(Job):
    """Every rule of the chosen tables is a loss, until the exporter claims it."""

    contracts: tuple[Contract, ...]
    folders: Sequence[Path] = ()  # that were searched for them
    out: Path | None = None
    wants_folder: bool = False  # `out` is one, or was written with a final slash
    server: str | None = None
    lake: Path | None = None
    leftovers: list[Path] = field(default_factory=list, init=False)  # earlier exports of tables that are gone
    _rules: dict[int, list[Rule]] = field(default_factory=dict, init=False)  # by the identity of the table
    _claimed: set[int] = field(default_factory=set, init=False)
    _claims_all: bool = field(default=False, init=False)
    _reasons: dict[int, Message] = field(default_factory=dict, init=False)

    def only_contract(self) -> Contract:
        if len(self.contracts) > 1:
            raise LastroError(Message("export.one_contract", format=self.format, count=len(self.contracts)))
        return self.contracts[0]

    def tables(self) -> list[tuple[Contract, Table]]:
        """All of them, or those that `--table` names."""
        every = [(contract, table) for contract in self.contracts for table in contract.tables]
        if self.table is None:
            return every
        chosen = [(contract, table) for contract, table in every if contract.table(self.table) is table]
        if not chosen:
            hint = did_you_mean(self.table, [table.name for _, table in every])
            raise LastroError(Message("ref.no_table", table=self.table, hint=hint))
        return chosen

    def only_table(self) -> tuple[Contract, Table]:
        tables = self.tables()
        if not tables:
            raise LastroError(Message("export.no_tables"), Location(self.contracts[0].location.path))
        if len(tables) > 1:
            raise LastroError(Message("export.one_table", format=self.format, names=[t.name for _, t in tables]))
        return tables[0]

    def server_of(self, contract: Contract) -> Server | None:
        """The one that `--server` names, or else the contract's only one."""
        if self.server is None:
            return contract.servers[0] if len(contract.servers) == 1 else None
        for server in contract.servers:
            if server.name == self.server:
                return server
        hint = did_you_mean(self.server, [server.name for server in contract.servers])
        raise LastroError(Message("export.no_server", name=self.server, hint=hint), Location(contract.location.path))

    def contract_at(self, path: str | Path) -> Contract | None:
        """Among those that are exported."""
        return self._by_path.get(Path(path).resolve())

    @cached_property
    def _by_path(self) -> dict[Path, Contract]:
        return {Path(each.location.path).resolve(): each for each in self.contracts}

    def load(self, path: Path) -> Contract:
        """One that a reference leads to. If it is exported too, it is the same object."""
        return self.contract_at(path) or load_contract(path)

    def existing(self, name: str = "") -> str | None:
        """What `--out`, or the file of this name under it, holds now."""
        if self.out is None:
            return None
        path = self.out / name
        try:
            return path.read_text(encoding="utf-8-sig")
        except FileNotFoundError:
            return None
        except UnicodeDecodeError:
            raise LastroError(Message("export.not_text"), Location(str(path))) from None
        except OSError as error:
            raise os_error(error, path) from None

    def rules(self, contract: Contract, table: Table) -> list[Rule]:
        """The same objects each time, which are the ones to claim."""
        if id(table) not in self._rules:
            self._rules[id(table)] = table_rules(contract, table)
        return self._rules[id(table)]

    def claim(self, *rules: Rule) -> None:
        """The document expresses these."""
        self._claimed.update(map(id, rules))

    def claim_all(self) -> None:
        self._claims_all = True
        for contract, table in self.tables():
            self.claim(*self.rules(contract, table))

    def decline(self, rule: Rule, reason: Message) -> None:
        """Gives a loss a better reason than the usual one."""
        self._claimed.discard(id(rule))
        self._reasons[id(rule)] = reason

    def losses(self) -> list[Loss]:
        return [*self._unclaimed(), *super().losses()]

    def _unclaimed(self) -> Iterator[Loss]:
        # With no table to belong to, a service level is compiled to no rule.
        for level in (level for each in self.contracts if not each.tables for level in each.service_levels):
            if not self._claims_all:
                reason = Message("export.inexpressible", format=self.format, kind=level.property)
                yield Loss(reason, level.location, level.id or level.property, kind=level.property)
        for contract, table in self.tables():
            for rule in self.rules(contract, table):
                if id(rule) not in self._claimed:
                    yield Loss(self._reason(rule), rule.location, rule.id, rule.table, rule.column, rule.kind)

    def _reason(self, rule: Rule) -> Message:
        if id(rule) in self._reasons:
            return self._reasons[id(rule)]
        if isinstance(rule, UnrunRule) and rule.cause == "broken":
            return rule.reason
        return Message("export.inexpressible", format=self.format, kind=rule.kind)
