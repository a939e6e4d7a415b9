"""Streams a remote table into the executor through ADBC, for `--pull`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlglot import exp

from sqlmine.engines.address import redact
from sqlmine.engines.base import parse_table
from sqlmine.engines.conversion import select_converted
from sqlmine.engines.extras import require_extra
from sqlmine.engines.registry import POSTGRES_SCHEMES, describe_address
from sqlmine.engines.sql import quote_column
from sqlmine.engines.statement_queue import StatementQueue
from sqlmine.engines.table import Table
from sqlmine.errors import InputError, LimitError, QueryError

if TYPE_CHECKING:
    from adbc_driver_manager.dbapi import Connection, Cursor

    from sqlmine.engines.executor import Executor
    from sqlmine.engines.registry import Address


# Local to the transaction, so that a pooler's next client does not inherit them.
_POSTGRES_SETTINGS = (
    "SELECT set_config('client_encoding', 'UTF8', true), "
    "set_config('idle_in_transaction_session_timeout', '0', true)"
)


def pull_table(
    url: Address | None, table: str | None, query: str | None, executor: Executor
) -> Table:
    """A local copy of the table, or of the query's result."""
    address = describe_address(url)
    open_connection, dialect = find_driver(str(url))
    if table and not query:
        sql = exp.select("*").from_(parse_table(table, dialect, "--table")).sql(dialect)
    elif query and not table:
        sql = query.strip().removesuffix(";")
    else:
        raise InputError("--pull copies one thing. Give either --table or --query.")

    from adbc_driver_manager import Error

    if dialect == "postgres":
        sql = _convert_postgres_columns(str(url), sql)
    try:
        with open_connection() as connection, connection.cursor() as cursor:
            if dialect == "postgres":
                cursor.execute(_POSTGRES_SETTINGS)
                cursor.fetchall()
                sql = _cast_opaque_columns(cursor, sql)
            if executor.show_sql:
                executor.show_sql(f"-- pull, on {address}\n{sql};")
            copy = _stream_rows(cursor, sql, executor)
            if dialect == "postgres":
                # A pooler discards a server connection that is closed inside a transaction.
                connection.rollback()
            return copy
    except LimitError:
        raise LimitError(f"The copy from {address} ran out of memory. Raise --memory.") from None
    except QueryError as error:
        cause = redact(str(error.__cause__), str(url))
        raise QueryError(f"The pull from {address} was interrupted: {cause}") from None
    except Error as error:
        raise InputError(f"Cannot pull from {address}: {redact(str(error), str(url))}") from None


def find_driver(url: str, *, writable: bool = False) -> tuple[Callable[[], Connection], str]:
    """How to connect, and the dialect in which to name a table."""
    if url.startswith(POSTGRES_SCHEMES):
        with require_extra("postgres"):
            from adbc_driver_postgresql import dbapi as postgres
        return partial(postgres.connect, url), "postgres"
    if url.startswith("sqlite:"):
        with require_extra("sqlite"):
            from adbc_driver_sqlite import dbapi as sqlite
        path = Path(url.removeprefix("sqlite:").removeprefix("///")).resolve()
        return partial(
            sqlite.connect, f"{path.as_uri()}?mode={'rw' if writable else 'ro'}"
        ), "sqlite"
    if url.startswith("adbc:"):
        with require_extra("adbc"):
            from adbc_driver_manager import dbapi
        driver, _, uri = url.removeprefix("adbc:").partition(":")
        return partial(dbapi.connect, driver, uri), ""
    raise InputError(
        "--pull needs an --engine that ADBC reads: postgresql://…, sqlite:PATH or adbc:DRIVER:URI."
    )


def _convert_postgres_columns(url: str, sql: str) -> str:
    """Gives the copy the column types that counting on the server would see."""
    with require_extra("postgres"):
        from sqlmine.engines.postgres_connection import connect, translate_errors
        from sqlmine.engines.postgres_types import convert_columns

    rows = exp.select("*").from_(_wrap_query(sql))
    with connect(url) as connection, translate_errors("pull"):
        columns = convert_columns(
            lambda query: connection.execute(query.sql("postgres").encode()), rows
        )
    return select_converted(rows, columns).sql("postgres")


def _cast_opaque_columns(cursor: Cursor, sql: str) -> str:
    """The driver returns raw bytes for a type that Arrow lacks, such as uuid."""
    columns = [
        exp.cast(quote_column(field.name), "TEXT").as_(field.name, quoted=True)
        if b"ADBC:postgresql:typname" in (field.metadata or {})
        else quote_column(field.name)
        for field in cursor.adbc_execute_schema(sql)
    ]
    return exp.select(*columns).from_(_wrap_query(sql)).sql("postgres")


def _wrap_query(sql: str) -> exp.Expr:
    """The user's query stays as typed, whether or not sqlglot could parse it."""
    return exp.Subquery(this=exp.Var(this=f"{sql}\n")).as_("pulled")


def _stream_rows(cursor: Cursor, sql: str, executor: Executor) -> Table:
    from adbc_driver_manager import Error

    def copy() -> Table:
        cursor.execute(sql)
        return executor.import_arrow(cursor.fetch_record_batch())

    def cancel() -> None:
        executor.local.interrupt()
        with suppress(Error):  # Not every driver can.
            cursor.adbc_cancel()

    with closing(StatementQueue(cancel)) as worker:
        return worker.run(copy)
