"""Selects distinct sets of items that sell together, and counts their baskets and customers."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from sqlglot import exp

from sqlmine.counting.set_cache import SetCache
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.findings.selection import MAX_BUNDLE_CANDIDATES, Evidence, select_pair_rules
from sqlmine.rules.context import MiningContext
from sqlmine.settings import Settings
from sqlmine.statistics.model import NullModel

# An itemset can be a bundle only if it ranks this high among the sets of each of its items.
MAX_SETS_PER_ITEM = 50
_WHOLE_SETS = (
    "SELECT id, list_reverse_sort(list(item_id * 2)) AS literals FROM $members GROUP BY id"
)
_NO_CUSTOMERS = "SELECT 0 AS id, 0 AS customer_count LIMIT 0"


@dataclass(frozen=True)
class Bundles:
    # As in queries/findings/itemset_candidates.sql.
    itemsets: Table
    # The rows of `itemsets` that are bundles.
    bundle_sets: Table
    # The rows of the stored table `bundles`, with NULL revenue.
    rows: Relation


def select_itemsets(
    context: MiningContext, given: Settings, evidence: Evidence, candidates: Table
) -> Table:
    """The summary's tight `candidates`, and the significant pairs of any confidence."""
    return context.executor.materialize(
        load_query(
            "findings/itemset_candidates",
            candidates=candidates,
            pair_rules=select_pair_rules(
                context, given, evidence.pairs, Fraction(0), MAX_BUNDLE_CANDIDATES
            ),
            markers=evidence.markers,
        )
    )


def find_bundles(model: NullModel, itemsets: Table, findings: Table) -> Bundles:
    executor, items = model.counter.executor, model.counter.statistics.items
    if not executor.count_rows(itemsets):
        return Bundles(itemsets, itemsets, load_query("findings/no_bundles"))
    bundle_sets = executor.materialize(
        load_query(
            "findings/bundle_sets",
            itemsets=itemsets,
            findings=findings,
            items=items,
            max_sets_per_item=MAX_SETS_PER_ITEM,
        )
    )
    members = executor.materialize(load_query("findings/bundle_members", bundle_sets=bundle_sets))
    rows = load_query(
        "findings/bundles",
        bundle_sets=bundle_sets,
        members=members,
        items=items,
        counted=model.counter.ensure_counted(members),
        customer_counts=_count_customers(model, members),
        has_customers=model.context.customer is not None,
    )
    return Bundles(itemsets, bundle_sets, executor.materialize(rows))


def _count_customers(model: NullModel, members: Table) -> Relation:
    """(id, customer_count) rows."""
    executor, statistics = model.counter.executor, model.counter.statistics
    if not model.context.customer or not executor.count_rows(members):
        return build_select(_NO_CUSTOMERS)
    sets = executor.materialize(build_select(_WHOLE_SETS, members=members))
    # A customer can be in earlier and in appended baskets, so those outdate these counts.
    counts = SetCache(statistics.cache, "bundle_customers").count_sets(
        sets, partial(_count_distinct_customers, model)
    )
    return build_select("SELECT id, count AS customer_count FROM $counts", counts=counts)


def _count_distinct_customers(model: NullModel, sets: Relation) -> Table:
    """Only these totals leave the engine."""
    executor, statistics = model.counter.executor, model.counter.statistics
    assert model.context.customer
    bitmask_size = statistics.bitmask_size
    conditions = executor.materialize(
        load_query("findings/bundle_conditions", sets=sets, bitmask_size=bitmask_size)
    )
    baskets = load_query(
        "findings/customer_baskets",
        baskets=statistics.load_holding(conditions).rows,
        customer=exp.column(model.context.customer.column),
        size=0,
        band=0,
    )
    lines = load_query(
        "findings/customer_lines",
        baskets=baskets,
        paired_items=build_select("SELECT DISTINCT item_id FROM $tests", tests=conditions),
        bitmask_size=bitmask_size,
    )
    with executor.keep_join_order():
        return executor.download_table(
            load_query("findings/bundle_customers", lines=lines, conditions=conditions)
        )
