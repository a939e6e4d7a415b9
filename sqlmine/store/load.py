"""Copies a source into a table of the user's database."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source, translate_read_errors
from sqlmine.store import schema
from sqlmine.store.database import ALIAS, Catalog, write_database
from sqlmine.store.keywords import check_keywords, list_field_names
from sqlmine.store.migration import claim_schemas
from sqlmine.store.save import Destination, check_writable
from sqlmine.store.state import write_state


@dataclass(frozen=True)
class Loaded:
    table: str
    rows: int
    notes: list[str]


@check_keywords(list_field_names(SourceOptions))
def load(
    source: object,
    db: str | PathLike[str] = "mining.duckdb",
    *,
    table: str | None = None,
    replace: bool = False,
    **options: Any,
) -> Loaded:
    """Copies the rows as they are. A later run with no source mines the new table.

    The options say how to read a file, as they do for `mine`.
    """
    db = Path(db).expanduser()
    file = Path(source) if isinstance(source, str | PathLike) else None
    if file and file.resolve() == db.resolve():
        raise InputError(f"{db} is the database itself. Mine its tables with `sqlmine run`.")
    name = table or _derive_table_name(file)
    if file and file.suffix in (".duckdb", ".db") and not options.get("query"):
        options["table"] = table
    with Executor() as executor:
        check_writable(executor, Destination(db))
        opened = open_source(executor, source, SourceOptions.parse(**options), infer=False)

        def copy_rows(catalog: Catalog) -> Loaded:
            _check_name_unused(catalog, name, replace)
            target = exp.table_(name, "main", ALIAS, quoted=True)
            with translate_read_errors(executor, opened.description):
                copy = schema.build_create("TABLE", target, opened.rows.copy(), replace=replace)
                [(row_count,)] = catalog.execute(copy)
            _record_last_source(catalog, db, name, opened)
            return Loaded(name, row_count, opened.notes)

        return write_database(executor, db, copy_rows)


def _derive_table_name(file: Path | None) -> str:
    stem = file.name.split(".")[0] if file else ""
    if not any(map(str.isalnum, stem)) or set(stem) & set("*?["):
        raise InputError("This source has no name to give the table. Give one with --table.")
    return stem


def _check_name_unused(catalog: Catalog, name: str, may_replace: bool) -> None:
    db = catalog.description
    for (kind,) in catalog.execute(load_query("store/name_in_use", database=ALIAS, name=name)):
        if kind == "VIEW":
            raise InputError(f"{db} has a view named {name}. Give another name with --table.")
        if not may_replace:
            raise InputError(
                f"{db} already has a table {name}. Give another name with --table, or --replace."
            )


def _record_last_source(catalog: Catalog, db: Path, name: str, opened: Source) -> None:
    options = SourceOptions(table=name, decimal=opened.options.decimal)
    loaded = Source(f"table {name} in {db.name}", opened.relation, options)
    write_state(catalog, replace(claim_schemas(catalog), last_source=loaded.build_spec()))
