"""A table or query in a DuckDB file, or on a remote engine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.attachment import attach_file, build_attach_option
from sqlmine.engines.base import mark_native, parse_table
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, select_all
from sqlmine.errors import InputError
from sqlmine.readers.names import looks_minable, suggest_name
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.query_files import bind_query_files, get_quoted_path, list_query_paths
from sqlmine.readers.relations import generate_unique_name
from sqlmine.readers.source import Source, translate_read_errors
from sqlmine.readers.user_sql import parse_query


def open_database(executor: Executor, path: Path | None, options: SourceOptions) -> Source:
    """A --query that reads only files needs no database at `path`."""
    if path is None or not path.is_file():
        problem = f"{path} does not exist" if path else "no database is given"
        if not options.query:
            raise InputError(f"There is nothing to read: {problem}. Name a file, or give --db.")
        resolve = partial(_reject_tables, problem=problem)
        return _open_query(executor, "a query on files", options, resolve)
    alias = _attach_database(executor, path)
    resolve = partial(_qualify_tables, alias=alias, own_name=path.stem)
    if options.query:
        source = _open_query(executor, f"a query on {path.name}", options, resolve)
    else:
        tables = {
            name if schema == "main" else f"{schema}.{name}": exp.table_(name, schema, alias, True)
            for schema, name in executor.fetch_rows(load_query("readers/tables", database=alias))
        }
        if options.table:
            name = _find_table(options.table, list(tables), path.name)
        else:
            name = _choose_table(executor, tables, path.name)
        description, options = f"table {name} in {path.name}", replace(options, table=name)
        source = Source(description, select_all(tables[name]), options, resolve_tables=resolve)
        source.table, source.database_tables = tables[name], list(tables.values())
    source.release = partial(executor.execute, f"DETACH DATABASE IF EXISTS {alias}")
    return source


def _open_query(
    executor: Executor,
    description: str,
    options: SourceOptions,
    resolve: Callable[[exp.Expr], object],
) -> Source:
    assert options.query
    relation = parse_query(options.query, "duckdb")
    resolve(relation)
    if (paths := list_query_paths(relation)) and not _list_catalog_tables(relation):
        description = f"a query on {', '.join(dict.fromkeys(path.name for path in paths))}"
    notes = bind_query_files(executor, relation, options)
    return Source(description, relation, options, resolve_tables=resolve, notes=notes)


def find_alias(executor: Executor, path: Path) -> str | None:
    """DuckDB attaches a file once, though a job may read baskets, categories and counts from it."""
    attached = build_select(
        "SELECT database_name FROM duckdb_databases() WHERE path IN ($paths)",
        paths=[str(path.resolve()), str(path.absolute())],
    )
    return next((str(alias) for (alias,) in executor.fetch_rows(attached)), None)


def _attach_database(executor: Executor, path: Path) -> str:
    if alias := find_alias(executor, path):
        return alias
    alias = generate_unique_name("source_db")
    attach_file(executor, path.resolve(), alias, [build_attach_option("READ_ONLY")])
    return alias


def open_remote(executor: Executor, options: SourceOptions) -> Source:
    if options.query:
        relation = mark_native(parse_query(options.query, executor.engine.dialect))
        return Source("a query", select_all(relation), options)
    if options.table is None:
        tables = {
            found.sql(executor.engine.dialect): found
            for found in executor.engine.list_user_tables()
        }
        options = replace(options, table=_choose_table(executor, tables, "The engine"))
    assert options.table
    named = parse_table(options.table, executor.engine.dialect, "--table")
    return Source(f"table {options.table}", select_all(named), options, table=named)


def _list_catalog_tables(tree: exp.Expr) -> list[exp.Table]:
    """Return the references in `tree` that are not to a function, a CTE or a file."""
    return [
        table
        for table in tree.find_all(exp.Table)
        if isinstance(table.this, exp.Identifier)
        and not _is_cte_reference(table)
        and not get_quoted_path(table)
    ]


def _reject_tables(tree: exp.Expr, problem: str) -> None:
    for table in _list_catalog_tables(tree):
        raise InputError(
            f"There is no file or table {table.name!r}: {problem}. Check the path, or give --db."
        )


def _qualify_tables(tree: exp.Expr, alias: str, own_name: str) -> None:
    """Point the user's table names at their file, away from the scratch tables."""
    for table in _list_catalog_tables(tree):
        # In `shop.orders`, the first part may be the name of the file.
        if not table.db or (table.db == own_name and not table.catalog):
            table.set("db", exp.to_identifier("main"))
        table.set("catalog", exp.to_identifier(alias))


def _is_cte_reference(table: exp.Table) -> bool:
    """A CTE is visible after its definition, and within it only if it is recursive."""
    node: exp.Expr = table
    while (parent := node.parent) and not table.db:
        visible = []
        if isinstance(parent, exp.With):
            visible = parent.expressions[: None if parent.recursive else node.index]
        elif isinstance(parent, exp.Query) and not isinstance(node, exp.With):
            visible = parent.ctes
        if any(cte.alias.casefold() == table.name.casefold() for cte in visible):
            return True
        node = parent
    return False


def _find_table(requested: str, names: list[str], location: str) -> str:
    plain = requested.replace('"', "").casefold().removeprefix("main.")
    for name in names:
        if name.casefold() in (requested.casefold(), plain):
            return name
    raise InputError(
        f"{location} has no table {requested!r}. {suggest_name(requested, names, 'tables')}"
    )


def _choose_table(executor: Executor, tables: dict[str, exp.Table], location: str) -> str:
    if not tables:
        raise InputError(f"{location} has no table to mine. Name a file, or load one first.")
    if len(tables) == 1:
        return next(iter(tables))
    likely = [name for name, table in tables.items() if _is_minable(executor, table)]
    if len(likely) == 1:
        return likely[0]
    raise InputError(
        f"{location} has several tables that could be mined: "
        f"{', '.join((likely or [*tables])[:30])}. Choose one with --table."
    )


def _is_minable(executor: Executor, table: exp.Table) -> bool:
    try:
        with translate_read_errors(executor, table.name):
            return looks_minable(executor.describe_columns(select_all(table)))
    except InputError:
        # A broken view, or a table that the user may not read, is no candidate.
        return False
