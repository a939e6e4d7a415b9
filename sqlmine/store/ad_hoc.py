"""Runs the user's own SQL on their database."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import duckdb
from sqlglot import TokenType, exp, tokenize

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.errors import InputError, QueryError
from sqlmine.store import schema
from sqlmine.store.database import ALIAS, Catalog, attach_database
from sqlmine.store.migration import migrate_store
from sqlmine.store.overwrite_guard import check_output_path
from sqlmine.store.state import read_state
from sqlmine.store.stored_run import RunKey, fetch_run_row, open_reader

T = TypeVar("T")


def run_sql(
    db: Path,
    text: str,
    fetch: Callable[[Executor, str], T],
    *,
    run: RunKey = None,
    write: bool = False,
    limit: int | None = None,
    frames: Mapping[str, Any] | None = None,
) -> T:
    """With a run, the views in schema sqlmine show that one instead of the latest."""
    with Executor() as executor, attach_database(executor, db, write=write) as catalog:
        statements = _parse_statements(executor, text)
        for name, frame in (frames or {}).items():
            _register_frame(executor, name, frame)
        for output_path in _list_output_paths(statements):
            check_output_path(catalog, db, output_path)
        if limit and [each.type for each in statements] == [duckdb.StatementType.SELECT]:
            # Only `limit` rows of a large result are computed.
            limited = build_select(
                "FROM query($text) LIMIT $limit", text=statements[0].query, limit=limit
            )
            text = executor.render_sql(limited)
        search_path = [f"{ALIAS}.main", *_prepare_views(catalog, run, write)]
        executor.execute(f"SET search_path = '{','.join(search_path)}'")
        try:
            return fetch(executor, text)
        except QueryError as error:
            if "read-only mode" in str(error):
                fix = "The database is opened read-only. Change it with `sqlmine sql --write`."
                raise InputError(fix) from error
            # The line that DuckDB quotes may be the wrapper above, not what the user wrote.
            raise InputError(str(error.__cause__).split("\n\nLINE ")[0]) from error


def _prepare_views(catalog: Catalog, run: RunKey, write: bool) -> list[str]:
    """Return the schema that holds the views of `run` in the current format, if there is one."""
    state = read_state(catalog)
    if write and state and state.last_run_id and state.is_outdated:
        state = catalog.run_transaction(migrate_store)
    if run is None and not (state and state.last_run_id and state.is_outdated):
        return [f"{ALIAS}.{schema.VIEW_SCHEMA}"] if state else []
    reader = open_reader(catalog)
    run_id = (
        reader.select_latest_run() if run is None else fetch_run_row(catalog, reader, run)["run_id"]
    )
    views = [
        schema.build_create(
            "VIEW", exp.table_(name, schema.VIEW_SCHEMA), reader.select_view(name, run_id)
        )
        for name in schema.VIEWS
    ]
    catalog.execute(f"CREATE SCHEMA {schema.VIEW_SCHEMA}", *views)
    return [f"memory.{schema.VIEW_SCHEMA}"]


def _register_frame(executor: Executor, name: str, frame: Any) -> None:
    # A relation belongs to another connection, so its rows are copied.
    rows = frame.to_arrow_table() if isinstance(frame, duckdb.DuckDBPyRelation) else frame
    try:
        executor.local.connection.register(name, rows)
    except duckdb.Error as error:
        raise InputError(
            f"sql() takes pandas, Polars or Arrow tables as keywords; "
            f"cannot read {name}, a {type(frame).__name__}."
        ) from error


def _list_output_paths(statements: list[duckdb.Statement]) -> Iterator[Path]:
    """COPY … TO and EXPORT DATABASE write files, even where the database is read-only."""
    for statement in statements:
        if statement.type in (duckdb.StatementType.COPY, duckdb.StatementType.EXPORT):
            for keyword, target in pairwise(tokenize(statement.query, read="duckdb")):
                is_keyword = keyword.token_type != TokenType.STRING
                if is_keyword and keyword.text.upper() in ("TO", "DATABASE"):
                    yield Path(target.text).expanduser()


def _parse_statements(executor: Executor, text: str) -> list[duckdb.Statement]:
    try:
        statements = executor.local.connection.extract_statements(text)
    except duckdb.Error as error:
        raise InputError(str(error)) from error
    if not statements:
        raise InputError('The SQL is empty. Try "select * from sqlmine.rules".')
    return statements
