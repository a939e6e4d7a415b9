"""Reads one run back from the user's file, or deletes it."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection
from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.scratch import ScratchDirectory
from sqlmine.engines.sql import build_select
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.store import schema
from sqlmine.store.cached_counts import forget_runs
from sqlmine.store.connection import open_catalog
from sqlmine.store.database import Catalog, attach_database
from sqlmine.store.migration import build_reader
from sqlmine.store.record import RunRecord
from sqlmine.store.schema import StoreReader
from sqlmine.store.source_files import relocate_spec
from sqlmine.store.state import read_state

T = TypeVar("T")
# A run's number or name. None is the latest run.
RunKey = int | str | None


@dataclass(frozen=True)
class StoredRun:
    """A run's location, its row of `runs` and its findings. It holds no lock."""

    db: Path
    reader: StoreReader
    row: dict[str, Any]
    findings: list[dict[str, Any]]
    # The Python table that was mined, where no database of the user's keeps its rows.
    in_memory: Any = None
    # Holds `db` for as long as this object lives, where the user named no database.
    private_directory: ScratchDirectory | None = None
    # The caller's connection, if the run is stored there and `db` is a private copy.
    connection: DuckDBPyConnection | None = None
    connection_file: Path | None = None

    @property
    def run_id(self) -> int:
        return int(self.row["run_id"])

    @property
    def record(self) -> RunRecord:
        return RunRecord.from_row(self.row)

    def select_view(self, name: str) -> exp.Query:
        """One of the public views, for this run. Valid inside `attach`."""
        return self.reader.select_view(name, self.run_id)

    def select_table(self, name: str) -> exp.Query:
        """This run's rows of a stored table, as mining left them. Valid inside `attach`."""
        return build_select(
            "SELECT * EXCLUDE (run_id) FROM $stored WHERE run_id = $run",
            stored=self.reader.select_table(name),
            run=self.run_id,
        )

    @contextmanager
    def attach(self, executor: Executor) -> Iterator[Executor]:
        with attach_database(executor, self.db) as catalog:
            fetch_run_row(catalog, self.reader, self.run_id)
            yield executor

    def copy_tables(self, executor: Executor, *names: str) -> list[Table]:
        """Return copies of this run's stored tables, which need no lock on the database."""
        with self.attach(executor):
            return [executor.download_table(self.select_table(name)) for name in names]

    def delete(self) -> None:
        if self.connection:
            with open_catalog(self.connection) as catalog:
                catalog.run_transaction(lambda _: _delete_rows(catalog, [self.run_id]))
        delete_runs(self.db, [self.run_id])


def open_run(db: Path, run: RunKey) -> StoredRun:
    with Executor() as executor, attach_database(executor, db) as catalog:
        return read_run(catalog, open_reader(catalog), db, run)


def read_run(catalog: Catalog, reader: StoreReader, db: Path, run: RunKey) -> StoredRun:
    row = fetch_run_row(catalog, reader, run)
    row["source_spec"] = relocate_spec(row["source_spec"], db)
    view = reader.select_view("findings", row["run_id"])
    findings = [dict(zip(view.named_selects, each, strict=True)) for each in catalog.execute(view)]
    return StoredRun(db.absolute(), reader, row, findings)


def list_runs(db: Path, fetch: Callable[[Executor, exp.Query], T]) -> T:
    with Executor() as executor, attach_database(executor, db) as catalog:
        return fetch(executor, open_reader(catalog).select_view("runs", None))


def open_reader(catalog: Catalog) -> StoreReader:
    """Raise InputError unless the database has ever stored a run."""
    state = read_state(catalog)
    if not state or not state.last_run_id:
        raise _build_missing_run_error(catalog, None)
    return build_reader(catalog, state)


def delete_runs(db: Path, run_ids: Iterable[int]) -> None:
    with Executor() as executor, attach_database(executor, db, write=True) as catalog:
        catalog.run_transaction(lambda _: _delete_rows(catalog, run_ids))


def _delete_rows(catalog: Catalog, run_ids: Iterable[int]) -> None:
    reader = open_reader(catalog)
    names = [name for name in schema.TABLES if name in (reader.old_tables or schema.TABLES)]
    tables = [schema.get_stored_table(name, catalog.name) for name in names]
    run_ids = set(run_ids)
    forget_runs(catalog, run_ids)
    for run_id in run_ids:
        fetch_run_row(catalog, reader, run_id)
        catalog.execute(
            *(exp.delete(table, where=exp.column("run_id").eq(run_id)) for table in tables),
            exp.Drop(
                tables=[schema.get_kept_source_table(run_id, catalog.name)],
                kind="TABLE",
                exists=True,
            ),
        )


def fetch_run_row(catalog: Catalog, reader: StoreReader, run: RunKey) -> dict[str, Any]:
    bindings = {"run": run, "name": run if isinstance(run, str) else None}
    rows = catalog.execute(reader.load_query("store/run", bindings))
    if not rows:
        raise _build_missing_run_error(catalog, run)
    return dict(json.loads(rows[0][0]))


def _build_missing_run_error(catalog: Catalog, run: RunKey) -> InputError:
    db = catalog.description
    if run is None:
        return InputError(f"{db} holds no run. Make one with `sqlmine run FILE --db {db}`.")
    return InputError(f"{db} has no run {run}. List its runs with `sqlmine runs --db {db}`.")
