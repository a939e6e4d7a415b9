"""Opens a source on the engine that counts it, afresh or as an earlier run recorded it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.registry import LOCAL, describe_address, get_spark_session
from sqlmine.engines.table import Table
from sqlmine.errors import InputError, QueryError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source
from sqlmine.readers.user_sql import parse_query

if TYPE_CHECKING:
    from sqlmine.engines.registry import Address

_ROWS_PER_BATCH = 122_880
_LAYOUT_OPTIONS = {
    "layout",
    "basket",
    "item",
    "quantity",
    "label",
    "columns",
    "cut",
    "split",
    "fill_down",
}
_CONTEXT_OPTIONS = {"control", "date", "date_format", "customer"}


@dataclass(frozen=True)
class Request:
    """Where the baskets are, and how to read them."""

    source: Any
    options: SourceOptions
    engine: Address | None = None
    pull: bool = False

    @classmethod
    def from_spec(
        cls,
        spec: dict[str, Any],
        engine: Address | None = None,
        kept: exp.Table | None = None,
        **changes: Any,
    ) -> Request:
        """What a run read. `kept` holds the rows of a source that cannot be read again."""
        options = spec["options"]
        if changes.keys() & {"layout", "item", "columns"}:
            options = {name: options[name] for name in options.keys() - _LAYOUT_OPTIONS}
        if changes.keys() & {"control", "layout", "item", "columns", "basket", "join"}:
            options = {name: options[name] for name in options.keys() - _CONTEXT_OPTIONS}
        if "join" in changes and spec.get("joins"):
            options = options | {"label": None, "value": None}
        if "date" in changes:
            options = options | {"date_format": None}
        if "bins" in changes:
            options = options | {"cut": None}
        parsed = SourceOptions.parse(**options | changes)
        if spec["rereadable"]:
            return cls(spec["path"], parsed, engine or spec.get("engine"), spec.get("pull", False))
        if kept is None:
            raise InputError(f"The source, {spec['description']}, cannot be read again. Name it.")
        # The kept rows are joined already.
        return cls(kept, replace(parsed, table=None, query=None, join=()))


@dataclass(frozen=True)
class Access:
    request: Request
    source: Source

    @property
    def address(self) -> str:
        return describe_address(self.request.engine or get_spark_session(self.request.source))

    @property
    def rows_to_keep(self) -> exp.Query | None:
        """A warehouse's rows stay where they are, even if they cannot be named again."""
        source = self.source
        return source.relation if source.is_local and not source.rereadable else None

    def build_spec(self) -> dict[str, Any]:
        """JSON values, free of passwords, that `Request.from_spec` reads."""
        spec = self.source.build_spec()
        if self.source.layout == "columns":
            # A new run chooses the others again, since they depend on its --consequent.
            given = self.request.options
            spec["given_options"] = {"columns": [*given.columns], "cut": [*given.cut]}
        if self.address != LOCAL:
            spec |= {"engine": self.address, "pull": self.request.pull}
        return spec


@contextmanager
def open_access(
    executor: Executor, request: Request, db: Path | None, infer: bool = True
) -> Iterator[Access]:
    source, options = request.source, request.options
    address = request.engine or get_spark_session(source)
    if request.pull and (address is None or source is not None):
        raise InputError(
            "--pull copies a --table or --query from an --engine. Give those, and no file."
        )
    with ExitStack() as cleanup:
        if request.pull:
            yield Access(request, _pull_source(executor, request, db))
            return
        if is_duckdb_connection(source) and address in (None, LOCAL):
            yield Access(request, _read_connection(executor, source, options, infer))
            return
        if address is not None and address != LOCAL:
            remote = cleanup.enter_context(executor.connect(address))
            if get_spark_session(source):
                source = remote.register_frame(source)
        yield Access(request, open_source(executor, source, options, db, infer))


def is_duckdb_connection(value: object) -> bool:
    """Tests methods, since dbt passes a wrapper of the connection."""
    return all(callable(getattr(value, name, None)) for name in ("sql", "cursor", "register"))


def _read_connection(
    executor: Executor, connection: duckdb.DuckDBPyConnection, options: SourceOptions, infer: bool
) -> Source:
    """Stream a table or query from the caller's connection, whose file cannot be attached."""
    if options.query:
        rows = parse_query(options.query, "duckdb").sql("duckdb")
    elif not options.table:
        raise InputError("Name the baskets in the DuckDB connection, with table= or query=.")
    try:
        relation = connection.table(options.table) if options.table else connection.sql(rows)
        copy = executor.import_arrow(relation.to_arrow_reader(_ROWS_PER_BATCH))
    except (duckdb.Error, QueryError) as error:
        raise InputError(f"Cannot read from the DuckDB connection: {error}") from error
    source = _open_copy(executor, copy, options, None, infer)
    source.in_memory = connection
    return source


def _pull_source(executor: Executor, request: Request, db: Path | None) -> Source:
    from sqlmine.engines.pull import pull_table

    copy = pull_table(request.engine, request.options.table, request.options.query, executor)
    return _open_copy(executor, copy, request.options, db, infer=True)


def _open_copy(
    executor: Executor, copy: Table, options: SourceOptions, db: Path | None, infer: bool
) -> Source:
    """Open a local copy of the table or query in `options`, and record the original."""
    table, query = options.table, options.query
    source = open_source(executor, copy, replace(options, table=None, query=None), db, infer)
    source.update_options(table=table, query=query)
    source.description, source.rereadable = f"table {table}" if table else "a query", True
    return source
