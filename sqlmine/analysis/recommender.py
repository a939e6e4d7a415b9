"""Scores items for baskets, from a run's rules and a sparse linear model over its item pairs.

The model is SLIM with feature selection: each item is regressed on its stored partners, with
no negative weight. It is fitted from the stored counts alone.
"""

from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from sqlmine.analysis.ranking import KEY_LAYOUT, Ranker
from sqlmine.analysis.source import RestoredRun, add_run_items, encode_rules, restore_run
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Table
from sqlmine.statistics.model import BASKET_SIZE
from sqlmine.store.stored_run import StoredRun
from sqlmine.transactions.encoding import EncodedBaskets

RIDGE_PENALTY = 10
FIT_ROUNDS = 8
# Each smaller weight would cost a row for every basket that holds the partner.
MIN_WEIGHT = 0.02
# A score is at least a firing rule's confidence to this power. Where basket sizes vary, a large
# basket fires many rules, and the most confident of them overstates the item's probability.
CONFIDENCE_EXPONENT = 4
# Scores are integers, so that every engine adds them up alike.
SCORE_SCALE = 100_000


@dataclass(frozen=True)
class Recommender:
    run: RestoredRun
    substitutes: Table
    # As in queries/analysis/neighbour_weights.sql, by the run's item ids.
    weights: Table


def fit_recommender(executor: Executor, run: StoredRun) -> Recommender:
    restored = restore_run(executor, run)
    substitutes, item_pairs = run.copy_tables(executor, "substitutes", "item_pairs")
    systems = load_query(
        "analysis/neighbour_systems",
        item_pairs=item_pairs,
        run_items=restored.items,
        ridge=RIDGE_PENALTY,
        n=restored.record.basket_count,
    )
    weights = load_query(
        "analysis/neighbour_weights",
        systems=executor.materialize(systems),
        round_count=FIT_ROUNDS,
        min_weight=MIN_WEIGHT,
        score_scale=SCORE_SCALE,
    )
    return Recommender(restored, substitutes, executor.materialize(weights))


def recommend_items(
    executor: Executor, recommender: Recommender, encoded: EncodedBaskets, top: int
) -> exp.Query:
    """The `top` best items for each keyed basket, as a query on the engine that holds them."""
    run = recommender.run
    items = add_run_items(executor, run, encoded.items)
    item_count = executor.count_rows(items)
    # A power of two, since a mask is quicker than a remainder.
    stride = 1 << item_count.bit_length()
    bind = partial(load_query, items=items, run_items=run.items, min_count=run.record.min_count)
    conclusions = executor.materialize(
        bind(
            "analysis/rule_conclusions",
            rule_literals=encode_rules(executor, run, items),
            substitutes=recommender.substitutes,
        )
    )
    reasons = executor.materialize(
        bind(
            "analysis/reasons",
            conclusions=conclusions,
            weights=recommender.weights,
            stride=stride,
            score_scale=SCORE_SCALE,
        )
    )
    terms = load_query(
        "analysis/score_terms",
        conclusions=conclusions,
        reasons=reasons,
        score_scale=SCORE_SCALE,
        confidence_exponent=CONFIDENCE_EXPONENT
        if BASKET_SIZE in (run.record.controls or ())
        else 1,
    )
    conditions = executor.materialize(load_query("analysis/conditions", sets=terms, items=items))
    ranker = Ranker(executor, reasons, conditions, item_count, top)
    return load_query(
        "analysis/recommendations",
        ranked_baskets=ranker.rank_baskets(encoded),
        reasons=reasons,
        score_scale=SCORE_SCALE,
        ranks=exp.convert(list(range(1, top + 1))),
        **KEY_LAYOUT,
    )
