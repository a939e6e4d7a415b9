"""Counts and tests one item's partners from the source, where the run did not."""

from dataclasses import replace
from math import isqrt, log

from sqlglot import exp

from sqlmine.analysis.source import NoteHandler, SourceOverride, reopen_source
from sqlmine.counting.dataset_statistics import DatasetStatistics, count_items_by_key
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.findings.item_pairs import (
    Partners,
    compute_size_factors,
    describe_partners,
    rank_partners,
    select_items,
)
from sqlmine.statistics.expectations import fit_model_to_baskets
from sqlmine.statistics.hypotheses import collect_hypotheses, compute_q_values
from sqlmine.statistics.model import NullModel
from sqlmine.store.stored_run import StoredRun
from sqlmine.transactions.items import find_item


def count_item_pairs(
    executor: Executor, run: StoredRun, item: str, origin: SourceOverride, note: NoteHandler
) -> Table:
    """The rows of `item_pairs` for `item`, without substitutes."""
    record = run.record
    alpha = float(record.settings.alpha)
    with reopen_source(executor, run, record, origin, note) as reopened:
        baskets = reopened.encode_baskets(executor.planner.bitmask_size)
        item_id = find_item(executor, baskets.items, item)
        model = fit_model_to_baskets(executor, baskets, record.min_count)
        statistics = model.counter.statistics
        size_factors = compute_size_factors(
            executor, statistics, select_items(executor, statistics, min_count=1)
        )
        ranked = rank_partners(
            _count_cooccurrences(executor, statistics, item_id), size_factors, min_pair_count=1
        )
        partners = executor.materialize(
            build_select("FROM $ranked WHERE item_id = $item_id", ranked=ranked, item_id=item_id)
        )
        return describe_partners(
            model,
            Partners(partners, size_factors),
            _test_partners(model, partners, alpha),
            load_query("findings/no_substitutes"),
            alpha,
            literal_count=statistics.last_item,
        )


def _count_cooccurrences(
    executor: Executor, statistics: DatasetStatistics, item_id: int
) -> exp.Query:
    holds_item = build_expression("list_contains(items, $item_id)", item_id=item_id)
    if item_id <= statistics.bitmask_size:
        holds_item = build_expression("(item_bitmask & $bit) <> 0", bit=1 << (item_id - 1))
    holding = statistics.load_holding(build_select("SELECT $id AS item_id", id=item_id))
    baskets = build_select(
        "SELECT item_bitmask, items, weight, 0 AS group_number FROM $baskets WHERE $holds_item",
        baskets=holding.rows,
        holds_item=holds_item,
    )
    counts = count_items_by_key(
        executor,
        executor.materialize(baskets),
        key=exp.column("group_number"),
        key_count=1,
        last_item=statistics.last_item,
        bitmask_size=statistics.bitmask_size,
        row_count=holding.row_count,
        max_count=statistics.n,
        max_weight=holding.max_weight,
    )
    return load_query("analysis/item_cooccurrences", counts=counts, item_id=item_id)


def _test_partners(model: NullModel, partners: Table, alpha: float) -> exp.Query:
    """Corrects for every item that could have been a partner."""
    executor, statistics = model.counter.executor, model.counter.statistics
    # The model corrects for all pairs of this many items, which are at least `last_item` pairs.
    model = replace(model, frequent_item_count=isqrt(2 * statistics.last_item) + 2)
    unknown_ids = executor.materialize(load_query("statistics/unknown_ids", items=statistics.items))
    requested = load_query("analysis/partner_hypotheses", partners=partners)
    hypotheses = collect_hypotheses(model, requested, unknown_ids)
    return load_query(
        "statistics/pair_statistics",
        requests=hypotheses.requests,
        results=compute_q_values(model, hypotheses, alpha),
        control_names=model.build_control_names(),
        log_alpha=log(alpha),
    )
