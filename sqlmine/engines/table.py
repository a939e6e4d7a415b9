"""Handles to intermediate tables, which are the only way for one stage to read another's rows."""

from __future__ import annotations

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Self

from sqlglot import exp

_HANDLE = "handle"
EXTERNAL = "external"


@dataclass(eq=False)
class Table:
    """Created by the executor, which drops the table once nothing refers to its handle."""

    name: str
    is_remote: bool = False
    # Whether it is derived from the source with no `download_table`, and so grows with the baskets.
    is_large: bool = False
    # The query of a deferred table, until that is materialised.
    definition: exp.Query | None = None
    read_count: int = 0
    # The number of rows that the latest statement wrote to a local table.
    written_rows: Future[int] | None = None

    def __deepcopy__(self, memo: object) -> Self:
        """A copied query tree reads the same table."""
        return self

    def build_reference(self) -> exp.Table:
        reference = exp.Table(this=exp.to_identifier(self.name))
        reference.meta[_HANDLE] = self
        return reference


# Anything that a query can read in FROM or JOIN.
Relation = Table | exp.Table | exp.Query


def find_inputs(tree: exp.Expr) -> list[tuple[exp.Table, Table]]:
    """Each reference to an intermediate table in `tree`, with its handle."""
    references = tree.find_all(exp.Table)
    return [(node, node.meta[_HANDLE]) for node in references if _HANDLE in node.meta]


def reads_external_data(tree: exp.Expr) -> bool:
    """Whether `tree` reads a file, an attached database, a Python object or a SQL variable."""
    return any(
        node.db or node.meta.get(EXTERNAL) or isinstance(node.this, exp.Func)
        if isinstance(node, exp.Table)
        else node.name.lower() == "getvariable"
        for node in tree.find_all(exp.Table, exp.Anonymous)
    )
