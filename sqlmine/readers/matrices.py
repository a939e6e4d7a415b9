"""One-hot matrices from NumPy and SciPy, or as lists of rows: a row is a basket."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sqlmine.errors import InputError
from sqlmine.readers.options import SourceOptions

if TYPE_CHECKING:
    import pyarrow as pa


def is_one_hot_matrix(data: Any, options: SourceOptions) -> bool:
    """Whether the cells of `data` flag items. Raise if they could be counts or item codes."""
    if hasattr(data, "tocsr"):
        return True
    matrix = _get_dense_matrix(data)
    if matrix is None:
        return False
    import numpy as np

    if matrix.dtype.kind == "b" or options.counts:
        return True
    if options.layout == "baskets":
        return False
    if np.all((matrix == 0) | (matrix == 1) | (matrix != matrix)):
        return True
    # A list of item codes repeats none.
    if np.any(np.count_nonzero(matrix == 0, axis=1) > 1):
        raise InputError(
            "The matrix holds zeros beside numbers other than 1. Give counts=True if each cell is "
            "a quantity, or layout='baskets' if each cell is an item code."
        )
    return False


def convert_matrix(data: Any) -> pa.Table:
    """Return, for each row, the indices of the columns that are above zero."""
    import numpy as np
    import pyarrow as pa

    if hasattr(data, "tocsr"):
        matrix = data.tocsr(copy=True)
        matrix.sum_duplicates()
        values = matrix.data
    else:
        matrix = values = _get_dense_matrix(data)
    if not np.all(values >= 0):
        raise InputError(
            "The matrix has NaN or negative cells. Replace them with 0, or give a pandas "
            "DataFrame, in which NaN means unknown."
        )
    rows, columns = (matrix > 0).nonzero()
    offsets = np.searchsorted(rows, np.arange(matrix.shape[0] + 1))
    return pa.table({"items": pa.LargeListArray.from_arrays(offsets, columns)})


def _get_dense_matrix(data: Any) -> Any:
    """Return `data` as a two-dimensional numeric array, or None."""
    if not type(data).__module__.startswith("numpy") and not _are_flag_rows(data):
        return None
    import numpy as np

    matrix = np.asarray(data)
    return matrix if matrix.ndim == 2 and matrix.size and matrix.dtype.kind in "biuf" else None


def _are_flag_rows(data: Any) -> bool:
    """Rows of one length, of which the first has Booleans, or repeats a 0 or a 1."""
    if not isinstance(data, list | tuple) or not data or not _is_row(first := data[0]):
        return False
    cells = set(map(str, first))
    are_flags = cells <= {"True", "False"} or (cells <= {"0", "1", "0.0", "1.0"} and len(first) > 2)
    return are_flags and all(_is_row(row) and len(row) == len(first) for row in data)


def _is_row(row: Any) -> bool:
    return isinstance(row, list | tuple) or getattr(row, "ndim", 0) == 1
