"""Encodes the columns layout."""

import json
from collections import defaultdict
from collections.abc import Sequence

from sqlglot import exp

from sqlmine.cache.count_cache import CountCache
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError, LimitError
from sqlmine.inference.column_statistics import (
    ColumnStatistics,
    alias_cells,
    compute_statistics,
    count_cells,
    get_cell_column,
)
from sqlmine.inference.decimal_sign import infer_decimal_sign
from sqlmine.readers.names import is_identifier
from sqlmine.readers.options import format_cut_option
from sqlmine.readers.source import Source
from sqlmine.transactions import one_hot
from sqlmine.transactions.attributes import Attribute, Value
from sqlmine.transactions.basket_loader import BasketLoader, BasketTable, measure_baskets
from sqlmine.transactions.column_selection import (
    AttributeTable,
    NamedItems,
    cut_against_outcomes,
    drop_equivalent_columns,
)
from sqlmine.transactions.flags import assign_items, refuse_quantity_matrix, refuse_stray_flag
from sqlmine.transactions.items import number_items
from sqlmine.transactions.ranges import choose_cuts, name_ranges, parse_cuts
from sqlmine.transactions.raw_lines import build_source_key
from sqlmine.transactions.shape import BasketSchema

MAX_VALUES = 1000
# A numeric column with no more values than this is a set of categories, such as a rating.
_FEW_NUMBERS = 10
_ITEM_KEYS = "SELECT to_json([kind, attribute, item])::VARCHAR AS key, item_id FROM $items"


def encode_columns(
    executor: Executor, source: Source, named: NamedItems, shape: BasketSchema, cache: CountCache
) -> tuple[BasketLoader, Table, dict[str, int]]:
    """The baskets, the items and the load report."""
    extras = shape.build_outputs(lambda each: each.cell, build_source_key(source))
    attribute_rows = None
    if one_hot.is_one_hot(source):
        attributes = one_hot.build_flags(source)
    else:
        attribute_rows = _merge_rows(executor, source, shape, extras)
        attributes = _read_cells(executor, source, shape, attribute_rows, named)
    source.notes += _describe_attributes(source, attributes)

    items = number_items(executor, _build_named_items(attributes), named.ignored)
    ids: dict[str, dict[str, int]] = defaultdict(dict)
    for attribute, item, item_id in executor.fetch_rows(
        build_select("SELECT attribute, item, item_id FROM $items", items=items)
    ):
        ids[attribute][item] = item_id

    def encode_rows(part: Source, rows: Table | None) -> BasketTable:
        if rows is None:
            lists = one_hot.build_nonzero_rows(executor, part, ids, extras)
        else:
            decimal = source.options.decimal
            lists = load_query(
                "transactions/numbered_cells",
                attribute_rows=rows,
                item_ids=[each.item_id(ids[each.name], decimal) for each in attributes],
                columns=shape.columns,
            )
        baskets = load_query(
            "transactions/from_rows",
            lists=lists,
            bitmask_size=shape.bitmask_size,
            columns=shape.columns,
        )
        may_repeat = rows is None or any(each.cuts for each in attributes)
        return measure_baskets(executor, executor.materialize(shape.finish(baskets, may_repeat)))

    cache.match_items(build_select(_ITEM_KEYS, items=items), is_by_name=True)
    appended = None
    if part := cache.appended_source:
        is_one_hot = attribute_rows is None and one_hot.is_one_hot(part)
        appended = encode_rows(
            part, None if is_one_hot else _merge_rows(executor, part, shape, extras)
        )
    return (
        BasketLoader.from_table(encode_rows(source, attribute_rows), appended),
        items,
        {
            "columns": len(attributes),
            "missing_values": sum(each.rows[each.unknown] for each in attributes),
            "items": sum(len(ids[each.name].keys() - {each.unknown}) for each in attributes),
        },
    )


def _merge_rows(
    executor: Executor, source: Source, shape: BasketSchema, extras: list[exp.Expr]
) -> Table:
    """Identical rows are merged first, in the only pass over the source."""
    columns = source.options.columns
    query = load_query(
        "transactions/keyed_rows", rows=source.rows, cells=alias_cells(columns), extras=extras
    )
    if not shape.keyed:
        keys = [*map(get_cell_column, range(len(columns))), *shape.columns]
        query = load_query("transactions/distinct_rows", rows=query, columns=keys)
    return executor.materialize(query)


def _read_cells(
    executor: Executor, source: Source, shape: BasketSchema, rows: Table, named: NamedItems
) -> list[Attribute]:
    columns = source.options.columns
    cells = count_cells(executor, source, rows, columns)
    statistics = compute_statistics(executor, cells, columns)
    if not any(each.row_count for each in statistics.values()) and not shape.keyed:
        passing = " that passes --where" if source.options.where else ""
        raise InputError(f"There is no row with a value in {source.description}{passing}.")
    numeric = {name for name, each in statistics.items() if _is_measurement(source, name, each)}
    decimal = source.options.decimal
    infer_decimal_sign(executor, source, cells, columns, numeric | parse_cuts(source).keys())
    if source.options.decimal != decimal:
        cells = count_cells(executor, source, rows, columns)
        statistics = compute_statistics(executor, cells, columns)
    table = AttributeTable(rows, cells, statistics)
    return _build_attributes(executor, source, table, named)


def _is_measurement(source: Source, name: str, column: ColumnStatistics) -> bool:
    has_numbers = column.number_count * 5 >= column.distinct_count * 4
    is_coded = source.options.counts or is_identifier(name)
    is_spread = column.number_count > _FEW_NUMBERS and column.high > column.low
    return has_numbers and is_spread and not is_coded


def _build_attributes(
    executor: Executor, source: Source, table: AttributeTable, named: NamedItems
) -> list[Attribute]:
    cells, statistics = table.cells, table.statistics
    options, cuts = source.options, parse_cuts(source)
    attributes: dict[int, Attribute] = {}
    for index, (name, column) in enumerate(statistics.items()):
        if name not in cuts and _is_measurement(source, name, column):
            cuts[name] = choose_cuts(executor, cells, index, column, options.bins)
        if column.distinct_count - (column.number_count if name in cuts else 0) > MAX_VALUES:
            source.notes.append(f"Left out {name}: it has more than {MAX_VALUES:,} values.")
        else:
            cell = get_cell_column(index)
            attributes[index] = Attribute(name, source.types[name], cell, cuts=cuts.get(name, ()))
    if not attributes:
        raise LimitError(
            f"Every column has more than {MAX_VALUES:,} values. If a row is one line of a basket, "
            "give --basket and --item."
        )

    numeric = {index: each for index, each in attributes.items() if each.cuts}
    values: dict[int, list[Value]] = defaultdict(list)
    for index, *value in executor.fetch_rows(
        load_query(
            "transactions/attribute_values",
            cells=cells,
            numeric=[-1, *numeric],
            categorical=[-1, *(index for index in attributes if index not in numeric)],
        )
    ):
        values[index].append(Value(*value))
    columns = [(each, values[index]) for index, each in attributes.items()]
    if "columns" in source.inferred_roles and options.counts is None:
        refuse_quantity_matrix(statistics, columns)
        refuse_stray_flag(executor, source, statistics, columns)
    # The numbers of a column that is cut belong to its ranges.
    for index in numeric:
        values[index][:] = [
            each for each in values[index] if each.is_missing or each.number is None
        ]
    assign_items(source, columns)
    drop_equivalent_columns(executor, source, table, attributes, named)
    cut_against_outcomes(executor, source, table, attributes, named)
    numeric = {index: each for index, each in attributes.items() if each.cuts}
    cuts |= {each.name: [*each.cuts] for each in numeric.values()}
    mined_names = [name for name in cuts if name in source.options.columns]
    source.update_options(cut=tuple(format_cut_option(name, cuts[name]) for name in mined_names))
    if numeric:
        _count_ranges(executor, cells, numeric)
    return list(attributes.values())


def _count_ranges(executor: Executor, cells: Table, attributes: dict[int, Attribute]) -> None:
    bounds = [
        (column_index, item, low, high)
        for column_index, each in attributes.items()
        for item, low, high in zip(
            name_ranges(each.name, each.cuts),
            [-1e300, *each.cuts],
            [*each.cuts, 1e300],
            strict=True,
        )
    ]
    ranges = executor.materialize(
        _build_literal_rows(bounds, ["column_index", "item", "low", "high"])
    )
    for column_index, item, rows in executor.fetch_rows(
        load_query("transactions/range_counts", cells=cells, ranges=ranges)
    ):
        attributes[column_index].rows[item] = rows


def _build_named_items(attributes: Sequence[Attribute]) -> exp.Query:
    rows = [
        (item, each.name, "unknown" if item == each.unknown else each.kind, count)
        for each in attributes
        for item, count in each.rows.items()
    ]
    return load_query("transactions/attribute_items", rows=json.dumps(rows, ensure_ascii=False))


def _build_literal_rows(rows: Sequence[tuple[object, ...]], columns: list[str]) -> exp.Query:
    return exp.select("*").from_(exp.values(rows, "literal_rows", columns), copy=False)


def _describe_attributes(source: Source, attributes: Sequence[Attribute]) -> list[str]:
    notes = []
    if source.options.cut:
        notes.append(f"Cut into ranges (--cut, --bins): {'; '.join(source.options.cut)}.")
    unknown = [each for each in attributes if each.rows[each.unknown]]
    words = {
        repr(raw_value.strip())
        for each in unknown
        for raw_value, item in each.item_of.items()
        if item == each.unknown and raw_value and raw_value.strip()
    }
    if words:
        notes.append(f"Read as missing (--missing): {', '.join(sorted(words))}.")
    return notes
