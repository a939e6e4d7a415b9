"""Whole baskets from the entire source, which show how a column varies within a basket.

The first rows cannot show that: the other lines of their baskets may be anywhere.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query, union_all
from sqlmine.inference.basket_key import build_basket_key, clean_key
from sqlmine.inference.column_statistics import alias_cells, get_cell_column
from sqlmine.inference.date_format import find_date_formats
from sqlmine.readers.cells import as_text, is_integer
from sqlmine.readers.dates import is_temporal, parse_date
from sqlmine.readers.source import Source

# A source of up to this many rows is read whole.
SAMPLE_ROWS = 50_000
# The share of multi-line baskets in which a basket-level column may vary, as through typing errors.
_MAX_VARYING_SHARE = 0.01
# The share of multi-line baskets that may span midnight.
_MAX_NEXT_DAY_SHARE = 0.25


@dataclass(frozen=True)
class Variation:
    # Of the least values of the baskets.
    distinct_count: int
    basket_count: int
    multiline_count: int
    varying_count: int
    next_day_count: int
    # Meaningful only for a column in `item_names`.
    numbered_count: int
    # Equal for two columns that split the baskets alike, such as a store's code and its name.
    partition_hash: int | None

    @property
    def is_constant(self) -> bool:
        return (
            self.varying_count - self.next_day_count <= _MAX_VARYING_SHARE * self.multiline_count
            and self.next_day_count <= _MAX_NEXT_DAY_SHARE * self.multiline_count
        )

    @property
    def is_line_number(self) -> bool:
        return self.varying_count >= 5 and self.numbered_count >= 0.8 * self.basket_count


@dataclass(frozen=True)
class BasketSample:
    variation: dict[str, Variation]
    # For each column that holds dates, their format; None for a temporal type.
    date_formats: dict[str, str | None]


def sample_baskets(
    executor: Executor,
    source: Source,
    key: Sequence[str],
    names: Sequence[str],
    item_names: Sequence[str],
    date_names: Sequence[str] = (),
) -> BasketSample:
    """Describes the columns `names` under the basket `key`.

    Those in `item_names` are tested for line numbers, and those in `date_names` for dates.
    """
    if not names:
        return BasketSample({}, {})
    basket, cells = build_basket_key(source, key), alias_cells(names)
    rows = executor.materialize(
        load_query(
            "inference/basket_sample",
            rows=source.get_rows_for([basket, *cells]),
            basket=basket,
            cells=cells,
            is_sampled=_build_sample_condition(executor, source, key),
        )
    )
    date_formats: dict[str, str | None] = {}
    queries = []
    for index, name in enumerate(names):
        column, data_type = get_cell_column(index), source.types[name]
        if name in date_names and is_temporal(data_type):
            date_formats[name] = None
        elif name in date_names and (
            fit := find_date_formats(executor, rows, column, source.options)
        ):
            date_formats[name] = fit[0]
        cell: exp.Expr = column
        if name in date_formats:
            cell = parse_date(column, date_formats[name], source.is_local)
        elif not is_integer(data_type):
            cell = clean_key(column, source.options)
        queries.append(
            load_query(
                "inference/variation",
                sample_rows=rows,
                column_index=index,
                cell=cell,
                number=_parse_line_number(column, data_type) if name in item_names else 0,
                is_next_day=name in date_formats and build_expression("high = low + 1"),
            )
        )
    figures = sorted(executor.fetch_rows(union_all(queries)))
    return BasketSample({names[i]: Variation(*counts) for i, *counts in figures}, date_formats)


def _parse_line_number(column: exp.Expr, data_type: exp.DataType) -> exp.Expr:
    if is_integer(data_type):
        return exp.cast(column, "double")
    return build_expression("TRY_CAST($text AS DOUBLE)", text=as_text(column))


def _build_sample_condition(executor: Executor, source: Source, key: Sequence[str]) -> exp.Expr:
    """The baskets with the least hashes, so that appended rows change the sample in proportion.

    DuckDB applies a plain comparison before any join, but not arithmetic, which may fail.
    """
    row_count = executor.fetch_value(
        build_select("SELECT count(*) FROM $rows AS source_rows", rows=source.get_rows_for([]))
    )
    if row_count <= SAMPLE_ROWS:
        return exp.true()
    engine = executor.local if source.is_local else executor.engine
    hash_limit = (SAMPLE_ROWS << engine.capabilities.hash_bits) // row_count
    basket: exp.Expr = exp.column("basket")
    if not source.is_local and len(key) == 1 and is_integer(source.types[key[0]]):
        # The cast lets a dialect choose its faster hash function for integers.
        basket = exp.cast(basket, "bigint")
    return build_expression("hash($basket) < $hash_limit", basket=basket, hash_limit=hash_limit)
