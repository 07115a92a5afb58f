"""`${VAR}` and `${VAR:-default}` in a setting."""

import os
import re
from collections.abc import Callable

from lastro.messages import LastroError

_VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?\}")


def filled_from_environment(
    text: str, unset: Callable[[str], LastroError], taken: Callable[[str, str], object] | None = None
) -> str:
    """An empty variable counts as unset. `taken` is told the name and value of each one that was read."""

    def value_of(variable: re.Match[str]) -> str:
        name, default = variable.groups()
        if value := os.environ.get(name):
            if taken:
                taken(name, value)
            return value
        if default is None:
            raise unset(name)
        return default

    return _VARIABLE.sub(value_of, text)
