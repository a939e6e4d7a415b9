"""The smallest complete remote engine: a DuckDB file behind a connection of its own."""

import duckdb
from sqlglot import exp

from sqlmine.engines.base import mark_native
from sqlmine.engines.remote import OWNERSHIP_MARK, RemoteEngine


class ExampleEngine(RemoteEngine):
    dialect = "duckdb"

    def __init__(self, address, show_sql):
        super().__init__(show_sql)
        self.connection = duckdb.connect(address.removeprefix("example:"))

    def rewrite_node(self, node):
        return node

    def create_table(self, name, query):
        self.connection.sql(f"CREATE TEMP TABLE {self.prefix}{name} AS {self.render_sql(query)}")

    def insert_rows(self, name, query):
        self.connection.sql(f"INSERT INTO {self.prefix}{name} {self.render_sql(query)}")

    def upload_table(self, name, rows):
        self.connection.register("uploaded", rows)
        self.connection.sql(f"CREATE TEMP TABLE {self.prefix}{name} AS FROM uploaded")

    def drop_table(self, name):
        self.connection.sql(f"DROP TABLE IF EXISTS {self.prefix}{name}")

    def describe_columns(self, query):
        described = self.connection.sql(f"DESCRIBE {self.render_sql(query)}").fetchall()
        return {name: exp.DataType.build(kind, "duckdb") for name, kind, *_ in described}

    def fetch_arrow(self, query):
        return self.connection.sql(self.render_sql(query)).to_arrow_table()

    def list_user_tables(self):
        names = self.connection.sql("SELECT table_name FROM duckdb_tables() WHERE NOT temporary")
        return [mark_native(exp.table_(name, quoted=True)) for (name,) in names.fetchall()]

    def get_table_comment(self, table):
        row = self.connection.execute(
            "SELECT coalesce(comment, '') FROM duckdb_tables() "
            "WHERE schema_name = ? AND table_name = ?",
            [table.db or "main", table.name],
        ).fetchone()
        return row and row[0]

    def replace_tables(self, tables):
        self.connection.begin()
        for table, rows in tables.items():
            name = table.sql(self.dialect)
            self.connection.sql(f"CREATE OR REPLACE TABLE {name} AS {self.render_sql(rows)}")
            self.connection.sql(f"COMMENT ON TABLE {name} IS '{OWNERSHIP_MARK}'")
        self.connection.commit()

    def close(self):
        self.connection.close()
