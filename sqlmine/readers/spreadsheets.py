"""Excel and OpenDocument workbooks, passed on as CSV."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.readers.decoding import read_sample
from sqlmine.readers.delimited import open_delimited, write_scratch_csv
from sqlmine.readers.names import suggest_name
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def open_spreadsheet(executor: Executor, path: Path, name: str, options: SourceOptions) -> Source:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            sheet = _choose_sheet(CalamineWorkbook.from_filelike(file), name, options.sheet)
    except CalamineError as error:
        raise InputError(
            f"Cannot read {name} as a spreadsheet: {str(error).splitlines()[0]}. "
            "If it is a zip archive, unpack it."
        ) from error
    text = read_sample(write_scratch_csv(executor, _read_rows(sheet)))
    options = replace(options, sheet=sheet.name, separator=",")
    source = open_delimited(text, f"{name}, sheet {sheet.name}", options)
    # The first note names the separator, which the workbook does not have.
    del source.notes[0]
    return source


def _choose_sheet(workbook: CalamineWorkbook, name: str, title: str | None) -> CalamineSheet:
    if title and title not in workbook.sheet_names:
        hint = suggest_name(title, workbook.sheet_names, "sheets")
        raise InputError(f"{name} has no sheet {title!r}. {hint}")
    sheets = [
        workbook.get_sheet_by_name(each, load_merged_cells=True)
        for each in ([title] if title else workbook.sheet_names)
    ]
    filled = [sheet for sheet in sheets if sheet.height]
    # A cover sheet or a sheet of notes has one column, or at most two rows.
    tables = [sheet for sheet in filled if sheet.width > 1 and sheet.height > 2] or filled
    if len(tables) > 1:
        titles = ", ".join(sheet.name for sheet in tables)
        raise InputError(f"{name} has data on the sheets {titles}. Choose one with --sheet.")
    return (tables or sheets)[0]


def _read_rows(sheet: CalamineSheet) -> list[list[str]]:
    """A merged cell's value applies to every row that the cell spans."""
    from python_calamine import MergedCellsNotSupported

    rows = [[_format_cell(cell) for cell in row] for row in sheet.to_python()]
    first_row, first_column = sheet.start or (0, 0)
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            if rows and top >= first_row and 0 <= (index := left - first_column) < len(rows[0]):
                for row in rows[top - first_row : bottom - first_row + 1]:
                    row[index] = rows[top - first_row][index]
    return rows


def _format_cell(cell: object) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 2**53 else f"{cell:.15g}"
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
