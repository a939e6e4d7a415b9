"""Finds out how the dates of a text column are written."""

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select
from sqlmine.engines.table import Relation
from sqlmine.readers.cells import is_missing
from sqlmine.readers.dates import DATE_PATTERNS, matches_date_format
from sqlmine.readers.options import SourceOptions

# The share of a column's values that must parse for it to be a date.
_MIN_DATE_SHARE = 0.8
_COUNT_IF = "count(CASE WHEN $condition THEN 1 END)"


def find_date_formats(
    executor: Executor, rows: Relation, cell: exp.Expr, options: SourceOptions
) -> list[str]:
    """The formats that fit `cell` best: none if it holds no dates, several if they tie."""
    conditions: list[exp.Expr] = [exp.not_(is_missing(cell, options.missing_words))]
    conditions += [matches_date_format(cell, name) for name in DATE_PATTERNS]
    counts = [
        build_expression(_COUNT_IF, condition=condition).as_(f"count_{index}")
        for index, condition in enumerate(conditions)
    ]
    [(value_count, *match_counts)] = executor.fetch_rows(
        build_select("SELECT $counts FROM $date_rows", counts=counts, date_rows=rows)
    )
    fitting = {
        name: count
        for name, count in zip(DATE_PATTERNS, match_counts, strict=True)
        if count > _MIN_DATE_SHARE * value_count
    }
    if options.date_format in fitting:
        return [options.date_format]
    return [name for name, count in fitting.items() if count == max(fitting.values())]
