"""Counts single items, and measures the shape of the baskets."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.cache.count_cache import CountCache
from sqlmine.counting.item_bitmasks import count_bitmask_items
from sqlmine.counting.words import WORD_BITS
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.transactions.basket_loader import BasketLoader, BasketTable
from sqlmine.transactions.encoding import EncodedBaskets
from sqlmine.transactions.shape import SIZE

MAX_ARRAY_BITS = 24
# With at most this many items, basket size is no control.
MAX_UNSIZED_ITEMS = 24
_DIFFERENCES = "SELECT count(*) FROM ((FROM $a EXCEPT FROM $b) UNION ALL (FROM $b EXCEPT FROM $a))"


@dataclass(frozen=True)
class DatasetStatistics:
    loader: BasketLoader
    cache: CountCache
    items: Table
    # (item_id, size, count) rows. Item 0 stands for every basket.
    item_sizes: Table
    # (item_id, count, known_count) rows.
    item_counts: Table
    n: int
    max_size: int
    bitmask_size: int
    last_item: int
    last_common_item: int
    size_matters: bool
    # The lift that the sizes of the baskets alone give a pair of items.
    chance_lift: float
    # Leaving out empty baskets lowers the lift of independent items. Where size is no control and
    # no basket is empty, this is the mean lift of all pairs, up to 1. Otherwise it is 1.
    nonempty_lift: float

    @property
    def baskets(self) -> Table:
        """Encodes every basket, if the cache has made that unnecessary so far."""
        return self.loader.load_all().rows

    @property
    def word_count(self) -> int:
        """The length of a bitmap over all baskets, before identical ones are merged."""
        loaded = self.loader.loaded
        return (loaded.row_count if loaded else self.n) // WORD_BITS + 1

    @property
    def stride(self) -> int:
        """A `bitmap_id` is `projection_item * stride + literal`."""
        return 2 * (self.last_item + 1)

    def load_holding(self, item_ids: Relation) -> BasketTable:
        """At least the baskets that hold an `item_id` of these rows. Every basket holds item 0."""
        if self.loader.loaded:
            return self.loader.loaded
        shares = load_query(
            "counting/item_shares", item_ids=item_ids, item_counts=self.item_counts, n=self.n
        )
        return self.loader.load_holding(dict(self.cache.executor.fetch_rows(shares)))


def build_weighted_count(max_weight: int) -> exp.Expr:
    return exp.func("sum", "weight") if max_weight > 1 else exp.Count(this=exp.Star())


def aggregate_in_arrays(executor: Executor, row_count: int) -> AbstractContextManager[None]:
    """An array of counters beats a hash table, unless it is far larger than its input."""
    bits = min((20 * row_count).bit_length(), MAX_ARRAY_BITS)
    return executor.use_setting("perfect_ht_threshold", bits)


def count_items_by_key(
    executor: Executor,
    baskets: Relation,
    *,
    key: exp.Expr,
    key_count: int,
    last_item: int,
    bitmask_size: int,
    row_count: int,
    max_count: int,
    max_weight: int,
) -> exp.Query:
    """(item_id, basket_key, count) rows, where at most `max_count` baskets share a key."""
    cell_count = key_count * (last_item + 1)
    listed_items = load_query(
        "counting/keyed_item_counts",
        baskets=baskets,
        wide_key=exp.cast(key, "INT" if cell_count < 2**31 else "BIGINT"),
        cell_count=cell_count,
        weighted_count=build_weighted_count(max_weight),
        last_item=last_item,
    )
    with executor.keep_join_order(), aggregate_in_arrays(executor, row_count):
        listed_counts = executor.download_table(listed_items)
    bitmask_counts = count_bitmask_items(
        executor,
        baskets,
        bitmask_size,
        keys=key,
        key_range=range(key_count),
        max_count=max_count,
        max_weight=max_weight,
    )
    return build_select(
        "FROM $listed UNION ALL BY NAME FROM $bitmask", listed=listed_counts, bitmask=bitmask_counts
    )


def compute_statistics(executor: Executor, encoded: EncodedBaskets) -> DatasetStatistics:
    items, n, max_size = encoded.items, encoded.basket_count, encoded.max_size
    last_item = executor.fetch_value(
        build_select("SELECT coalesce(max(item_id), 0) FROM $items", items=items)
    )
    bitmask_size = min(encoded.bitmask_size, last_item)
    item_sizes = _restore_item_sizes(executor, encoded, last_item, bitmask_size)
    inputs = {"items": items, "item_sizes": item_sizes}
    item_counts = executor.materialize(load_query("counting/item_counts", n=n, **inputs))
    shape = load_query(
        "counting/shape",
        n=n,
        words_per_line=executor.planner.words_per_line,
        bitmask_size=bitmask_size,
        max_unsized_items=MAX_UNSIZED_ITEMS,
        **inputs,
    )
    [(last_common_item, size_matters, chance_lift, nonempty_lift)] = executor.fetch_rows(shape)
    return DatasetStatistics(
        loader=encoded.loader,
        cache=encoded.cache,
        items=items,
        item_sizes=item_sizes,
        item_counts=item_counts,
        n=n,
        max_size=max_size,
        bitmask_size=bitmask_size,
        last_item=last_item,
        last_common_item=last_common_item,
        size_matters=size_matters,
        chance_lift=chance_lift,
        nonempty_lift=nonempty_lift,
    )


def _restore_item_sizes(
    executor: Executor, encoded: EncodedBaskets, last_item: int, bitmask_size: int
) -> Table:
    cache, loader = encoded.cache, encoded.loader

    def count_sizes(baskets: BasketTable) -> exp.Query:
        sizes = count_items_by_key(
            executor,
            baskets.rows,
            key=build_expression(SIZE),
            key_count=encoded.max_size + 1,
            last_item=last_item,
            bitmask_size=bitmask_size,
            row_count=baskets.row_count,
            max_count=encoded.basket_count,
            max_weight=baskets.max_weight,
        )
        return build_select("SELECT item_id, basket_key AS size, count FROM $sizes", sizes=sizes)

    cached = None
    if entry := cache.entries.get("item_sizes"):
        [cached] = entry.parts
    elif loader.appended and (entry := cache.outdated_entries.get("item_sizes")):
        merged = load_query(
            "cache/merged_item_sizes",
            outdated=entry.rows,
            id_map=cache.id_map,
            appended=count_sizes(loader.appended),
        )
        cached = executor.materialize(merged)
    item_sizes = cached
    if not item_sizes or cache.needs_count_check:
        item_sizes = executor.materialize(count_sizes(loader.load_all()))
        if cached and executor.fetch_value(build_select(_DIFFERENCES, a=cached, b=item_sizes)):
            cache.discard("the items have changed", "item_keys", "totals")
        cache.needs_count_check = False
    if item_sizes is not cached or loader.appended:
        cache.put("item_sizes", item_sizes)
    return item_sizes
