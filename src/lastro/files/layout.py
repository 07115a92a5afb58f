"""How a file is read, and the table of text that reading it gives."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lastro.messages import Message

Lines: TypeAlias = NDArray[np.int64]


class TextTable(Protocol):
    """A file as rows of text. Every line of the file is in the header, in one row, or reported by `set_aside`.

    A batch has one string column per header (`c0`, `c1`, ...; an empty cell is null), then:

    - `line` (int64): where the row starts, from 1, rising;
    - `fault` (string): why the row could not be split into cells, else null. Its cells are then all null;
    - `raw` (string): the whole text of such a row, else null;
    - `n0`, `n3`, ... (bool), for each index in `mixed`: whether that cell is native.

    A native value had a type in the file, as in Parquet. Its text is a machine's: a dot, ISO 8601, JSON when nested.
    """

    @property
    def headers(self) -> Sequence[str]:
        """As the file has them. They may repeat or be empty."""

    @property
    def native(self) -> frozenset[int]:
        """The columns whose values are all native."""

    @property
    def mixed(self) -> frozenset[int]:
        """The columns in which some are."""

    @property
    def schema(self) -> pa.Schema: ...

    def layout(self) -> dict[str, Any]:
        """What was detected, as JSON. Given back to `open_table`, it reads the file the same way in any release."""

    def batches(
        self, only: Lines | None = None, progress: Callable[[float], None] | None = None
    ) -> Iterator[pa.RecordBatch]:
        """All rows or, cheaply, those that start on these sorted lines. `progress` gets the share read so far."""

    def set_aside(self) -> Sequence[Message]:
        """Titles, footers and blank rows, with their lines. Complete once all rows were read."""
