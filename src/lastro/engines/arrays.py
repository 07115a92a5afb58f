"""From numpy to Arrow. `pa.array` would first import `numpy.ma`, and pandas wherever it is installed."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def as_arrow(values: NDArray[np.integer] | NDArray[np.bool_]) -> pa.Array:
    """Integers stay in the same memory, unless they are strided."""
    data = np.packbits(values, bitorder="little") if values.dtype == np.bool_ else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])
