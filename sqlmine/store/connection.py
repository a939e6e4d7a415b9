"""A store in a DuckDB database that the caller has open, and that sqlmine cannot attach."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from sqlmine.engines.base import Row
from sqlmine.engines.sql import load_query
from sqlmine.errors import InputError, QueryError
from sqlmine.store.database import Catalog


@contextmanager
def open_catalog(
    connection: DuckDBPyConnection,
    arrow_tables: Mapping[str, Any] | None = None,
    show_sql: Callable[[str], None] | None = None,
) -> Iterator[Catalog]:
    """Yield the connection's current database, in which `arrow_tables` can be read by name.

    A cursor of its own leaves the caller's transaction and temporary objects as they are.
    """
    name, path = describe_database(connection)
    with connection.cursor() as cursor:
        for table_name, rows in (arrow_tables or {}).items():
            cursor.register(table_name, rows)

        def execute_sql(sql: str, step: str) -> list[Row]:
            if show_sql:
                show_sql(f"-- {step}, on the connection\n{sql};")
            try:
                return cursor.execute(sql).fetchall()
            except duckdb.Error as error:
                raise QueryError(f"Step {step} failed: {error}") from error

        description = str(path or "the connection's database")
        yield Catalog(
            name, description, lambda tree: tree.sql("duckdb", comments=False), execute_sql
        )


def is_open(connection: DuckDBPyConnection) -> bool:
    try:
        connection.cursor().close()
    except duckdb.ConnectionException:
        return False
    return True


def describe_database(connection: DuckDBPyConnection) -> tuple[str, Path | None]:
    """Return the name and the file of the current database, which must be writable."""
    try:
        sql = load_query("store/current_database").sql("duckdb")
        [(name, path, is_read_only)] = connection.sql(sql).fetchall()
    except duckdb.Error as error:
        raise InputError(f"Cannot use the DuckDB connection given as db: {error}") from error
    if is_read_only:
        raise InputError(
            f"The connection to {path or name} is read-only, so it cannot store a run. "
            "Give it as the source instead: mine(connection, table=...)."
        )
    return name, Path(path) if path else None
