"""Which columns of an attribute table are mined."""

import re

from sqlmine.engines.sql import build_select, quote_column
from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import SAMPLE_ROWS, Columns, ColumnStatistics
from sqlmine.readers.cells import is_nested, trim_text
from sqlmine.readers.names import find_columns_with_role, is_identifier
from sqlmine.readers.options import format_option
from sqlmine.readers.source import Source

# Fewer distinct values than this say little about whether a column names its rows.
_MIN_DISTINCT_VALUES = 20
_FIRST_VALUES = (
    "SELECT DISTINCT $value FROM (SELECT $cell FROM $rows AS source_rows LIMIT $n) AS head"
)


def choose_attributes(source: Source, columns: Columns) -> None:
    """Every column but the identifiers, unless --columns names them."""
    options = source.options
    nested = [name for name, kind in source.types.items() if is_nested(kind)]
    if wrong := [name for name in options.columns if name in nested]:
        raise InputError(f"--columns names {wrong[0]!r}, which holds lists or records. Drop it.")
    if options.columns:
        return
    sample = columns.sample
    for name, statistics in sample.items():
        if statistics.delimited_count * 3 >= statistics.distinct_count > 5:
            _refuse_multiple_choice(columns, name)
    identifiers = [
        name for name, statistics in sample.items() if _is_row_identifier(name, statistics)
    ]
    context = (options.date, options.customer, *source.controls)
    kept = [name for name in sample if name not in (*identifiers, *options.basket, *context)]
    if not kept:
        raise InputError(
            f"Every column of {source.description} looks like an identifier. If a row is one line "
            "of a basket, give --basket and --item. Otherwise name the attributes with --columns."
        )
    for left_out, reason in ((identifiers, "as identifiers"), (nested, "as lists or records")):
        if left_out:
            source.notes.append(f"Left out {reason}: {', '.join(left_out)} (--columns overrides).")
    keys = [name for name in identifiers if _is_key(name) and not sample[name].repeats]
    source.update_options(columns=tuple(kept), basket=options.basket or tuple(keys[:1]))


def _refuse_multiple_choice(columns: Columns, name: str) -> None:
    """A cell such as `a;b;c` shows by its parts: their number varies, and they recur."""
    cell = quote_column(name)
    query = build_select(
        _FIRST_VALUES, value=trim_text(cell), cell=cell, rows=columns.source.rows, n=SAMPLE_ROWS
    )
    values = sorted(value for (value,) in columns.executor.fetch_rows(query) if value)
    for delimiter in ";|,":
        lists = [re.split(f" *[{delimiter}] *", value.strip("[]{}")) for value in values]
        parts = [part for each in lists for part in each]
        if len(set(map(len, lists))) > 1 and len(set(parts)) < len(values) < len(parts):
            example = max(values, key=lambda value: value.count(delimiter))
            raise InputError(
                f"The column {name!r} seems to list several items in a cell, as in {example!r}. "
                f"Give {format_option('item', name)} --split '{delimiter}' to mine them, or name "
                "the "
                "attributes with --columns."
            )


def _is_row_identifier(name: str, statistics: ColumnStatistics) -> bool:
    if statistics.is_flag or statistics.distinct_count < 2:
        return False
    unique, has_many_values = (
        statistics.distinct_count == statistics.row_count,
        statistics.distinct_count >= _MIN_DISTINCT_VALUES,
    )
    is_numeric = statistics.number_count * 10 >= statistics.distinct_count * 9
    if _is_key(name):
        return unique or (has_many_values and statistics.distinct_count * 10 > statistics.row_count)
    if is_numeric:
        counts_up = (
            statistics.integer_count
            == statistics.distinct_count
            == statistics.high - statistics.low + 1
        )
        return unique and counts_up and (has_many_values or statistics.low in (0, 1))
    return has_many_values and statistics.distinct_count * 2 > statistics.row_count


def _is_key(name: str) -> bool:
    return bool(
        is_identifier(name)
        or find_columns_with_role("order", [name])
        or find_columns_with_role("person", [name])
    )
