"""Stores the pipeline's tables as a new run, in one transaction."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection
from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.scratch import ScratchDirectory
from sqlmine.engines.sql import Binding, list_parameters, load_query, select_all
from sqlmine.engines.table import Relation
from sqlmine.store import schema
from sqlmine.store.cached_counts import CacheUpdate, write_cache
from sqlmine.store.connection import describe_database, open_catalog
from sqlmine.store.database import (
    ALIAS,
    RUN_ROW_GROUP_SIZE,
    Catalog,
    attach_database,
    check_database_path,
    write_database,
)
from sqlmine.store.migration import migrate_store
from sqlmine.store.publish_local import check_local_schema, publish_to_catalog
from sqlmine.store.record import RunRecord
from sqlmine.store.state import State, read_state, write_state
from sqlmine.store.stored_run import StoredRun, read_run

# Timeout in seconds for acquiring the database write lock.
SAVE_TIMEOUT_SECONDS = 30.0


@dataclass(frozen=True)
class Destination:
    """With neither `path` nor `connection`, a private database that lives as long as the result."""

    path: Path | None = None
    connection: DuckDBPyConnection | None = None
    # A schema of the same database, which gets the run's views as tables.
    publish_schema: str | None = None

    def get_file(self) -> Path | None:
        return describe_database(self.connection)[1] if self.connection else self.path


@dataclass(frozen=True)
class FinishedRun:
    record: RunRecord
    tables: Mapping[str, Relation]
    # The rows of a source that cannot be read again.
    rows_to_keep: exp.Query | None = None
    # The Python object that holds the source. A private database refers to it, and copies no rows.
    in_memory: Any = None
    cache: CacheUpdate | None = None


def check_writable(executor: Executor, destination: Destination) -> State | None:
    """Refuse a database that could not take a run, and return its store's state if it has one."""
    if destination.connection:
        opened = open_catalog(destination.connection)
    elif destination.path:
        check_database_path(destination.path)
        if not destination.path.exists():
            return None
        opened = attach_database(executor, destination.path, write=True)
    else:
        return None
    with opened as catalog:
        if destination.publish_schema:
            check_local_schema(catalog, destination.publish_schema)
        return read_state(catalog, to_write=True)


def save_run(executor: Executor, run: FinishedRun, destination: Destination) -> StoredRun:
    if destination.path:
        return _save_to_file(
            executor, run, destination.path, schema.VIEWS, destination.publish_schema
        )
    run_id = _save_to_connection(executor, run, destination) if destination.connection else None
    directory, run = ScratchDirectory(), replace(run, cache=None)
    if run.in_memory is not None:
        run = replace(run, rows_to_keep=None)
    # Only sqlmine reads a private database, and it builds each view's query itself.
    stored = _save_to_file(executor, run, directory.path / "run.duckdb", views=(), run_id=run_id)
    return replace(
        stored,
        in_memory=run.in_memory,
        private_directory=directory,
        connection=destination.connection,
        connection_file=destination.get_file(),
    )


def _save_to_file(
    executor: Executor,
    run: FinishedRun,
    db: Path,
    views: Sequence[str],
    publish_schema: str | None = None,
    run_id: int | None = None,
) -> StoredRun:
    # Rendering can materialise a deferred input, which a transaction on `db` would not allow.
    inserts = [executor.render_sql(statement) for statement in _build_inserts(ALIAS, run)]

    def write(catalog: Catalog) -> StoredRun:
        written_id = _write_run(catalog, run, inserts, publish_schema, views, run_id)
        return read_run(catalog, schema.StoreReader(), db, written_id)

    row_group_size = RUN_ROW_GROUP_SIZE if run.rows_to_keep is None else None
    return write_database(executor, db, write, SAVE_TIMEOUT_SECONDS, row_group_size)


def _save_to_connection(executor: Executor, run: FinishedRun, destination: Destination) -> int:
    """The tables travel as Arrow, since the connection cannot read the executor's database."""
    assert destination.connection
    arrow_tables = {}

    def transfer(name: str, rows: Relation) -> exp.Query:
        arrow_tables[f"sqlmine_{name}"] = executor.fetch_arrow(select_all(rows))
        return select_all(exp.table_(f"sqlmine_{name}"))

    def transfer_all(tables: Mapping[str, Relation]) -> dict[str, Relation]:
        return {name: transfer(name, rows) for name, rows in tables.items()}

    transferred = FinishedRun(
        run.record,
        transfer_all(run.tables),
        run.rows_to_keep and transfer("source", run.rows_to_keep),
        cache=run.cache and replace(run.cache, tables=transfer_all(run.cache.tables)),
    )
    with open_catalog(destination.connection, arrow_tables, executor.show_sql) as catalog:
        inserts = _build_inserts(catalog.name, transferred)
        return catalog.run_transaction(
            lambda _: _write_run(catalog, transferred, inserts, destination.publish_schema)
        )


def _write_run(
    catalog: Catalog,
    run: FinishedRun,
    inserts: Sequence[exp.Expr | str],
    publish_schema: str | None,
    views: Sequence[str] = schema.VIEWS,
    run_id: int | None = None,
) -> int:
    state = migrate_store(catalog, views)
    run_id = run_id or state.last_run_id + 1
    write_state(catalog, State(last_run_id=run_id, last_source=run.record.source_spec))
    catalog.execute(*inserts)
    if run.rows_to_keep is not None:
        kept_table = schema.get_kept_source_table(run_id, catalog.name)
        catalog.execute(schema.build_create("TABLE", kept_table, run.rows_to_keep.copy()))
    if run.cache:
        write_cache(catalog, run.cache, run_id)
    if publish_schema:
        publish_to_catalog(catalog, publish_schema, run_id)
    return run_id


def _build_inserts(catalog_name: str, run: FinishedRun) -> list[exp.Insert]:
    state_table = schema.get_stored_table("store_state", catalog_name)
    inputs: dict[str, Binding] = {
        "run_id": exp.select("last_run_id").from_(state_table).subquery(),
        "record": run.record.to_json(run.rows_to_keep is not None),
        **run.tables,
    }
    statements = []
    for name in schema.TABLES:
        path = f"store/tables/{name}"
        bindings = {parameter: inputs[parameter] for parameter in list_parameters(path)}
        target = schema.get_stored_table(name, catalog_name)
        statements.append(
            exp.Insert(this=target, expression=load_query(path, **bindings), by_name=True)
        )
    return statements
