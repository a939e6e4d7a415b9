"""The columns of the table `baskets`."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.sql import load_query
from sqlmine.inference.basket_key import format_key
from sqlmine.transactions.context import BasketColumn

# The number of items in a row of baskets.
SIZE = "bit_count(item_bitmask) + len(items)"


@dataclass(frozen=True)
class BasketSchema:
    # The group of `--by`, or the context.
    basket_columns: tuple[BasketColumn, ...] = ()
    keyed: bool = False
    # Items up to this number are the bits of the column `item_bitmask`. `items` lists the others.
    bitmask_size: int = 0

    @property
    def source_cells(self) -> list[exp.Expr]:
        """Reads `basket_columns` from a source row, unconverted."""
        return [each.cell.as_(each.name) for each in self.basket_columns]

    @property
    def carried_columns(self) -> list[exp.Expr]:
        """Passes `source_cells` through a query."""
        return [exp.column(each.name) for each in self.basket_columns]

    @property
    def columns(self) -> list[exp.Expr]:
        """Those beside item_bitmask, items and weight."""
        return self.carried_columns + ([exp.column("basket")] if self.keyed else [])

    def build_outputs(
        self, read_cell: Callable[[BasketColumn], exp.Expr], key: exp.Expr
    ) -> list[exp.Expr]:
        """Computes `columns`, given how to read one value for a basket, and its `key`."""
        outputs = [each.convert(read_cell(each)).as_(each.name) for each in self.basket_columns]
        return outputs + ([format_key(key).as_("basket")] if self.keyed else [])

    def finish(self, baskets: exp.Query, merge: bool) -> exp.Query:
        if merge and not self.keyed:
            return load_query("transactions/merged", baskets=baskets, columns=self.columns)
        return baskets
