"""Cuts a numeric column into ranges that hold similar numbers of rows, at round numbers."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import ColumnStatistics
from sqlmine.readers.names import find_column
from sqlmine.readers.source import Source

Histogram = list[tuple[float, int]]

_HISTOGRAM_BINS = 2000


def parse_cuts(source: Source) -> dict[str, list[float]]:
    """The points that --cut names, by column."""
    cuts = {}
    for option in source.options.cut:
        name, _, listed = option.rpartition("=")
        try:
            points = sorted({float(point) for point in listed.split(",")})
        except ValueError:
            points = []
        if not name or not points or not all(map(math.isfinite, points)):
            raise InputError(f"Cannot read --cut {option}. Write it like --cut age=30,50.")
        cuts[find_column("--cut", name, source.options.columns)] = points
    return cuts


def choose_cuts(
    executor: Executor, cells: Table, column_index: int, statistics: ColumnStatistics, bins: int
) -> list[float]:
    histogram = _fetch_histogram(executor, cells, column_index, statistics)
    values = [value for value, _ in histogram]
    below = [0, *accumulate(count for _, count in histogram)]
    total, slack = below[-1], below[-1] / bins / 10

    def rows_below(point: float) -> int:
        return below[bisect_left(values, point)]

    cuts = set()
    for step in range(1, bins):
        # A value that fills several ranges, such as 0 in a column of refunds, gets its own.
        at = min(range(1, len(values)), key=lambda at: abs(below[at] - total * step / bins))
        close = (
            point
            for point in list_roundings(values[at])
            if abs(rows_below(point) - below[at]) <= slack and 0 < rows_below(point) < total
        )
        cuts.add(next(close))
    return sorted(cuts)


def name_ranges(column: str, cuts: Sequence[float]) -> list[str]:
    """One more than there are cuts. A range holds its lower end."""
    points = [f"{point:.15g}" for point in cuts]
    inner = [f"{low}≤{column}<{high}" for low, high in pairwise(points)]
    return [f"{column}<{points[0]}", *inner, f"{column}≥{points[-1]}"]


def list_roundings(value: float) -> list[float]:
    """`value` to 1 significant digit, to 2, and so on until it is exact."""
    return [float(f"{value:.{digits}g}") for digits in range(1, 18)]


def build_bands(statistics: ColumnStatistics) -> Sequence[exp.Expr]:
    """Bands are even on a linear and on a logarithmic scale, so that outliers hide nothing."""
    band: Sequence[exp.Expr] = [exp.column("number")]
    if statistics.number_count > _HISTOGRAM_BINS and statistics.high > statistics.low:
        width = (statistics.high - statistics.low) / _HISTOGRAM_BINS
        band = [
            build_expression("floor((number - $low) / $width)", low=statistics.low, width=width),
            build_expression("floor(100 * ln(abs(number) + 1e-9)) * sign(number)"),
        ]
    return band


def _fetch_histogram(
    executor: Executor, cells: Table, column_index: int, statistics: ColumnStatistics
) -> Histogram:
    band = build_bands(statistics)
    return sorted(
        executor.fetch_rows(
            load_query("transactions/histogram", cells=cells, column_index=column_index, band=band)
        )
    )
