"""The English wording of every message, one module per area."""

from importlib import import_module
from pkgutil import iter_modules

CATALOG: dict[str, str] = {
    message_id: wording
    for module in iter_modules(__path__)
    for message_id, wording in import_module(f"{__name__}.{module.name}").WORDING.items()
}
