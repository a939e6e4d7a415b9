"""Checksums of every cell that a count depends on, and the rows appended since earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

import duckdb
from sqlglot import exp

from sqlmine.engines.base import Row
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query, quote_column, select_all
from sqlmine.inference.basket_key import build_basket_key
from sqlmine.readers.cells import as_text, is_integer
from sqlmine.readers.dates import is_temporal
from sqlmine.readers.nonzero_cells import NonzeroCells
from sqlmine.readers.relations import skip_rows
from sqlmine.readers.source import (
    Source,
    compute_fingerprint,
    sum_mined_hashes,
    translate_read_errors,
)

# The checksums, or the comparison of items, cover all that these change.
_UNCOMPARED_OPTIONS = (
    *("table", "query", "join", "value", "bins", "cut", "blank"),
    *("encoding", "separator", "header", "skip", "sheet"),
)
# The low bits, as the fingerprint sums the high ones.
_CHECKSUM = "CAST(sum(CAST($hash & 2147483647 AS BIGINT)) AS BIGINT)"
# Their local times identify the session's time zone, which decides the date of a basket.
_ZONE_PROBES = ("2020-01-15 00:00:00+00", "2020-07-15 00:00:00+00")
# Text keys are padded to this length, so that 1000 sorts after 999.
_KEY_LENGTH = 24
# In DuckDB, lpad takes three times as long.
_LOCAL_PADDED_KEY = """CASE
    WHEN strlen($key) < $length THEN repeat('0', $length - strlen($key)) || $key ELSE $key
END"""


@dataclass(frozen=True)
class SourceState:
    """JSON values only."""

    # Another version may clean or hash values differently.
    software: str
    options: dict[str, Any]
    # The types of the columns that are read, and the time zone.
    types: list[str]
    # As `compute_fingerprint` gives it.
    fingerprint: str
    # The row count and two checksums. Each adds up over disjoint rows.
    sums: list[int]
    # The largest value of each expression of `_list_sort_keys`.
    watermarks: list[str | None]

    @property
    def row_count(self) -> int:
        return self.sums[0]


def select_compared_options(source: Source) -> dict[str, Any]:
    options = source.options.to_options()
    # An attribute table's decimal sign is inferred later, and shows in its items.
    uncompared = {*_UNCOMPARED_OPTIONS, *(["decimal"] if source.layout == "columns" else [])}
    return {name: options[name] for name in options if name not in uncompared}


def read_source_state(executor: Executor, source: Source) -> SourceState:
    """One pass over the source."""
    sort_keys = {f"sort_key_{index}": key for index, key in enumerate(_list_sort_keys(source))}
    maxima = [as_text(exp.Max(this=exp.column(name))) for name in sort_keys]
    row = _sum_hashes(executor, source, sort_keys, [*maxima, *_build_zone_probes(source)])
    sums, others = [int(each or 0) for each in row[:3]], row[3:]
    types = [source.types[name].sql() for name in source.encoded_columns]
    return SourceState(
        software=f"{version('sqlmine')} on DuckDB {duckdb.__version__}",
        options=select_compared_options(source),
        types=[*types, *others[len(maxima) :]],
        fingerprint=compute_fingerprint(executor, source, row),
        sums=sums,
        watermarks=list(others[: len(maxima)]),
    )


def find_appended_rows(
    executor: Executor, source: Source, old: SourceState, new: SourceState
) -> Source | None:
    """A copy of the new rows, if the others are those of `old` and share no basket with them."""
    expected_sums = [now - before for now, before in zip(new.sums, old.sums, strict=True)]
    if source.nonzero_cells.other_rows:
        return _find_appended_one_hot_rows(executor, source, old.row_count, expected_sums)
    names = dict.fromkeys([*source.encoded_columns, source.options.value])
    cells = [quote_column(name) for name in names if name and name in source.types]
    with translate_read_errors(executor, source.description):
        for rows, may_share_keys in _guess_appended_rows(source, old, new):
            query = build_select(
                "SELECT $cells FROM $rows AS source_rows LIMIT $limit",
                cells=cells,
                rows=rows,
                limit=expected_sums[0] + 1,
            )
            copy = select_all(executor.materialize(query))
            appended = replace(
                source,
                relation=copy,
                parsed_rows=None,
                condition=None,
                nonzero_cells=NonzeroCells(),
            )
            if list(_sum_hashes(executor, appended, {}, [])) == expected_sums:
                is_late = may_share_keys and _has_late_lines(executor, source, appended)
                return None if is_late else appended
    return None


def _find_appended_one_hot_rows(
    executor: Executor, source: Source, old_row_count: int, expected_sums: list[int]
) -> Source | None:
    appended = replace(
        source,
        relation=skip_rows(source.relation, old_row_count),
        nonzero_cells=source.nonzero_cells.skip_rows(old_row_count),
    )
    return appended if list(_sum_hashes(executor, appended, {}, [])) == expected_sums else None


def _guess_appended_rows(
    source: Source, old: SourceState, new: SourceState
) -> Iterator[tuple[exp.Query, bool]]:
    """The rows past each watermark, then the last rows. With each, whether an old key may recur."""
    has_key = bool(source.options.basket) and source.layout != "columns"
    for key, before, now in zip(
        _list_sort_keys(source), old.watermarks, new.watermarks, strict=True
    ):
        if before is not None and before != now:
            is_number = isinstance(key, exp.Column) and is_integer(source.types[key.name])
            is_later = key > exp.convert(int(before) if is_number else before)
            rows = load_query("readers/filtered", rows=source.rows, condition=is_later)
            yield rows, has_key and not is_number
    if source.is_local:
        # The parsed copy is in no order.
        ordered_rows = replace(source, parsed_rows=None).rows
        yield skip_rows(ordered_rows, old.row_count), has_key


def _has_late_lines(executor: Executor, source: Source, appended: Source) -> bool:
    query = load_query(
        "cache/late_lines",
        rows=source.rows,
        appended_rows=appended.rows,
        basket=build_basket_key(source, source.options.basket),
    )
    with executor.keep_join_order():
        return bool(executor.fetch_value(query))


def _list_sort_keys(source: Source) -> list[exp.Expr]:
    """Expressions that tend to be larger in a later row."""
    options, keys = source.options, list[exp.Expr]()
    if len(options.basket) == 1:
        key = quote_column(options.basket[0])
        template = _LOCAL_PADDED_KEY if source.is_local else "lpad($key, $length, '0')"
        padded = build_expression(template, key=as_text(key), length=_KEY_LENGTH)
        keys.append(key if is_integer(source.types[key.name]) else padded)
    if options.date in source.types and is_temporal(source.types[options.date]):
        keys.append(quote_column(options.date))
    return keys


def _build_zone_probes(source: Source) -> list[exp.Expr]:
    date_type = source.types.get(source.options.date or "")
    if not (date_type and date_type.is_type("timestamptz", "timestampltz")):
        return []
    return [as_text(exp.cast(exp.convert(instant), date_type)) for instant in _ZONE_PROBES]


def _sum_hashes(
    executor: Executor, source: Source, cells: dict[str, exp.Expr], aggregates: list[exp.Expr]
) -> Row:
    """The values of `SourceState.sums`, and then `aggregates` of `cells`."""
    options = source.options
    # Labels from a table of items are fetched by each run.
    names = [options.date, options.customer, None if source.label_table else options.label]
    described: list[exp.Expr] = [quote_column(name) for name in names if name in source.types]
    described += [
        quote_column(name) if name in source.types else tree
        for name, tree in source.controls.items()
    ]
    hashed = {f"cell_{index}": cell for index, cell in enumerate(described)}
    row_hash: exp.Expr = exp.column("row_hash")
    if hashed:
        columns = [row_hash, *map(exp.column, hashed)]
        row_hash = build_expression("hash(hash($columns))", columns=columns)
    checksum = build_expression(_CHECKSUM, hash=row_hash)
    with translate_read_errors(executor, source.description):
        return sum_mined_hashes(executor, source, hashed | cells, [checksum, *aggregates])
