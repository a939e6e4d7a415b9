"""Converts the columns of a remote source to text, numbers and lists.

A conversion addresses its column by position, since the user's query may repeat a name.
"""

from collections.abc import Sequence

from sqlglot import exp

from sqlmine.engines.base import mark_native
from sqlmine.engines.dialects.rewrite import fill_template
from sqlmine.engines.sql import load_query, quote_column

JSON_SAMPLE_ROWS = 1000


def convert_column(index: int, name: str, template: str, dialect: str) -> exp.Expr:
    """`template` is an expression in `dialect`, in which `:x` is the column at `index`."""
    converted = fill_template(template, dialect, x=exp.column(f"c{index}"))
    return mark_native(converted.as_(name, quoted=True))


def select_converted(rows: exp.Query, columns: Sequence[exp.Expr]) -> exp.Query:
    """`columns` has one result of `convert_column` for each column of `rows`."""
    select = exp.select(*columns)
    if len({column.alias.lower() for column in columns}) < len(columns):
        return select.from_(_alias_by_position(rows, len(columns)))
    # By name, so that a column that is not read can be removed from `rows`.
    for column in select.expressions:
        for operand in list(column.find_all(exp.Column)):
            operand.replace(quote_column(column.alias, "unconverted"))
    return select.from_(rows.subquery("unconverted"))


def build_json_shape_query(rows: exp.Query, column_count: int, json_text: exp.Expr) -> exp.Query:
    """Its one value is 'scalar', 'list' or 'object'. `json_text` comes from `convert_column`."""
    documents = exp.select(json_text).from_(_alias_by_position(rows, column_count))
    return load_query("engines/json_shape", documents=documents, sample_rows=JSON_SAMPLE_ROWS)


def _alias_by_position(rows: exp.Query, column_count: int) -> exp.Expr:
    names = [exp.to_identifier(f"c{index}") for index in range(column_count)]
    return rows.subquery(exp.TableAlias(this=exp.to_identifier("unconverted"), columns=names))
