"""Pairs of items that meet too seldom under every control, because people choose between them."""

from functools import partial
from math import log, sqrt

from sqlglot import exp

from sqlmine.counting.set_cache import SetCache
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.rules.context import MiningContext
from sqlmine.statistics.control_levels import build_band
from sqlmine.statistics.hypotheses import MARGIN
from sqlmine.statistics.model import NullModel
from sqlmine.transactions.shape import SIZE


def find_substitutes(context: MiningContext, model: NullModel, pairs: Table) -> Relation:
    """`pairs` are the tested pairs. Where size is no control, every negative pair is kept."""
    executor, statistics = context.executor, context.statistics
    if "substitutes" not in context.settings.method:
        return load_query("findings/no_substitutes")
    negative_pairs = executor.materialize(
        load_query(
            "findings/negative_pairs",
            pairs=pairs,
            margin=MARGIN,
            targets=exp.convert([*context.targets]),
        )
    )
    if not executor.count_rows(negative_pairs):
        return load_query("findings/no_substitutes")
    context.progress("Finding substitutes")
    profiles = executor.materialize(
        load_query(
            "findings/item_profiles",
            pairs=negative_pairs,
            item_vectors=model.item_vectors,
            pair_counts=model.pair_counts,
        )
    )
    substitutes: Relation = add_similarity(executor, negative_pairs, profiles)
    if statistics.size_matters:
        is_similar = build_expression(
            "coalesce(similarity, 0) > $threshold", threshold=-2 / sqrt(model.frequent_item_count)
        )
        substitutes = load_query(
            "findings/kept_pairs",
            pairs=substitutes,
            is_similar=is_similar,
            customer_tests=_test_within_customers(context, model, substitutes, is_similar),
            max_log_p=log(context.settings.alpha / model.pair_count),
        )
    tables = load_query("findings/exclusion_tables", pairs=substitutes)
    return executor.materialize(
        load_query(
            "findings/substitutes",
            pairs=load_query("statistics/fisher", rules=tables),
            profiles=profiles,
            items=statistics.items,
            pair_count=model.pair_count,
        )
    )


def add_similarity(executor: Executor, pairs: Table, profiles: Table) -> Table:
    """The pairs must stream. In a hash table, each would hold copies of two long vectors."""
    with executor.keep_join_order():
        return executor.materialize(
            load_query("findings/similar_pairs", pairs=pairs, profiles=profiles)
        )


def _test_within_customers(
    context: MiningContext, model: NullModel, pairs: Relation, is_similar: exp.Expr
) -> exp.Query:
    """(item_a, item_b, log_p) rows, for the pairs that are not similar."""
    executor, statistics = context.executor, context.statistics
    no_tests = build_select("SELECT 0 AS item_a, 0 AS item_b, 0 AS log_p LIMIT 0")
    if not model.context.customer:
        return no_tests
    dissimilar_pairs = executor.materialize(
        load_query("findings/dissimilar_pairs", pairs=pairs, is_similar=is_similar)
    )
    if not executor.count_rows(dissimilar_pairs):
        return no_tests
    # A customer's baskets are not independent parts, so appended ones outdate these counts.
    counts = SetCache(statistics.cache, "customer_pairs").count_sets(
        dissimilar_pairs, partial(_count_within_customers, model)
    )
    tests = load_query(
        "findings/customer_tests", pairs=dissimilar_pairs, counts=counts, margin=MARGIN
    )
    return load_query("statistics/poisson_tail", tests=tests)


def _count_within_customers(model: NullModel, sets: Relation) -> Table:
    """As in queries/findings/customer_counts.sql."""
    executor, statistics = model.counter.executor, model.counter.statistics
    assert model.context.customer
    bitmask_size = statistics.bitmask_size
    pairs = executor.materialize(
        load_query("findings/customer_pairs", sets=sets, bitmask_size=bitmask_size)
    )
    baskets = load_query(
        "findings/customer_baskets",
        baskets=statistics.baskets,
        customer=exp.column(model.context.customer.column),
        size=build_expression(SIZE),
        band=build_band(statistics),
    )
    paired_items = executor.materialize(
        build_select(
            "SELECT DISTINCT unnest([item_a, item_b]) AS item_id FROM $pairs",
            pairs=pairs,
        )
    )
    lines = load_query(
        "findings/customer_lines",
        baskets=baskets,
        paired_items=paired_items,
        bitmask_size=bitmask_size,
    )
    return executor.download_table(
        load_query("findings/customer_counts", baskets=baskets, lines=lines, pairs=pairs)
    )
