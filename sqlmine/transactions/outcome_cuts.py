"""Cuts a numeric column where the rate of the outcome changes, by Fayyad and Irani's method."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import log2

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Table
from sqlmine.inference.column_statistics import ColumnStatistics, get_cell_column
from sqlmine.transactions.attributes import Attribute
from sqlmine.transactions.ranges import build_bands, list_roundings

MIN_RANGE_SHARE = 0.01
# A rounder cut is preferred if it keeps this share of the information gain.
_MIN_ROUNDED_GAIN = 0.98
_UNKNOWN_CLASS = -1


@dataclass(frozen=True)
class ClassHistogram:
    # The lowest value of each band, ascending.
    values: list[float]
    # For each class, the number of rows before each band, and then the total.
    cumulative_counts: list[list[int]]

    def count_classes(self, start: int, end: int) -> list[int]:
        return [counts[end] - counts[start] for counts in self.cumulative_counts]


def build_class_expression(
    attribute: Attribute, outcomes: Sequence[str], decimal: str | None
) -> exp.Expr:
    """The number, from 1, of a row's item among `outcomes`. It is 0 for any other known value."""
    classes = {item: number for number, item in enumerate(outcomes, 1)}
    return attribute.item_id(classes | {attribute.unknown: _UNKNOWN_CLASS}, decimal)


def fetch_class_histogram(
    executor: Executor,
    rows: Table,
    cells: Table,
    column_index: int,
    statistics: ColumnStatistics,
    classes: Sequence[exp.Expr],
) -> ClassHistogram:
    """Rows whose outcome is unknown are excluded."""
    keys = [*classes, *build_bands(statistics)]
    query = load_query(
        "transactions/outcome_histogram",
        attribute_rows=rows,
        cells=cells,
        column_index=column_index,
        cell=get_cell_column(column_index),
        aliased_keys=[key.as_(f"key_{index}") for index, key in enumerate(keys)],
        keys=[exp.column(f"key_{index}") for index in range(len(keys))],
    )
    lows: dict[tuple[float, ...], float] = {}
    counts: dict[tuple[int, ...], Counter[float]] = defaultdict(Counter)
    for low, row_count, *key in sorted(executor.fetch_rows(query)):
        row_class, band = tuple(key[: len(classes)]), tuple(key[len(classes) :])
        if _UNKNOWN_CLASS not in row_class:
            counts[row_class][lows.setdefault(band, low)] += row_count
    values = sorted(set(lows.values()))
    return ClassHistogram(
        values, [[0, *accumulate(each[value] for value in values)] for each in counts.values()]
    )


def choose_outcome_cuts(histogram: ClassHistogram, bins: int) -> list[float]:
    """At most `bins` - 1 cuts, by descending information gain. Empty if none passes the test."""
    band_count = len(histogram.values)
    min_row_count = max(MIN_RANGE_SHARE * sum(histogram.count_classes(0, band_count)), 1)
    cuts: list[float] = []
    while len(cuts) < bins - 1:
        bounds = [0, *(bisect_left(histogram.values, cut) for cut in cuts), band_count]
        splits = [
            split
            for start, end in pairwise(bounds)
            if (split := _find_split(histogram, start, end, min_row_count))
        ]
        if not splits:
            break
        cuts = sorted([*cuts, max(splits)[1]])
    return cuts


def _find_split(
    histogram: ClassHistogram, start: int, end: int, min_row_count: float
) -> tuple[float, float] | None:
    """The gain in bits and the value of the best cut between two bands, if it passes the test."""
    whole = histogram.count_classes(start, end)
    whole_bits = _compute_bits(whole)
    gains = {}
    for index in range(start + 1, end):
        sides = histogram.count_classes(start, index), histogram.count_classes(index, end)
        if min(map(sum, sides)) >= min_row_count:
            gains[index] = whole_bits - sum(map(_compute_bits, sides))
    if not gains:
        return None
    best = max(gains, key=gains.__getitem__)
    sides = histogram.count_classes(start, best), histogram.count_classes(best, end)
    if gains[best] <= _compute_cut_cost(whole, sides):
        return None
    cut = next(
        point
        for point in list_roundings(histogram.values[best])
        if gains.get(bisect_left(histogram.values, point), 0) >= _MIN_ROUNDED_GAIN * gains[best]
    )
    return gains[best], cut


def _compute_bits(class_counts: Sequence[int]) -> float:
    """The entropy of the classes, times the number of rows."""
    total = sum(class_counts)
    return sum(count * log2(total / count) for count in sorted(class_counts) if count)


def _compute_cut_cost(whole: Sequence[int], sides: Sequence[Sequence[int]]) -> float:
    """The minimum description length criterion: the bits that a cut must save."""

    def weigh_entropy(class_counts: Sequence[int]) -> float:
        return sum(map(bool, class_counts)) * _compute_bits(class_counts) / sum(class_counts)

    cut_bits = log2(sum(whole) - 1) + log2(3 ** sum(map(bool, whole)) - 2)
    return cut_bits - weigh_entropy(whole) + sum(map(weigh_entropy, sides))
