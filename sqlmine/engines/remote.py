"""What every remote engine shares: private names, translation, and the tables that it may write."""

from __future__ import annotations

import secrets
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from sqlglot import ErrorLevel, exp

from sqlmine.engines.base import Engine
from sqlmine.engines.dialects.rewrite import translate_tree
from sqlmine.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

# The table comment that identifies a table as published by sqlmine.
OWNERSHIP_MARK = "Written by sqlmine, which may replace it."


class RemoteEngine(Engine):
    """A subclass is constructed from the address and `show_sql`."""

    # `dialect` with sqlglot's settings, such as the server's version.
    render_dialect: str | None = None

    def __init__(self, show_sql: Callable[[str], None] | None) -> None:
        self._show_sql = show_sql
        self.prefix = f"sqlmine_{secrets.token_hex(4)}_"

    @abstractmethod
    def rewrite_node(self, node: exp.Expr) -> exp.Expr:
        """One node of DuckDB's dialect, as this engine needs it."""

    @abstractmethod
    def create_table(self, name: str, query: exp.Query) -> None:
        """Stores the result as the new intermediate table `prefix + name`."""

    @abstractmethod
    def insert_rows(self, name: str, query: exp.Query) -> None:
        """Adds the result to an intermediate table."""

    @abstractmethod
    def upload_table(self, name: str, rows: pa.Table) -> None:
        """Stores `rows` as a new intermediate table."""

    @abstractmethod
    def fetch_arrow(self, query: exp.Query) -> pa.Table:
        """A small result. Every row that leaves the engine passes through here."""

    @abstractmethod
    def get_table_comment(self, table: exp.Table) -> str | None:
        """The comment on a table or view; empty if it has none, and None if it does not exist."""

    @abstractmethod
    def replace_tables(self, tables: Mapping[exp.Table, exp.Query]) -> None:
        """Stores each result with the ownership mark. Old and new tables never coexist."""

    def convert_columns(self, rows: exp.Query) -> list[exp.Expr]:
        """The projection for `conversion.select_converted`; empty if no column needs a cast."""
        return []

    def register_frame(self, frame: Any) -> exp.Table:
        """A name for a data frame of the engine's own, until the engine is closed."""
        raise InputError("A Spark DataFrame is counted in its own session. Leave out engine=.")

    def check_writable(self, tables: Iterable[exp.Table]) -> None:
        for table in tables:
            if self.get_table_comment(table) not in (None, OWNERSHIP_MARK):
                raise InputError(
                    f"{table.sql(self.dialect)} exists, and sqlmine did not create it. "
                    "Nothing was written. Give another name, or drop it yourself."
                )

    def find_recreation_obstacle(self, table: exp.Table) -> str | None:
        """Why an existing published table cannot get other columns, and the fix; or None."""
        return None

    def render_sql(self, tree: exp.Expr) -> str:
        return translate_tree(tree, self.rewrite_node, self.prefix).sql(
            self.render_dialect or self.dialect,
            copy=False,
            comments=False,
            pretty=self._show_sql is not None,
            unsupported_level=ErrorLevel.RAISE,
        )

    def log_statement(self, sql: str, step: str) -> None:
        if self._show_sql:
            self._show_sql(f"-- {step}, on {self.dialect}\n{sql};")
