"""Infers the layout, and stops where two readings are plausible."""

import re
from dataclasses import replace

from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import SAMPLE_ROWS, Columns, ColumnStatistics
from sqlmine.inference.validation import find_plausible_items
from sqlmine.readers.names import (
    find_columns_with_role,
    find_numbered_items,
    find_numbered_series,
    format_names,
    is_identifier,
)
from sqlmine.readers.options import format_option


def choose_layout(columns: Columns) -> str:
    """Options, names and types decide where they can, which spares reading a sample."""
    if columns.source.condition is not None:
        # --where may leave one line of each basket, which would look like an attribute table.
        columns = Columns(columns.executor, replace(columns.source, condition=None))
    options, plain = columns.source.options, columns.plain
    if options.split or options.item in columns.lists:
        return "baskets"
    if options.columns or options.cut or options.counts:
        return "columns"
    if len(columns.source.types) == 1:
        return "columns" if columns.mostly_flags else "baskets"
    if options.item or options.quantity or options.label or options.value:
        return "lines"

    orders, items = find_columns_with_role("order", plain), find_columns_with_role("item", plain)
    keys = [*options.basket] or orders or find_columns_with_role("person", plain)
    if find_columns_with_role("item", columns.lists) or (columns.lists and not (keys and items)):
        return _choose_with_lists(columns, keyed=bool(keys))
    spread = [columns.sample[name] for name in find_numbered_items(plain)]
    # Numbered columns of a few small numbers are the answers to a questionnaire.
    if any(not each.is_flag and (not each.number_count or each.high > 100) for each in spread):
        return "baskets"
    if not items:
        _refuse_ragged_series(columns)
    if keys and items:
        plain_lines = len(columns.scalars) <= 3 or (orders and is_identifier(items[0]))
        if plain_lines or options.basket or find_columns_with_role("quantity", plain):
            return "lines"
        return _choose_with_key_and_item(columns, keys[0], items[0], is_order=bool(orders))
    if columns.mostly_flags or len(plain) < 2:
        return "columns"
    if options.basket:
        return "lines"
    return _choose_by_first_column(columns, (keys or plain)[0], named_key=bool(keys))


def _choose_with_lists(columns: Columns, keyed: bool) -> str:
    if keyed or len(columns.scalars) < 4 or find_columns_with_role("item", columns.lists):
        return "baskets"
    raise InputError(
        f"Each row could be a basket in two ways. Give {format_option('item', columns.lists[0])} "
        "to mine "
        "that list, or --layout columns to mine the other columns."
    )


def _choose_with_key_and_item(columns: Columns, key: str, item: str, is_order: bool) -> str:
    """A table of students, one to a row, may well have a column named `course`."""
    keys = columns.sample[key]
    names_rows = is_order or is_identifier(key) or not (keys.is_flag or keys.is_nearly_flag)
    if not names_rows or columns.sample[item].is_flag:
        return "columns"
    if keys.distinct_count < keys.row_count:
        return "lines"
    # A remote source is only seen after --where.
    is_partial = keys.row_count >= SAMPLE_ROWS or (
        columns.source.options.where and not columns.source.is_local
    )
    if not is_partial or columns.mostly_flags:
        return "columns"
    # The first rows of a large, shuffled table need not repeat a key.
    if is_order:
        return "lines"
    raise _build_ambiguity_error(columns, key)


def _choose_by_first_column(columns: Columns, key: str, named_key: bool) -> str:
    keys, width = columns.sample[key], len(columns.scalars)
    others = columns.without(key, *find_columns_with_role("quantity", columns.plain))
    items = find_columns_with_role("item", others)
    if keys.is_flag or keys.is_nearly_flag or not others:
        return "columns"
    identifier = named_key or is_identifier(key)
    coded = identifier or (
        keys.code_count == keys.distinct_count and not find_columns_with_role("date", [key])
    )
    second = columns.sample[others[0]]
    if all(re.fullmatch(r"(column)?\d+", name) for name in columns.scalars):
        keyed = coded and (width == 2 or (width == 3 and keys.repeats))
        if keyed and not second.number_count and not second.is_flag:
            return "lines"
        _refuse_unnamed_columns(list(columns.sample.values()))
    one_role_known = items or identifier or find_columns_with_role("item", [key])
    if one_role_known and len(others) == 1 and width <= 3 and not second.is_flag:
        return "lines"
    narrow = width <= 5 and coded and keys.distinct_count * 50 > keys.row_count
    if keys.repeats and (named_key or narrow or (items and identifier)):
        raise _build_ambiguity_error(columns, key)
    return "columns"


def _refuse_unnamed_columns(unnamed: list[ColumnStatistics]) -> None:
    """Columns of words alone, or of whole numbers alone, may all hold items."""
    words = not any(each.number_count for each in unnamed)
    if (words or all(each.is_whole for each in unnamed)) and not any(e.is_flag for e in unnamed):
        raise InputError(
            "The columns have no names, and can be read in three ways. Give --layout baskets if a "
            "row lists items, --layout columns if each column is an attribute, or --layout lines "
            "if a row is a basket's key and one item."
        )


def _refuse_ragged_series(columns: Columns) -> None:
    """Columns such as DX1 to DX8, filled from the left, may list codes or repeat a measurement."""
    for names in find_numbered_series(columns.plain):
        first, last = columns.sample[names[0]], columns.sample[names[-1]]
        has_codes = first.is_whole or first.number_count < first.distinct_count
        is_ragged = last.row_count < 0.8 * first.row_count
        if has_codes and is_ragged and first.repeats and first.distinct_count > 5:
            raise InputError(
                f"The columns {names[0]!r} to {names[-1]!r} could list the items of a basket, or "
                "be attributes. Give --layout baskets "
                f"{format_option('columns', ','.join(names))} for the "
                "first, or --layout columns for the second."
            )


def _build_ambiguity_error(columns: Columns, key: str) -> InputError:
    items = find_plausible_items(columns, [key], columns.without(key))
    roles = (
        f"{format_option('basket', key)} {format_option('item', items[0])} (or the columns that "
        "fit)"
        if items
        else ""
    )
    return InputError(
        "A row could be one line of a basket, or a basket by itself. Give "
        f"{roles or 'the columns for --basket and --item'} for the first, or "
        f"--layout columns for the second. The columns are {format_names(columns.plain)}."
    )
