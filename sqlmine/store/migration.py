"""Creates a store's tables and views, or adds those of the current format to an older store.

A format only adds tables, columns and views. The query files declare them, so no format needs a
script of its own. Each function that writes runs inside the caller's transaction.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlglot import exp

from sqlmine.engines.sql import load_query, read_query_text
from sqlmine.store import schema
from sqlmine.store.database import Catalog
from sqlmine.store.schema import STORE_SCHEMA, VIEW_SCHEMA, StoreReader
from sqlmine.store.state import State, read_state, write_state

_COMMENTED_COLUMN = re.compile(r"(\w+),? -- (.+)")


def claim_schemas(catalog: Catalog) -> State:
    """Return the store's state, after creating both schemas if the database has no store."""
    if state := read_state(catalog, to_write=True):
        return state
    name = exp.to_identifier(catalog.name, quoted=True).sql("duckdb")
    catalog.execute(*(f"CREATE SCHEMA {name}.{each}" for each in (STORE_SCHEMA, VIEW_SCHEMA)))
    return State()


def migrate_store(catalog: Catalog, views: Sequence[str] = schema.VIEWS) -> State:
    """Bring the store to the current format. Existing rows get NULL in the new columns."""
    state = claim_schemas(catalog)
    if state.last_run_id and not state.is_outdated:
        return state
    existing = _list_columns(catalog) if state.last_run_id else {}
    catalog.execute(
        *(each for name in schema.TABLES for each in _extend_table(catalog, name, existing)),
        *(each for name in views for each in _define_view(catalog, name)),
    )
    migrated = replace(state, format_version=schema.FORMAT_VERSION)
    if state.is_outdated:
        write_state(catalog, migrated)
    return migrated


def build_reader(catalog: Catalog, state: State) -> StoreReader:
    """Read an older store without migrating it, since the file may be read-only."""
    old_tables = frozenset(_list_columns(catalog)) if state.is_outdated else None
    return StoreReader(catalog.name, old_tables)


def _list_columns(catalog: Catalog) -> dict[str, list[str]]:
    return dict(catalog.execute(load_query("store/stored_columns", database=catalog.name)))


def _extend_table(
    catalog: Catalog, name: str, existing: dict[str, list[str]]
) -> Iterator[exp.Expr]:
    table = schema.get_stored_table(name, catalog.name)
    columns = [
        exp.ColumnDef(this=exp.to_identifier(column), kind=kind)
        for column, kind in schema.list_column_types(name).items()
        if column not in existing.get(name, ())
    ]
    if name in existing:
        yield from (exp.Alter(this=table, kind="TABLE", actions=[column]) for column in columns)
    else:
        yield exp.Create(this=exp.Schema(this=table, expressions=columns), kind="TABLE")


def _define_view(catalog: Catalog, name: str) -> Iterator[exp.Expr]:
    target = exp.table_(name, VIEW_SCHEMA, catalog.name, quoted=True)
    reader = StoreReader(catalog=None)
    rows = reader.select_view(name, reader.select_latest_run())
    yield schema.build_create("VIEW", target, rows, replace=True)
    text = read_query_text(f"store/views/{name}")
    yield schema.build_comment("VIEW", target, text[text.index("One row") : text.index("\n")])
    for column, meaning in _COMMENTED_COLUMN.findall(text):
        subject = exp.column(column, name, VIEW_SCHEMA, catalog.name, quoted=True)
        yield schema.build_comment("COLUMN", subject, meaning)
