"""Settles the layout and the role of each column, and says what was found."""

from collections.abc import Sequence

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.inference.attributes import choose_attributes
from sqlmine.inference.basket_sample import BasketSample, sample_baskets
from sqlmine.inference.column_statistics import Columns, count_all_cells
from sqlmine.inference.context import (
    ContextCandidates,
    infer_context,
    list_candidates,
    resolve_controls,
)
from sqlmine.inference.decimal_sign import infer_decimal_sign
from sqlmine.inference.layouts import choose_layout
from sqlmine.inference.one_hot import find_nonzero_cells
from sqlmine.inference.parsed_copy import cache_source_rows
from sqlmine.inference.validation import find_plausible_items, list_key_witnesses, validate_key
from sqlmine.readers.cells import is_nested, is_text
from sqlmine.readers.limits import check_width
from sqlmine.readers.names import (
    find_column,
    find_columns_with_role,
    find_numbered_items,
    format_names,
    is_identifier,
)
from sqlmine.readers.nonzero_cells import NonzeroCells
from sqlmine.readers.options import format_option
from sqlmine.readers.source import Source

# What a row is, and the options that are printed beside --basket.
_LAYOUT_DESCRIPTIONS = {
    "lines": ("a row for each item of a basket", ("item", "quantity", "label", "category")),
    "baskets": ("a row for each basket, listing its items", ("item", "split", "columns")),
    "columns": ("a row for each basket, a column for each attribute", ()),
}
_LAYOUTS_OF_OPTION = {
    "item": ("lines", "baskets"),
    "quantity": ("lines",),
    "label": ("lines",),
    "value": ("lines",),
    "split": ("baskets",),
    "category": ("lines",),
    "category_map": ("lines", "baskets"),
    "columns": ("columns", "baskets"),
    "cut": ("columns",),
    "counts": ("columns",),
}


def check_columns(source: Source) -> None:
    """Spell each column that an option names as the source does."""
    options, columns = source.options, source.types
    for option in ("basket", "columns"):
        names = [find_column(f"--{option}", name, columns) for name in getattr(options, option)]
        source.update_options(**{option: tuple(dict.fromkeys(names))})
    for option in ("item", "quantity", "label", "value", "category", "date", "customer"):
        name = getattr(options, option)
        declined = name == "none" and option in ("quantity", "label", "date", "customer")
        if name and not declined and not (option == "category" and options.category_map):
            source.update_options(**{option: find_column(f"--{option}", name, columns)})


def infer_layout(executor: Executor, source: Source) -> None:
    """Infers the roles from names and the first rows, and validates them on whole baskets."""
    check_width(len(source.types), source.options)
    find_nonzero_cells(executor, source)
    resolve_controls(executor, source)
    columns, options = Columns(executor, source), source.options
    roles = ("basket", "item", "label", "columns")
    source.inferred_roles = frozenset(role for role in roles if not getattr(options, role))
    layout = options.layout or choose_layout(columns)
    source.update_options(layout=layout)
    if layout != "columns":
        source.nonzero_cells = NonzeroCells(source.nonzero_cells.indices)
    for option, layouts in _LAYOUTS_OF_OPTION.items():
        given = getattr(options, option) not in (None, (), False, "none")
        if given and layout not in layouts and not (option == "category" and options.category_map):
            raise InputError(
                f"--{option.replace('_', '-')} does not apply to the {layout} layout. "
                f"Leave it out, or give --layout {layouts[0]}."
            )
    if layout == "lines":
        _infer_line_roles(source, columns)
    elif layout == "baskets":
        _infer_list_roles(source, columns)
    else:
        choose_attributes(source, columns)
    candidates, sample = _validate_roles(source, columns)
    _announce_layout(source)
    infer_context(source, candidates, sample)
    amounts = [source.options.quantity, source.options.value]
    texts = [name for name in source.types if name in amounts and is_text(source.types[name])]
    if texts and not source.options.decimal:
        cells = count_all_cells(executor, cache_source_rows(executor, source), texts)
        infer_decimal_sign(executor, source, cells, texts, texts)


def _validate_roles(source: Source, columns: Columns) -> tuple[ContextCandidates, BasketSample]:
    """One sample of whole baskets serves the checks of the key and the item, and the context."""
    executor, options = columns.executor, source.options
    candidates = list_candidates(columns)
    names = candidates.list_sampled(options, source.types)
    if witnesses := list_key_witnesses(source, candidates.unused):
        names += [*witnesses[1:], *candidates.dates]
    has_other_item = options.label in source.types or bool(candidates.unused)
    item = options.item if "item" in source.inferred_roles and source.layout == "lines" else None
    items = [item] if item and has_other_item else []
    names = list(dict.fromkeys([*names, *items]))
    if names:
        cache_source_rows(executor, source, *names)
    sample = sample_baskets(executor, source, options.basket, names, items, candidates.dates)
    if item and has_other_item and sample.variation[item].is_line_number:
        source.notes.append(f"Left out {item}: it numbers the lines of a basket.")
        columns.plain.remove(item)
        columns.scalars.remove(item)
        source.parsed_rows = None
        source.update_options(**dict.fromkeys(source.inferred_roles & {"item", "label"}))
        _infer_line_roles(source, columns)
        return _validate_roles(source, columns)
    if witnesses:
        validate_key(executor, source, sample, witnesses)
    return candidates, sample


def _infer_line_roles(source: Source, columns: Columns) -> None:
    options = source.options
    items = (
        [options.item]
        if options.item
        else find_columns_with_role("item", columns.without(*options.basket))
    )
    basket = options.basket or source.order_key or _choose_basket_key(columns.without(*items))
    if len(items) > 1 and basket:
        items = find_plausible_items(columns, basket, items) or items
    item = _choose_only("item", [name for name in source.types if name in items])
    quantity = options.quantity or _choose_only(
        "quantity", find_columns_with_role("quantity", columns.without(item, *basket))
    )
    # What names leave open goes by position: basket, item, quantity.
    rest = columns.without(item, *basket, quantity, options.label, options.value)
    if not basket and (len(rest) == (1 if item else 2) or rest[:1] == ["column1"]):
        basket = (rest.pop(0),)
    if not item and (len(rest) == 1 or rest == ["column2", "column3"]):
        item = rest.pop(0)
    if not quantity and rest == ["column3"] and columns.sample["column3"].is_whole:
        quantity = "column3"
    if not basket or not item or item in basket or item in columns.lists:
        role = "item" if basket else "basket"
        likely = find_plausible_items(columns, basket, rest)[:1] if basket else []
        example = "".join(f", such as {format_option('item', name)}" for name in likely)
        raise InputError(
            f"Cannot tell which column names the {role} of a line. Give --{role}{example}. "
            f"The columns are {format_names(columns.plain)}."
        )

    label = options.label
    if not (label or options.category or options.category_map) and find_columns_with_role(
        "item", [item]
    ):
        texts = [name for name in rest if is_text(source.types[name])]
        label = next(iter(find_columns_with_role("label", texts)), None)
    table = source.item_tables.get(item)
    if table and table.label and not (label or options.category or options.category_map):
        label = table.prefix + table.label
    source.update_options(basket=basket, item=item, quantity=quantity, label=label)


def _infer_list_roles(source: Source, columns: Columns) -> None:
    options = source.options
    orders = find_columns_with_role("order", columns.without(options.item, *options.columns))
    # A lone column named `basket` holds the items.
    has_key = len(orders) == 1 and len(source.types) > 1
    basket = options.basket or (tuple(orders) if has_key else ())
    item = options.item
    spread = options.columns or (() if item else tuple(find_numbered_items(columns.plain)))
    if not item and not spread:
        rest = columns.without(*basket, *source.context_columns)
        cells = [name for name in rest if not is_identifier(name)] or rest
        if columns.lists or options.split or len(cells) == 1:
            if len(cells) > 1 and not columns.lists:
                cells = [name for name in cells if not columns.sample[name].is_whole] or cells
            cells = columns.lists or cells
            item = _choose_only("item", find_columns_with_role("item", cells) or cells)
        else:
            spread = tuple(cells)
    if not item and not spread:
        raise InputError("Cannot tell which column lists the items. Give --item.")
    if item in columns.lists and is_nested(source.types[item].expressions[0]):
        raise InputError(
            f"The lists in {item!r} hold records, not items. Load the file, and pick out the "
            "items with --query."
        )
    source.update_options(basket=basket, item=item, columns=spread)


def _choose_basket_key(names: list[str]) -> tuple[str, ...]:
    if order := _choose_only("basket", find_columns_with_role("order", names)):
        return (order,)
    person = _choose_only("basket", find_columns_with_role("person", names))
    if person and (dates := find_columns_with_role("date", names)):
        raise InputError(
            f"A basket could be all that one {person!r} took, or one visit. Give "
            f"{format_option('basket', person)} for the first, or "
            f"{format_option('basket', person)} {format_option('basket', dates[0])} for the second."
        )
    return (person,) if person else ()


def _choose_only(option: str, candidates: Sequence[str]) -> str | None:
    if len(candidates) > 1:
        choices = " or ".join(format_option(option, name) for name in candidates[:10])
        raise InputError(f"More than one column could be the {option}. Give {choices}.")
    return candidates[0] if candidates else None


def _announce_layout(source: Source) -> None:
    meaning, shown = _LAYOUT_DESCRIPTIONS[source.layout]
    flags = [
        format_option("layout", source.layout),
        *(format_option("basket", key) for key in source.options.basket),
    ]
    for option in shown:
        if value := getattr(source.options, option):
            flags.append(
                format_option(option, value if isinstance(value, str) else ",".join(value))
            )
    source.notes.append(f"Found {meaning}: {' '.join(flags)}")
