"""Encodes the lines and baskets layouts: one pass names the items, and one collects the baskets."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from sqlmine.cache.count_cache import CountCache
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, quote_column, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.errors import InputError
from sqlmine.formatting import format_count
from sqlmine.readers.cells import SPACES, as_text, normalize_text, strip_float_suffix
from sqlmine.readers.source import Source
from sqlmine.transactions.basket_loader import BasketLoader
from sqlmine.transactions.items import number_items
from sqlmine.transactions.line_grouping import LineGrouper, RawLines
from sqlmine.transactions.line_validation import build_rounded_key, validate_values
from sqlmine.transactions.raw_lines import has_label, has_quantity
from sqlmine.transactions.shape import BasketSchema

_UNLABELLED = "SELECT count(*), arg_min(item, item_id) FROM $items WHERE label = item"
_ITEM_KEYS = "SELECT CAST(raw_value AS VARCHAR) AS key, item_id FROM $item_ids WHERE lines > 0"


def encode_lines(
    executor: Executor,
    source: Source,
    ignore: Sequence[str],
    shape: BasketSchema,
    group: str | None,
    cache: CountCache,
) -> tuple[BasketLoader, Table, dict[str, int]]:
    """The baskets, the items and the load report."""
    lines = RawLines(executor, source, shape)
    appended = RawLines(executor, cache.appended_source, shape) if cache.appended_source else None
    if group and source.options.basket:
        _check_groups(executor, lines.query, group)
    raw_values = _restore_raw_values(cache, lines, appended)
    cleaned = executor.materialize(
        load_query(
            "transactions/cleaned_values",
            raw_values=_add_item_labels(executor, source, raw_values),
            spaces=SPACES,
            missing_words=source.options.missing_words,
            normalized=normalize_text(exp.column("trimmed_value")),
            code=strip_float_suffix(exp.column("item")),
        )
    )
    validate_values(executor, source, cleaned, ignore)
    report = _build_line_report(executor, source, cleaned)
    items = number_items(
        executor, load_query("transactions/named_items", cleaned_values=cleaned), ignore
    )
    item_ids = executor.materialize(
        load_query(
            "transactions/item_ids",
            cleaned_values=cleaned,
            items=items,
            keep_blanks=source.layout == "baskets",
            bitmask_size=shape.bitmask_size,
        )
    )
    cache.match_items(build_select(_ITEM_KEYS, item_ids=item_ids))
    [(kept, memory)] = executor.fetch_rows(
        load_query("transactions/line_budget", item_ids=item_ids)
    )
    item_count = executor.count_rows(items)
    if source.options.label in source.joined_columns:
        _note_unlabelled_items(executor, source, items, item_count)
    grouper = LineGrouper(
        lines, item_ids, item_count, bool(report.get("return_lines")), kept, memory
    )
    appended_baskets = None
    if appended and cache.appended_source:
        appended_baskets = replace(grouper, lines=appended).encode_all(cache.appended_share)
    loader = BasketLoader(
        grouper.encode_all,
        grouper.encode_holding,
        appended_baskets,
        executor.planner.max_partial_cost,
    )
    return loader, items, report | {"kept_lines": kept, "items": item_count}


def _restore_raw_values(cache: CountCache, lines: RawLines, appended: RawLines | None) -> Relation:
    if entry := cache.entries.get("raw_values"):
        return entry.rows
    if appended and (outdated := cache.outdated_entries.get("raw_values")):
        parts = union_all([outdated.rows, _count_raw_values(appended)])
        table = cache.executor.materialize(load_query("cache/merged_raw_values", raw_values=parts))
    else:
        table = _count_raw_values(lines)
    cache.put("raw_values", table)
    return table


def _count_raw_values(lines: RawLines) -> Table:
    """Grouping by the item alone, with nothing to add up, is several times faster."""
    source = lines.source
    reads_label = has_label(source) and not source.label_table
    keys = ["raw_value", "label"] if reads_label else ["raw_value"]
    quantity, no_text = exp.column("quantity"), as_text(exp.null())

    def count_where(condition: exp.Expr) -> exp.Expr | int:
        counted = exp.case().when(condition, exp.column("basket"))
        return exp.Count(this=counted) if has_quantity(source) else 0

    raw_values = load_query(
        "transactions/raw_values",
        lines=lines.query,
        keys=[exp.column(key) for key in keys],
        label=exp.column("label") if reads_label else no_text,
        returns=count_where(quantity < 0),
        rounded_key=build_rounded_key(source),
        zeros=count_where(quantity.eq(0)),
        unreadable=exp.Min(this=exp.column("unreadable")) if has_quantity(source) else no_text,
    )
    return lines.executor.download_table(raw_values)


def _add_item_labels(executor: Executor, source: Source, raw_values: Relation) -> Relation:
    table = source.label_table
    if not table:
        return raw_values
    assert table.key and source.options.label
    labels = build_select(
        "SELECT $item_key AS item_key, $label AS label FROM $rows",
        item_key=quote_column(table.key),
        label=quote_column(source.options.label.removeprefix(table.prefix)),
        rows=table.rows,
    )
    return executor.download_table(
        load_query("transactions/labelled_values", raw_values=raw_values, labels=labels)
    )


def _note_unlabelled_items(
    executor: Executor, source: Source, items: Table, item_count: int
) -> None:
    [(count, example)] = executor.fetch_rows(build_select(_UNLABELLED, items=items))
    if count:
        source.notes.append(
            f"Shown by code, since {source.options.label} gives no other name: {count:,} of "
            f"{format_count(item_count, 'item')}, such as {example!r}."
        )


def _build_line_report(executor: Executor, source: Source, cleaned: Table) -> dict[str, int]:
    [counts] = executor.fetch_rows(load_query("transactions/line_report", cleaned_values=cleaned))
    lines, without_basket, without_item, zeros, returns, lookalikes = counts
    if source.layout == "baskets":
        return {
            "lines": lines - without_item - without_basket,
            "lines_without_basket": without_basket,
            "lookalike_lines": lookalikes,
        }
    return {
        "lines": lines,
        "lines_without_basket": without_basket,
        "lines_without_item": without_item,
        "zero_quantity_lines": zeros,
        "return_lines": returns,
        "lookalike_lines": lookalikes,
    }


def _check_groups(executor: Executor, lines: exp.Query, group: str) -> None:
    if split := executor.fetch_value(load_query("transactions/split_baskets", lines=lines)):
        raise InputError(
            f"{split:,} basket(s) have lines with different values of {group!r}. Group by a column "
            "that describes the whole basket, or add this one to --basket."
        )
