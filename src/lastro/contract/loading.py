"""Opens a contract, whichever format it is in."""

from pathlib import Path

from lastro.contract.document import Node
from lastro.contract.model import Contract
from lastro.contract.odcs import read_odcs
from lastro.contract.yaml_loader import load_document
from lastro.messages import LastroError, Message


def load_contract(path: Path) -> Contract:
    return read_contract(load_document(path))


def is_contract(root: Node) -> bool:
    return isinstance(root.value, dict) and not root.value.keys().isdisjoint(("apiVersion", "kind", "schema"))


def read_contract(root: Node) -> Contract:
    if not is_contract(root):
        raise LastroError(Message("contract.not_one"), root.location)
    return read_odcs(root)
