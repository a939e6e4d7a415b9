"""The contingency tables of pairs of itemsets, among the baskets in which their items are known."""

from sqlglot import exp

from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.itemsets.budget import SPLIT_WEIGHT
from sqlmine.rules.context import MiningContext

_ALL_CELLS = (
    "SELECT unnest([literals, known_antecedent, known_consequent, known]) AS literals FROM $cells"
)


def compute_min_known_count(
    executor: Executor, statistics: DatasetStatistics, min_count: int, length: int
) -> int:
    bound = load_query(
        "rules/cpir/min_known_count",
        items=statistics.items,
        item_counts=statistics.item_counts,
        n=statistics.n,
        min_count=min_count,
        length=length,
    )
    return int(executor.fetch_value(bound))


def build_contingency_tables(context: MiningContext, splits: exp.Query, fix: str) -> exp.Query:
    """A table for each (antecedent, consequent) row. `fix` is the advice if there are too many."""
    executor = context.executor
    split_table = context.budget.materialize(splits, "pairs of sets to compare", fix, SPLIT_WEIGHT)
    inputs = {"items": context.statistics.items, "complements": context.complements}
    has_attributes_or_complements = executor.fetch_value(
        build_select(
            "SELECT count(attribute) + (SELECT count(*) FROM $complements) FROM $items", **inputs
        )
    )
    if has_attributes_or_complements:
        known = load_query("rules/cpir/known", splits=split_table, **inputs)
    else:
        known = build_select(
            "SELECT *, CAST([] AS INTEGER[]) AS known FROM $splits", splits=split_table
        )
    cells = executor.materialize(load_query("rules/cpir/cells", splits=known))
    counted = context.counter.ensure_counted(
        build_select(_ALL_CELLS, cells=cells) if has_attributes_or_complements else cells
    )
    return load_query("rules/cpir/tables", cells=cells, counted=counted)
