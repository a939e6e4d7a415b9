"""Checks inferred roles against whole baskets, and finds plausible roles to suggest."""

from collections.abc import Sequence

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, quote_column
from sqlmine.errors import InputError
from sqlmine.inference.basket_sample import BasketSample, sample_baskets
from sqlmine.inference.column_statistics import Columns
from sqlmine.readers.cells import as_text
from sqlmine.readers.names import has_any_role
from sqlmine.readers.options import format_option
from sqlmine.readers.source import Source

_MAX_CANDIDATES = 30
# Fewer rows than this may all differ by chance.
_MIN_UNIQUE_ROWS = 20
_HAS_TIME = "SELECT count(*) FROM $rows AS source_rows WHERE $cell LIKE '%:%'"


def list_key_witnesses(source: Source, names: Sequence[str]) -> list[str]:
    """The stores and customers among `names`, if the key is an inferred order number.

    A customer's basket may well span stores, and a key that the user gives stands.
    """
    key = source.options.basket
    is_order = key and not has_any_role(key[0], "person") and source.layout != "columns"
    if not (is_order and "basket" in source.inferred_roles):
        return []
    return [*key, *(name for name in names if has_any_role(name, "store", "person"))]


def validate_key(
    executor: Executor, source: Source, sample: BasketSample, witnesses: Sequence[str]
) -> None:
    """Refuses a key that spans stores, days or customers, as receipt numbers that restart do."""
    key, *others = witnesses
    varying = [name for name, each in sample.variation.items() if not each.is_constant]
    stores = {
        sample.variation[name].partition_hash: name
        for name in reversed(varying)
        if name in others and has_any_role(name, "store")
    }
    # One constant date is the order's. The others may be those of its lines.
    dates = [name for name in sample.date_formats if has_any_role(name, "date")][:1]
    dates = dates if set(sample.date_formats) <= set(varying) else []
    spanned = [*reversed(stores.values()), *dates] or [n for n in varying if n in others][:1]
    if not spanned:
        return
    parts = [_name_day(executor, source, name) if name in dates else name for name in spanned]
    variation = sample.variation[spanned[0]]
    raise InputError(
        f"{key!r} does not seem to identify a basket: in {variation.varying_count:,} of "
        f"{variation.basket_count:,} baskets checked, its rows differ in {spanned[0]!r}. Give "
        f"{' '.join(format_option('basket', name) for name in [*parts, key])} if its numbers "
        "restart, or "
        f"{format_option('basket', key)} to keep such rows in one basket."
    )


def find_plausible_items(columns: Columns, key: Sequence[str], names: Sequence[str]) -> list[str]:
    """Those of `names` that vary within a basket and recur between baskets, the likeliest first."""
    first_rows = columns.sample
    names = [
        name
        for name in names
        if not first_rows[name].is_flag
        and not first_rows[name].distinct_count == first_rows[name].row_count >= _MIN_UNIQUE_ROWS
        and not has_any_role(name, "measure", "quantity", "date")
    ][:_MAX_CANDIDATES]
    variation = sample_baskets(columns.executor, columns.source, key, names, names).variation
    plausible = [
        name
        for name, each in variation.items()
        if not (each.is_line_number or (each.is_constant and each.multiline_count))
    ]
    return sorted(
        plausible,
        key=lambda name: (not has_any_role(name, "item"), -first_rows[name].distinct_count),
    )


def _name_day(executor: Executor, source: Source, name: str) -> str:
    """The lines of one basket may differ in their time of day."""
    query = build_select(_HAS_TIME, rows=source.rows, cell=as_text(quote_column(name)))
    return f"date({name})" if executor.fetch_value(query) else name
