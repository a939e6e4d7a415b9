"""Whether chance or a control explains the rule that `explain` is given."""

from dataclasses import dataclass, replace
from typing import Any

from sqlmine.analysis.explanation import ExpectedCount, compute_chance_count
from sqlmine.analysis.literals import Rule, build_literal_list
from sqlmine.analysis.rule_counts import RuleCounts
from sqlmine.analysis.source import ReopenedSource, RestoredRun, add_run_items, is_format_1
from sqlmine.engines.sql import load_query
from sqlmine.findings.item_pairs import MIN_EXPLAINED_SHARE
from sqlmine.formatting import format_number
from sqlmine.statistics.expectations import compute_expectations, fit_model_to_baskets
from sqlmine.statistics.model import BASKET_SIZE

_CHANCE = "Not significant: it holds no more often than chance allows."
_UNCONFIRMED = "Not significant: once adjusted for the controls, the evidence is too weak."


@dataclass(frozen=True)
class Significance:
    """The run's assessment of a stored rule."""

    is_significant: bool
    is_productive: bool
    explained_by: str | None
    adjusted_lift: float | None
    q_value: float
    p_adjusted: float

    def describe(self, alpha: float) -> str:
        if self.is_significant:
            lift = "∞" if self.adjusted_lift is None else format_number(self.adjusted_lift)
            return f"Significant, with adjusted lift {lift}."
        if self.explained_by:
            return _describe_control(self.explained_by)
        if self.p_adjusted > alpha:
            return _CHANCE
        if self.q_value > alpha:
            return _UNCONFIRMED
        return "Not significant: one of its items is not associated with the others."


def fetch_significance(counts: RuleCounts, method: str, rule_id: int | None) -> Significance | None:
    """None for a rule that is not stored, and for a run stored in format 1."""
    stored = load_query(
        "analysis/stored_significance",
        rule_literals=counts.rule_literals,
        origin="cpir_rules" if method == "cpir" else "rules",
        rule_id=rule_id,
    )
    return next((Significance(*row) for row in counts.executor.fetch_rows(stored)), None)


def compute_expected_counts(
    counts: RuleCounts,
    restored: RestoredRun,
    reopened: ReopenedSource,
    rule: Rule,
    stored: Significance | None,
) -> list[ExpectedCount]:
    """One for each control of the run. Fitting the null model needs all of the baskets."""
    executor, controls = counts.executor, list(counts.record.controls or ())
    if not rule.antecedent or not (controls or is_format_1(counts.record)):
        return []
    # A longer rule's stored lift can be an estimate.
    is_known = controls == [BASKET_SIZE] and len(rule.literals) == 2 and not reopened.has_changed
    if is_known and stored and stored.adjusted_lift:
        return [ExpectedCount(BASKET_SIZE, counts.fetch_counts()[0] / stored.adjusted_lift, None)]
    baskets = reopened.encode_baskets(executor.planner.bitmask_size)
    items = add_run_items(executor, restored, baskets.items)
    translated: dict[int, int] = dict(
        executor.fetch_rows(
            load_query(
                "analysis/translated_literals",
                literals=build_literal_list(rule.literals),
                run_items=restored.items,
                items=items,
            )
        )
    )
    model = fit_model_to_baskets(executor, replace(baskets, items=items), counts.record.min_count)
    antecedent, consequent = ([translated[literal] for literal in side] for side in rule)
    return [
        ExpectedCount(each.control, each.expected, each.p_value)
        for each in compute_expectations(model, antecedent, consequent)
    ]


def describe_unstored_rule(
    measures: dict[str, Any], expected_counts: list[ExpectedCount], alpha: float
) -> str:
    """Such a rule has no q-value, so only a test that fails before any correction is conclusive."""
    weakest = max(expected_counts, key=lambda each: each.p_value or 0, default=None)
    if measures["p_adjusted"] > alpha:
        return _CHANCE
    if weakest is None or weakest.p_value is None:
        return "It holds more often than chance could give."
    if weakest.p_value > alpha:
        chance_count = compute_chance_count(measures)
        explained_share = (weakest.expected - chance_count) / (measures["count"] - chance_count)
        is_explained = explained_share >= MIN_EXPLAINED_SHARE
        return _describe_control(weakest.control) if is_explained else _UNCONFIRMED
    return (
        "It holds more often than chance could give. Under the controls its p-value is at most "
        f"{format_number(weakest.p_value)}, before correction for multiple tests."
    )


def _describe_control(control: str) -> str:
    return f"Not significant: it is explained by {control}."
