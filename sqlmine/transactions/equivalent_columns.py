"""Finds columns that determine each other, such as a code and its name."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, union_all
from sqlmine.engines.table import Table
from sqlmine.inference.column_statistics import ColumnStatistics, get_cell_column

# With fewer rows for each value, two columns can correspond by chance.
MIN_ROWS_PER_VALUE = 10
_PAIRS_PER_STATEMENT = 50
# Bounds the work where many columns have equal frequencies, as in a factorial design.
_MAX_PAIRS = 500


def find_equivalent_columns(
    executor: Executor, rows: Table, cells: Table, columns: Mapping[int, ColumnStatistics]
) -> list[list[int]]:
    """Groups of the indices in `columns` whose values correspond one to one in `rows`."""
    by_totals: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, each in columns.items():
        if each.distinct_count > 1 and each.row_count >= MIN_ROWS_PER_VALUE * each.distinct_count:
            by_totals[each.distinct_count, each.row_count].append(index)
    indices = [index for group in by_totals.values() if len(group) > 1 for index in group]
    if not indices:
        return []
    by_signature: dict[tuple[int, ...], list[int]] = defaultdict(list)
    value_counts = {}
    signatures = load_query("transactions/count_signatures", cells=cells, column_indices=indices)
    for index, value_count, *frequencies in sorted(executor.fetch_rows(signatures)):
        value_counts[index] = value_count
        by_signature[value_count, columns[index].row_count, *frequencies].append(index)
    pairs = [
        pair for group in sorted(by_signature.values(), key=len) for pair in combinations(group, 2)
    ][:_MAX_PAIRS]

    first_equivalent: dict[int, int] = {}
    for start in range(0, len(pairs), _PAIRS_PER_STATEMENT):
        queries = [
            load_query(
                "transactions/value_pairs",
                attribute_rows=rows,
                left_index=pair[0],
                right_index=pair[1],
                cells=[*map(get_cell_column, pair)],
            )
            for pair in pairs[start : start + _PAIRS_PER_STATEMENT]
        ]
        for left, right, pair_count, row_count in sorted(executor.fetch_rows(union_all(queries))):
            # If no other column varies within a value, every column determines every other.
            if pair_count == value_counts[left] and row_count >= 2 * pair_count:
                first_equivalent.setdefault(right, left)
    groups: dict[int, list[int]] = {}
    for index, first in first_equivalent.items():
        groups.setdefault(first, [first]).append(index)
    return sorted(groups.values())
