"""CSV and similar formats, and text with a basket on each line. Every cell is read as text."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query, quote_column
from sqlmine.readers.cells import SPACES
from sqlmine.readers.csv_dialect import LIST_COLUMN, CsvDialect, infer_dialect
from sqlmine.readers.csv_validation import (
    has_units_row,
    has_unpaired_quotes,
    reject_stray_quotes,
    reject_subtotals,
    validate_item_lists,
)
from sqlmine.readers.decoding import TextFile, create_scratch_path
from sqlmine.readers.item_lists import are_braced, read_item_lists, split_braces
from sqlmine.readers.nonzero_cells import NonzeroScan
from sqlmine.readers.one_hot_text import DelimitedTable
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.orange import has_orange_header, list_ignored_columns, reject_item_quantities
from sqlmine.readers.relations import read_csv
from sqlmine.readers.row_patterns import (
    Row,
    are_checkmarks,
    count_leading_blanks,
    has_row_names,
    start_with_keys,
)
from sqlmine.readers.source import Source

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}
# Trimming is slow, and few rows contain the value.
_GUARDED = "CASE WHEN contains($cell, $value) THEN $test END"
_INDEX_TITLE = re.compile(r"(Unnamed: [\d.]+)?")


def open_delimited(text: TextFile, name: str, options: SourceOptions) -> Source:
    dialect = infer_dialect(text, name, options)
    may_span_lines = has_unpaired_quotes(text.path)
    if may_span_lines:
        reject_stray_quotes(text.path, name, dialect)
    form = "each line as a list of items" if dialect.has_item_lists else "as a table"
    separators = _SEPARATOR_NAMES.get(dialect.separator, repr(dialect.separator))
    notes = [f"Read {form}, separated by {separators}."]
    scan = None
    if dialect.has_item_lists and not dialect.header:
        validate_item_lists(text.path, name, dialect, options)
        reject_item_quantities(name, dialect, options)
        relation = read_item_lists(text.path, name, dialect)
        if start_with_keys(dialect.body):
            notes.append("The first field of each line is read as its key, not as an item.")
    else:
        relation, scan, table_notes = _read_table(text.path, name, dialect, options, may_span_lines)
        notes += table_notes
    if dialect.skip:
        notes.append(f"Skipped {dialect.skip} line(s) at the top (--skip).")
    notes += [f"Skipped the closing line that starts with {row[0]!r}." for row in dialect.footers]
    options = replace(
        options, separator=dialect.separator, header=bool(dialect.header), skip=dialect.skip
    )
    return Source(name, relation, options, is_text_file=True, notes=notes, nonzero_scan=scan)


def write_scratch_csv(executor: Executor, rows: Iterable[Iterable[object]]) -> Path:
    path = create_scratch_path(executor, ".csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)
    return path


def build_column_names(titles: Row) -> list[str]:
    """Make `titles` unique, ignoring case, and number the blank ones."""
    names: dict[str, str] = {}
    for position, title in enumerate(titles, 1):
        name = title or f"column{position}"
        while name.lower() in names:
            name = f"{name}_{position}"
        names[name.lower()] = name
    return list(names.values())


def _read_table(
    path: Path, name: str, dialect: CsvDialect, options: SourceOptions, may_span_lines: bool
) -> tuple[exp.Query, NonzeroScan | None, list[str]]:
    notes, ignored = [], []
    header_count = int(bool(dialect.header))
    if not dialect.header:
        notes.append("With no header, the columns are column1, column2 and so on (--header).")
    elif has_orange_header(path, dialect):
        header_count, ignored = 3, list_ignored_columns(name, dialect, options)
        notes.append("Skipped the types and roles in Orange's three-line header.")
    elif has_units_row(path, name, dialect, options):
        header_count = 2
        notes.append("Skipped the row of units under the header.")
    dialect = replace(dialect, sample=dialect.sample[max(header_count - 1, 0) :])

    titles = _get_titles(dialect)
    names = build_column_names(titles)
    reject_subtotals(name, names[0], dialect, options)
    cells = [quote_column(each) for each in names]
    file = read_csv(
        path,
        names,
        delim=dialect.separator,
        skip=dialect.skip + header_count,
        null_padding=dialect.has_short_rows,
        # DuckDB cannot both pad rows and find quoted line breaks in parallel.
        parallel=not (dialect.has_short_rows and may_span_lines),
    )
    rows = load_query(
        "readers/table_rows",
        file=file,
        first=cells[0],
        cells=cells[1:],
        keep_blank_rows=len(cells) > 1 and (dialect.has_item_lists or are_checkmarks(dialect.body)),
        is_header_or_footer=_match_header_or_footer(cells, titles, dialect),
    )
    if dialect.has_item_lists:
        items = exp.array(*cells[count_leading_blanks(titles) :])
        listed = build_expression("list_filter($i, LAMBDA x: x <> '')", i=items)
        selected = {LIST_COLUMN: listed.as_(LIST_COLUMN)}
    else:
        if indexes := _find_row_indexes(titles, names, dialect, options):
            notes.append(f"Left out as a row index: {', '.join(indexes)}.")
        body = [row for row in dialect.body if row not in dialect.footers]
        selected = {
            each: _build_cell(each, _get_column(body, index), options)
            for index, each in enumerate(names)
            if each not in (*indexes, *ignored)
        }
    relation = build_select(
        "SELECT $cells FROM $file_rows", cells=[*selected.values()], file_rows=rows
    )
    if dialect.has_item_lists or may_span_lines:
        return relation, None, notes
    table = DelimitedTable(path, dialect, dialect.skip + header_count, names, selected)
    return relation, NonzeroScan(relation, table.scan_nonzero_cells), notes


def _get_titles(dialect: CsvDialect) -> Row:
    """Return a title for each column, blank where it has none, without trailing empty columns."""
    header, body = dialect.header or [], dialect.body
    titles = list(header) or [""] * max(map(len, body))
    if has_row_names(titles, body):
        titles.insert(0, "")
    while not titles[-1] and not any(any(row[len(titles) - 1 :]) for row in body):
        titles.pop()
    return titles


def _match_header_or_footer(cells: list[exp.Column], titles: Row, dialect: CsvDialect) -> exp.Expr:
    """Return a condition that holds for a repeat of the header, and for the footers."""
    matches = []
    for row in (titles, *dialect.footers):
        pairs = [(cell, value) for cell, value in zip(cells, row, strict=False) if value]
        if pairs:
            padding = exp.convert(f'{SPACES}"')
            tests = [exp.Trim(this=cell, expression=padding).eq(value) for cell, value in pairs[:9]]
            cell, value = pairs[0]
            matches.append(
                build_expression(_GUARDED, cell=cell, value=value, test=exp.and_(*tests))
            )
    return exp.or_(exp.false(), *matches)


def _find_row_indexes(
    titles: Row, names: list[str], dialect: CsvDialect, options: SourceOptions
) -> list[str]:
    """Return the untitled leading columns of unique integers, as pandas and R write an index."""
    count = next((i for i, title in enumerate(titles) if not _INDEX_TITLE.fullmatch(title)), 0)
    named = {*options.basket, *options.columns, options.item}
    indexes = []
    for index in range(count if len(titles) - count > 1 else 0):
        values = _get_column([row for row in dialect.body if row not in dialect.footers], index)
        if len(set(values)) == len(values) and all(map(str.isdecimal, values)):
            indexes.append(names[index])
    return [name for name in indexes if name not in named]


def _get_column(rows: list[Row], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row)]


def _build_cell(name: str, sample: list[str], options: SourceOptions) -> exp.Expr:
    cell = quote_column(name)
    if options.layout in ("lines", "columns") or not are_braced(sample, name):
        return cell
    text = "".join(sample)
    separator = options.split or next((each for each in ",;|" if each in text), ",")
    return split_braces(cell, separator).as_(name, quoted=True)
