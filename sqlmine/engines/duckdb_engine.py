"""The private, in-memory DuckDB of one job. It is also the default engine for the baskets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from queue import SimpleQueue
from threading import Lock
from typing import TYPE_CHECKING

import duckdb
from sqlglot import Dialect, exp

from sqlmine.engines.base import Capabilities, Engine, Row
from sqlmine.engines.sql import get_step_name
from sqlmine.errors import InputError, LimitError, QueryError

if TYPE_CHECKING:
    import pyarrow as pa

# One column of 8-byte values just fits a block of 256 kB.
ROWS_PER_GROUP = 30_720


class DuckDBEngine(Engine):
    """Its methods block, and take SQL that `render_sql` made on the caller's thread."""

    dialect = "duckdb"
    capabilities = Capabilities(
        spills_lists=False,
        hash_bits=64,
        has_indexed_lambdas=True,
        has_row_ids=True,
        has_snapshot=True,
    )

    def __init__(
        self,
        directory: Path,
        memory: str | None,
        threads: int | None,
        show_sql: Callable[[str], None] | None,
    ) -> None:
        self._directory = directory
        self._show_sql = show_sql
        self._generator = Dialect.get_or_raise(self.dialect).generator(
            comments=False, pretty=show_sql is not None
        )
        self._log_lock = Lock()
        self.connection = duckdb.connect(
            config={
                "temp_directory": str(directory / "spill"),
                "autoinstall_known_extensions": False,
                "python_enable_replacements": False,
            }
        )
        # DuckDB gives a small table one thread, which leaves a core for another statement.
        self.connections = [self.connection, *([] if threads == 1 else [self.connection.cursor()])]
        self._idle_connections: SimpleQueue[duckdb.DuckDBPyConnection] = SimpleQueue()
        for connection in self.connections:
            # In a notebook without ipywidgets, the bar is off and DuckDB refuses the setting.
            with suppress(duckdb.InvalidInputException):
                connection.execute("SET enable_progress_bar = false")
            self._idle_connections.put(connection)
        self._set_option(
            "memory_limit", memory, f"--memory {memory} is not a size. Write it like 2GB."
        )
        self._set_option("threads", threads, "--threads must be at least 1.")

    def use_small_row_groups(self) -> None:
        """Lets every thread share in tables of moderate size. Call it before any table is made.

        A row group is read by one thread, and only a database with a file can have small ones.
        With no log and no checkpoint, nothing is compressed, and the file itself stays empty.
        """
        file = exp.convert(str(self._directory / "scratch.duckdb")).sql("duckdb")
        self.execute(
            "SET checkpoint_threshold = '1TB'; SET enable_optimistic_write = false; "
            f"ATTACH {file} AS sqlmine_scratch "
            f"(ROW_GROUP_SIZE {ROWS_PER_GROUP}, RECOVERY_MODE 'no_wal_writes')",
            "setting",
        )
        self.apply_setting("USE sqlmine_scratch")

    def apply_setting(self, sql: str) -> None:
        with self._run_step(sql, "setting"):
            for connection in self.connections:
                connection.execute(sql)

    def interrupt(self) -> None:
        for connection in self.connections:
            connection.interrupt()

    def render_sql(self, tree: exp.Expr) -> str:
        """Consumes `tree`."""
        return self._generator.generate(tree, copy=False)

    def execute(self, sql: str, step: str) -> list[Row]:
        with self._run_step(sql, step):
            return self.connection.execute(sql).fetchall()

    def execute_concurrently(self, sql: str, step: str) -> list[Row]:
        """On any connection, so `sql` must not depend on a transaction or a registered object."""
        connection = self._idle_connections.get()
        try:
            with self._run_step(sql, step):
                return connection.execute(sql).fetchall()
        finally:
            self._idle_connections.put(connection)

    def fetch_arrow(self, sql: str, step: str) -> pa.Table:
        with self._run_step(sql, step):
            return self.connection.sql(sql).to_arrow_table()

    def describe_columns(self, query: exp.Query) -> dict[str, exp.DataType]:
        step = get_step_name(query)
        described = self.execute(f"DESCRIBE {self.render_sql(query)}", step)
        parse_type = cache(partial(exp.DataType.build, dialect="duckdb", udt=True))
        return {row[0]: parse_type(row[1]) for row in described}

    def drop_table(self, name: str) -> None:
        self.connection.execute(f"DROP TABLE IF EXISTS {name}")

    def close(self) -> None:
        with suppress(duckdb.Error):
            self.connection.execute("PRAGMA disable_checkpoint_on_shutdown")
        for connection in reversed(self.connections):
            connection.close()

    def _set_option(self, setting: str, value: str | int | None, error_message: str) -> None:
        if value is not None:
            try:
                self.connection.execute(f"SET {setting} = {exp.convert(value).sql('duckdb')}")
            except duckdb.Error as error:
                self.close()
                raise InputError(error_message) from error

    @contextmanager
    def _run_step(self, sql: str, step: str) -> Iterator[None]:
        if self._show_sql:
            with self._log_lock:
                self._show_sql(f"-- {step}\n{sql};")
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise LimitError(
                f"Step {step} ran out of memory. Raise --memory, or --support to shrink the search."
            ) from error
        except duckdb.Error as error:
            raise QueryError(f"Step {step} failed: {error}") from error
