"""The SQL of --where and --control, in which text that holds numbers or dates compares as such."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from sqlglot import exp

from sqlmine.engines.base import mark_native
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, quote_column
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import (
    ColumnStatistics,
    compute_statistics,
    count_all_cells,
)
from sqlmine.inference.date_format import find_date_formats
from sqlmine.inference.decimal_sign import infer_decimal_sign
from sqlmine.readers.cells import is_number, is_text, parse_number, trim_text
from sqlmine.readers.dates import DATE_PATTERNS, is_temporal, parse_timestamp
from sqlmine.readers.names import has_any_role
from sqlmine.readers.source import Source, translate_read_errors
from sqlmine.readers.user_sql import parse

_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_EQUALITIES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.In)
_ARITHMETIC = (
    *(exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod),
    *(exp.Neg, exp.Abs, exp.Round, exp.Floor, exp.Ceil),
)
_DATE_FUNCTIONS = (
    *(exp.Year, exp.Quarter, exp.Month, exp.Week, exp.Day, exp.DayOfWeek, exp.Hour),
    *(exp.Extract, exp.DateTrunc, exp.TimestampTrunc, exp.Date, exp.TimeToStr),
)
# These have the type of their arguments.
_WRAPPERS = (exp.Paren, exp.Coalesce, exp.Greatest, exp.Least)
# The share of a column's distinct values that must be numbers for it to compare as a number.
_MIN_NUMBER_SHARE = 0.8
_COLUMN_VALUES = "SELECT raw_value FROM $cells WHERE column_index = $column_index"


def parse_row_expression(
    executor: Executor, source: Source, option: str, sql: str, is_local: bool = False
) -> exp.Expr:
    """The user's `sql` for `option`. With `is_local`, it runs in DuckDB whatever the engine."""
    tree = exp.Paren(this=parse(option, sql, executor.engine.dialect))
    _resolve_joined_columns(tree, source)
    with translate_read_errors(executor, f"the rows that {option} asks for"):
        if is_local or source.is_local:
            _TextColumnCaster(executor, source, tree).cast_columns()
            source.resolve_tables(tree)
        else:
            mark_native(tree)
        condition = tree if option == "--where" else tree.is_(exp.null())
        executor.describe_columns(
            load_query("readers/filtered", rows=source.relation, condition=condition)
        )
    return tree


def _resolve_joined_columns(tree: exp.Expr, source: Source) -> None:
    """`stores.city` is one column of the joined rows, and `order_lines.quantity` is `quantity`."""
    names = {name.casefold(): name for name in source.types}
    for node in list(tree.find_all(exp.Column)):
        if not node.table or node.find_ancestor(exp.Select):
            continue
        if name := names.get(f"{node.table}.{node.name}".casefold()):
            node.replace(quote_column(name))
        elif source.table and node.table.casefold() == source.table.name.casefold():
            node.set("table", None)


class _TextColumnCaster:
    """A text file has only text, yet `price > cost` and `day < '2024-02-01'` mean what they say."""

    def __init__(self, executor: Executor, source: Source, tree: exp.Expr) -> None:
        self.executor, self.source = executor, source
        self.names = {name.casefold(): name for name in source.types}
        self.nodes = [node for node in tree.find_all(exp.Column) if self._get_text_column(node)]
        self.text_columns = list(dict.fromkeys(self.names[n.name.casefold()] for n in self.nodes))
        self.date_formats: dict[str, str | None] = {}

    @cached_property
    def cells(self) -> Table:
        return count_all_cells(
            self.executor, replace(self.source, parsed_rows=None), self.text_columns
        )

    @cached_property
    def statistics(self) -> dict[str, ColumnStatistics]:
        return compute_statistics(self.executor, self.cells, self.text_columns)

    def cast_columns(self) -> None:
        types = [(node, self._choose_type(node)) for node in self.nodes]
        numeric = {self.names[node.name.casefold()] for node, kind in types if kind == "number"}
        if numeric and not self.source.options.decimal:
            infer_decimal_sign(self.executor, self.source, self.cells, self.text_columns, numeric)
        for node, kind in types:
            operator = _find_operator(node)
            is_arithmetic = isinstance(operator, _ARITHMETIC)
            if kind == "number":
                if not isinstance(operator, exp.TryCast):
                    self._require_numbers(node)
                for literal in _find_string_operands(node):
                    literal.replace(parse_number(literal.copy(), self.source.options.decimal))
                node.replace(parse_number(node.copy(), self.source.options.decimal))
            elif kind == "date" and (date_format := self._find_date_format(node)):
                for literal in _find_string_operands(node):
                    literal.replace(_parse_date_literal(literal, date_format))
                timestamp = parse_timestamp(node.copy(), date_format)
                # Whole days can be added to a DATE, and not to a TIMESTAMP.
                is_days = is_arithmetic and not operator.find(exp.Interval)
                node.replace(exp.cast(timestamp, "date") if is_days else timestamp)
            elif kind == "trimmed":
                node.replace(trim_text(node.copy()))

    def _require_numbers(self, node: exp.Column) -> None:
        """Otherwise the condition would silently be false on every row."""
        name = self.names[node.name.casefold()]
        found = self.statistics[name]
        if found.distinct_count and not (found.number_count or found.integer_count):
            raise InputError(
                f"{name!r} is used as a number, but none of its values is one. Name another "
                "column, or compare it with quoted text."
            )

    def _choose_type(self, node: exp.Column) -> str | None:
        operator = _find_operator(node)
        others = [each for each in _list_operands(operator) if each is not node]
        if isinstance(operator, _DATE_FUNCTIONS) or any(map(self._is_temporal, others)):
            return "date"
        if isinstance(operator, exp.Cast):
            is_numeric = is_number(operator.to)
            return "number" if is_numeric else "date" if is_temporal(operator.to) else None
        if isinstance(operator, _ARITHMETIC):
            return "date" if self._find_date_format(node) else "number"
        if not isinstance(operator, _ORDERINGS + _EQUALITIES):
            is_bare = any(each.is_string and each.name == each.name.strip() for each in others)
            return "trimmed" if isinstance(operator, exp.Predicate) and is_bare else None
        if any(map(self._is_number, others)):
            return "number"
        if any(isinstance(each, _ARITHMETIC) for each in others):
            return "date"
        strings = [each.name for each in others if each.is_string]
        columns = [node, *filter(self._get_text_column, others)]
        is_ordering = isinstance(operator, _ORDERINGS)
        if is_ordering or not strings or all(map(_find_literal_format, strings)):
            if all(map(self._find_date_format, columns)):
                # A prefix such as '2024-02' compares rightly as text.
                is_prefix = not all(map(_find_literal_format, strings))
                return (
                    "trimmed" if is_prefix and self._find_date_format(node) == "y-m-d" else "date"
                )
            described = [self.statistics[self.names[each.name.casefold()]] for each in columns]
            has_numbers = all(
                each.number_count >= _MIN_NUMBER_SHARE * each.distinct_count for each in described
            )
            # Long codes are equal as text: a DOUBLE would round them.
            is_exact = is_ordering or all(each.high < 1e15 for each in described)
            if has_numbers and is_exact and all(re.fullmatch(r"[-\d.,]+", s) for s in strings):
                return "number"
            if is_ordering:
                self._refuse_unparsed_dates(columns, strings)
        return "trimmed" if all(each == each.strip() for each in strings) else None

    def _refuse_unparsed_dates(self, columns: list[exp.Expr], strings: list[str]) -> None:
        """As text, `9 Jan 2024` would follow `10 Jan 2024`."""
        unparsed = [each.name for each in columns if not self._find_date_format(each)]
        is_named = len(columns) > 1 and all(has_any_role(name, "date") for name in unparsed)
        # A time of day has a colon, so it is no code, and its text is in order.
        has_times = all(self.statistics[self.names[n.casefold()]].code_count == 0 for n in unparsed)
        if any(map(_find_literal_format, strings)) or (is_named and not has_times):
            raise InputError(
                f"{unparsed[0]!r} is compared as a date, but its values are in none of the formats "
                f"{', '.join(DATE_PATTERNS)}. Parse it in the condition, such as "
                f"strptime({unparsed[0]}, '%d %b %Y')."
            )

    def _get_text_column(self, node: exp.Expr) -> str | None:
        name = self._get_column(node)
        return name if name and is_text(self.source.types[name]) else None

    def _get_column(self, node: exp.Expr) -> str | None:
        is_ours = isinstance(node, exp.Column) and not node.find_ancestor(exp.Select)
        return self.names.get(node.name.casefold()) if is_ours else None

    def _is_number(self, node: exp.Expr) -> bool:
        if name := self._get_column(node):
            return is_number(self.source.types[name])
        if isinstance(node, _ARITHMETIC):
            columns = filter(self._get_text_column, node.find_all(exp.Column))
            return not any(map(self._find_date_format, columns))
        return node.is_number or (isinstance(node, exp.Cast) and is_number(node.to))

    def _is_temporal(self, node: exp.Expr) -> bool:
        if name := self._get_column(node):
            return is_temporal(self.source.types[name])
        if isinstance(node, exp.Add | exp.Sub):
            return any(map(self._is_temporal, _list_operands(node)))
        is_cast = isinstance(node, exp.Cast) and is_temporal(node.to)
        return is_cast or isinstance(node, exp.Interval | exp.CurrentDate | exp.CurrentTimestamp)

    def _find_date_format(self, node: exp.Expr) -> str | None:
        name = self.names[node.name.casefold()]
        if name not in self.date_formats:
            index = self.text_columns.index(name)
            values = build_select(_COLUMN_VALUES, cells=self.cells, column_index=index)
            formats = find_date_formats(
                self.executor, values, exp.column("raw_value"), self.source.options
            )
            if len(formats) > 1:
                choices = " or ".join(f"--date-format {each}" for each in formats)
                raise InputError(f"The dates in {name!r} can be read in two ways. Give {choices}.")
            self.date_formats[name] = next(iter(formats), None)
        return self.date_formats[name]


def _find_operator(node: exp.Expr) -> exp.Expr:
    operator = node.parent
    assert operator
    while isinstance(operator, _WRAPPERS) and operator.parent:
        operator = operator.parent
    return operator


def _list_operands(operator: exp.Expr) -> Iterator[exp.Expr]:
    for operand in operator.iter_expressions():
        yield from _list_operands(operand) if isinstance(operand, _WRAPPERS) else [operand]


def _find_string_operands(node: exp.Expr) -> list[exp.Expr]:
    operator = _find_operator(node)
    is_comparison = isinstance(operator, _ORDERINGS + _EQUALITIES)
    return [each for each in _list_operands(operator) if each.is_string and is_comparison]


def _find_literal_format(value: str, preferred: str = "y-m-d") -> str | None:
    formats = (preferred, *DATE_PATTERNS)
    return next((each for each in formats if re.match(DATE_PATTERNS[each], value.strip())), None)


def _parse_date_literal(literal: exp.Expr, column_format: str) -> exp.Expr:
    date_format = _find_literal_format(literal.name, column_format)
    if date_format is None:
        raise InputError(f"{literal.name!r} is compared with dates. Write it like '2024-01-31'.")
    return parse_timestamp(literal.copy(), date_format)
