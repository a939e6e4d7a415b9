"""PostgreSQL: temporary tables, inside one transaction that sees one snapshot.

The connection is never outside a transaction and every setting is local to it, so a pooler in
transaction mode keeps one server connection for the job, and gets it back unchanged.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import duckdb
import psycopg
import pyarrow as pa
from sqlglot import exp

from sqlmine.engines import postgres_types
from sqlmine.engines.base import Capabilities, Row, holds_native, mark_native
from sqlmine.engines.character_map import CharacterMap
from sqlmine.engines.dialects import postgres
from sqlmine.engines.postgres_connection import connect, translate_errors
from sqlmine.engines.remote import OWNERSHIP_MARK, RemoteEngine
from sqlmine.engines.sql import get_step_name, load_query, quote_column
from sqlmine.errors import InputError

MIN_SERVER_VERSION = 14  # The first with bit_count.

_RAISE_SETTING = (
    "SELECT set_config(name, greatest(setting::int, {1})::text, true) "
    "FROM pg_settings WHERE name = '{0}'"
)
_SETTINGS = (
    # The transaction is idle while the local DuckDB works.
    "SET LOCAL idle_in_transaction_session_timeout = 0",
    "SET LOCAL jit = off",
    "SET LOCAL random_page_cost = 1.1",
    "SET LOCAL standard_conforming_strings = on",
    # Temporary tables get no parallel workers, so each plan node uses this much once.
    _RAISE_SETTING.format("work_mem", 131072),
)
_OPTIONAL_SETTINGS = (
    # Refused once an earlier client of a pooled connection has used a temporary table.
    _RAISE_SETTING.format("temp_buffers", 32768),
    # Refused by a server on Windows.
    "SET LOCAL client_connection_check_interval = '1s'",
)

# With these indexed, counting streams from a prefix to its children, and stores nothing between.
_LOOKUP_KEYS = (("bitmap_id", "block"), ("parent", "depth"))


class PostgresEngine(RemoteEngine):
    dialect = "postgres"
    capabilities = Capabilities(has_snapshot=True)

    def __init__(self, url: str, show_sql: Callable[[str], None] | None) -> None:
        super().__init__(show_sql)
        self._temporary_tables: set[str] = set()
        # Those that publishing has committed, and that a rollback therefore keeps.
        self._committed_tables: set[str] = set()
        self._characters: CharacterMap | None = None
        self._connection = connect(url)
        try:
            self._check_version()
            self._begin_transaction("REPEATABLE READ")
            self._check_restriction(self._fetch_row(load_query("engines/postgres_restriction"))[0])
            self._characters = self._create_character_map()
        except BaseException:
            self.close()
            raise

    def rewrite_node(self, node: exp.Expr) -> exp.Expr:
        if self._characters and node.is_string:
            return exp.Literal.string(self._characters.encode_value(node.name))
        return postgres.rewrite(node)

    def convert_columns(self, rows: exp.Query) -> list[exp.Expr]:
        return postgres_types.convert_columns(self._run_query, rows)

    def create_table(self, name: str, query: exp.Query) -> None:
        opening = f"CREATE TEMPORARY TABLE {self.prefix}{name} AS "
        self._execute(opening + self._prepare_query(query), get_step_name(query))
        self._temporary_tables.add(name)
        columns = self.describe_columns(exp.select("*").from_(name)).keys()
        for key in _LOOKUP_KEYS:
            if columns >= set(key):
                self._execute(f"CREATE INDEX ON {self.prefix}{name} ({', '.join(key)})", name)
        self._analyze_table(name)

    def insert_rows(self, name: str, query: exp.Query) -> None:
        opening = f"INSERT INTO {self.prefix}{name} "
        self._execute(opening + self._prepare_query(query), get_step_name(query))
        self._analyze_table(name)

    def drop_table(self, name: str) -> None:
        if name in self._temporary_tables:
            # A dropped table keeps its disk space until the transaction ends.
            self._execute(f"TRUNCATE {self.prefix}{name}; DROP TABLE {self.prefix}{name}", name)
            self._temporary_tables.remove(name)

    def describe_columns(self, query: exp.Query) -> dict[str, exp.DataType]:
        columns = postgres_types.describe_query(self._run_query, query)
        return {column.name: postgres_types.get_data_type(column) for column in columns}

    def fetch_arrow(self, query: exp.Query) -> pa.Table:
        cursor = self._run_query(query)
        rows, columns = cursor.fetchall(), cursor.description or ()
        arrays = []
        for index, column in enumerate(columns):
            values = [row[index] for row in rows]
            if self._characters:
                values = self._characters.decode_value(values)
            arrays.append(pa.array(values, postgres_types.ARROW_TYPES.get(column.type_display)))
        return pa.table(arrays, names=[column.name for column in columns])

    def upload_table(self, name: str, rows: pa.Table) -> None:
        with duckdb.connect() as connection:
            types = connection.from_arrow(rows.schema.empty_table()).types
        nulls = [
            exp.cast(exp.null(), exp.DataType.build(str(kind), "duckdb")).as_(each, quoted=True)
            for each, kind in zip(rows.column_names, types, strict=True)
        ]
        self.create_table(name, exp.select(*nulls).limit(0))
        statement = f"COPY {self.prefix}{name} FROM STDIN"
        with translate_errors(name), self._connection.cursor().copy(statement.encode()) as copy:
            for batch in rows.to_batches(max_chunksize=100_000):
                columns = [column.to_pylist() for column in batch.columns]
                if self._characters:
                    columns = self._characters.encode_value(columns)
                for row in zip(*columns, strict=True):
                    copy.write_row(row)
        self._analyze_table(name)

    def list_user_tables(self) -> list[exp.Table]:
        names = self._run_query(mark_native(load_query("engines/postgres_tables")))
        return [mark_native(exp.table_(name, schema, quoted=True)) for schema, name in names]

    def list_foreign_keys(self, table: exp.Table) -> list[Row]:
        query = load_query("engines/postgres_foreign_keys", name=table.sql(self.dialect))
        return list(self._run_query(mark_native(query)))

    def get_table_comment(self, table: exp.Table) -> str | None:
        row = self._fetch_row(load_query("engines/postgres_comment", name=table.sql(self.dialect)))
        return str(row[0]) if row else None

    def check_writable(self, tables: Iterable[exp.Table]) -> None:
        for target in tables:
            super().check_writable([target])
            with translate_errors("write"), self._connection.transaction(force_rollback=True):
                if self.get_table_comment(target) is None:
                    self._create_published_table(target, exp.select("1"))
                else:
                    self._check_refill(target.sql(self.dialect))

    def find_recreation_obstacle(self, table: exp.Table) -> str | None:
        query = load_query("engines/postgres_recreation", name=table.sql(self.dialect))
        if not (row := self._fetch_row(mark_native(query))):
            return None
        owner, may_drop, may_create, dependent = row
        if not may_drop:
            return f"It belongs to {owner}. Publish once as {owner}."
        if not may_create:
            return "This role lacks CREATE on its schema. Ask for that privilege."
        if dependent:
            # PostgreSQL records a view as its rewrite rule.
            dependent = dependent.removeprefix("rule _RETURN on ")
            return f"The {dependent} depends on it. Drop that, and recreate it after publishing."
        return None

    def replace_tables(self, tables: Mapping[exp.Table, exp.Query]) -> None:
        # The snapshot ends here: rows that another run published since then must be deleted too.
        self._begin_transaction("READ COMMITTED", commit_first=True)
        for target, query in tables.items():
            name, rows = target.sql(self.dialect), self._transliterate_rows(query)
            if self.get_table_comment(target) != OWNERSHIP_MARK:
                self._create_published_table(target, rows)
            elif not self._has_same_columns(target, rows):
                self._execute(f"DROP TABLE {name}", "write")
                self._create_published_table(target, rows)
            else:
                if self._lacks_replica_identity(name):
                    self._execute(f"ALTER TABLE {name} REPLICA IDENTITY FULL", "write")
                # Refilled in place, it keeps its grants and views, and no reader waits.
                self._execute(f"LOCK {name} IN EXCLUSIVE MODE; DELETE FROM {name}", "write")
                self._execute(f"INSERT INTO {name} {self.render_sql(rows)}", get_step_name(rows))
        self._begin_transaction("REPEATABLE READ", commit_first=True)

    def close(self) -> None:
        # In one message, so that a pooler sends both statements to the same server connection.
        names = ", ".join(f"pg_temp.{self.prefix}{name}" for name in self._committed_tables)
        sql = f"ROLLBACK; DROP TABLE IF EXISTS {names}" if names else "ROLLBACK"
        with suppress(psycopg.Error):
            self._connection.execute(sql.encode())
        self._connection.close()

    def _begin_transaction(self, isolation_level: str, commit_first: bool = False) -> None:
        """In one message, so that a pooler never sees the connection outside a transaction."""
        self._committed_tables |= self._temporary_tables
        begin = f"{'COMMIT; ' if commit_first else ''}BEGIN ISOLATION LEVEL {isolation_level}"
        self._execute("; ".join([begin, *_SETTINGS]), "settings")
        for setting in _OPTIONAL_SETTINGS:
            with (
                translate_errors("settings"),
                suppress(psycopg.errors.InvalidParameterValue),
                self._connection.transaction(),
            ):
                self._connection.execute(setting.encode())

    def _check_version(self) -> None:
        if self._connection.info.server_version < MIN_SERVER_VERSION * 10_000:
            self._check_restriction(f"This PostgreSQL is older than version {MIN_SERVER_VERSION}")

    def _check_restriction(self, restriction: str | None) -> None:
        if restriction:
            raise InputError(
                f"{restriction}, so sqlmine cannot count or write there. "
                "Give --pull to mine a local copy of the table instead."
            )

    def _create_character_map(self) -> CharacterMap | None:
        name = self._connection.info.parameter_status("server_encoding")
        if name in (None, "UTF8", "SQL_ASCII"):
            return None
        # psycopg reveals the Python codec of the client encoding only.
        with translate_errors("settings"), self._connection.transaction(force_rollback=True):
            self._connection.execute("SELECT set_config('client_encoding', %s, true)", [name])
            return CharacterMap(self._connection.info.encoding, str(name))

    def _transliterate_rows(self, rows: exp.Query) -> exp.Query:
        """A published table has `->` for a `→` that the database's encoding lacks."""
        if not self._characters:
            return rows
        columns = []
        for name, kind in self.describe_columns(rows).items():
            column: exp.Expr = quote_column(name)
            if any(part.is_type("text") for part in kind.find_all(exp.DataType)):
                column = exp.cast(column, "text")
                for pair in self._characters.get_ascii_forms().items():
                    column = exp.func("replace", column, *map(exp.convert, pair))
                column = exp.cast(column, kind)
            columns.append(column.as_(name, quoted=True))
        return exp.select(*columns).from_(rows.subquery("published"))

    def _check_refill(self, name: str) -> None:
        ownership = mark_native(load_query("engines/postgres_ownership", name=name))
        owner, is_owner, may_refill = self._fetch_row(ownership)
        if not may_refill:
            raise InputError(
                f"This role may not replace the rows of {name}, which belongs to {owner}. Connect "
                f"as {owner}, or ask for GRANT SELECT, INSERT, DELETE on the published tables."
            )
        if not is_owner and self._lacks_replica_identity(name):
            raise InputError(
                f"{name} is in a publication and has no replica identity, so its rows cannot be "
                f"replaced. Ask {owner} to run: ALTER TABLE {name} REPLICA IDENTITY FULL"
            )

    def _lacks_replica_identity(self, name: str) -> bool:
        """A table in a publication refuses DELETE without one."""
        with translate_errors("write"):
            try:
                with self._connection.transaction(force_rollback=True):
                    self._connection.execute(f"DELETE FROM {name} WHERE false".encode())
            except psycopg.errors.ObjectNotInPrerequisiteState:
                return True
        return False

    def _create_published_table(self, target: exp.Table, rows: exp.Query) -> None:
        name, mark = target.sql(self.dialect), exp.convert(OWNERSHIP_MARK).sql(self.dialect)
        if target.db:
            schema = target.args["db"].sql(self.dialect)
            # IF NOT EXISTS would need the privilege to create schemas even if this one exists.
            lookup = exp.select(exp.func("to_regnamespace", exp.convert(schema)))
            if self._fetch_row(lookup)[0] is None:
                self._execute(f"CREATE SCHEMA {schema}", "write")
        self._execute(f"CREATE TABLE {name} AS {self.render_sql(rows)}", "write")
        self._execute(f"COMMENT ON TABLE {name} IS {mark}", "write")
        self._execute(f"ALTER TABLE {name} REPLICA IDENTITY FULL", "write")

    def _has_same_columns(self, target: exp.Table, rows: exp.Query) -> bool:
        existing = self.describe_columns(exp.select("*").from_(mark_native(target)))
        return list(existing.items()) == list(self.describe_columns(rows).items())

    def _fetch_row(self, query: exp.Query) -> Any:
        return self._run_query(query).fetchone()

    def _analyze_table(self, name: str) -> None:
        self._execute(f"ANALYZE {self.prefix}{name}", name)

    def _prepare_query(self, query: exp.Query) -> str:
        """The planner misjudges a chain of joins by orders of magnitude, so it may reorder only
        the user's."""
        limit = "DEFAULT" if holds_native(query) else "1"
        with translate_errors(get_step_name(query)):
            self._connection.execute(f"SET LOCAL join_collapse_limit = {limit}".encode())
        return self.render_sql(query)

    def _run_query(self, query: exp.Query) -> psycopg.Cursor[Any]:
        """Under a savepoint, so that an error leaves the snapshot usable."""
        with translate_errors(get_step_name(query)), self._connection.transaction():
            return self._execute(self._prepare_query(query), get_step_name(query))

    def _execute(self, sql: str, step: str) -> psycopg.Cursor[Any]:
        """On Ctrl-C, psycopg cancels the statement on the server."""
        self.log_statement(sql, step)
        with translate_errors(step):
            return self._connection.execute(sql.encode())
