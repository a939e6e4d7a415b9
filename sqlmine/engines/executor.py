"""Runs every statement of a job, and decides from its inputs where and when.

A query runs on the remote engine if it reads the user's tables there, or a table made from them.
Its local inputs are then uploaded. Any other query runs in the local DuckDB. Local writes are
queued, so that Python builds the next statement while DuckDB runs this one. Each waits for the
statements that write its inputs, and any two independent ones can run at once.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from sqlglot import exp

from sqlmine.engines.base import Engine, Row, holds_native
from sqlmine.engines.conversion import select_converted
from sqlmine.engines.duckdb_engine import DuckDBEngine
from sqlmine.engines.planner import PlannerSettings
from sqlmine.engines.registry import open_engine
from sqlmine.engines.scratch import ScratchDirectory
from sqlmine.engines.sql import get_step_name, parse_spliced, select_all
from sqlmine.engines.statement_queue import StatementQueue
from sqlmine.engines.table import EXTERNAL, Table, find_inputs, reads_external_data
from sqlmine.engines.table_collector import TableCollector

if TYPE_CHECKING:
    import pyarrow as pa

    from sqlmine.engines.registry import Address
    from sqlmine.engines.remote import RemoteEngine

T = TypeVar("T")
E = TypeVar("E", bound=exp.Expr)

# Bounds how long an unreachable table, or a failure, can go unnoticed.
MAX_QUEUED_STATEMENTS = 8


class Executor:
    def __init__(
        self,
        memory: str | None = None,
        threads: int | None = None,
        show_sql: Callable[[str], None] | None = None,
        planner: PlannerSettings | None = None,
    ) -> None:
        self.show_sql = show_sql
        self.planner = planner or PlannerSettings()
        self.scratch = ScratchDirectory()
        self.local = DuckDBEngine(self.scratch.path, memory, threads, show_sql)
        self.remote: RemoteEngine | None = None
        # Each simplifies the tree of every statement in place, without changing its result.
        self.optimizers: set[Callable[[exp.Expr], None]] = set()
        # With a thread each, a statement that waits for its inputs holds up no other.
        self._queue = StatementQueue(self.local.interrupt, MAX_QUEUED_STATEMENTS + 1)
        self._last_large_statement: list[Future[Any]] = []
        self._collector = TableCollector()
        self._table_numbers = count(1)
        self._uploaded: set[str] = set()
        self._settings: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._queue.close()
        self.local.close()
        self.scratch.remove()

    @property
    def engine(self) -> Engine:
        """The engine that holds the baskets."""
        return self.remote or self.local

    @contextmanager
    def connect(self, address: Address) -> Iterator[RemoteEngine]:
        """The remote engine's intermediate tables last as long as the block."""
        assert self.remote is None
        self.remote = remote = open_engine(address, self.show_sql)
        try:
            yield remote
        finally:
            self.remote = None
            self._uploaded.clear()
            remote.close()

    def use_small_row_groups(self) -> None:
        """As in `DuckDBEngine`. On the caller's thread, DuckDB would turn Ctrl-C into an error."""
        self._queue.run(self.local.use_small_row_groups)

    def materialize(self, query: exp.Query) -> Table:
        """Stores the result on the engine that holds the query's inputs."""
        table = self._create_handle(get_step_name(query))
        self._write_rows(table, query, is_new=True)
        return table

    def defer(self, query: exp.Query) -> Table:
        """For a deterministic query: inlined if it is read once, and materialised if more often."""
        table = self._create_handle(get_step_name(query))
        table.definition = query
        return table

    def append(self, table: Table | None, query: exp.Query) -> Table:
        """Adds the result to a materialised `table` on the same engine, or to a new one."""
        if table is None:
            return self.materialize(query)
        self._write_rows(table, query, is_new=False)
        return table

    def download_table(self, query: exp.Query) -> Table:
        """Stores the result locally, wherever the query runs."""
        if self.remote and self._is_remote(query):
            return self.import_arrow(self.fetch_arrow(query))
        table = self.materialize(query)
        table.is_large = False
        return table

    def upload_table(self, query: exp.Query) -> Table:
        """Stores the result of a local query on the engine that holds the baskets."""
        if not self.remote:
            return self.materialize(query)
        table = self._create_handle("uploaded")
        self.remote.upload_table(table.name, self.fetch_arrow(query))
        table.is_remote = True
        return table

    def import_arrow(self, rows: pa.Table | pa.RecordBatchReader) -> Table:
        """Copies `rows` into a local table."""
        view = self.register_object(rows)
        try:
            table = self.download_table(select_all(view))
            self.wait()
        finally:
            self.local.connection.unregister(view.name)
        return table

    def register_object(self, rows: Any) -> exp.Table:
        """Makes a Python table readable in place, until the job ends."""
        self.wait()
        view = exp.table_(f"object_{next(self._table_numbers)}")
        view.meta[EXTERNAL] = True
        self.local.connection.register(view.name, rows)
        return view

    def count_rows(self, table: Table) -> int:
        """The number of rows that the latest `materialize` or `append` wrote to a local table."""
        assert table.written_rows
        return self._queue.get_result(table.written_rows)

    def fetch_rows(self, query: exp.Query) -> list[Row]:
        if self.remote and self._is_remote(query):
            columns = self.fetch_arrow(query).columns
            return list(zip(*(column.to_pylist() for column in columns), strict=True))
        future, _ = self._submit_query("", query, list)
        return self._queue.get_result(future)

    def fetch_value(self, query: exp.Query) -> Any:
        return self.fetch_rows(query)[0][0]

    def fetch_arrow(self, query: exp.Query | str) -> pa.Table:
        if isinstance(query, str):
            return self._queue.run(partial(self.local.fetch_arrow, query, "query"))
        if self.remote and self._is_remote(query):
            return self.remote.fetch_arrow(self._resolve_inputs(query, upload=True))
        sql = self.render_sql(query)
        return self._queue.run(partial(self.local.fetch_arrow, sql, get_step_name(query)))

    def describe_columns(self, query: exp.Query) -> dict[str, exp.DataType]:
        if self.remote and self._is_remote(query):
            return self.remote.describe_columns(self._resolve_inputs(query, upload=True))
        return self._queue.run(partial(self.local.describe_columns, self._resolve_inputs(query)))

    def normalize_columns(self, query: exp.Query) -> exp.Query:
        """The rows of a remote source, in types that group and compare as DuckDB's do."""
        if self.remote and holds_native(query):
            columns = self.remote.convert_columns(self._resolve_inputs(query, upload=True))
            return select_converted(query, columns) if columns else query
        return query

    def execute(self, statement: exp.Expr | str, step: str = "statement") -> list[Row]:
        """Runs any statement locally. Text is for those that hold nothing of the user's."""
        if not isinstance(statement, str):
            step, statement = get_step_name(statement), self.render_sql(statement)
        return self._queue.run(partial(self.local.execute, statement, step))

    def write_file(self, query: exp.Query, path: Path, **options: str | bool) -> None:
        """`options` are those of DuckDB's COPY."""
        parameters = [
            exp.CopyParameter(this=exp.var(name), expression=exp.convert(value))
            for name, value in options.items()
        ]
        files = [exp.convert(str(path))]
        self.execute(exp.Copy(this=query.subquery(), files=files, params=parameters))

    def write_remote_tables(self, tables: Mapping[exp.Table, exp.Query]) -> None:
        """Stores results in lasting tables of the remote engine, which the user named."""
        assert self.remote
        self.remote.check_writable(tables)
        self.remote.replace_tables(
            {name: self._resolve_inputs(rows, upload=True) for name, rows in tables.items()}
        )

    def wait(self) -> None:
        """Waits for the queued writes, and raises the first failure."""
        self._queue.wait()

    @contextmanager
    def use_setting(self, name: str, value: str | int) -> Iterator[None]:
        """Changes a setting of the local DuckDB for the statements of the block."""
        previous = self._settings.get(name, f"RESET {name}")
        self._change_setting(name, f"SET {name} = {exp.convert(value).sql('duckdb')}")
        try:
            yield
        finally:
            self._change_setting(name, previous)

    def keep_join_order(self, is_kept: bool = True) -> AbstractContextManager[None]:
        """Streams the left side of each join and hashes the right, whatever their sizes.

        What is computed before rows fan out also stays there.
        """
        optimizers = "join_order,build_side_probe_side,projection_pullup"
        return self.use_setting("disabled_optimizers", optimizers if is_kept else "")

    def render_sql(self, tree: exp.Expr) -> str:
        """The text of a local statement. It is valid for as long as `tree` is referred to."""
        return self.local.render_sql(self._resolve_inputs(tree))

    def _create_handle(self, step: str) -> Table:
        self._drop_unreachable_tables()
        stem = re.sub(r".*/|\W", "", step)[:30]
        table = Table(f"{stem}_{next(self._table_numbers)}")
        self._collector.track(table)
        return table

    def _write_rows(self, table: Table, query: exp.Query, is_new: bool) -> None:
        if self.remote and (table.is_remote or self._is_remote(query)):
            assert is_new or table.is_remote
            write = self.remote.create_table if is_new else self.remote.insert_rows
            write(table.name, self._resolve_inputs(query, upload=True))
            table.is_remote = True
            self._collector.add_rows(table.name)
            return
        name = table.name
        if self.remote and name in self._uploaded:
            self._uploaded.remove(name)
            self.remote.drop_table(name)

        def record_row_count(result: list[Row]) -> int:
            self._collector.add_rows(name, result[0][0])
            return int(result[0][0])

        opening = f"CREATE TABLE {name} AS " if is_new else f"INSERT INTO {name} "
        table.written_rows, is_large = self._submit_query(
            opening, query, record_row_count, is_barrier=not is_new
        )
        table.is_large |= is_large

    def _submit_query(
        self,
        opening: str,
        query: exp.Query,
        convert: Callable[[list[Row]], T],
        is_barrier: bool = False,
    ) -> tuple[Future[T], bool]:
        """Queues a local statement behind its inputs. Also returns whether any input is large."""
        resolved, step = self._resolve_inputs(query), get_step_name(query)
        inputs = [table for _, table in find_inputs(resolved)]
        is_external = reads_external_data(resolved)
        is_large = is_external or any(table.is_large for table in inputs)
        sql = opening + self.local.render_sql(resolved)
        if is_barrier or is_external:
            future = self._queue.submit(lambda: convert(self.local.execute(sql, step)))
        else:
            after: list[Future[Any]] = [
                table.written_rows for table in inputs if table.written_rows
            ]
            # Two statements on the baskets at once would double the peak memory.
            after += self._last_large_statement if is_large else []
            future = self._queue.submit(
                lambda: convert(self.local.execute_concurrently(sql, step)), after
            )
            if is_large:
                self._last_large_statement = [future]
        self._queue.wait(MAX_QUEUED_STATEMENTS)
        return future, is_large

    def _is_remote(self, query: exp.Query) -> bool:
        return holds_native(query) or any(
            self._is_remote(table.definition) if table.definition else table.is_remote
            for _, table in find_inputs(query)
        )

    def _resolve_inputs(self, tree: E, upload: bool = False) -> E:
        """A copy of `tree` whose inputs all exist on the engine that will run it."""
        resolved = tree.copy()
        # Translating, pretty-printing and eliminating joins all need the whole tree.
        if upload or self.show_sql or (self.optimizers and resolved.find(exp.Join)):
            resolved = parse_spliced(resolved)
        for optimize in self.optimizers:
            optimize(resolved)
        inputs = find_inputs(resolved)
        for _, table in inputs:
            table.read_count += 1
        for reference, table in inputs:
            if definition := table.definition:
                if table.read_count == 1 and (not upload or self._is_remote(definition)):
                    subquery = self._resolve_inputs(definition, upload).subquery(copy=False)
                    subquery.set("alias", reference.args.get("alias"))
                    reference.replace(subquery)
                    continue
                table.definition = None
                self._write_rows(table, definition, is_new=True)
            if upload and self.remote and not table.is_remote and table.name not in self._uploaded:
                self.remote.upload_table(table.name, self.fetch_arrow(select_all(table)))
                self._uploaded.add(table.name)
        return resolved

    def _drop_unreachable_tables(self) -> None:
        for name in self._collector.collect():
            self._queue.submit(partial(self.local.drop_table, name))
            if self.remote:
                self.remote.drop_table(name)

    def _change_setting(self, name: str, statement: str) -> None:
        if self._settings.get(name) != statement:
            self._settings[name] = statement
            self._queue.submit(partial(self.local.apply_setting, statement))
