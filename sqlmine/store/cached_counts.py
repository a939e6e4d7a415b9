"""Stores caches of counts: a row of the table `caches` for each, and a table for each entry.

An entry's table has a unique name and never changes, so concurrent runs cannot mix their counts.
"""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from sqlglot import exp

from sqlmine.cache.count_cache import CountCache, Entry, StoredCounts
from sqlmine.cache.source_state import SourceState, select_compared_options
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, select_all
from sqlmine.engines.table import Relation, Table
from sqlmine.readers.database import find_alias
from sqlmine.readers.source import Source
from sqlmine.store.connection import open_catalog
from sqlmine.store.database import Catalog, attach_database, build_catalog
from sqlmine.store.schema import build_create, get_stored_table

# A store keeps the caches of this many sources, or ways to read one: those last used.
MAX_CACHES = 4
_CACHES = "caches"
_ROW_COUNT = "(SELECT count(*) FROM $rows)"


@dataclass(frozen=True)
class CacheRow:
    """JSON values only."""

    # Where the source is.
    location: list[Any]
    state: dict[str, Any]
    # The `values` of each entry, by its name.
    values: dict[str, dict[str, Any]]
    # The stored table of each entry that has rows.
    tables: dict[str, str]
    # The runs that wrote or reused it, the latest last.
    run_ids: list[int]

    def is_replaced_by(self, location: list[Any], options: dict[str, Any]) -> bool:
        return self.location == location and self.state["options"] == options


@dataclass(frozen=True)
class CacheUpdate:
    row: CacheRow
    # By the name of the stored table.
    tables: Mapping[str, Relation]


def locate_source(spec: dict[str, Any]) -> list[Any]:
    """What identifies a source from one run to the next, given its `Access.build_spec`."""
    origin = [spec.get(name) for name in ("engine", "path", "description")]
    return [*origin, spec["options"].get("query")]


def read_counts(
    executor: Executor,
    store: Path | DuckDBPyConnection,
    source: Source,
    is_candidate: Callable[[CacheRow], bool],
) -> StoredCounts | None:
    """The candidate with the options of `source`, or else the latest one without its entries."""
    if isinstance(store, Path) and not store.exists():
        return None
    with _open_store(executor, store) as (catalog, copy_table):
        rows, existing = _read_rows(catalog)
        # A user may have dropped a table.
        candidates = [
            row for row in rows if is_candidate(row) and existing >= {*row.tables.values()}
        ]
        if not candidates:
            return None
        options = select_compared_options(source)
        matches = [each for each in candidates if each.state["options"] == options]
        row, entries = (matches or candidates)[-1], {}
        for name, values in row.values.items() if matches else ():
            table = row.tables.get(name)
            parts = (copy_table(get_stored_table(table, catalog.name)),) if table else ()
            entries[name] = Entry(parts, values, table)
    return StoredCounts(row.run_ids[-1], SourceState(**row.state), entries)


def build_update(cache: CountCache, location: list[Any]) -> CacheUpdate:
    """Leaves out the largest entries, for as long as all exceed `max_cached_rows`."""
    assert cache.state
    executor, entries = cache.executor, dict(cache.entries)
    counts = {
        name: build_select(_ROW_COUNT, rows=entry.rows)
        for name, entry in entries.items()
        if entry.parts
    }
    [row_counts] = executor.fetch_rows(exp.select(*counts.values(), copy=False))
    sizes = sorted(zip(row_counts, counts, strict=True))
    while sum(size for size, _ in sizes) > executor.planner.max_cached_rows:
        del entries[sizes.pop()[1]]
    prefix = f"cache_{secrets.token_hex(4)}_"
    tables = {name: entries[name].stored_table or prefix + name for _, name in sizes}
    values = {name: entry.values for name, entry in entries.items()}
    return CacheUpdate(
        CacheRow(location, asdict(cache.state), values, tables, []),
        {table: entries[name].rows for name, table in tables.items()},
    )


def write_cache(catalog: Catalog, update: CacheUpdate, run_id: int) -> None:
    """Runs inside the transaction that stores the run."""
    old_rows, existing = _read_rows(catalog)
    key = update.row.location, update.row.state["options"]
    run_ids = [each for row in old_rows if row.is_replaced_by(*key) for each in row.run_ids]
    rows = [row for row in old_rows if not row.is_replaced_by(*key)]
    rows.append(replace(update.row, run_ids=[*run_ids, run_id]))
    creations = [
        build_create("TABLE", get_stored_table(table, catalog.name), select_all(table_rows))
        for table, table_rows in update.tables.items()
        if table not in existing
    ]
    _write_rows(catalog, rows[-MAX_CACHES:], existing, creations)


def forget_runs(catalog: Catalog, run_ids: Iterable[int]) -> None:
    """Drops each cache of which no run is left. Runs inside the caller's transaction."""
    rows, existing = _read_rows(catalog)
    deleted = set(run_ids)
    if rows:
        rows = [replace(row, run_ids=sorted(set(row.run_ids) - deleted)) for row in rows]
        _write_rows(catalog, [row for row in rows if row.run_ids], existing)


def _read_rows(catalog: Catalog) -> tuple[list[CacheRow], set[str]]:
    """The caches, the least recently used first, and the names of all their tables."""
    tables = load_query("store/cache_tables", database=catalog.name)
    names = {name for (name,) in catalog.execute(tables)}
    if _CACHES not in names:
        return [], names
    query = "SELECT description FROM $caches ORDER BY position"
    rows = catalog.execute(build_select(query, caches=get_stored_table(_CACHES, catalog.name)))
    return [CacheRow(**json.loads(text)) for (text,) in rows], names


def _write_rows(
    catalog: Catalog, rows: list[CacheRow], existing: set[str], creations: Sequence[exp.Expr] = ()
) -> None:
    used = {table for row in rows for table in row.tables.values()}
    statements: list[exp.Expr] = [
        exp.Drop(tables=[get_stored_table(table, catalog.name)], kind="TABLE")
        for table in sorted(existing - used)
    ]
    if rows:
        descriptions = exp.convert([json.dumps(asdict(row)) for row in rows])
        query = load_query("store/new_caches", descriptions=descriptions)
        statements.append(build_create("TABLE", get_stored_table(_CACHES, catalog.name), query))
    catalog.execute(*statements, *creations)


@contextmanager
def _open_store(
    executor: Executor, store: Path | DuckDBPyConnection
) -> Iterator[tuple[Catalog, Callable[[exp.Table], Table]]]:
    """The store, and a function that copies one of its tables into the executor."""

    def copy_attached(table: exp.Table) -> Table:
        return executor.download_table(select_all(table))

    if not isinstance(store, Path):
        with open_catalog(store) as catalog, store.cursor() as cursor:

            def copy_through_arrow(table: exp.Table) -> Table:
                rows = cursor.sql(select_all(table).sql("duckdb"))
                return executor.import_arrow(rows.to_arrow_table())

            yield catalog, copy_through_arrow
    elif alias := find_alias(executor, store):  # The source is in the same file.
        yield replace(build_catalog(executor, store), name=alias), copy_attached
    else:
        with attach_database(executor, store) as catalog:
            yield catalog, copy_attached
