"""Splits the baskets into strata, by size band and by each control, and counts within them."""

from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from sqlmine.counting.bitmaps import Groups
from sqlmine.counting.counter import Grouping, SetCounter, SupportCounter
from sqlmine.counting.dataset_statistics import DatasetStatistics, count_items_by_key
from sqlmine.counting.item_ranges import cover_items, find_last_covered_item
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.statistics.control_levels import (
    Control,
    StratumAssigner,
    build_band,
    count_bands,
    number_levels,
)
from sqlmine.transactions.basket_loader import BasketTable
from sqlmine.transactions.context import BasketContext
from sqlmine.transactions.shape import SIZE

MAX_CONTROL_LEVELS = 5_000
_ITEMS_BETWEEN = "SELECT item_id, basket_key, count FROM $counts WHERE item_id BETWEEN $a AND $b"


@dataclass(frozen=True)
class Strata:
    """The strata of one or more controls. Control 0 is basket size, or none if size is no control.

    A stratum is `level * band_count + band`, and is unique across the controls.
    """

    counter: SupportCounter
    control_numbers: tuple[int, ...]
    # (control, stratum, basket_count, pair_weight) rows.
    strata: Table
    # (item_id, control, stratum, count) rows, up to the last frequent item. Item 0 is every basket.
    item_counts: Table
    grouping: Grouping
    # As in queries/statistics/control_levels.sql. Basket size has none.
    levels: Table | None = None

    def count_sets(self, sets: Table) -> exp.Query:
        """Counts (id, literals, count) rows into the columns of `item_counts`."""
        if self.grouping.groups.count > 1:
            counts = self._grouped_counter.count_sets(sets)
        else:
            uncounted = build_select("FROM $sets WHERE count IS NULL", sets=sets)
            counted = self.counter.ensure_counted(uncounted)
            counts = load_query("statistics/side_totals", sides=sets, counted=counted)
        return load_query("statistics/stratum_counts", counts=counts, strata=self.strata)

    @cached_property
    def _grouped_counter(self) -> SetCounter:
        return SetCounter(self.counter.executor, self.counter.statistics, self.grouping)


def list_controls(context: BasketContext) -> list[Control]:
    controls = [Control(each.name, exp.column(each.column)) for each in context.controls]
    if customer := context.customer:
        is_known = "CASE WHEN $customer IS NOT NULL THEN 'known' END"
        value = build_expression(is_known, customer=exp.column(customer.column))
        controls.insert(0, Control(customer.name, value))
    if date := context.date:
        controls.insert(0, Control(date.name, exp.column(date.column), is_date=True))
    return controls


def stratify_by_size(counter: SupportCounter, last_item: int) -> Strata:
    executor, statistics = counter.executor, counter.statistics
    counts = executor.materialize(
        load_query(
            "statistics/size_counts",
            item_sizes=statistics.item_sizes,
            band=exp.cast(build_band(statistics), "INT"),
            last_item=last_item,
        )
    )
    totals = build_select("FROM $counts WHERE item_id = 0", counts=counts)
    groups = Groups(build_band(statistics, SIZE), count_bands(statistics))
    strata = _materialize_strata(executor, statistics, totals)
    return Strata(counter, (0,), strata, counts, Grouping("size_sets", groups))


def stratify_by_controls(
    counter: SupportCounter, controls: list[Control], last_item: int
) -> Strata | None:
    """Numbers `controls` from 1, and leaves out those that have one level."""
    if not controls:
        return None
    executor, statistics = counter.executor, counter.statistics
    numbered = number_levels(executor, statistics, controls)
    levels = numbered.rows
    level_counts = executor.fetch_rows(load_query("statistics/level_counts", levels=levels))
    for number, level_count, _ in level_counts:
        if level_count > MAX_CONTROL_LEVELS:
            raise InputError(
                f"The control {controls[number - 1].name} has {level_count:,} values, and at most "
                f"{MAX_CONTROL_LEVELS:,} are allowed. Give --control a coarser expression, or "
                "name a customer key with --customer."
            )
    numbers = tuple(number for number, level_count, _ in level_counts if level_count > 1)
    if not numbers:
        return None
    band_count = count_bands(statistics)
    stratum_count = (max(last_level for *_, last_level in level_counts) + 1) * band_count
    totals = load_query(
        "statistics/level_totals", levels=levels, band_count=band_count, controls=numbers
    )
    strata = _materialize_strata(executor, statistics, totals)
    assigner = StratumAssigner(executor, statistics, levels, {n: controls[n - 1] for n in numbers})
    name = "_".join([numbered.cache_name, *map(str, numbers)])
    groups = Groups(exp.column("stratum"), stratum_count)
    grouping = Grouping(f"{name}_sets", groups, assigner.materialize_rows, numbered.group_map)
    counts = _count_items(assigner, strata, grouping, f"{name}_items", last_item)
    item_counts = executor.materialize(
        load_query("statistics/stratum_counts", counts=counts, strata=strata)
    )
    return Strata(counter, numbers, strata, item_counts, grouping, levels)


def _count_items(
    assigner: StratumAssigner, strata: Table, grouping: Grouping, cache_name: str, last_item: int
) -> exp.Query:
    """(item_id, basket_key, count) rows up to `last_item`, where the key is the stratum."""
    executor, statistics = assigner.executor, assigner.statistics
    cache, appended = statistics.cache, statistics.loader.appended

    def count_range(baskets: BasketTable, item_ids: range) -> Table:
        counts = count_items_by_key(
            executor,
            assigner.select_rows(baskets),
            key=grouping.groups.number,
            key_count=grouping.groups.count,
            last_item=item_ids[-1],
            bitmask_size=min(statistics.bitmask_size, item_ids[-1]),
            row_count=baskets.row_count,
            max_count=executor.fetch_value(
                build_select("SELECT max(basket_count) FROM $strata", strata=strata)
            ),
            max_weight=baskets.max_weight,
        )
        return executor.materialize(
            build_select(_ITEMS_BETWEEN, counts=counts, a=item_ids[0], b=item_ids[-1])
        )

    if appended and (outdated := cache.outdated_entries.pop(cache_name, None)):
        last_covered_item = find_last_covered_item(statistics, outdated)
        merged = load_query(
            "cache/merged_stratum_counts",
            outdated=outdated.rows,
            id_map=cache.id_map,
            group_map=grouping.group_map,
            last_item=last_covered_item,
            appended=count_range(appended, range(last_covered_item + 1)),
        )
        cache.put(
            cache_name, executor.materialize(merged), first_item=0, last_item=last_covered_item
        )
    entry = cover_items(statistics, cache_name, range(last_item + 1), count_range)
    return build_select(_ITEMS_BETWEEN, counts=entry.rows, a=0, b=last_item)


def _materialize_strata(
    executor: Executor, statistics: DatasetStatistics, totals: exp.Query
) -> Table:
    return executor.materialize(
        load_query("statistics/strata", totals=totals, is_size_controlled=statistics.size_matters)
    )
