"""Resolves --by, which takes a column of the source or a SQL expression over its columns."""

from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.errors import InputError
from sqlmine.inference.row_filter import parse_row_expression
from sqlmine.readers.cells import as_text
from sqlmine.readers.names import find_column
from sqlmine.readers.source import Source


@dataclass(frozen=True)
class Grouping:
    # The column of the source that holds each row's group.
    column: str
    # The source's own columns that it is computed from.
    inputs: list[str]


def resolve_grouping(executor: Executor, source: Source, by: str) -> Grouping:
    """An expression becomes a column of `source`, named by its text."""
    try:
        column = find_column("--by", by, source.types)
    except InputError:
        if by.replace(" ", "").isidentifier():
            raise
    else:
        return Grouping(column, [column])
    value = parse_row_expression(executor, source, "--by", by)
    source.relation = build_select(
        "SELECT *, $column FROM $source_rows",
        column=exp.alias_(as_text(value), by, quoted=True),
        source_rows=source.relation,
    )
    source.types[by] = exp.DataType.build("VARCHAR")
    source.parsed_rows, source.parsed_columns = None, frozenset()
    return Grouping(by, [node.name for node in value.find_all(exp.Column)])
