"""Follows a `$ref` of the Data Contract Specification, in the same file or another. It never uses the network."""

import os
from pathlib import Path
from urllib.parse import unquote

from lastro.contract.document import Node
from lastro.contract.linked_files import local_file
from lastro.contract.yaml_loader import load_document
from lastro.messages import LastroError, Message, did_you_mean


class Definitions:
    def __init__(self, root: Node) -> None:
        self.documents = {os.path.normpath(root.location.path): root}

    def find(self, ref: Node) -> Node:
        file, _, pointer = ref.text().partition("#")
        found = _follow(self._document(file, ref.location.path), unquote(pointer).strip("/"))
        if not isinstance(found.value, dict):
            raise LastroError(Message("ref.nowhere", hint=None))
        return found

    def _document(self, file: str, beside: str) -> Node:
        path = local_file(file, beside)
        if path not in self.documents:
            self.documents[path] = load_document(Path(path))
        return self.documents[path]


def _follow(node: Node, pointer: str) -> Node:
    while pointer:
        entries = node.value if isinstance(node.value, dict) else {}
        # A definition's name may hold slashes, escaped or not.
        names = {spelling: key for key in entries for spelling in (key, key.replace("~", "~0").replace("/", "~1"))}
        step = max((name for name in names if f"{pointer}/".startswith(f"{name}/")), key=len, default=None)
        if step is None:
            raise LastroError(Message("ref.nowhere", hint=did_you_mean(pointer, entries)))
        node, pointer = entries[names[step]], pointer[len(step) + 1 :]
    return node
