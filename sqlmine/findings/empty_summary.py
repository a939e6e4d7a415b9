"""Says why a run has no findings, and what to try next."""

import shlex
from fractions import Fraction
from typing import NamedTuple

from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.findings.selection import Evidence
from sqlmine.rules.context import MiningContext
from sqlmine.settings import Settings
from sqlmine.statistics.model import BASKET_SIZE, NullModel

# If no two items share this many baskets, only a very strong link could be told from chance.
SPARSE_PAIR_COUNT = 20
# With fewer items, grouping them into categories is no remedy.
MIN_SPARSE_ITEMS = 50
_FINDING_COUNT = "SELECT count(*) FROM $findings WHERE section <> 'background'"


class Outcome(NamedTuple):
    max_item_count: int
    max_pair_count: int
    significant_pair_count: int
    max_significant_count: int
    max_significant_confidence: float
    significant_rule_count: int
    cause: str | None


def explain_empty_summary(
    context: MiningContext, given: Settings, model: NullModel, evidence: Evidence, findings: Table
) -> list[str]:
    executor, statistics = context.executor, context.statistics
    if executor.fetch_value(build_select(_FINDING_COUNT, findings=findings)):
        return []
    [row] = executor.fetch_rows(
        load_query(
            "findings/outcome",
            rules=evidence.rules,
            pairs=evidence.pairs,
            pair_counts=model.pair_counts,
            items=statistics.items,
            item_counts=statistics.item_counts,
            baseline_name=BASKET_SIZE,
        )
    )
    outcome = Outcome(*row)
    return [
        _describe_rare_items(context, given, model, outcome)
        or _describe_hidden_links(context, given, outcome)
        or _describe_chance(context, given, model, outcome)
    ]


def _describe_rare_items(
    context: MiningContext, given: Settings, model: NullModel, outcome: Outcome
) -> str | None:
    if model.frequent_item_count > 1:
        return None
    n, min_count, best = context.statistics.n, context.budget.min_count, outcome.max_item_count
    is_support_given = given.support is not None or given.min_count is not None
    is_sparse = not is_support_given and context.item_count >= MIN_SPARSE_ITEMS
    fix = _advise_categories(model) if is_sparse else "Lower --support."
    if model.frequent_item_count:
        return (
            f"Only one item reaches the minimum count of {min_count:,}, so there is no pair. {fix}"
        )
    return (
        f"No item is frequent: the best item support is {Fraction(best, n)} "
        f"({best:,} of {n:,} baskets), and {min_count:,} are needed. {fix}"
    )


def _describe_hidden_links(context: MiningContext, given: Settings, outcome: Outcome) -> str | None:
    if outcome.significant_pair_count:
        opening = "Some items go together, but"
        if given.confidence and outcome.max_significant_confidence < given.confidence:
            return (
                f"{opening} the best confidence is {outcome.max_significant_confidence:.2f}. "
                "Lower --confidence, or leave it out."
            )
        has_given_support = given.support is not None or given.min_count is not None
        if has_given_support and outcome.max_significant_count < context.budget.min_count:
            return (
                f"{opening} in at most {outcome.max_significant_count:,} baskets, and "
                f"{context.budget.min_count:,} are needed. Lower --support, or leave it out."
            )
        if not given.uses_confidence:
            return f"{opening} this --method stores no rule for them. Add --method boost."
        if given.consequent:
            return f"{opening} none leads to {', '.join(given.consequent)}. Leave out --consequent."
        if given.confidence or has_given_support:
            return f"{opening} none within the given thresholds. Lower --support or --confidence."
    if outcome.significant_rule_count:
        return (
            "The significant rules are about near-universal items, or about absence. "
            "See them with `sqlmine rules --significant`."
        )
    return None


def _describe_chance(
    context: MiningContext, given: Settings, model: NullModel, outcome: Outcome
) -> str:
    if outcome.cause == BASKET_SIZE:
        return (
            "The items that meet more than chance allows do so because large baskets hold more of "
            "everything. `sqlmine rules` lists the stored rules; try a lower --support."
        )
    if outcome.cause:
        return (
            f"The links between items are explained by {outcome.cause}. `sqlmine explain` shows "
            "how, and --control none mines without adjusting for it."
        )
    if outcome.max_pair_count < SPARSE_PAIR_COUNT and context.item_count >= MIN_SPARSE_ITEMS:
        return (
            f"No two frequent items share more than {outcome.max_pair_count:,} baskets, too few to "
            f"tell a link from chance. {_advise_categories(model)}"
        )
    return (
        f"In {context.statistics.n:,} baskets, no items meet more or less often than chance allows "
        f"at --alpha {float(given.alpha):g}. `sqlmine rules` lists the stored rules; a finding "
        "needs more baskets, or rarer items with a lower --support."
    )


def _advise_categories(model: NullModel) -> str:
    if column := model.context.category_column:
        return f"Mine broader items with --category {shlex.quote(column)}."
    return "Mine more baskets, or broader items with --category or --category-map."
