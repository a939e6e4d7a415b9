"""Counts the items and searches the lattice, as far as the methods of a run need it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil, comb

from sqlmine.counting.counter import SupportCounter
from sqlmine.counting.dataset_statistics import DatasetStatistics, compute_statistics
from sqlmine.counting.rare_pairs import RarePairs, count_rare_pairs
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.itemsets.budget import SPLIT_WEIGHT, Budget, BudgetExceededError, check_row_count
from sqlmine.itemsets.generators import Generators, GeneratorSearch
from sqlmine.itemsets.literals import choose_literals
from sqlmine.itemsets.negation import build_negation_condition
from sqlmine.itemsets.thresholds import choose_interest, create_budget
from sqlmine.rules.classic import fit_classic_support
from sqlmine.rules.context import MiningContext
from sqlmine.rules.contingency import compute_min_known_count
from sqlmine.rules.cpir import compute_min_union_count, get_cpir_length
from sqlmine.settings import Settings
from sqlmine.transactions.encoding import EncodedBaskets
from sqlmine.transactions.items import find_item

# With automatic support, the most pairs of frequent items that one basket may hold.
MAX_AUTO_BASKET_PAIRS = 1_000_000
# The share of the support that the candidates of a margin reach.
MARGIN_SHARE = 0.96


def count_items(
    executor: Executor,
    baskets: EncodedBaskets,
    settings: Settings,
    progress: Callable[[str], None],
    lowest_count: int = 0,
) -> MiningContext:
    """Counts the items and the rare pairs, and chooses the literals.

    An automatic support starts at `lowest_count` baskets or more.
    """
    progress("Level 1: counting items")
    targets = tuple(2 * find_item(executor, baskets.items, name) for name in settings.consequent)
    statistics = compute_statistics(executor, baskets)
    n = statistics.n
    is_negated = build_negation_condition(executor, baskets.items, settings, n)
    budget = create_budget(executor, settings, n, lowest_count)
    _limit_basket_pairs(statistics, budget)
    min_pair_count = budget.min_count
    if "cpir" in settings.method:
        length = get_cpir_length(settings)
        known_count = compute_min_known_count(executor, statistics, budget.min_count, length)
        interest = choose_interest(settings, budget.min_count, n)
        min_pair_count = min(min_pair_count, compute_min_union_count(interest, known_count))
    totals = load_query(
        "itemsets/item_totals",
        items=baskets.items,
        item_counts=statistics.item_counts,
        min_count=budget.min_count,
        is_negated=is_negated,
    )
    [(last_frequent_item, item_count, negation_count, negates_values)] = executor.fetch_rows(totals)
    progress("Level 2: counting pairs")
    needs_absence = "cpir" in settings.method or "substitutes" in settings.method
    rare_pairs = count_rare_pairs(
        executor, statistics, last_frequent_item, min_pair_count, keep_unlikely=needs_absence
    )
    counter = SupportCounter(executor, statistics, rare_pairs)
    frequent = choose_literals(counter, budget.min_count, is_negated)
    return MiningContext(
        counter,
        settings,
        budget,
        progress,
        frequent.literals,
        frequent.complements,
        targets,
        negates_values,
        item_count,
        negation_count,
    )


def search_generators(context: MiningContext) -> Generators:
    """Without the boost method, the search only serves to choose the thresholds."""
    settings, budget = context.settings, context.budget
    has_classic = "classic" in settings.method
    if has_classic and budget.is_adaptive:
        fit_classic_support(context)
    if "boost" in settings.method:
        _count_margin(context)
    is_complete = "boost" in settings.method or (budget.is_adaptive and not has_classic)
    return _search_levels(context, is_complete)


def _count_margin(context: MiningContext) -> None:
    """Caches the candidates of a slightly lower support, which appended baskets will soon make.

    That costs one more search, and so is only for baskets that are slow to read again.
    """
    executor, budget, cache = context.executor, context.budget, context.statistics.cache
    planner, baskets = executor.planner, context.statistics.loader.loaded
    if not cache.is_enabled or cache.is_reused or not baskets:
        return
    min_rows = planner.min_remote_margin_rows if baskets.rows.is_remote else planner.min_margin_rows
    if baskets.row_count < min_rows:
        return
    min_count, *thresholds = (
        ceil(MARGIN_SHARE * count) for count in (budget.min_count, *budget.support_thresholds)
    )
    lowered = Budget(executor, min_count, min(budget.limit, planner.max_cached_sets), thresholds)
    all_pairs = context.counter.rare_pairs.all_counts
    counter = context.counter.fork(RarePairs(all_pairs, all_pairs))
    with suppress(BudgetExceededError):
        _search_levels(replace(context, counter=counter, budget=lowered), is_complete=True)
    cache.has_margin = True


def _search_levels(context: MiningContext, is_complete: bool) -> Generators:
    settings, budget = context.settings, context.budget
    # The statistics read every pair from the cache, and CPIR reads every set up to its length.
    max_cached_length = get_cpir_length(settings) if "cpir" in settings.method else 2
    return GeneratorSearch(
        context.counter,
        context.literals,
        budget,
        context.progress,
        max_length=settings.max_length if is_complete else 2,
        is_target=context.build_target_condition("literals.literal"),
        max_cached_length=max_cached_length,
    ).find_generators()


def _limit_basket_pairs(statistics: DatasetStatistics, budget: Budget) -> None:
    """Raises the minimum count, or refuses, before the pairs of very large baskets are counted."""
    max_pairs = budget.get_row_limit(SPLIT_WEIGHT)
    target = min(max_pairs, MAX_AUTO_BASKET_PAIRS)
    if comb(statistics.max_size, 2) <= target:
        return
    forecast = partial(
        load_query,
        "itemsets/basket_pair_forecast",
        item_sizes=statistics.item_sizes,
        item_counts=statistics.item_counts,
    )
    pair_count = budget.raise_min_count(lambda counts: forecast(min_counts=counts), target)
    check_row_count(pair_count, max_pairs, "pairs of frequent items")
