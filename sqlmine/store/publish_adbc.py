"""Writes published tables through ADBC, to a database that sqlmine does not count in.

Table comments are not portable, so a manifest table records which tables sqlmine may replace.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from sqlmine.engines.address import redact
from sqlmine.engines.base import parse_table
from sqlmine.engines.pull import find_driver
from sqlmine.engines.registry import describe_address
from sqlmine.errors import InputError, QueryError, SqlmineError

if TYPE_CHECKING:
    import pyarrow as pa
    from adbc_driver_manager.dbapi import Connection, Cursor

MANIFEST = "sqlmine_manifest"


def check_adbc_tables(url: str, schema: str, names: Iterable[str]) -> None:
    """Raise InputError if a table belongs to the user, or if a trial write is refused."""
    with _open_schema(url, schema, InputError) as target:
        target.write_manifest(target.read_manifest(names))


def write_adbc_tables(url: str, schema: str, tables: Mapping[str, pa.Table]) -> None:
    with _open_schema(url, schema, QueryError) as target:
        manifest = target.read_manifest(tables)
        target.write_manifest(manifest | {name: rows.column_names for name, rows in tables.items()})
        for name, rows in tables.items():
            target.write_table(name, rows)
        target.connection.commit()


@dataclass(frozen=True)
class _Schema:
    connection: Connection
    cursor: Cursor
    # SQLite has no schemas, so there `name` is None and the tables have a prefix.
    name: str | None
    prefix: str
    # The column names of each existing table, by its name in lower case.
    existing: dict[str, list[str]]

    def read_manifest(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Return the columns of each table that sqlmine wrote, unless one of `names` is foreign."""
        manifest: dict[str, list[str]] = {}
        if self.get_columns(MANIFEST):
            self.cursor.execute(exp.select("*").from_(self.build_table(MANIFEST)).sql())
            manifest = {name: json.loads(columns) for name, columns in self.cursor.fetchall()}
        for name in names:
            if self.get_columns(name) not in (None, manifest.get(name)):
                raise InputError(
                    f"{self.build_table(name).sql()} exists, and sqlmine did not create it. "
                    "Nothing was written. Give --publish another schema, or drop it yourself."
                )
        return manifest

    def write_manifest(self, manifest: dict[str, list[str]]) -> None:
        import pyarrow as pa

        columns = {"table_name": [*manifest], "column_names": [*map(json.dumps, manifest.values())]}
        self.write_table(
            MANIFEST, pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string())))
        )

    def write_table(self, name: str, rows: pa.Table) -> None:
        """A table whose columns are unchanged is refilled, which keeps its grants and views."""
        columns = self.get_columns(name)
        mode: Literal["append", "create", "replace"] = "replace" if columns else "create"
        if columns == rows.column_names:
            self.cursor.execute(exp.delete(self.build_table(name)).sql())
            mode = "append"
        self.cursor.adbc_ingest(self.prefix + name, rows, mode, db_schema_name=self.name)

    def get_columns(self, name: str) -> list[str] | None:
        return self.existing.get((self.prefix + name).lower())

    def build_table(self, name: str) -> exp.Table:
        return exp.table_(self.prefix + name, self.name, quoted=True)


@contextmanager
def _open_schema(url: str, schema: str, error_class: type[SqlmineError]) -> Iterator[_Schema]:
    """Whatever the block does not commit is rolled back."""
    connect, _ = find_driver(url, writable=True)
    parsed = parse_table(schema, "", "--publish")
    if parsed.db:
        raise InputError(f"Through ADBC, --publish takes a schema without a catalog; got {schema}.")

    from adbc_driver_manager import Error

    try:
        with connect() as connection, connection.cursor() as cursor:
            try:
                yield _inspect_schema(connection, cursor, parsed.name)
            finally:
                with suppress(Error):
                    connection.rollback()
    except Error as error:
        cause = redact(str(error), url)
        raise error_class(f"Cannot publish to {describe_address(url)}: {cause}") from None


def _inspect_schema(connection: Connection, cursor: Cursor, name: str) -> _Schema:
    has_schemas = connection.adbc_get_info()["vendor_name"] != "SQLite"
    catalogs = connection.adbc_get_objects(
        catalog_filter=connection.adbc_current_catalog if has_schemas else "main",
        db_schema_filter=name if has_schemas else None,
    )
    schemas = [
        found
        for catalog in catalogs.read_all().to_pylist()
        for found in catalog["catalog_db_schemas"] or ()
        if not has_schemas or found["db_schema_name"] == name
    ]
    existing = {
        table["table_name"].lower(): [
            column["column_name"]
            for column in sorted(table["table_columns"], key=lambda each: each["ordinal_position"])
        ]
        for found in schemas
        for table in found["db_schema_tables"]
    }
    if not has_schemas:
        return _Schema(connection, cursor, None, "" if name == "main" else f"{name}_", existing)
    if not schemas:
        cursor.execute(f"CREATE SCHEMA {exp.to_identifier(name, quoted=True).sql()}")
    return _Schema(connection, cursor, name, "", existing)
