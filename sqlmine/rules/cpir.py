"""Wu, Zhang and Zhang's itemsets of interest, and their rules in all four forms."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from sqlglot import exp

from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.itemsets.budget import BudgetExceededError
from sqlmine.itemsets.frequent import find_frequent_sets
from sqlmine.itemsets.thresholds import SUPPORT_THRESHOLDS
from sqlmine.rules.context import MiningContext
from sqlmine.rules.contingency import build_contingency_tables, compute_min_known_count
from sqlmine.settings import Settings

FEWER_SETS = "Raise --interest or --support, or lower --cpir-length"
MAX_INTEREST = Fraction(1, 4)
# Where the splits are too many to count, automatic interest tries these in turn.
FALLBACK_INTERESTS = (Fraction(1, 100), Fraction(5, 100), Fraction(15, 100))
# With automatic interest, the candidate sets that are allowed for each allowed rule.
CANDIDATES_PER_RULE = 3


@dataclass(frozen=True)
class CpirRules:
    # In the columns of queries/rules/no_rules.sql.
    rules: Table
    itemsets_of_interest: Table
    # With the interest and the length that were used.
    settings: Settings


def get_cpir_length(settings: Settings) -> int:
    return min(settings.max_cpir_length, settings.max_length or settings.max_cpir_length)


def compute_min_union_count(interest: Fraction, known_count: int) -> int:
    """The lowest count at which a set can have a positive interest of `interest`."""
    return max(ceil(interest * known_count), 1)


def mine_cpir_rules(context: MiningContext) -> CpirRules:
    return _derive_rules(context, _count_splits(context))


def mine_bounded_cpir_rules(context: MiningContext) -> CpirRules:
    """For automatic interest: raises it, and lowers a default length, until the rules fit."""
    budget, settings = context.budget, context.settings
    assert settings.interest is not None
    shortest = settings
    if settings.cpir_length is None and get_cpir_length(settings) > 2:
        shortest = replace(settings, cpir_length=2)
    higher = [replace(shortest, interest=x) for x in FALLBACK_INTERESTS if x > settings.interest]
    limit = min(budget.limit - budget.spent, CANDIDATES_PER_RULE * context.max_auto_rules)
    for attempt in dict.fromkeys([settings, shortest, *higher]):
        attempt_budget = replace(budget, limit=limit, spent=0)
        with suppress(BudgetExceededError):
            if found := _fit_interest(replace(context, settings=attempt, budget=attempt_budget)):
                budget.charge_candidates(attempt_budget.spent)
                return found
    # The pairs alone are too many for `limit`, so only the run's own limit applies.
    context = replace(context, settings=attempt)
    highest = replace(context, settings=replace(attempt, interest=MAX_INTEREST))
    return _fit_interest(context) or mine_cpir_rules(highest)


def _fit_interest(context: MiningContext) -> CpirRules | None:
    """The rules at the lowest round interest that leaves at most `max_auto_rules`, if any does."""
    executor, tables = context.executor, context.executor.defer(_count_splits(context))
    found = _derive_rules(context, tables)
    if executor.count_rows(found.rules) <= context.max_auto_rules:
        return found
    thresholds = [int(each * 1000) for each in SUPPORT_THRESHOLDS if each <= MAX_INTEREST]
    forecast = load_query(
        "rules/cpir/interest_forecast", rules=found.rules, per_mille=exp.convert(thresholds)
    )
    for per_mille, rule_count in executor.fetch_rows(forecast):
        if 0 < rule_count <= context.max_auto_rules:
            settings = replace(context.settings, interest=Fraction(per_mille, 1000))
            return _derive_rules(replace(context, settings=settings), tables)
    return None


def _count_splits(context: MiningContext) -> exp.Query:
    """The contingency table of each pair of sets whose interest may reach the threshold."""
    settings, statistics, budget = context.settings, context.statistics, context.budget
    assert settings.interest is not None
    length = get_cpir_length(settings)
    known_count = compute_min_known_count(context.executor, statistics, budget.min_count, length)
    min_union_count = compute_min_union_count(settings.interest, known_count)
    # The interest of X and Y is at most p(X), and at most 1 - p(X).
    max_side_count = statistics.n - ceil(settings.interest * known_count)
    items = build_select(
        "FROM $literals WHERE NOT absent AND count BETWEEN $min_count AND $max_count",
        literals=context.literals,
        min_count=min_union_count,
        max_count=max_side_count if length == 2 else statistics.n,
    )
    with budget.fix_min_count(min_union_count) as fixed:
        frequent_sets = find_frequent_sets(context.counter, fixed, context.progress, items, length)
    context.progress("Finding itemsets of interest")
    splits = context.load_query(
        "rules/cpir/candidate_splits",
        frequent_sets=frequent_sets,
        splits=load_query("rules/splits", sets=frequent_sets),
        length=length,
        min_union_count=min_union_count,
        max_side_count=max_side_count,
        # Slightly low, so that rounding loses no tie. The exact test follows the counting.
        min_product=float(settings.interest * known_count**2) * (1 - 1e-9),
        # The pruned search reaches a target's sets only through other sets.
        is_allowed=settings.cpir_search == "pruned" or context.build_consequent_condition(),
    )
    return build_contingency_tables(context, splits, FEWER_SETS)


def _derive_rules(context: MiningContext, tables: Relation) -> CpirRules:
    executor, is_pruned = context.executor, context.settings.cpir_search == "pruned"
    interesting = executor.materialize(
        context.load_query("rules/cpir/interesting_splits", tables=tables)
    )
    itemsets = executor.materialize(
        context.load_query("rules/cpir/itemsets_of_interest", interesting_splits=interesting)
    )
    if is_pruned:
        itemsets = executor.materialize(
            load_query(
                "rules/cpir/pruned", itemsets_of_interest=itemsets, items=context.statistics.items
            )
        )
    rules = context.load_query(
        "rules/cpir/rules",
        interesting_splits=interesting,
        itemsets_of_interest=itemsets,
        pruned=is_pruned,
    )
    allowed = build_select(
        "FROM $splits WHERE $is_allowed",
        splits=rules,
        is_allowed=context.build_consequent_condition(),
    )
    return CpirRules(executor.materialize(allowed), itemsets, context.settings)
