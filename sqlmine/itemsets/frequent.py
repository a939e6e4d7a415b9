"""Apriori: every frequent set, closed or not. Classic and CPIR rules are splits of these."""

from collections.abc import Callable
from functools import partial

from sqlglot import exp

from sqlmine.counting.counter import SupportCounter
from sqlmine.engines.sql import build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.itemsets.budget import SPLIT_WEIGHT, Budget, Forecast, check_row_count

# With automatic support, the most splits that the frequent sets may have.
MAX_AUTO_SPLITS = 500_000


def select_frequent(sets: Relation, min_count: int) -> exp.Query:
    return build_select("FROM $sets WHERE count >= $min_count", sets=sets, min_count=min_count)


def find_frequent_sets(
    counter: SupportCounter,
    budget: Budget,
    progress: Callable[[str], None],
    literals: Relation,
    max_length: int | None,
    is_target: exp.Expr | None = None,
) -> Table:
    """(literals, count) rows. With `is_target`, sets that lead to no target may be missing."""
    executor = counter.executor
    singletons = "SELECT literal AS id, [literal] AS literals, count FROM $literals"
    level = executor.materialize(build_select(singletons, literals=literals))
    levels, length, split_count = [level], 1, 0
    while (set_count := executor.count_rows(level)) > 1 and length != max_length:
        length += 1
        progress(f"Frequent sets, level {length}: extending {set_count:,} sets")
        forecast = _build_forecast(counter, level, length)
        budget.charge_candidates(budget.admit_level(forecast, length))
        candidates = executor.materialize(
            _build_candidates(counter, level, literals, length, budget.min_count)
        )
        level = executor.materialize(
            load_query(
                "itemsets/frequent_level",
                candidates=candidates,
                counted=counter.ensure_counted(candidates),
                min_count=budget.min_count,
            )
        )
        levels.append(level)
        split_count += executor.count_rows(level) * (2**length - 2)
        split_count = _limit_splits(budget, levels, split_count)
        if is_target:
            level = executor.materialize(
                load_query(
                    "itemsets/frequent_sets_for_targets", frequent_level=level, is_target=is_target
                )
            )
    return executor.materialize(select_frequent(_union_levels(levels), budget.min_count))


def _union_levels(levels: list[Table]) -> exp.Query:
    columns = "SELECT literals, count FROM $level"
    return union_all([build_select(columns, level=level) for level in levels])


def _limit_splits(budget: Budget, levels: list[Table], split_count: int) -> int:
    """Raises the minimum count, or refuses, if `levels` have too many splits. Returns how many."""
    max_splits = budget.get_row_limit(SPLIT_WEIGHT)
    if budget.is_adaptive and split_count > (target := min(max_splits, MAX_AUTO_SPLITS)):
        forecast = partial(load_query, "itemsets/split_forecast", sets=_union_levels(levels))
        split_count = budget.raise_min_count(lambda counts: forecast(min_counts=counts), target)
    check_row_count(split_count, max_splits, "possible rules")
    return split_count


def _build_forecast(counter: SupportCounter, level: Table, length: int) -> Forecast:
    if length == 2:
        last_common_item = counter.statistics.last_common_item
        return lambda min_counts: load_query(
            "itemsets/pair_forecast",
            level=level,
            min_counts=min_counts,
            last_common_item=last_common_item,
        )
    prefixes = "SELECT 1 AS id, literals[1:$length - 2] AS parent, count FROM $level"
    return lambda min_counts: load_query(
        "itemsets/forecast",
        level=build_select(prefixes, level=level, length=length),
        min_counts=min_counts,
    )


def _build_candidates(
    counter: SupportCounter, level: Table, literals: Relation, length: int, min_count: int
) -> exp.Query:
    if length > 2:
        return load_query(
            "itemsets/frequent_candidates",
            frequent_level=select_frequent(level, min_count),
            size=length - 1,
        )
    pairs = load_query(
        "itemsets/pair_candidates",
        level=level,
        literals=literals,
        rare_pairs=counter.rare_pairs.counts,
        min_count=min_count,
        last_common_item=counter.statistics.last_common_item,
    )
    return build_select("SELECT [parent, literal] AS literals FROM $pairs", pairs=pairs)
