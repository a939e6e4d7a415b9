"""`--publish` without an engine: copies a run's views into tables of the same DuckDB database."""

from sqlglot import exp

from sqlmine.engines.base import parse_table
from sqlmine.engines.remote import OWNERSHIP_MARK
from sqlmine.engines.sql import load_query
from sqlmine.errors import InputError
from sqlmine.store import schema
from sqlmine.store.database import Catalog
from sqlmine.store.publish import PUBLISHED, select_published

_RESERVED_SCHEMAS = (schema.VIEW_SCHEMA, schema.STORE_SCHEMA, "information_schema", "pg_catalog")


def parse_local_schema(text: str) -> str:
    parsed = parse_table(text, "duckdb", "--publish")
    if parsed.db or parsed.name.lower() in _RESERVED_SCHEMAS:
        raise InputError(f"--publish {text} is no schema that sqlmine may write. Try a new name.")
    return parsed.name


def check_local_schema(catalog: Catalog, schema_name: str) -> None:
    query = load_query(
        "store/foreign_tables",
        database=catalog.name,
        schema=schema_name,
        ownership_mark=OWNERSHIP_MARK,
    )
    for (name,) in catalog.execute(query):
        if name in PUBLISHED:
            raise InputError(
                f"{schema_name}.{name} exists, and sqlmine did not create it. "
                "Nothing was written. Give --publish another schema, or drop it yourself."
            )


def publish_to_catalog(catalog: Catalog, schema_name: str, run_id: int) -> None:
    """Call it inside the transaction that stores the run."""
    check_local_schema(catalog, schema_name)
    qualified_name = exp.table_(schema_name, catalog.name, quoted=True).sql("duckdb")
    statements: list[exp.Expr | str] = [f"CREATE SCHEMA IF NOT EXISTS {qualified_name}"]
    for name in PUBLISHED:
        target = exp.table_(name, schema_name, catalog.name, quoted=True)
        rows = select_published(schema.StoreReader(catalog.name), name, run_id)
        statements.append(schema.build_create("TABLE", target, rows, replace=True))
        statements.append(schema.build_comment("TABLE", target, OWNERSHIP_MARK))
    catalog.execute(*statements)
