"""Adds the revenue of bundles, from the source's order lines."""

from collections.abc import Iterator

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.readers.cells import SPACES, normalize_text
from sqlmine.readers.source import Source
from sqlmine.transactions.raw_lines import build_raw_lines, net_returns
from sqlmine.transactions.shape import BasketSchema

_BATCH = "SELECT * FROM $lines WHERE hash(basket) % $batch_count = $batch"
_TOTALS = """SELECT member_id, CAST(sum(revenue) AS DOUBLE) AS revenue,
CAST(sum(value_count) AS BIGINT) AS value_count FROM $subtotals GROUP BY member_id"""


def add_bundle_revenue(executor: Executor, source: Source, bundles: Relation) -> Relation:
    """Fills in `revenue` and `missed_revenue` from --value, if the source has that option."""
    if not source.options.value:
        return bundles
    members = executor.materialize(load_query("findings/bundle_items", bundles=bundles))
    if not executor.count_rows(members):
        return bundles
    subtotals = None
    for purchases in read_purchase_batches(executor, source, members):
        values = load_query("findings/bundle_values", purchases=purchases, members=members)
        subtotals = executor.append(subtotals, values)
    member_values = executor.download_table(build_select(_TOTALS, subtotals=subtotals))
    return executor.materialize(
        load_query(
            "findings/bundle_revenue", bundles=bundles, members=members, member_values=member_values
        )
    )


def read_purchase_batches(
    executor: Executor, source: Source, members: Table
) -> Iterator[exp.Query]:
    """Rows of (basket, item, line_value), net of returns, with `member_id` for the item.

    Each batch has whole baskets, which bounds the memory of grouping them.
    """
    distinct_values = build_select(
        "SELECT DISTINCT raw_value FROM $lines AS raw_lines",
        lines=build_raw_lines(source, BasketSchema()),
    )
    raw_values = load_query(
        "findings/bundle_raw_values",
        raw_values=executor.download_table(distinct_values),
        members=members,
        spaces=SPACES,
        normalized_member=normalize_text(exp.column("item", "members")),
        normalized_raw_value=normalize_text(exp.column("item", "trimmed")),
    )
    lines = load_query(
        "findings/bundle_lines",
        lines=build_raw_lines(source, BasketSchema()),
        raw_values=executor.materialize(raw_values),
    )
    if executor.engine.capabilities.spills_lists:
        yield net_returns(source, lines)
        return
    table = executor.materialize(lines)
    batch_count = 1 + executor.count_rows(table) // executor.planner.revenue_lines_per_batch
    for index in range(batch_count):
        batch = build_select(_BATCH, lines=table, batch_count=batch_count, batch=index)
        yield net_returns(source, batch)
