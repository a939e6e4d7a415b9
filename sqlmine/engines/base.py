"""The interface of a database that runs sqlmine's SQL. Only the executor calls it."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from sqlmine.errors import InputError

E = TypeVar("E", bound=exp.Expr)
Row = tuple[Any, ...]


def mark_native(tree: E) -> E:
    """Marks a table, query or condition as the user's: in the engine's dialect, never rewritten."""
    tree.meta["native"] = True
    return tree


def is_native(node: exp.Expr) -> bool:
    return bool(node.meta_get("native"))


def holds_native(tree: exp.Expr) -> bool:
    return any(map(is_native, tree.walk()))


def parse_table(name: str, dialect: str, option: str) -> exp.Table:
    """A table as the user would name it in that engine's SQL."""
    with suppress(SqlglotError):
        parsed = parse_one(name, read=dialect, into=exp.Table)
        if isinstance(parsed, exp.Table) and not parsed.alias:
            return mark_native(parsed)
    raise InputError(f"{option} {name} is not a name. Quote it as you would in SQL.")


@dataclass(frozen=True)
class Capabilities:
    """What a stage may ask about an engine. The defaults need only portable SQL."""

    # Whether list aggregates can exceed memory. If not, lines are grouped in batches.
    spills_lists: bool = True
    # hash() returns a non-negative integer of this many bits.
    hash_bits: int = 63
    # Whether a lambda can take the index of its element.
    has_indexed_lambdas: bool = False
    # Whether tables have a dense `rowid`. If not, baskets are split by a hash.
    has_row_ids: bool = False
    # Whether every statement sees the same rows of the source. If not, stages read a copy.
    has_snapshot: bool = False


class Engine(ABC):
    """Runs queries written in DuckDB's dialect."""

    dialect: str
    capabilities = Capabilities()

    @abstractmethod
    def describe_columns(self, query: exp.Query) -> dict[str, exp.DataType]:
        """The names and types of a query's columns, without running it."""

    @abstractmethod
    def drop_table(self, name: str) -> None:
        """Drops an intermediate table, if it exists."""

    @abstractmethod
    def close(self) -> None:
        """Removes every intermediate table and disconnects."""

    def list_user_tables(self) -> list[exp.Table]:
        """The tables and views that the user can name here without attaching anything."""
        return []

    def list_foreign_keys(self, table: exp.Table) -> list[Row]:
        """(key id, target schema, target table, column, target column) rows, key by key."""
        return []
