"""Reads a wide table of zeros and ones as the positions of its ones.

SQL pays for every column and every cell, and nearly all of these cells are zeros.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, quote_column
from sqlmine.readers.cells import is_integer
from sqlmine.readers.relations import skip_rows

if TYPE_CHECKING:
    import pyarrow as pa

# In a fuller table, a list of the nonzero cells would outweigh the cells.
MAX_DENSITY = 1 / 16
_CELLS_PER_FETCH = 1 << 24
_PROBED_COLUMNS, _PROBED_ROWS = 50, 1000

ColumnTypes = Mapping[str, exp.DataType]


@dataclass(frozen=True)
class NonzeroCells:
    # For each column of zeros and ones, an Arrow array of the indices of the rows with a one.
    indices: dict[str, Any] = field(default_factory=dict)
    # Where any column of the source is slow to read: a copy of its `other_columns`, in order.
    other_rows: exp.Query | None = None
    other_columns: frozenset[str] = frozenset()

    def skip_rows(self, row_count: int) -> NonzeroCells:
        import pyarrow.compute as pc

        indices = {
            name: pc.subtract(each.filter(pc.greater_equal(each, row_count)), row_count)
            for name, each in self.indices.items()
        }
        other_rows = self.other_rows and skip_rows(self.other_rows, row_count)
        return NonzeroCells(indices, other_rows, self.other_columns)


@dataclass(frozen=True)
class NonzeroScan:
    """Offered by a reader whose `relation` gives its rows in the same order each time."""

    relation: exp.Query
    run: Callable[[Executor, ColumnTypes], NonzeroCells]


def offer_relation_scan(relation: exp.Query) -> NonzeroScan:
    return NonzeroScan(relation, partial(_scan_relation, relation))


def scan_python_table(table: Any, types: ColumnTypes) -> NonzeroCells:
    import pyarrow as pa

    is_arrow = isinstance(table, pa.Table)
    columns = table.columns if is_arrow else (each for _, each in table.items())
    numeric_columns = (
        (name, column if is_arrow else pa.array(column))
        for (name, kind), column in zip(types.items(), columns, strict=True)
        if _is_numeric(kind) and getattr(column, "dtype", None) != "object"
    )
    return NonzeroCells(_find_indices(numeric_columns, len(table) * len(types)))


def list_nonzero_cells(
    executor: Executor,
    cells: NonzeroCells,
    ids: Mapping[str, int],
    rows: exp.Query,
    outputs: Sequence[exp.Expr],
) -> exp.Query:
    """Each of `rows`, with its `outputs`, and in `listed` the `ids` of its nonzero columns."""
    import pyarrow as pa

    indices = [cells.indices[name] for name in ids]
    row_indices = pa.concat_arrays(indices).cast(pa.int64())
    offsets = pa.array(accumulate(map(len, indices), initial=0), pa.int64())
    column_indices = pa.LargeListArray.from_arrays(offsets, row_indices).value_parent_indices()
    columns = {
        "row_index": row_indices,
        "item_id": pa.array(ids.values(), pa.int32()).take(column_indices),
    }
    return load_query(
        "readers/nonzero_rows",
        nonzero_indices=executor.import_arrow(pa.table(columns)),
        rows=rows,
        outputs=outputs,
    )


def _scan_relation(relation: exp.Query, executor: Executor, types: ColumnTypes) -> NonzeroCells:
    """Fetches a few columns at a time, if the first rows look one-hot."""

    def fetch_columns(names: Sequence[str], limit: int) -> Iterator[tuple[str, pa.ChunkedArray]]:
        cells = [quote_column(name) for name in names]
        query = build_select(
            "SELECT $cells FROM $rows LIMIT $n", cells=cells, rows=relation, n=limit
        )
        return zip(names, executor.fetch_arrow(query).columns, strict=True)

    names = [name for name, kind in types.items() if _is_numeric(kind)]
    if len(names) * 2 <= len(types):
        return NonzeroCells()
    probed = names[:: max(1, len(names) // _PROBED_COLUMNS)]
    head = list(fetch_columns(probed, _PROBED_ROWS))
    # The bound is loose, since a few columns need not be as sparse as all of them.
    if len(_find_indices(head, 4 * len(head[0][1]) * len(probed))) * 2 <= len(probed):
        return NonzeroCells()
    row_count = executor.fetch_value(build_select("SELECT count(*) FROM $rows", rows=relation))
    step = max(1, _CELLS_PER_FETCH // row_count)
    columns = (
        column
        for start in range(0, len(names), step)
        for column in fetch_columns(names[start : start + step], row_count)
    )
    return NonzeroCells(_find_indices(columns, row_count * len(types)))


def _is_numeric(kind: exp.DataType) -> bool:
    return is_integer(kind) or kind.this in (exp.DType.BOOLEAN, exp.DType.FLOAT, exp.DType.DOUBLE)


def _find_indices(columns: Iterable[tuple[str, Any]], cell_count: int) -> dict[str, Any]:
    """Empty if more than MAX_DENSITY of `cell_count` cells are nonzero."""
    import pyarrow as pa
    import pyarrow.compute as pc

    nonzero_indices, remaining_cells = {}, cell_count * MAX_DENSITY
    for name, cells in columns:
        if cells.null_count or not pa.types.is_primitive(cells.type):
            continue
        indices = pc.indices_nonzero(cells)
        remaining_cells -= len(indices)
        if remaining_cells <= 0:
            return {}
        if pa.types.is_boolean(cells.type) or pc.unique(cells.take(indices)).to_pylist() in (
            [],
            [1],
        ):
            nonzero_indices[name] = indices
    return nonzero_indices
