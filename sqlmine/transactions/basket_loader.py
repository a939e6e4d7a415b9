"""Encodes baskets on demand, so that a run whose counts are cached reads few of them or none."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, load_query
from sqlmine.engines.table import Table
from sqlmine.transactions.shape import SIZE

# Finding the baskets that hold some items costs about as much as encoding this share of all.
_SEARCH_COST = 0.12


@dataclass(frozen=True)
class BasketTotals:
    """Each adds up over disjoint baskets, but for `max_size`."""

    basket_count: int
    entry_count: int
    cancelled_lines: int
    max_size: int

    def add(self, other: BasketTotals) -> BasketTotals:
        return BasketTotals(
            self.basket_count + other.basket_count,
            self.entry_count + other.entry_count,
            self.cancelled_lines + other.cancelled_lines,
            max(self.max_size, other.max_size),
        )


@dataclass(frozen=True, eq=False)
class BasketTable:
    # (item_bitmask, items, weight) rows, on the engine.
    rows: Table
    row_count: int
    max_weight: int
    totals: BasketTotals


def measure_baskets(executor: Executor, rows: Table, cancelled_lines: int = 0) -> BasketTable:
    totals = load_query("transactions/totals", baskets=rows, size=build_expression(SIZE))
    [(entry_count, basket_count, row_count, max_weight, max_size)] = executor.fetch_rows(totals)
    return BasketTable(
        rows,
        row_count,
        max_weight or 1,
        BasketTotals(basket_count, entry_count, cancelled_lines, max_size or 0),
    )


class BasketLoader:
    def __init__(
        self,
        encode_all: Callable[[], BasketTable],
        encode_holding: Callable[[Collection[int], float], BasketTable] | None = None,
        appended: BasketTable | None = None,
        max_partial_cost: float = 0,
    ) -> None:
        """`encode_holding` takes item ids, and the share of the baskets that hold one at most."""
        self._encode_all = encode_all
        self._encode_holding = encode_holding
        # The baskets that the cache's outdated entries lack.
        self.appended = appended
        self.loaded: BasketTable | None = None
        self._partial: BasketTable | None = None
        self._item_shares: dict[int, float] = {}
        self._remaining_cost = max_partial_cost
        # Called after each later read of the source.
        self.check_source: Callable[[], None] = lambda: None

    @classmethod
    def from_table(cls, baskets: BasketTable, appended: BasketTable | None = None) -> BasketLoader:
        loader = cls(lambda: baskets, appended=appended)
        loader.load_all()
        return loader

    def load_all(self) -> BasketTable:
        if not self.loaded:
            self._partial = None
            self.loaded = self._encode_all()
            self.check_source()
        return self.loaded

    def load_holding(self, item_shares: Mapping[int, float]) -> BasketTable:
        """At least the baskets that hold one of these items. Every basket holds item 0.

        `item_shares` gives the share of the baskets that hold each item.
        """
        if self._partial and item_shares.keys() <= self._item_shares.keys():
            return self._partial
        self._item_shares |= item_shares
        share = sum(self._item_shares.values())
        self._remaining_cost -= share + _SEARCH_COST
        if self.loaded or 0 in item_shares or self._remaining_cost < 0 or not self._encode_holding:
            return self.load_all()
        self._partial = self._encode_holding(self._item_shares, share)
        self.check_source()
        return self._partial
