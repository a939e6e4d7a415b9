"""Selects the items for neg-expansion."""

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select
from sqlmine.engines.table import Relation
from sqlmine.settings import Settings
from sqlmine.transactions.items import find_item

# With more items, negations are in most baskets. CPIR rules and substitutes then cover absence.
MAX_AUTO_NEGATED_ITEMS = 24


def build_negation_condition(
    executor: Executor, items: Relation, settings: Settings, n: int
) -> exp.Expr:
    """A condition on the columns of items and item_counts."""
    if not settings.uses_confidence:
        return exp.false()
    if settings.negate == "all":
        return exp.true()
    if settings.negate_item:
        item_ids = [find_item(executor, items, name) for name in settings.negate_item]
        return build_expression("items.item_id IN ($item_ids)", item_ids=item_ids)
    # The negation of a categorical value is only the union of its column's other values.
    is_binary = build_expression("items.kind IN ('item', 'flag')")
    binary_count = build_select(
        "SELECT count(*) FROM $items WHERE $is_binary", items=items, is_binary=is_binary
    )
    if settings.negate == "auto" and executor.fetch_value(binary_count) <= MAX_AUTO_NEGATED_ITEMS:
        return build_expression(
            "$is_binary AND item_counts.count * 10 >= $n", is_binary=is_binary, n=n
        )
    return exp.false()
