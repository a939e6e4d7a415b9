"""Counts the pairs with a rare item horizontally, as its bitmap would be nearly all zeros."""

from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from sqlmine.cache.count_cache import Entry
from sqlmine.counting.dataset_statistics import (
    DatasetStatistics,
    aggregate_in_arrays,
    build_weighted_count,
)
from sqlmine.counting.item_bitmasks import count_bitmask_items
from sqlmine.counting.item_ranges import cover_items, find_last_covered_item
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.transactions.basket_loader import BasketTable

_NO_PAIRS = "SELECT 0 AS anchor, 0 AS partner, 0::BIGINT AS count LIMIT 0"
_NO_SETS = "SELECT []::INTEGER[] AS literals, 0::BIGINT AS count, false AS is_bound LIMIT 0"
_MAX_COUNT = "SELECT max(count) FROM $item_counts WHERE item_id >= $first_item"
_UP_TO = "FROM $pairs WHERE anchor <= 2 * $last_item"
_FIRST_UNKNOWN = "SELECT min(new_anchor_id) FROM $moved WHERE count IS NULL"


@dataclass(frozen=True)
class RarePairs:
    """The counts of pairs with a rare item, as (anchor, partner, count) rows of literals."""

    # Those that the search can need.
    counts: Relation
    # Every pair that occurs.
    all_counts: Relation
    # Up to this item, a pair that chance gives a basket, and that has no row, never occurs.
    last_complete_item: int = 0


def count_rare_pairs(
    executor: Executor,
    statistics: DatasetStatistics,
    last_item: int,
    min_support_count: int,
    keep_unlikely: bool,
) -> RarePairs:
    """For the items up to `last_item`. Call it before any set is counted."""
    _add_appended_pairs(executor, statistics)
    anchors = range(statistics.last_common_item + 1, last_item + 1)
    if not anchors:
        return RarePairs(build_select(_NO_PAIRS), build_select(_NO_PAIRS))
    entry = cover_items(statistics, "pairs", anchors, partial(_count_pairs, executor, statistics))
    counts = build_select(_UP_TO, pairs=entry.rows, last_item=last_item)
    searched_pairs = load_query(
        "counting/searched_pairs",
        rare_pairs=counts.copy(),
        item_counts=statistics.item_counts,
        min_support_count=min_support_count,
        keep_unlikely=keep_unlikely,
        n=statistics.n,
    )
    return RarePairs(executor.defer(searched_pairs), counts, last_item if keep_unlikely else 0)


def _count_pairs(
    executor: Executor, statistics: DatasetStatistics, baskets: BasketTable, anchors: range
) -> Table:
    """The pairs of each of `anchors` with the items before it."""
    last_item = anchors[-1]
    max_count = executor.fetch_value(
        build_select(_MAX_COUNT, item_counts=statistics.item_counts, first_item=anchors[0])
    )
    pairs = load_query(
        "counting/rare_pairs",
        baskets=baskets.rows,
        first_item=anchors[0],
        last_item=last_item,
        # Narrow integers are quicker, for as long as they can number the pairs.
        wide_anchor=exp.cast(exp.column("anchor"), "INT" if last_item**2 < 2**31 else "BIGINT"),
        cells=last_item * (last_item + 1) // 2,
        weighted_count=build_weighted_count(baskets.max_weight),
    )
    with executor.keep_join_order(), aggregate_in_arrays(executor, baskets.row_count):
        counts = executor.download_table(pairs)
        bitmask_counts = count_bitmask_items(
            executor,
            baskets.rows,
            statistics.bitmask_size,
            keys=build_expression("unnest(items)"),
            key_range=anchors,
            max_count=max_count,
            max_weight=baskets.max_weight,
        )
        executor.append(counts, load_query("counting/bitmask_pairs", counts=bitmask_counts))
    return counts


def _add_appended_pairs(executor: Executor, statistics: DatasetStatistics) -> None:
    """Makes the outdated pairs current, up to the first item of which one is unknown.

    The pairs of common items are cached as sets, so a pair moves when its items change class.
    """
    cache, appended = statistics.cache, statistics.loader.appended
    outdated, sets = cache.outdated_entries.pop("pairs", None), cache.outdated_entries.get("sets")
    if not outdated or not appended:
        return
    last_common_item = statistics.last_common_item
    moved = executor.materialize(
        load_query(
            "cache/moved_pairs",
            pairs=outdated.rows,
            sets=sets.rows if sets else build_select(_NO_SETS),
            last_old_common_item=outdated.values["first_item"] - 1,
            last_common_item=last_common_item,
            id_map=cache.id_map,
            last_old_item=outdated.values["last_item"],
        )
    )
    last_item = find_last_covered_item(statistics, outdated)
    if executor.count_rows(moved):
        if first_unknown := executor.fetch_value(build_select(_FIRST_UNKNOWN, moved=moved)):
            last_item = min(last_item, first_unknown - 1)
        common = executor.materialize(load_query("cache/moved_to_sets", moved=moved))
        cache.outdated_entries["sets"] = Entry((*(sets.parts if sets else ()), common))
    if last_item <= last_common_item:
        return
    anchors = range(last_common_item + 1, last_item + 1)
    moved_rare = build_select(
        "SELECT anchor, partner, count FROM $moved WHERE is_rare", moved=moved
    )
    merged = load_query(
        "cache/merged_pairs",
        outdated=union_all([outdated.rows, moved_rare]),
        id_map=cache.id_map,
        appended=_count_pairs(executor, statistics, appended, anchors),
        first_item=anchors[0],
        last_item=last_item,
    )
    cache.put("pairs", executor.materialize(merged), first_item=anchors[0], last_item=last_item)
