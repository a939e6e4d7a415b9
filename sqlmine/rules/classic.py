"""Classic association rules: every frequent, confident rule."""

from dataclasses import replace

from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.itemsets.budget import Budget
from sqlmine.itemsets.frequent import find_frequent_sets
from sqlmine.rules.context import MinedRules, MiningContext


def fit_classic_support(context: MiningContext) -> None:
    """Raises an automatic support until the frequent sets fit. Their counts stay cached."""
    trial_budget = replace(context.budget)
    _find_sets(context, trial_budget)
    context.budget.min_count = trial_budget.min_count


def mine_classic_rules(context: MiningContext) -> MinedRules:
    with context.budget.fix_min_count(context.budget.min_count) as budget:
        frequent_sets = _find_sets(context, budget)
    sets: Relation = frequent_sets
    if context.negates_values:
        sets = load_query(
            "rules/one_value_sets", frequent_sets=sets, items=context.statistics.items
        )
    rules = context.executor.materialize(
        context.load_query(
            "rules/classic",
            splits=context.executor.materialize(load_query("rules/splits", sets=sets)),
            frequent_sets=frequent_sets,
            is_allowed=context.build_consequent_condition(),
        )
    )
    return MinedRules(rules, {"confident_rules": context.executor.count_rows(rules)})


def _find_sets(context: MiningContext, budget: Budget) -> Table:
    return find_frequent_sets(
        context.counter,
        budget,
        context.progress,
        context.literals,
        context.settings.max_length,
        context.build_target_condition(),
    )
