"""`--publish` with an engine: writes a run's views as tables in a schema of the warehouse."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from sqlglot import exp

from sqlmine.engines.base import mark_native, parse_table
from sqlmine.engines.executor import Executor
from sqlmine.engines.registry import PULL_ONLY_SCHEMES, Address
from sqlmine.engines.remote import RemoteEngine
from sqlmine.engines.sql import build_select, quote_column, select_all
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.store.publish_adbc import check_adbc_tables, write_adbc_tables
from sqlmine.store.schema import VIEWS, StoreReader
from sqlmine.store.stored_run import StoredRun

# The closed sets can run to millions of rows, and are no rule table.
PUBLISHED = tuple(view for view in VIEWS if view != "closed_itemsets")


def check_publish(executor: Executor, address: Address, schema: str) -> None:
    """Refuse before mining what would be refused after it."""
    if _is_adbc_only(address):
        check_adbc_tables(str(address), schema, PUBLISHED)
        return
    with _connect(executor, address) as remote:
        targets = {name: _build_target(remote, schema, name) for name in PUBLISHED}
        remote.check_writable(targets.values())
        for name, target in targets.items():
            obstacle = remote.find_recreation_obstacle(target)
            if obstacle and not _has_current_columns(executor, name, target):
                raise InputError(
                    f"{target.sql(remote.dialect)} has other columns than this version of sqlmine "
                    f"publishes, so it must be recreated. {obstacle}"
                )


def publish_run(executor: Executor, address: Address, schema: str, run: StoredRun) -> None:
    is_adbc = _is_adbc_only(address)
    with run.attach(executor):
        copies = {
            name: _copy_portable(
                executor, select_published(run.reader, name, run.run_id), has_lists=not is_adbc
            )
            for name in PUBLISHED
        }
    if is_adbc:
        tables = {name: executor.fetch_arrow(select_all(copies[name])) for name in PUBLISHED}
        write_adbc_tables(str(address), schema, tables)
        return
    with _connect(executor, address) as remote:
        executor.write_remote_tables(
            {_build_target(remote, schema, name): select_all(copies[name]) for name in PUBLISHED}
        )


def select_published(reader: StoreReader, name: str, run_id: int) -> exp.Query:
    view = reader.select_view(name, run_id)
    return view.where(quote_column("run_id").eq(run_id)) if name == "runs" else view


def _is_adbc_only(address: Address) -> bool:
    return isinstance(address, str) and address.startswith(PULL_ONLY_SCHEMES)


@contextmanager
def _connect(executor: Executor, address: Address) -> Iterator[RemoteEngine]:
    """With --pull, the executor is not connected yet."""
    if executor.remote:
        yield executor.remote
    else:
        with executor.connect(address) as remote:
            yield remote


def _build_target(remote: RemoteEngine, schema: str, name: str) -> exp.Table:
    parts = parse_table(schema, remote.dialect, "--publish").parts
    if len(parts) > 2:
        raise InputError(f"--publish {schema} is not a schema. Write SCHEMA or CATALOG.SCHEMA.")
    return mark_native(exp.table_(name, *reversed(parts)))  # type: ignore[arg-type]


def _has_current_columns(executor: Executor, name: str, target: exp.Table) -> bool:
    """Compares the types on the engine, with the view of a store that has no rows."""
    view = select_published(StoreReader(old_tables=frozenset()), name, run_id=0)
    uploaded = executor.upload_table(select_all(_copy_portable(executor, view, has_lists=True)))
    existing, current = (executor.describe_columns(select_all(each)) for each in (target, uploaded))
    return list(existing.items()) == list(current.items())


def _copy_portable(executor: Executor, view: exp.Query, has_lists: bool) -> Table:
    """PostgreSQL has no anonymous record and SQLite no list, so those become JSON text."""
    json_types = ("JSON", "STRUCT", "MAP", *(() if has_lists else ("ARRAY",)))
    columns = [
        exp.cast(exp.func("to_json", quote_column(column), dialect="duckdb"), "TEXT").as_(column)
        if any(part.is_type(*json_types) for part in kind.find_all(exp.DataType))
        else quote_column(column)
        for column, kind in executor.describe_columns(view).items()
    ]
    return executor.materialize(
        build_select("SELECT $columns FROM $view_rows", columns=columns, view_rows=view)
    )
