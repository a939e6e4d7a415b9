"""The expected count of one rule under each control, for any rule that a user names."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.counting.counter import SupportCounter
from sqlmine.counting.dataset_statistics import compute_statistics
from sqlmine.counting.rare_pairs import count_rare_pairs
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, union_all
from sqlmine.statistics.hypotheses import build_tests, collect_hypotheses, count_sides
from sqlmine.statistics.model import NullModel, fit_null_model
from sqlmine.transactions.encoding import EncodedBaskets

_LAST_FREQUENT_ITEM = "SELECT coalesce(max(item_id), 0) FROM $counts WHERE count >= $min_count"


@dataclass(frozen=True)
class Expectation:
    control: str
    # The baskets expected to match both sides of the rule.
    expected: float
    # Of the Poisson test with its margin, before any correction.
    p_value: float


def fit_model_to_baskets(executor: Executor, baskets: EncodedBaskets, min_count: int) -> NullModel:
    """The null model of a run with this `min_count`, for a command that does not mine."""
    statistics = compute_statistics(executor, baskets)
    last_item = executor.fetch_value(
        build_select(_LAST_FREQUENT_ITEM, counts=statistics.item_counts, min_count=min_count)
    )
    rare_pairs = count_rare_pairs(executor, statistics, last_item, min_count, keep_unlikely=False)
    counter = SupportCounter(executor, statistics, rare_pairs)
    return fit_null_model(counter, baskets.context, min_count)


def compute_expectations(
    model: NullModel, antecedent: Iterable[int], consequent: Iterable[int]
) -> list[Expectation]:
    """One for each of `model.applied_controls`. The sides are disjoint sets of literals."""
    counter, executor = model.counter, model.counter.executor
    x, y = (sorted(side, reverse=True) for side in (antecedent, consequent))
    if not (x and y and model.applied_controls):
        return []
    sides = {"x": exp.convert(x), "y": exp.convert(y)}
    counted = counter.ensure_counted(
        build_select("SELECT unnest([$x, $y, list_reverse_sort($x || $y)]) AS literals", **sides)
    )
    unknown_ids = executor.materialize(
        load_query("statistics/unknown_ids", items=counter.statistics.items)
    )
    rule = executor.materialize(
        load_query("statistics/named_rule", counted=counted, n=counter.statistics.n, **sides)
    )
    requested = build_select(
        "SELECT *, false AS counts_absence, 0 AS item_a, 0 AS item_b FROM $rule",
        rule=load_query(
            "statistics/rule_hypotheses", rules=rule, unknown_ids=unknown_ids, log_alpha=0
        ),
    )
    hypotheses = collect_hypotheses(model, requested, unknown_ids)
    tests = [
        build_tests(
            fitted,
            hypotheses.distinct,
            count_sides(model, fitted, hypotheses.distinct, hypotheses.sides),
        )
        for fitted in (model.baseline, model.controls)
        if fitted
    ]
    expectations = load_query(
        "statistics/rule_expectations",
        tests=union_all(tests),
        rule=rule,
        control_names=model.build_control_names(),
    )
    return [Expectation(*row) for row in executor.fetch_rows(expectations)]
