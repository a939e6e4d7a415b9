"""The lines and baskets layouts as one relation, with a row for each basket and item."""

from collections.abc import Sequence

from sqlglot import exp

from sqlmine.engines.sql import build_expression, load_query, quote_column
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.inference.basket_key import build_basket_key, read_code
from sqlmine.readers.cells import (
    MISSING,
    SPACES,
    as_text,
    is_missing,
    is_number,
    parse_number,
    strip_float_suffix,
    trim_text,
)
from sqlmine.readers.names import find_columns_with_role
from sqlmine.readers.source import Source
from sqlmine.transactions.shape import BasketSchema

ItemNames = Sequence[str | None]

# A list that pandas or DuckDB wrote to CSV, whose quoted items may hold commas: ['tea', 'jam'].
_PRINTED_LIST = """coalesce(
    CASE WHEN $cell LIKE '[%]' THEN TRY_CAST($cell AS VARCHAR[]) END, $otherwise
)"""
# Brackets around a whole cell, as in {tea,jam}, and the quotes within them, are no part of an item.
_SPLIT_CELL = """CASE
    WHEN regexp_matches($cell, $quoted_list) THEN string_split(
        regexp_replace(regexp_replace($cell, $list_ends, '', 'g'), $between_items, $marker, 'g'),
        $marker
    )
    WHEN $cell LIKE '{%}' OR $cell LIKE '[%]' OR $cell LIKE '(''%)' THEN list_transform(
        string_split(trim($cell, '{}[]()'), $delimiter), LAMBDA part: trim(part, ' ''"')
    )
    ELSE string_split($cell, $delimiter)
END"""
# In a list whose items are all quoted, only a comma between quotes separates two.
_QUOTED_LIST_PATTERNS = {
    "quoted_list": r"""^[\[({]['"].*['"][\])}]$""",
    "list_ends": r"""^.['"]|['"].$""",
    "between_items": r"""['"] *[,;] *['"]""",
    "marker": "\x1f",
}
# Trimming is slow, and a line that names its item exactly needs none.
_KNOWN_OR_TRIMMED = "CASE WHEN $raw_value IN ($only) THEN $raw_value ELSE $trimmed END"


def build_basket_items(source: Source, only: ItemNames | None = None) -> exp.Query:
    """Cleaned rows of (basket, item, value), one for each item of a basket."""
    return load_query("transactions/lines", purchases=build_purchases(source, only))


def build_purchases(source: Source, only: ItemNames | None = None) -> exp.Query:
    """Cleaned rows of (basket, item, line_value), less returns. An item may repeat in a basket."""
    if source.layout == "columns":
        raise InputError("This needs order lines or lists of items, not the columns layout.")
    raw_value = as_text(exp.column("raw_value"))
    item: exp.Expr = exp.Trim(this=raw_value.copy(), expression=exp.convert(SPACES))
    is_selected: exp.Expr = exp.not_(is_missing(item, source.options.missing_words))
    if only is not None:
        is_selected = build_expression("$item IN ($only)", item=item, only=only)
        item = build_expression(_KNOWN_OR_TRIMMED, raw_value=raw_value, only=only, trimmed=item)
    raw = build_raw_lines(source, BasketSchema())
    named = load_query("transactions/named_lines", lines=raw, item=item, is_selected=is_selected)
    return net_returns(source, named)


def net_returns(source: Source, named: exp.Query) -> exp.Query:
    """`named` is as in queries/transactions/named_lines.sql."""
    if not has_quantity(source):
        return named
    # Only an item that is a category holds several products.
    is_category = source.options.category or source.options.category_map
    product = [build_product_code()] if is_category else []
    return load_query("transactions/netted", lines=named, product=product)


def build_product_code() -> exp.Expr:
    """What a return and the purchase that it cancels have in common."""
    return strip_float_suffix(build_expression("trim(product, $spaces)", spaces=SPACES))


def build_raw_lines(source: Source, shape: BasketSchema, listed: Table | None = None) -> exp.Query:
    """`listed` holds the rows of `build_basket_lists`, where they are kept in a table."""
    if source.layout == "lines":
        raw = _build_order_lines(source, shape)
    else:
        entries = load_query(
            "transactions/unlisted",
            listed=listed or build_basket_lists(source, shape),
            basket_columns=shape.carried_columns,
        )
        raw = _bind_lines(
            entries,
            shape.carried_columns,
            basket=exp.column("basket"),
            raw_value=exp.column("raw_value"),
        )
    if source.categories:
        return load_query(
            "transactions/categorised",
            categories=source.categories,
            lines=raw,
            basket_columns=shape.carried_columns,
            item=trim_text(exp.column("raw_value")),
            code=strip_float_suffix(trim_text(exp.column("raw_value"))),
        )
    return raw


def build_basket_lists(source: Source, shape: BasketSchema) -> exp.Query:
    options = source.options
    items: exp.Expr
    if not options.item:
        items = exp.array(*(as_text(read_code(source, name)) for name in options.columns))
    elif source.types[options.item].is_type("array"):
        items = exp.cast(quote_column(options.item), "array<text>")
        if any(each.is_type("float", "double") for each in source.types[options.item].expressions):
            code = strip_float_suffix(exp.column("code"))
            items = build_expression(
                "list_transform($items, LAMBDA code: $code)", items=items, code=code
            )
    elif options.split:
        cell = as_text(quote_column(options.item))
        items = build_expression(
            _SPLIT_CELL, cell=cell, delimiter=options.split, **_QUOTED_LIST_PATTERNS
        )
        if source.is_local:
            items = build_expression(_PRINTED_LIST, cell=cell, otherwise=items)
    else:
        items = exp.array(as_text(read_code(source, options.item)))
    return load_query(
        "transactions/listed",
        rows=source.rows,
        basket=build_source_key(source),
        items=items,
        basket_columns=shape.source_cells,
    )


def build_source_key(source: Source) -> exp.Expr:
    return build_basket_key(source, source.options.basket)


def has_quantity(source: Source) -> bool:
    return source.options.quantity in source.types


def has_label(source: Source) -> bool:
    return source.options.label in source.types and not source.options.category_map


def _build_order_lines(source: Source, shape: BasketSchema) -> exp.Query:
    options = source.options
    assert options.item
    mined = options.category if options.category and not options.category_map else options.item
    cells = {
        "basket": build_source_key(source),
        "raw_value": read_code(source, mined),
        "product": as_text(quote_column(options.item)),
    }
    if options.label and has_label(source):
        cells["label"] = as_text(quote_column(options.label))
    if options.quantity and has_quantity(source):
        cell, quantity = quote_column(options.quantity), _read_amount(source, options.quantity)
        # A line that states no quantity still names its item.
        cells["quantity"] = build_expression("coalesce($quantity, 1)", quantity=quantity)
        if not is_number(source.types[options.quantity]):
            cells["unreadable"] = build_expression(
                "CASE WHEN $quantity IS NULL THEN CASE WHEN NOT $is_missing THEN $cell END END",
                quantity=quantity,
                is_missing=is_missing(cell, (*MISSING, *options.missing)),
                cell=as_text(cell),
            )
    if options.value:
        value = _read_amount(source, options.value)
        # NaN is no value.
        cells["value"] = build_expression(
            "CASE WHEN $value - $value = 0 THEN $value END", value=value
        )
        if "quantity" in cells and find_columns_with_role("price", [options.value]):
            cells["value"] *= cells["quantity"]
    return _bind_lines(source.rows, shape.source_cells, **cells)


def _bind_lines(rows: exp.Query, basket_columns: list[exp.Expr], **cells: exp.Expr) -> exp.Query:
    absent = dict.fromkeys(("product", "label", "unreadable"), as_text(exp.null()))
    absent |= {"quantity": exp.convert(1), "value": exp.cast(exp.null(), "double")}
    return load_query(
        "transactions/raw_lines", rows=rows, basket_columns=basket_columns, **(absent | cells)
    )


def _read_amount(source: Source, name: str) -> exp.Expr:
    if is_number(source.types[name]):
        return exp.cast(quote_column(name), "double")
    return parse_number(as_text(quote_column(name)), source.options.decimal)
