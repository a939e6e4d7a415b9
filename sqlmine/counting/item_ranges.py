"""Cache entries that hold counts for every item up to a last one."""

from collections.abc import Callable

from sqlmine.cache.count_cache import Entry
from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.engines.sql import build_select
from sqlmine.engines.table import Table
from sqlmine.transactions.basket_loader import BasketTable

# For each this many items, one more is counted, as appended baskets may make it frequent.
_ITEMS_PER_SPARE = 20
_ITEM_RANGE = "SELECT unnest(generate_series($first_item, $last_item)) AS item_id"
_FIRST_UNCOVERED = "SELECT min(new_id) FROM $id_map WHERE old_id > $last_old_item"


def cover_items(
    statistics: DatasetStatistics,
    name: str,
    item_ids: range,
    count_items: Callable[[BasketTable, range], Table],
) -> Entry:
    """The entry `name`, after `count_items` has added those of `item_ids` that it lacked."""
    cache, last_item = statistics.cache, item_ids[-1]
    entry = cache.entries.get(name, Entry(()))
    if entry.values.get("first_item") != item_ids[0]:
        entry = Entry((), {"last_item": item_ids[0] - 1})
    if last_item <= entry.values["last_item"]:
        return entry
    if cache.is_enabled:
        last_item = min(last_item + last_item // _ITEMS_PER_SPARE, statistics.last_item)
    lacking = range(entry.values["last_item"] + 1, last_item + 1)
    baskets = statistics.load_holding(
        build_select(_ITEM_RANGE, first_item=lacking[0], last_item=last_item)
    )
    parts = (*entry.parts, count_items(baskets, lacking))
    cache.put(name, *parts, first_item=item_ids[0], last_item=last_item)
    return Entry(parts)


def find_last_covered_item(statistics: DatasetStatistics, outdated: Entry) -> int:
    """Up to this item, each is in `outdated` or in none of its baskets."""
    query = build_select(
        _FIRST_UNCOVERED, id_map=statistics.cache.id_map, last_old_item=outdated.values["last_item"]
    )
    first_uncovered = statistics.cache.executor.fetch_value(query)
    return int(first_uncovered - 1 if first_uncovered else statistics.last_item)
