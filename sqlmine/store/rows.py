"""A query's rows, written as a table for a terminal, as CSV or as JSON."""

from __future__ import annotations

import csv
import json
import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TextIO

from sqlmine.formatting import escape_control_characters, format_number

if TYPE_CHECKING:
    from sqlglot import exp

    from sqlmine.engines.executor import Executor

# What a spreadsheet would run as a formula, the full-width signs included.
FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    values: list[tuple[Any, ...]]

    @classmethod
    def fetch(cls, executor: Executor, statement: exp.Query | str) -> Rows:
        values = executor.execute(statement)
        return cls([column[0] for column in executor.local.connection.description or ()], values)

    def select_columns(self, *columns: str, **renamed: str) -> Rows:
        """Those of the columns that exist. A keyword gives the heading for a column."""
        headings = {name: renamed.get(name, name) for name in columns if name in self.columns}
        indices = [self.columns.index(name) for name in headings]
        return Rows([*headings.values()], [tuple(row[i] for i in indices) for row in self.values])

    def drop_null_columns(self) -> Rows:
        """Omit each column that is NULL in every row, unless there is no row."""
        columns = zip(self.columns, zip(*self.values, strict=True), strict=False)
        names = [name for name, cells in columns if any(cell is not None for cell in cells)]
        return self.select_columns(*names) if self.values else self

    def records(self) -> list[dict[str, Any]]:
        """JSON values. A repeated column name gets a suffix, so that no column is lost."""
        keys: list[str] = []
        for name in self.columns:
            while name in keys:
                name += "_1"
            keys.append(name)
        return [dict(zip(keys, map(_to_json_value, row), strict=True)) for row in self.values]


def write_json(rows: Rows, out: TextIO) -> None:
    lines = (json.dumps(record, ensure_ascii=out.isatty()) for record in rows.records())
    out.write("[" + ",\n ".join(lines) + "]\n")


def write_csv(rows: Rows, out: TextIO) -> None:
    writer = csv.writer(out)
    for row in [rows.columns, *rows.values]:
        cells = map(_format_csv_cell, row)
        writer.writerow(map(escape_control_characters, cells) if out.isatty() else cells)


def write_table(rows: Rows, out: TextIO, *, rounded: bool = True) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(rows.columns):
        numeric = any(type(row[index]) in (int, float, Decimal) for row in rows.values)
        justify: Any = "right" if numeric else "left"
        table.add_column(
            Text(escape_control_characters(name)), justify=justify, no_wrap=numeric, overflow="fold"
        )
    for row in rows.values:
        table.add_row(
            *(Text(escape_control_characters(_format_table_cell(value, rounded))) for value in row)
        )
    console = Console(file=out)
    # Too many columns overflow the screen rather than shrink to nothing, and a pipe never wraps.
    if not out.isatty() or 9 * len(rows.columns) > console.width:
        console = Console(file=out, width=1_000_000)
    with console.capture() as captured:
        console.print(table)
    out.writelines(f"{line.rstrip()}\n" for line in captured.get().splitlines())


def _to_json_value(value: Any) -> Any:
    match value:
        case float() if not math.isfinite(value):
            # JSON has no such number, and null would say that the measure is undefined.
            return json.dumps(value)
        case None | bool() | int() | float() | str():
            return value
        case Decimal():
            return float(value)
        case list() | tuple():
            return [_to_json_value(each) for each in value]
        case dict():
            return {str(key): _to_json_value(each) for key, each in value.items()}
        case _:
            return str(value)


def _format_csv_cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return f"'{value}" if FORMULA.match(value) else value
        case bool() | list() | tuple() | dict():
            return json.dumps(_to_json_value(value), ensure_ascii=False)
        case _:
            return str(value)


def _format_table_cell(value: Any, rounded: bool) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return format_number(value) if rounded else f"{value:.12g}"
        case list() | tuple():
            return ", ".join(_format_table_cell(each, rounded) for each in value)
        case _:
            return str(value)
