"""Decides, from all values of a table, which columns are flags and what a blank means."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, quote_column
from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import ColumnStatistics
from sqlmine.readers.cells import FALSE, TRUE, as_text
from sqlmine.readers.options import format_option
from sqlmine.readers.source import Source
from sqlmine.transactions.attributes import Attribute, Value

# Alone in a column, these may be codes for something else, as F is for female and ON for Ontario.
_AMBIGUOUS_WORDS = {"f", "n", "on", "off", "si", "non"}
# These have no opposite but a blank.
_CHECKMARKS = {"x", "✓", "✔"}

ColumnValues = Sequence[tuple[Attribute, Sequence[Value]]]


def assign_items(source: Source, columns: ColumnValues) -> None:
    """Sets each attribute's `kind`, and gives each of its values an item."""
    options = source.options
    words = {each.name: _list_words(values) for each, values in columns}
    opposed = {word for each in words.values() if _has_both_values(each) for word in each}
    flags: dict[str, bool] = {}
    for attribute, values in columns:
        own_words, has_blank = words[attribute.name], any(not value.text for value in values)
        is_count = options.counts and all(v.is_missing or v.number is not None for v in values)
        is_code = own_words <= _AMBIGUOUS_WORDS - opposed and len(own_words) == 1
        is_checkbox = has_blank and own_words <= set(TRUE)
        is_boolean = _is_boolean(own_words) and (is_checkbox or not is_code)
        if own_words and not attribute.cuts and (is_count or is_boolean):
            attribute.kind, flags[attribute.name] = "flag", has_blank
    # A table that never says no can only mean it by a blank.
    says_no = any(words[name] & set(FALSE) for name in flags)
    if options.blank is None and any(flags.values()) and (options.counts or not says_no):
        source.update_options(blank="absent")
        source.notes.append("A blank in a yes/no column means no (--blank).")
    blank = source.options.blank
    for attribute, values in columns:
        is_checkmark = blank is None and words[attribute.name] <= _CHECKMARKS
        attribute.assign_items(values, blank == "absent" or is_checkmark)


def refuse_stray_flag(
    executor: Executor,
    source: Source,
    statistics: Mapping[str, ColumnStatistics],
    columns: ColumnValues,
) -> None:
    """One typing error must not turn a flag into categories."""
    others_are_flags = sum(each.is_flag for each in statistics.values()) * 2 >= len(statistics) - 1
    for attribute, values in columns:
        name, words = attribute.name, _list_words(values)
        # Elsewhere, a rare 2 among 0 and 1 is a count.
        is_suspect = others_are_flags or not statistics[name].number_count
        if not (statistics[name].is_nearly_flag and is_suspect):
            continue
        stray = min(v.raw_value or "" for v in values if v.text.lower() in words - {*TRUE, *FALSE})
        if not _has_both_values(words & {*TRUE, *FALSE}):
            continue
        row = ""
        if source.is_local:
            is_stray = as_text(quote_column(name)).eq(exp.convert(stray))
            query = load_query("transactions/first_row", rows=source.relation, condition=is_stray)
            row = f" in data row {executor.fetch_value(query):,}"
        raise InputError(
            f"The yes/no column {name!r} holds {stray!r}{row}. Correct it, or give "
            f"{format_option('missing', stray)} to read it as unknown. To mine the column as "
            "categories, "
            "list the columns with --columns."
        )


def refuse_quantity_matrix(
    statistics: Mapping[str, ColumnStatistics], columns: ColumnValues
) -> None:
    """A pivot table of quantities is mostly zeros or blanks, and so are some tables of scores."""
    described = statistics.values()
    is_numeric = all(
        each.number_count == each.distinct_count and each.low >= 0 for each in described
    )
    if (
        not is_numeric
        or len(described) < 3
        or sum(e.high > 1 for e in described) * 2 <= len(described)
    ):
        return
    sparse_count = 0
    for attribute, values in columns:
        blank_count = sum(value.rows for value in values if value.is_missing)
        zero_count = sum(value.rows for value in values if value.number == 0)
        row_count = blank_count + statistics[attribute.name].row_count
        sparse_count += (blank_count + zero_count) * 3 >= row_count
    if sparse_count * 2 > len(described):
        raise InputError(
            "Every column holds numbers, with many zeros or blanks. Give --counts if they are "
            "quantities, so that above zero the item is present, or --no-counts to mine each value."
        )


def _list_words(values: Sequence[Value]) -> set[str]:
    return {value.text.lower() for value in values if not value.is_missing}


def _is_boolean(words: set[str]) -> bool:
    letters = {word for word in words if len(word) == 1 and word.isalpha()}
    # Letters from different pairs, such as f and n, are codes for something else.
    is_paired = any(letters <= set(pair) for pair in ("tf", "yn", "x"))
    return is_paired and words <= {*TRUE, *FALSE}


def _has_both_values(words: set[str]) -> bool:
    return _is_boolean(words) and not words.isdisjoint(TRUE) and not words.isdisjoint(FALSE)
