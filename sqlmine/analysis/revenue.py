"""A rule's revenue: the value of its own items, in the baskets that hold it."""

from typing import Any

from sqlglot import exp

from sqlmine.analysis.source import (
    NoteHandler,
    SourceOverride,
    encode_rules,
    reopen_source,
    restore_run,
)
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.findings.bundle_revenue import read_purchase_batches
from sqlmine.readers.source import Source
from sqlmine.store.listings import RuleFilter, select_matching_rules
from sqlmine.store.stored_run import StoredRun

_LACKS_NEGATED_ITEM = """len(conditions.negated_items) = 0
OR len(list_filter(conditions.negated_items, LAMBDA x: NOT list_contains(anchored.items, x))) > 0"""
_BASKETS = "SELECT basket, list(item_id) AS items FROM $line_values GROUP BY basket"
_VALUE_COUNTS = "SELECT count(*), count(line_value) FROM $lines"
_TOTALS = "SELECT id, CAST(sum(revenue) AS DOUBLE) AS revenue FROM $subtotals GROUP BY id"


def select_rules_with_revenue(
    executor: Executor,
    run: StoredRun,
    origin: SourceOverride,
    note: NoteHandler,
    value: str | None = None,
    min_revenue: float | None = None,
    sort: str | None = None,
    **filters: Any,
) -> exp.Query:
    """Like `matching_rules`, with a column of revenue. `value` defaults to the run's."""
    rule_filter = RuleFilter(sort=None if sort == "revenue" else sort, **filters)
    executor.use_small_row_groups()
    restored = restore_run(executor, run)
    record = restored.record
    options = record.source_spec["options"]
    if options["layout"] != "lines":
        raise InputError("Revenue needs order lines with a value each, and this run read none.")
    if not (value := value or options.get("value")):
        raise InputError("Revenue needs the column that holds a line's value. Give --value.")
    with run.attach(executor):
        matching = executor.download_table(select_matching_rules(executor, run, rule_filter))
    rules = executor.materialize(
        load_query(
            "analysis/revenue_rules",
            rule_literals=encode_rules(executor, restored, restored.items),
            matching=matching,
            origin="cpir_rules" if rule_filter.kind == "cpir" else "rules",
        )
    )
    with reopen_source(
        executor, run, record, origin, note, uses_cache=False, value=value
    ) as reopened:
        set_revenue = _sum_revenue(executor, reopened.source, restored.items, rules)
    return load_query(
        "analysis/rules_with_revenue",
        matching=matching,
        revenue_rules=rules,
        set_revenue=set_revenue,
        min_revenue=min_revenue,
        sign=0 if sort != "revenue" else 1 if rule_filter.reverse else -1,
    )


def _sum_revenue(executor: Executor, source: Source, items: Table, rules: Table) -> Table:
    sets = executor.materialize(load_query("analysis/revenue_sets", revenue_rules=rules))
    members = executor.materialize(
        load_query("analysis/revenue_items", items=items, revenue_sets=sets)
    )
    conditions = executor.materialize(load_query("analysis/conditions", sets=sets, items=items))
    present_items = executor.materialize(load_query("analysis/present_items", revenue_sets=sets))
    subtotals, counts = None, []
    for purchases in read_purchase_batches(executor, source, members):
        lines = executor.materialize(load_query("analysis/line_values", purchases=purchases))
        counts += executor.fetch_rows(build_select(_VALUE_COUNTS, lines=lines))
        matches = load_query(
            "analysis/matches",
            baskets=executor.materialize(build_select(_BASKETS, line_values=lines)),
            conditions=conditions,
            extra_condition=build_expression(_LACKS_NEGATED_ITEM),
        )
        revenue = load_query(
            "analysis/revenue", matches=matches, present_items=present_items, line_values=lines
        )
        with executor.keep_join_order():
            subtotals = executor.append(subtotals, revenue)
    line_count, value_count = map(sum, zip(*counts, strict=True))
    if line_count and not value_count:
        column = source.options.value
        raise InputError(f"--value {column} holds no number. Name the column of a line's revenue.")
    return executor.download_table(build_select(_TOTALS, subtotals=subtotals))
