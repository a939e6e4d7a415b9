"""Tests every rule and every pair of frequent items, against chance and against the null model."""

from dataclasses import dataclass
from math import log

from sqlglot import exp

from sqlmine.engines.sql import build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.rules.context import MiningContext
from sqlmine.statistics.hypotheses import (
    MARGIN,
    POSITIVE_PAIR_MARGIN,
    collect_hypotheses,
    compute_q_values,
)
from sqlmine.statistics.model import NullModel


@dataclass(frozen=True)
class Assessment:
    # The given rules, with the columns of queries/statistics/rule_statistics.sql.
    rules: exp.Query
    # As in queries/statistics/pair_statistics.sql: every significant pair, and some others.
    # Negative pairs are tested only for the method `substitutes`.
    pairs: Table


def add_fisher_test(context: MiningContext, rules: Relation) -> exp.Query:
    """Adds log_p, and log_tests: the log of the Bonferroni factor."""
    return load_query(
        "statistics/adjusted",
        rules=load_query("statistics/fisher", rules=rules),
        items=context.item_count,
        literals=context.item_count + context.negation_count,
    )


def assess_associations(context: MiningContext, model: NullModel, rules: Table) -> Assessment:
    """`rules` have an `id`, the Fisher test, and literal lists `generator` and `conclusion`."""
    executor, statistics = context.executor, context.statistics
    alpha = float(context.settings.alpha)
    # A statement of its own, so that it runs while the rules are named.
    pair_hypotheses = executor.materialize(_build_pair_hypotheses(context, model, log(alpha)))
    unknown_ids = executor.materialize(load_query("statistics/unknown_ids", items=statistics.items))
    whole_rules = executor.materialize(
        load_query(
            "statistics/rule_hypotheses", rules=rules, unknown_ids=unknown_ids, log_alpha=log(alpha)
        )
    )
    requested = build_select(
        "FROM $whole_rules UNION ALL BY NAME FROM $parts UNION ALL BY NAME FROM $pairs",
        whole_rules=whole_rules,
        parts=load_query(
            "statistics/part_hypotheses", rule_hypotheses=whole_rules, unknown_ids=unknown_ids
        ),
        pairs=pair_hypotheses,
    )
    hypotheses = collect_hypotheses(model, requested, unknown_ids)
    inputs = {
        "requests": hypotheses.requests,
        "results": compute_q_values(model, hypotheses, alpha),
    }
    names, log_alpha = model.build_control_names(), log(alpha)
    return Assessment(
        load_query(
            "statistics/rule_statistics",
            rules=rules,
            rule_hypotheses=whole_rules,
            control_names=names,
            log_alpha=log_alpha,
            is_size_controlled=statistics.size_matters,
            **inputs,
        ),
        executor.materialize(
            load_query(
                "statistics/pair_statistics", control_names=names, log_alpha=log_alpha, **inputs
            )
        ),
    )


def _build_pair_hypotheses(context: MiningContext, model: NullModel, log_alpha: float) -> exp.Query:
    pairs: list[Relation] = [model.pair_counts]
    tests_negative_pairs = "substitutes" in context.settings.method
    if tests_negative_pairs:
        unmet_pairs = load_query(
            "statistics/unmet_pairs",
            item_vectors=model.item_vectors,
            pair_counts=model.pair_counts,
            min_expected=MARGIN * max(-log_alpha, 1),
        )
        pairs.append(unmet_pairs)
    unlikely_pairs = load_query(
        "statistics/unlikely_pairs",
        pairs=union_all(pairs),
        item_vectors=model.item_vectors,
        tests_negative_pairs=tests_negative_pairs,
        log_alpha=log_alpha,
        margin=MARGIN,
        positive_margin=POSITIVE_PAIR_MARGIN,
    )
    return load_query(
        "statistics/pair_hypotheses",
        unlikely_pairs=unlikely_pairs,
        frequent_items=model.frequent_items,
        complements=context.complements,
        pair_count=model.pair_count,
        log_alpha=log_alpha,
    )
