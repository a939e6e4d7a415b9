"""Converts pandas frames and Python records without loss.

DuckDB types an object column from a sample of it, and cannot scan several of pandas' dtypes.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sqlmine.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa


def convert_frame(frame: Any) -> Any:
    """Return `frame` if DuckDB scans every column exactly, and otherwise an Arrow table."""
    import pyarrow as pa

    # A pivot leaves the basket key in the index.
    if set(frame.index.names) - {None, *frame.columns}:
        frame = frame.reset_index(allow_duplicates=True)
    if all(_is_scannable(frame, index, dtype) for index, dtype in enumerate(frame.dtypes)):
        return frame.copy(deep=False)
    columns = [_convert_series(series) for _, series in frame.items()]
    return pa.table(columns, names=[str(name) for name in frame.columns])


def convert_records(records: Sequence[Mapping[Any, Any]]) -> pa.Table:
    import pyarrow as pa

    keys = dict.fromkeys(key for record in records for key in record)
    return pa.table({str(key): _convert_values([row.get(key) for row in records]) for key in keys})


def format_items(basket: Any) -> list[str] | None:
    """Return the item names of one basket, or None if the basket is missing."""
    if _is_missing(basket):
        return None
    if not _is_collection(basket):
        raise InputError(f"Each basket must be a list of items, such as ['tea'], not {basket!r}.")
    return [_format_value(item) for item in basket if not _is_missing(item)]


def _is_scannable(frame: Any, index: int, dtype: Any) -> bool:
    import numpy as np
    import pandas as pd

    if not isinstance(dtype, np.dtype):
        return isinstance(dtype, pd.StringDtype)
    if dtype.kind == "O":
        return bool(pd.api.types.infer_dtype(frame.iloc[:, index], skipna=False) == "string")
    return dtype.kind in "biuMm" or dtype.name in ("float32", "float64")


def _convert_series(series: Any) -> pa.Array:
    import pandas as pd
    import pyarrow as pa

    dtype = series.dtype
    if isinstance(dtype, pd.SparseDtype):
        return _convert_series(series.sparse.to_dense())
    if isinstance(dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        return _convert_series(dtype.categories.to_series()).take(pa.array(codes, mask=codes < 0))
    if isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return _convert_series(series.astype("category").cat.rename_categories(str))
    if dtype.name == "float16":
        series = series.astype("float32")
    is_object = dtype.kind in "Oc" and not isinstance(dtype, pd.ArrowDtype | pd.StringDtype)
    return _convert_values(series.tolist()) if is_object else pa.array(series, from_pandas=True)


def _convert_values(values: list[Any]) -> pa.Array:
    """Values of one type keep it, collections become lists of names, and the rest become text."""
    import pyarrow as pa

    values = [None if _is_missing(value) else value for value in values]
    examples = {type(value): value for value in values if value is not None}.values()
    if any(map(_is_collection, examples)):
        lists = (value if value is None or _is_collection(value) else [value] for value in values)
        return pa.array(map(format_items, lists), pa.list_(pa.string()))
    if len(examples) == 1:
        with suppress(pa.ArrowException, OverflowError):
            return pa.array(values)
    return pa.array([None if each is None else _format_value(each) for each in values], pa.string())


def _format_value(value: object) -> str:
    """pandas turns integer codes into floats where one is missing."""
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return f"{value:.0f}" if is_whole else str(value)


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_missing(value: object) -> bool:
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")
