"""What each column holds, in a few figures. Only these figures leave the engine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, quote_column, union_all
from sqlmine.engines.table import Table
from sqlmine.readers.cells import FALSE, TRUE, is_missing, is_nested, parse_number
from sqlmine.readers.source import Source

SAMPLE_ROWS = 2000
# Planning a union takes time that grows faster than its number of parts.
_COLUMNS_PER_STATEMENT = 100


@dataclass(frozen=True)
class ColumnStatistics:
    """Missing values are in no count. Every count not named `row_count` is of distinct values."""

    row_count: int = 0
    distinct_count: int = 0
    flag_count: int = 0
    flag_row_count: int = 0
    number_count: int = 0
    integer_count: int = 0
    # Values such as 1001 or INV-17.
    code_count: int = 0
    # Text that holds a comma, a semicolon or a bar.
    delimited_count: int = 0
    low: float = 0
    high: float = 0

    @property
    def is_flag(self) -> bool:
        return self.flag_count == self.distinct_count > 0

    @property
    def is_nearly_flag(self) -> bool:
        """Whether it would be a flag, with both values, but for a stray value."""
        stray_count = self.row_count - self.flag_row_count
        is_rare = 0 < stray_count <= max(1, self.row_count / 1000)
        return is_rare and self.flag_count >= 2 and self.row_count >= 10

    @property
    def is_whole(self) -> bool:
        return self.integer_count == self.distinct_count

    @property
    def repeats(self) -> bool:
        return self.distinct_count < 0.9 * self.row_count


class Columns:
    """A source's columns, and what its first rows say about them."""

    def __init__(self, executor: Executor, source: Source) -> None:
        self.executor, self.source = executor, source
        self.lists = [name for name, kind in source.types.items() if kind.this is exp.DType.ARRAY]
        self.scalars = [
            name
            for name, kind in source.types.items()
            if not is_nested(kind) and source.joined_columns.get(name, True)
        ]
        # Those that could be a key, an item or a quantity.
        self.plain = [
            name
            for name in self.scalars
            if source.types[name].this is not exp.DType.BOOLEAN
            and name not in source.joined_columns
        ]

    @cached_property
    def sample(self) -> dict[str, ColumnStatistics]:
        names = [name for name in self.plain if name not in self.source.nonzero_cells.indices]
        by_name = {}
        if names:
            cells = count_first_cells(self.executor, self.source, names)
            by_name = compute_statistics(self.executor, cells, names)
        boolean = ColumnStatistics(distinct_count=2, flag_count=2)
        return {name: by_name.get(name, boolean) for name in self.scalars}

    @property
    def mostly_flags(self) -> bool:
        return sum(each.is_flag for each in self.sample.values()) * 2 > len(self.scalars)

    def without(self, *taken: str | None) -> list[str]:
        return [name for name in self.plain if name not in taken]


def get_cell_column(column_index: int) -> exp.Column:
    return exp.column(f"c{column_index}")


def alias_cells(names: Sequence[str]) -> list[exp.Expr]:
    return [quote_column(name).as_(get_cell_column(index).name) for index, name in enumerate(names)]


def count_first_cells(executor: Executor, source: Source, names: Sequence[str]) -> Table:
    cells = alias_cells(names)
    rows = load_query(
        "inference/sample", rows=source.get_rows_for(cells), cells=cells, n=SAMPLE_ROWS
    )
    return count_cells(executor, source, executor.materialize(rows), names)


def count_all_cells(executor: Executor, source: Source, names: Sequence[str]) -> Table:
    """Reads the source once."""
    cells = alias_cells(names)
    rows = build_select("SELECT $cells FROM $rows AS source_rows", cells=cells, rows=source.rows)
    keys = [get_cell_column(index) for index in range(len(names))]
    distinct_rows = load_query("transactions/distinct_rows", rows=rows, columns=keys)
    return count_cells(executor, source, executor.defer(distinct_rows), names)


def count_cells(executor: Executor, source: Source, rows: Table, names: Sequence[str]) -> Table:
    """A row for each value of each column. `rows` has aliased cells and a weight."""
    table = None
    counts = [
        load_query(
            "inference/value_counts", column_index=index, cell=get_cell_column(index), rows=rows
        )
        for index in range(len(names))
    ]
    raw_value = exp.column("raw_value")
    for start in range(0, len(counts), _COLUMNS_PER_STATEMENT):
        cells = load_query(
            "inference/cells",
            counts=union_all(counts[start : start + _COLUMNS_PER_STATEMENT]),
            is_missing=is_missing(raw_value, source.options.missing_words),
            number=parse_number(raw_value, source.options.decimal),
        )
        table = executor.append(table, cells)
    assert table
    return table


def compute_statistics(
    executor: Executor, cells: Table, names: Sequence[str]
) -> dict[str, ColumnStatistics]:
    query = load_query("inference/column_statistics", cells=cells, flag_words=[*TRUE, *FALSE])
    by_index = {index: ColumnStatistics(*counts) for index, *counts in executor.fetch_rows(query)}
    return {name: by_index.get(index, ColumnStatistics()) for index, name in enumerate(names)}
