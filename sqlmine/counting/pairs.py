"""The counts of all pairs of frequent items, whether or not the pair is frequent."""

from sqlmine.counting.counter import SupportCounter
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Table


def count_frequent_pairs(counter: SupportCounter, frequent_items: Table) -> Table:
    """(item_a, item_b, count) rows, with item_a > item_b. A pair that never occurs has no row."""
    last_common_item = counter.statistics.last_common_item
    common_pairs = load_query(
        "counting/common_pairs", frequent_items=frequent_items, last_common_item=last_common_item
    )
    return counter.executor.materialize(
        load_query(
            "counting/pair_counts",
            counted=counter.ensure_counted(common_pairs),
            rare_pairs=counter.rare_pairs.all_counts,
            frequent_items=frequent_items,
            last_common_item=last_common_item,
        )
    )
