"""Keeps a fixed number of partners for each item, whatever the confidence of the run."""

from dataclasses import dataclass
from math import log

from sqlglot import exp

from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.counting.pairs import count_frequent_pairs
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.rules.context import MiningContext
from sqlmine.statistics.model import NullModel

PARTNERS_PER_ITEM = 20
# Kept besides those, so that partners that are not significant cannot crowd them out.
COMPLEMENTS_PER_ITEM = 10
SUBSTITUTES_PER_ITEM = 10
MIN_PAIR_COUNT = 5
# Each pair of common items costs a bitmap count. Beyond this many, only frequent items are covered.
MAX_COMMON_ITEMS = 1000
# Added to an item's count, so that a coincidence of two rare items does not rank first.
SMOOTHING_COUNT = 10
# A control explains a pair only if it accounts for this share of its excess over independence.
MIN_EXPLAINED_SHARE = 0.2

_COMPLEMENTS = "SELECT item_a, item_b, count FROM $pairs WHERE is_positive AND passes_controls"


@dataclass(frozen=True)
class Partners:
    # (item_id, other_id, count, strength) rows.
    rows: Relation
    # As in queries/findings/size_factors.sql.
    size_factors: Table


def find_strongest_partners(context: MiningContext, model: NullModel) -> Partners:
    """Covers every item whose pairs were counted, which an automatic support may exceed."""
    executor, statistics, budget = context.executor, context.statistics, context.budget
    min_item_count = min((budget.min_count, *budget.support_thresholds))
    items, pair_counts = model.frequent_items, model.pair_counts
    if min_item_count < budget.min_count:
        covered_items = select_items(executor, statistics, min_item_count)
        if min(executor.count_rows(covered_items), statistics.last_common_item) <= MAX_COMMON_ITEMS:
            items, pair_counts = covered_items, count_frequent_pairs(context.counter, covered_items)
        else:
            min_item_count = budget.min_count
    size_factors = compute_size_factors(executor, statistics, items)
    rows = rank_partners(pair_counts, size_factors, min(MIN_PAIR_COUNT, min_item_count))
    return Partners(executor.materialize(rows), size_factors)


def find_item_pairs(
    context: MiningContext,
    model: NullModel,
    strongest: Partners,
    tested_pairs: Table,
    substitutes: Relation,
) -> Table:
    size_factors = strongest.size_factors
    complements = build_select(_COMPLEMENTS, pairs=tested_pairs)
    partners = build_select(
        "FROM $strongest UNION FROM $complements",
        strongest=strongest.rows,
        complements=rank_partners(
            complements, size_factors, 1, COMPLEMENTS_PER_ITEM, keep_all=True
        ),
    )
    return describe_partners(
        model,
        Partners(partners, size_factors),
        tested_pairs,
        substitutes,
        alpha=float(context.settings.alpha),
        literal_count=context.item_count + context.negation_count,
    )


def select_items(executor: Executor, statistics: DatasetStatistics, min_count: int) -> Table:
    return executor.materialize(
        load_query(
            "statistics/frequent_items",
            items=statistics.items,
            item_counts=statistics.item_counts,
            min_count=min_count,
        )
    )


def compute_size_factors(executor: Executor, statistics: DatasetStatistics, items: Table) -> Table:
    return executor.materialize(
        load_query(
            "findings/size_factors",
            paired_items=items,
            item_sizes=statistics.item_sizes,
            is_size_controlled=statistics.size_matters,
            n=statistics.n,
        )
    )


def rank_partners(
    pairs: Relation,
    size_factors: Table,
    min_pair_count: int,
    partner_count: int = PARTNERS_PER_ITEM,
    keep_all: bool = False,
) -> exp.Query:
    """Unless `keep_all`, only pairs that meet more often than their size factors predict."""
    return load_query(
        "findings/strongest_partners",
        pairs=pairs,
        size_factors=size_factors,
        min_pair_count=min_pair_count,
        partner_count=partner_count,
        keep_all=keep_all,
        smoothing=SMOOTHING_COUNT,
    )


def describe_partners(
    model: NullModel,
    partners: Partners,
    tested_pairs: Relation,
    substitutes: Relation,
    alpha: float,
    literal_count: int,
) -> Table:
    """Rows of the stored table `item_pairs`. `literal_count` sizes the Bonferroni correction."""
    executor, statistics = model.counter.executor, model.counter.statistics
    tests = executor.materialize(
        load_query(
            "findings/partner_tests",
            partners=partners.rows,
            tested_pairs=tested_pairs,
            substitutes=substitutes,
            item_vectors=model.item_vectors,
            baseline_control=exp.cast(exp.convert(model.control_names[0]), "VARCHAR"),
            min_explained_share=MIN_EXPLAINED_SHARE,
            n=statistics.n,
            substitute_count=SUBSTITUTES_PER_ITEM,
        )
    )
    tables = load_query(
        "findings/partner_tables",
        partner_tests=tests,
        item_counts=statistics.item_counts,
        n=statistics.n,
        log_alpha=log(alpha),
        item_count=literal_count - 1,
    )
    fisher_tests = load_query(
        "statistics/adjusted",
        rules=load_query("statistics/fisher", rules=tables),
        items=literal_count,
        literals=literal_count,
    )
    return executor.materialize(
        load_query(
            "findings/item_pairs",
            partner_tests=tests,
            fisher_tests=fisher_tests,
            items=statistics.items,
            size_factors=partners.size_factors,
            n=statistics.n,
            log_alpha=log(alpha),
        )
    )
