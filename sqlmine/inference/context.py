"""Infers the context of a basket: its date, its customer and the columns that are controls."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import quote_column
from sqlmine.errors import InputError
from sqlmine.inference.basket_sample import BasketSample, Variation
from sqlmine.inference.column_statistics import Columns
from sqlmine.inference.row_filter import parse_row_expression
from sqlmine.readers.cells import is_integer, is_text
from sqlmine.readers.dates import DATE_PATTERNS, is_temporal
from sqlmine.readers.names import find_column, has_any_role
from sqlmine.readers.options import SourceOptions, format_option
from sqlmine.readers.source import Source

MAX_INFERRED_CONTROLS = 5
# An inferred control has at least this many baskets for each of its values, on average.
_MIN_BASKETS_PER_VALUE = 10
_MAX_CANDIDATES = 30
# With more candidates than this, the first rows rule out those that have many values.
_MAX_UNSCREENED_CANDIDATES = 6


def resolve_controls(executor: Executor, source: Source) -> None:
    """Fills `source.controls` from --control, which takes a column or a SQL expression."""
    for control in source.options.control:
        if control == "none":
            continue
        with suppress(InputError):
            name = find_column("--control", control, source.types)
            source.controls[name] = quote_column(name)
            continue
        if control.isidentifier():
            find_column("--control", control, source.types)
        source.controls[control] = parse_row_expression(executor, source, "--control", control)


@dataclass(frozen=True)
class ContextCandidates:
    """The columns that could fill each role. Those of a role that is given are not used."""

    unused: list[str]
    dates: list[str]
    customers: list[str]
    controls: list[str]

    def list_sampled(self, options: SourceOptions, types: Mapping[str, exp.DataType]) -> list[str]:
        """The columns that `infer_context` needs in its sample."""
        is_enabled = options.control != ("none",)
        dates = self.dates if is_enabled and not options.date else []
        if options.date and options.date in types and not options.date_format:
            dates = [] if is_temporal(types[options.date]) else [options.date]
        customers = self.customers if is_enabled and not options.customer else []
        return [*dates, *customers, *self.controls]


def list_candidates(columns: Columns) -> ContextCandidates:
    source, options = columns.source, columns.source.options
    mined = (options.item, options.quantity, options.label, options.value, options.category)
    used = {*mined, *options.columns}
    unused = [name for name in columns.scalars if name not in used and (name,) != options.basket]
    dates = [name for name in unused if name == options.date or _may_be_date(source, name)]
    customers = [name for name in unused if has_any_role(name, "person")]
    controls = []
    if not options.control and source.layout != "columns":
        excluded = (*customers, options.date, options.customer)
        controls = _screen_controls(columns, [name for name in unused if name not in excluded])
    return ContextCandidates(unused, dates, customers, controls)


def infer_context(source: Source, candidates: ContextCandidates, sample: BasketSample) -> None:
    """Settles --date, --customer and --control where they are not given, and prints them."""
    options, date_formats = source.options, sample.date_formats
    if sampled := candidates.list_sampled(options, source.types):
        variation = {name: sample.variation[name] for name in sampled}
        constant = [
            name for name, each in variation.items() if each.is_constant and each.distinct_count
        ]
        date = options.date or next((name for name in constant if name in date_formats), "none")
        if date in sampled and date not in date_formats:
            raise InputError(
                f"--date names {date!r}, whose values are not dates in any of the formats "
                f"{', '.join(DATE_PATTERNS)}. Give another column, or --date none."
            )
        customer = next((name for name in candidates.customers if name in constant), "none")
        controls = {
            name: variation[name] for name in candidates.controls if name not in date_formats
        }
        source.controls |= {name: quote_column(name) for name in _choose_controls(source, controls)}
        source.update_options(
            date=date,
            date_format=options.date_format or date_formats.get(date),
            customer=options.customer or customer,
            control=tuple(source.controls) or ("none",),
        )
    _announce_context(source)


def _may_be_date(source: Source, name: str) -> bool:
    data_type = source.types[name]
    is_named = has_any_role(name, "date") and (is_text(data_type) or is_integer(data_type))
    return (is_named or is_temporal(data_type)) and not has_any_role(name, "other_date")


def _screen_controls(columns: Columns, names: list[str]) -> list[str]:
    """Amounts are left out: they follow from a basket's items, and would explain any rule away."""
    types = columns.source.types
    names = [
        name
        for name in names
        if (
            is_text(types[name])
            or is_integer(types[name])
            or types[name].is_type("boolean", "enum")
        )
        and not has_any_role(name, "measure", "price", "quantity", "item", "label", "other_date")
    ]
    if len(names) > _MAX_UNSCREENED_CANDIDATES:
        sample = columns.sample
        names = [
            name
            for name in names
            if sample[name].distinct_count * 4 <= max(sample[name].row_count, 8)
        ]
    return sorted(names, key=lambda name: not has_any_role(name, "store"))[:_MAX_CANDIDATES]


def _choose_controls(source: Source, candidates: Mapping[str, Variation]) -> list[str]:
    by_partition: dict[int | None, str] = {}
    for name, each in candidates.items():
        # Where each basket has one line, a property of the item is constant too.
        is_basket_level = each.is_constant and (each.multiline_count or source.layout != "lines")
        has_few_values = 2 <= each.distinct_count <= each.basket_count / _MIN_BASKETS_PER_VALUE
        if is_basket_level and has_few_values:
            by_partition.setdefault(each.partition_hash, name)
    return list(by_partition.values())[:MAX_INFERRED_CONTROLS]


def _announce_context(source: Source) -> None:
    options, flags = source.options, []
    if options.date and options.date != "none":
        flags.append(format_option("date", options.date))
        if options.date_format not in (None, "y-m-d"):
            flags.append(f"--date-format {options.date_format}")
    if options.customer and options.customer != "none":
        flags.append(format_option("customer", options.customer))
    flags += [format_option("control", name) for name in source.controls]
    if flags:
        source.notes.append(f"Context of a basket: {' '.join(flags)}")
