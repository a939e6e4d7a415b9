"""Recounts every rule in each group of baskets, and tests the differences."""

from dataclasses import replace

from sqlglot import exp

from sqlmine.analysis.source import (
    NoteHandler,
    SourceOverride,
    add_run_items,
    encode_rules,
    reopen_source,
    restore_run,
)
from sqlmine.counting.bitmap_counter import BitmapCounter
from sqlmine.counting.bitmaps import Groups
from sqlmine.counting.dataset_statistics import compute_statistics
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError, LimitError
from sqlmine.formatting import format_count
from sqlmine.store.listings import select_redundant_cpir_rules
from sqlmine.store.stored_run import StoredRun
from sqlmine.transactions.encoding import encode_baskets

MAX_GROUPS = 250

_SIZES = (
    "SELECT grp, CAST(sum(weight) AS BIGINT) AS baskets FROM $baskets GROUP BY grp LIMIT $limit"
)
_PUBLIC_COLUMNS = (
    "SELECT * EXCLUDE (itemset, negation_count, is_redundant, is_productive, position) "
    "FROM $differences"
)
_NUMBERED = "SELECT row_number() OVER (ORDER BY grp) - 1 AS group_number, * FROM $sizes"


def compare(
    executor: Executor,
    run: StoredRun,
    by: str,
    include_all: bool,
    origin: SourceOverride,
    note: NoteHandler,
) -> exp.Query:
    """The significant differences, once for an itemset, or each rule in each group."""
    restored = restore_run(executor, run)
    record = restored.record
    with reopen_source(executor, run, record, origin, note, by=by) as reopened:
        assert reopened.grouping
        column, inputs = reopened.grouping.column, reopened.grouping.inputs
        baskets = encode_baskets(
            executor,
            reopened.source,
            group=column,
            bitmask_size=executor.planner.bitmask_size,
            cache=reopened.open_cache(),
        )
        basket_groups, groups = _number_groups(executor, baskets.baskets, by)
        items = add_run_items(executor, restored, baskets.items)
        rules = executor.materialize(
            load_query(
                "analysis/compared_rules",
                rule_literals=encode_rules(executor, restored, items),
                redundant_cpir_rules=select_redundant_cpir_rules(
                    restored.rules, restored.cpir_rules
                ),
                items=items,
                group_inputs=exp.convert([name.lower() for name in inputs]),
            )
        )
        sets = executor.materialize(load_query("analysis/compared_sets", compared_rules=rules))
        statistics = compute_statistics(executor, replace(baskets, items=items))
        set_counts = BitmapCounter(
            executor, statistics, baskets.loader.load_all(), groups
        ).count_sets(sets)
    rule_count = executor.count_rows(rules)
    note(f"Compared {format_count(rule_count, 'rule')} across {groups.count} values of {by}.")
    tables = load_query(
        "analysis/group_tables",
        compared_rules=rules,
        compared_sets=sets,
        set_counts=set_counts,
        basket_groups=basket_groups,
    )
    tests = load_query("analysis/group_tests", tables=tables)
    differences = load_query(
        "analysis/differences",
        tested=load_query("statistics/fisher", rules=tests),
        compared_rules=rules,
        group_total=groups.count,
        alpha=float(record.settings.alpha),
    )
    if not include_all:
        differences = load_query(
            "analysis/listed_differences", differences=differences, group_total=groups.count
        )
    return build_select(_PUBLIC_COLUMNS, differences=differences).order_by("position")


def _number_groups(executor: Executor, baskets: Table, by: str) -> tuple[Table, Groups]:
    """Baskets with a blank make a group of their own, the last."""
    sizes = executor.download_table(build_select(_SIZES, baskets=baskets, limit=MAX_GROUPS + 1))
    table = executor.materialize(build_select(_NUMBERED, sizes=sizes))
    count = executor.count_rows(table)
    if count > MAX_GROUPS:
        raise LimitError(
            f"--by {by} makes more than {MAX_GROUPS} groups. Give a coarser column or expression."
        )
    if count < 2:
        raise InputError(f"Every basket has the same {by}. Give --by a column that splits them.")
    number = exp.case("grp")
    named = build_select("SELECT grp, group_number FROM $sizes WHERE grp IS NOT NULL", sizes=table)
    for name, group_number in executor.fetch_rows(named):
        number.when(exp.convert(name), exp.convert(group_number), copy=False)
    return table, Groups(number.else_(exp.convert(count - 1)), count)
