"""Small contracts, and what a reader made of them."""

from textwrap import dedent, indent

from lastro.contract.loading import load_contract
from lastro.rules.compiler import table_rules
from support import write


def odcs_text(body, version="v3.2.0"):
    """The body comes first, so that its lines are numbered as they are written."""
    head = f"apiVersion: {version}\nkind: DataContract\nid: shop\nstatus: active\n"
    defaults = {"version": "1.0.0", "team": "[{username: ana, role: Owner}]"}
    body = dedent(body).lstrip("\n").rstrip() + "\n"
    return body + head + "".join(f"{k}: {v}\n" for k, v in defaults.items() if f"\n{k}:" not in "\n" + body)


def column_text(lines, version="v3.2.0"):
    """A contract with the column `orders.total`, whose given lines begin on line 5."""
    own = indent(dedent(lines).lstrip("\n"), " " * 8)
    return odcs_text(f"schema:\n  - name: orders\n    properties:\n      - name: total\n{own}", version)


def dcs_text(body, version="1.2.1"):
    info = "info: {title: Shop, version: 1.0.0, owner: sales}"
    return f"{dedent(body).strip()}\ndataContractSpecification: {version}\nid: shop\n{info}\n"


def loaded(text, name="shop.yaml"):
    return load_contract(write(name, text))


def constraints(column):
    return {kind: node.plain() for kind, node in column.constraints.items()}


def notices(contract):
    return [(notice.message.id.removeprefix("contract."), notice.location.line) for notice in contract.notices]


def rules(contract):
    return {rule.id: rule for table in contract.tables for rule in table_rules(contract, table)}
