"""Counts sets of literals, from the cache where it has them and else from the baskets."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.counting.bitmap_counter import BitmapCounter
from sqlmine.counting.bitmaps import Groups
from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.counting.rare_pairs import RarePairs
from sqlmine.counting.set_cache import SetCache
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.transactions.basket_loader import BasketTable

_UNBOUNDED = "FROM $missing WHERE id NOT IN (SELECT id FROM $bounds)"
_BOUNDED = "FROM $missing WHERE id IN (SELECT id FROM $bounds)"


@dataclass(frozen=True)
class Grouping:
    """How the baskets are split, for counts by group."""

    # Of the cache's entry.
    name: str
    groups: Groups
    # Adds the columns that `groups` reads.
    prepare: Callable[[BasketTable], BasketTable] = lambda baskets: baskets
    # (old_group, new_group) rows, where appended baskets have renumbered the groups.
    group_map: Relation | None = None


class SetCounter:
    def __init__(
        self, executor: Executor, statistics: DatasetStatistics, grouping: Grouping | None = None
    ) -> None:
        self.executor = executor
        self.statistics = statistics
        self.grouping = grouping
        # Literals whose bitmaps are built along with their items', as later sets will need them.
        self.negations: Relation | None = None
        self._counters: dict[BasketTable, BitmapCounter] = {}
        self._cache = SetCache(statistics.cache, grouping.name if grouping else "sets")
        self._cache.add_appended(self._count_appended, grouping.group_map if grouping else None)

    def count_sets(self, sets: Relation) -> Relation:
        """Counts (id, literals) rows, no two alike, into (id, group_number, count) rows.

        Zeros may be absent.
        """
        return self._cache.count_sets(
            sets, lambda missing: self._get_counter(self._load_baskets(missing)).count_sets(missing)
        )

    def count_plan(
        self, plan: exp.Query, length: int, root_length: int, leaves: exp.Query, min_count: int
    ) -> Table:
        """As `BitmapCounter.count_plan`. `leaves` is as in queries/itemsets/leaves.sql.

        A leaf with a `min_subset_count` may be absent or inexact, if it is below `min_count`.
        """
        executor, cache, loader = self.executor, self._cache, self.statistics.loader
        found = cache.find_counts(leaves, min_count)
        if not found:
            counter = self._get_counter(loader.load_all())
            return cache.record(leaves, counter.count_plan(plan, length, root_length))
        missing = cache.select_missing(found)
        if min_count and loader.appended and executor.count_rows(missing):
            missing = self._drop_infrequent(missing, min_count)
        if not executor.count_rows(missing):
            return found
        baskets = self._load_baskets(missing)
        counter = self._get_counter(baskets)
        if baskets is loader.loaded:
            counts: Relation = counter.count_plan(plan, length, root_length, missing)
        else:
            counts = counter.count_sets(missing)
        return cache.add_found(found, cache.record(missing, counts))

    def _drop_infrequent(self, missing: Table, min_count: int) -> Table:
        """Leaves out new candidates that the appended baskets alone show to be infrequent."""
        executor = self.executor
        subsets = executor.materialize(load_query("cache/bounding_subsets", missing=missing))
        distinct = "SELECT DISTINCT subset_id AS id, literals FROM $subsets"
        counts = self._count_appended(executor.materialize(build_select(distinct, subsets=subsets)))
        bounds = executor.materialize(
            load_query("cache/upper_bounds", subsets=subsets, counts=counts, min_count=min_count)
        )
        bounded = build_select(_BOUNDED, missing=missing, bounds=bounds)
        self._cache.record(bounded, bounds, is_bound=True)
        return executor.materialize(build_select(_UNBOUNDED, missing=missing, bounds=bounds))

    def _count_appended(self, sets: Relation) -> Relation:
        appended = self.statistics.loader.appended
        assert appended
        return self._get_counter(appended).count_sets(sets)

    def _load_baskets(self, sets: Relation) -> BasketTable:
        return self.statistics.load_holding(load_query("counting/rarest_items", sets=sets))

    def _get_counter(self, baskets: BasketTable) -> BitmapCounter:
        if baskets not in self._counters:
            grouping = self.grouping
            self._counters[baskets] = BitmapCounter(
                self.executor,
                self.statistics,
                grouping.prepare(baskets) if grouping else baskets,
                grouping.groups if grouping else None,
            )
        counter = self._counters[baskets]
        counter.negations = self.negations or counter.negations
        return counter


class SupportCounter(SetCounter):
    """Counts over all baskets, and keeps one table of what the run has counted."""

    def __init__(
        self, executor: Executor, statistics: DatasetStatistics, rare_pairs: RarePairs
    ) -> None:
        super().__init__(executor, statistics)
        self.rare_pairs = rare_pairs
        self._cached_counts: Table | None = None

    def fork(self, rare_pairs: RarePairs) -> "SupportCounter":
        """A counter for another search, which shares this one's bitmaps."""
        forked = SupportCounter(self.executor, self.statistics, rare_pairs)
        forked.negations, forked._counters = self.negations, self._counters
        return forked

    def cache_counts(self, sets: Relation) -> None:
        """Adds (literals, count) rows to the table that `ensure_counted` returns."""
        cached = self._get_cached_counts()
        self.executor.append(
            cached, load_query("counting/uncached_counts", sets=sets, counted=cached)
        )

    def ensure_counted(self, sets: Relation) -> Table:
        """A table of (literals, count) rows that holds each list in `sets.literals`, and more."""
        executor, statistics, cached = self.executor, self.statistics, self._get_cached_counts()
        uncounted = executor.materialize(
            load_query(
                "counting/uncounted",
                sets=sets,
                counted=cached,
                rare_pairs=self.rare_pairs.counts,
                item_counts=statistics.item_counts,
                last_common_item=statistics.last_common_item,
                last_paired_item=self.rare_pairs.last_complete_item,
                n=statistics.n,
            )
        )
        if executor.count_rows(uncounted):
            unknown = "SELECT id, literals FROM $sets WHERE count IS NULL"
            new_counts = self.count_sets(build_select(unknown, sets=uncounted))
            rows = load_query("counting/newly_counted", uncounted=uncounted, new_counts=new_counts)
            executor.append(cached, rows)
        return cached

    def _get_cached_counts(self) -> Table:
        if not self._cached_counts:
            statistics = self.statistics
            self._cached_counts = self.executor.materialize(
                load_query(
                    "counting/singletons", item_counts=statistics.item_counts, n=statistics.n
                )
            )
        return self._cached_counts
