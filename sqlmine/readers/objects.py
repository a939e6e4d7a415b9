"""Python objects: Arrow, pandas, Polars, DuckDB relations, matrices, and lists of items."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any

import duckdb

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.errors import InputError
from sqlmine.readers.frames import convert_frame, convert_records, format_items
from sqlmine.readers.limits import check_width
from sqlmine.readers.matrices import convert_matrix, is_one_hot_matrix
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source

if TYPE_CHECKING:
    import pyarrow as pa

_PLAIN_BASKETS = {list, tuple, set, frozenset}
_PLAIN_ITEMS = {str, int}


def open_object(executor: Executor, data: Any, options: SourceOptions) -> Source:
    import pyarrow as pa

    library, kind = type(data).__module__.split(".")[0].strip("_"), type(data).__name__
    description = f"a Python {kind}" if library == "builtins" else f"a {library} {kind}"
    if options.table or options.query:
        raise InputError(f"table= and query= choose from a database, not from {description}.")
    notes = []
    try:
        if is_one_hot_matrix(data, options):
            rows = convert_matrix(data)
            options = replace(options, layout=None, counts=False)
            notes.append("Read as a one-hot matrix. Each item is named by its column index.")
        else:
            rows = _convert_object(data, options)
        view = executor.register_object(rows)
    except (pa.ArrowException, duckdb.Error, UnicodeError) as error:
        raise InputError(f"Cannot read {description}: {error}") from error
    return Source(
        description, select_all(view), options, rereadable=False, in_memory=rows, notes=notes
    )


def _convert_object(data: Any, options: SourceOptions) -> Any:
    """Return a table that DuckDB can scan more than once."""
    import pyarrow as pa

    classes = {(cls.__module__.split(".")[0], cls.__name__) for cls in type(data).__mro__}
    if ("pandas", "DataFrame") in classes:
        check_width(len(data.columns), options)
        return convert_frame(data)
    if ("polars", "LazyFrame") in classes:
        data = data.collect()
    if isinstance(data, pa.Array | pa.ChunkedArray):
        return _convert_lists(data.to_pylist())
    if classes & {("pandas", "Series"), ("polars", "Series")}:
        return _convert_lists(data.to_list())
    if ("numpy", "ndarray") in classes and data.ndim:
        if names := data.dtype.names:
            return convert_records([dict(zip(names, row, strict=True)) for row in data.tolist()])
        return _convert_lists(data.tolist())
    if hasattr(data, "__arrow_c_stream__"):
        return pa.table(data)
    if isinstance(data, Iterable) and not isinstance(data, Mapping | bytes):
        return _convert_lists(list(data))
    raise InputError(
        f"Cannot read a {type(data).__name__}. Give a path, an Arrow, pandas or Polars table, a "
        "DuckDB relation, a one-hot matrix, or a list of lists of items."
    )


def _convert_lists(baskets: list[Any]) -> pa.Table:
    import pyarrow as pa

    if baskets and all(isinstance(basket, Mapping) for basket in baskets):
        return convert_records(baskets)
    are_plain = set(map(type, baskets)) <= _PLAIN_BASKETS
    if are_plain and set(map(type, chain.from_iterable(baskets))) <= _PLAIN_ITEMS:
        # Such items need no check one by one, which would take longer than mining them.
        offsets = pa.array(accumulate(map(len, baskets), initial=0), pa.int64())
        items = map(str, chain.from_iterable(baskets))
        names = pa.array(items, pa.large_string(), size=offsets[-1].as_py())
        return pa.table({"items": pa.LargeListArray.from_arrays(offsets, names)})
    return pa.table({"items": pa.array(map(format_items, baskets), pa.list_(pa.string()))})
