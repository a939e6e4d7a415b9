"""The columns of the table `baskets` that describe a basket: date, customer and controls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from sqlmine.engines.sql import build_expression, quote_column
from sqlmine.inference.basket_key import clean_key
from sqlmine.readers.cells import as_text, is_integer
from sqlmine.readers.dates import is_temporal, parse_date
from sqlmine.readers.names import find_columns_with_role
from sqlmine.readers.source import Source

_CUSTOMER_HASH = "CASE WHEN $key IS NOT NULL THEN CAST(hash($key) >> 1 AS BIGINT) END"


@dataclass(frozen=True)
class ContextColumn:
    # As the user names it: a column of the source, or the text of a --control expression.
    name: str
    # In the table `baskets`.
    column: str


@dataclass(frozen=True)
class BasketContext:
    # A DATE, or NULL.
    date: ContextColumn | None = None
    # A BIGINT hash, or NULL if the customer is unknown.
    customer: ContextColumn | None = None
    # Each is a VARCHAR, or NULL.
    controls: tuple[ContextColumn, ...] = ()
    # An unused column that --category could mine, going by its name.
    category_column: str | None = None


@dataclass(frozen=True)
class BasketColumn:
    """A column of `baskets`: `convert` of the least `cell` among the rows of the basket.

    Converting after grouping does the slow part once for a basket, not once for a line.
    """

    name: str
    cell: exp.Expr
    convert: Callable[[exp.Expr], exp.Expr]


def plan_context(source: Source) -> tuple[BasketContext, tuple[BasketColumn, ...]]:
    options, columns = source.options, []

    def add_column(name: str, column: BasketColumn) -> ContextColumn:
        columns.append(column)
        return ContextColumn(name, column.name)

    def read_cell(name: str) -> exp.Expr:
        """Every engine has min() for these types, and for text."""
        is_ordered = is_integer(source.types[name]) or is_temporal(source.types[name])
        return quote_column(name) if is_ordered else as_text(quote_column(name))

    def hash_customer(cell: exp.Expr) -> exp.Expr:
        return build_expression(_CUSTOMER_HASH, key=clean_key(cell, options))

    def trim_control(cell: exp.Expr) -> exp.Expr:
        return build_expression("nullif(trim($value), '')", value=as_text(cell))

    date = customer = None
    if (name := options.date) and name in source.types:
        date_format = None if is_temporal(source.types[name]) else options.date_format
        parse = partial(parse_date, date_format=date_format, is_local=source.is_local)
        date = add_column(name, BasketColumn("basket_date", read_cell(name), parse))
    if (name := options.customer) and name in source.types:
        customer = add_column(name, BasketColumn("customer_hash", read_cell(name), hash_customer))
    controls = []
    for index, (name, tree) in enumerate(source.controls.items(), 1):
        cell = read_cell(name) if name in source.types else as_text(tree)
        controls.append(add_column(name, BasketColumn(f"control_{index}", cell, trim_control)))
    return BasketContext(date, customer, tuple(controls), _find_category_column(source)), tuple(
        columns
    )


def _find_category_column(source: Source) -> str | None:
    options = source.options
    if source.layout != "lines" or options.category or options.category_map:
        return None
    unused = [name for name in source.types if name not in (options.item, *source.controls)]
    return next(iter(find_columns_with_role("category", unused)), None)
