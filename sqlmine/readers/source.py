"""An opened source: its rows, and the options that turn them into baskets."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import duckdb
from sqlglot import exp

from sqlmine.engines.base import Row
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, quote_column
from sqlmine.engines.table import Relation, Table
from sqlmine.errors import InputError, QueryError
from sqlmine.readers.cells import is_integer
from sqlmine.readers.nonzero_cells import NonzeroCells, NonzeroScan, list_nonzero_cells
from sqlmine.readers.options import SourceOptions

_INPUT_ERRORS = (duckdb.DataError, duckdb.ProgrammingError, duckdb.IOException)
_ADVICE = {
    "Invalid unicode": "Name the file's encoding, such as --encoding cp1252.",
    "Expected Number of Columns": "Quote any value that holds the separator, add the separators "
    "that a short line lacks, or give --separator. "
    "If each line lists the items of a basket, give --layout baskets.",
    "unterminated quote": "Close the quote, and double any quote inside a quoted value.",
    "state machine": "Save the file with one kind of line end, and check its quotes.",
    "Malformed JSON": "Remove any line that is not JSON, such as a comment.",
    "No files found": "Check the path.",
    "No space left": "Set TMPDIR to a directory with free space.",
}


@dataclass(frozen=True)
class ItemTable:
    """A table that is joined on a column of items."""

    # Of its columns in the joined rows, as `products.`.
    prefix: str
    label: str | None
    rows: exp.Query
    # None unless it equals the item's code without any conversion.
    key: str | None


@dataclass
class Source:
    description: str
    relation: exp.Query
    options: SourceOptions
    path: Path | None = None
    address: str | None = None
    rereadable: bool = True
    is_local: bool = True
    is_text_file: bool = False
    # The Python table that `relation` reads.
    in_memory: Any = None
    nonzero_scan: NonzeroScan | None = None
    nonzero_cells: NonzeroCells = field(default_factory=NonzeroCells)
    notes: list[str] = field(default_factory=list)
    types: dict[str, exp.DataType] = field(default_factory=dict)
    condition: exp.Expr | None = None
    # (item, category) rows from --category-map.
    categories: Table | None = None
    # The expression of each --control, by its text.
    controls: dict[str, exp.Expr] = field(default_factory=dict)
    # A copy of the `parsed_columns` of the rows that pass `parsed_condition`.
    parsed_rows: exp.Query | None = None
    parsed_columns: frozenset[str] = frozenset()
    parsed_condition: exp.Expr | None = None
    # The options among `basket`, `item`, `label` and `columns` that the user did not give. The
    # data may contradict these; a role that is given stands.
    inferred_roles: frozenset[str] = frozenset()
    # The table that is read, if it is one, and in a DuckDB file all the tables beside it.
    table: exp.Table | None = None
    database_tables: list[exp.Table] = field(default_factory=list)
    # The condition of each join, as text.
    joins: list[str] = field(default_factory=list)
    # For each joined column, whether it may be inferred to describe the basket.
    joined_columns: dict[str, bool] = field(default_factory=dict)
    # By the column of the order lines that they are joined on.
    item_tables: dict[str, ItemTable] = field(default_factory=dict)
    # The key of a joined table of orders, if their numbers restart in each store.
    order_key: tuple[str, ...] = ()
    resolve_tables: Callable[[exp.Expr], object] = lambda tree: None
    release: Callable[[], object] = lambda: None

    @property
    def layout(self) -> str:
        assert self.options.layout
        return self.options.layout

    @property
    def rows(self) -> exp.Query:
        """The rows that pass --where."""
        if self.parsed_rows and self.parsed_condition is self.condition:
            return self.parsed_rows
        if self.condition is None:
            return self.relation
        return load_query("readers/filtered", rows=self.relation, condition=self.condition)

    @property
    def mined_columns(self) -> list[str]:
        options = self.options
        used = [*options.basket, options.item, options.quantity, options.category, *options.columns]
        return [name for name in used if name and name in self.types]

    @property
    def context_columns(self) -> list[str]:
        """The columns that the date, the customer and the controls read."""
        trees = self.controls.values()
        read = {node.name.casefold() for tree in trees for node in tree.find_all(exp.Column)}
        named = (self.options.date, self.options.customer)
        return [name for name in self.types if name in named or name.casefold() in read]

    @property
    def encoded_columns(self) -> list[str]:
        """The columns that the baskets and the items are made from, in the source's order."""
        names = {*self.mined_columns, *self.context_columns, self.options.label}
        return [name for name in self.types if name in names]

    @property
    def label_table(self) -> ItemTable | None:
        """The joined table that gives the labels once for each item, if there is one."""
        options = self.options
        table, label = self.item_tables.get(options.item or ""), options.label or ""
        if not (table and table.key and label.startswith(table.prefix) and label in self.types):
            return None
        is_categorised = options.category or options.category_map
        return table if is_integer(self.types[options.item or ""]) and not is_categorised else None

    def get_rows_for(self, outputs: Iterable[exp.Expr]) -> exp.Query:
        """`rows`, or a quicker copy in the same order that has the columns which `outputs` read."""
        cells = self.nonzero_cells
        names = (column.name for each in outputs for column in each.find_all(exp.Column))
        if cells.other_rows and self.condition is None and cells.other_columns.issuperset(names):
            return cells.other_rows
        return self.rows

    def update_options(self, **options: Any) -> None:
        """Record what was inferred."""
        self.options = replace(self.options, **options)

    def build_spec(self) -> dict[str, Any]:
        """JSON values that open this source again, with what was inferred spelt out."""
        return {
            "path": self.address or (self.path and str(self.path)),
            "description": self.description,
            "rereadable": self.rereadable,
            "options": self.options.to_options(),
            "joins": self.joins,
        }


def sum_row_hashes(
    executor: Executor,
    rows: Relation,
    names: Sequence[str],
    cells: Mapping[str, exp.Expr] | None = None,
    aggregates: Sequence[exp.Expr] = (),
) -> Row:
    """The row count, a checksum of the columns `names`, and then `aggregates` of `cells`."""
    query = load_query(
        "readers/fingerprint",
        rows=rows,
        columns=[quote_column(name) for name in names],
        cells=[cell.as_(name) for name, cell in (cells or {}).items()],
        aggregates=[each.as_(f"value_{index}") for index, each in enumerate(aggregates)],
    )
    return executor.fetch_rows(query)[0]


def sum_mined_hashes(
    executor: Executor,
    source: Source,
    cells: Mapping[str, exp.Expr] | None = None,
    aggregates: Sequence[exp.Expr] = (),
) -> Row:
    """`sum_row_hashes` of the mined columns. A one-hot text file's flags count as one list."""
    nonzero, names = source.nonzero_cells, source.mined_columns
    flags = {name: index for index, name in enumerate(names) if name in nonzero.indices}
    # The rows that are kept of a stream are hashed cell by cell when they are read again.
    if not (flags and nonzero.other_rows and source.rereadable):
        return sum_row_hashes(executor, source.rows, names, cells, aggregates)
    others = {f"mined_{i}": quote_column(name) for i, name in enumerate(names) if name not in flags}
    outputs = [cell.as_(name) for name, cell in {**others, **(cells or {})}.items()]
    rows = list_nonzero_cells(executor, nonzero, flags, source.get_rows_for(outputs), outputs)
    return sum_row_hashes(
        executor,
        build_select("SELECT *, list_sort(listed) AS flags FROM $rows", rows=rows),
        [*others, "flags"],
        {name: exp.column(name) for name in cells or {}},
        aggregates,
    )


def compute_fingerprint(executor: Executor, source: Source, sums: Row | None = None) -> str:
    """Changes when the mined columns or the category map do, whatever the order of the rows.

    `sums` is the result of `sum_mined_hashes`, if that is known.
    """
    with translate_read_errors(executor, source.description):
        parts = [sums or sum_mined_hashes(executor, source)]
        if source.categories:
            parts.append(sum_row_hashes(executor, source.categories, ["item", "category"]))
    return "/".join(f"{count}:{int(total or 0):x}" for count, total, *_ in parts)


def matches_fingerprint(
    executor: Executor, source: Source, stored: str, current: str | None = None
) -> bool:
    """Whether `source` is unchanged. `current` is its fingerprint, if that is known."""
    current = current or compute_fingerprint(executor, source)
    # A format 1 run stored no checksum of its category map.
    if stored in (current, current.split("/")[0]):
        return True
    # The run may have read a one-hot text file cell by cell.
    by_cell = replace(source, nonzero_cells=NonzeroCells())
    return bool(source.nonzero_cells.other_rows) and matches_fingerprint(executor, by_cell, stored)


@contextmanager
def translate_read_errors(executor: Executor, description: str) -> Iterator[None]:
    """Rows are read lazily, so a fault in the input surfaces as a failed query."""
    try:
        yield
        executor.wait()
    except QueryError as error:
        if not isinstance(error.__cause__, _INPUT_ERRORS):
            raise
        text = str(error.__cause__)
        cause = text.split("\n\n")[0].split("Possible")[0].split("Error: ", 1)[-1]
        advice = next((fix for sign, fix in _ADVICE.items() if sign in text), "")
        cause = "; ".join(cause.strip().splitlines())[:400].rstrip(".")
        raise InputError(f"Cannot read {description}: {cause}. {advice}".strip()) from error
