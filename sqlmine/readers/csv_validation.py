"""Checks an inferred dialect against the whole file, where DuckDB's strict parser cannot."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.sql import quote_column
from sqlmine.errors import InputError
from sqlmine.readers.csv_dialect import CsvDialect
from sqlmine.readers.decoding import read_blocks
from sqlmine.readers.options import SourceOptions, format_option
from sqlmine.readers.preamble import (
    find_subtotal_label,
    find_title_candidates,
    find_unit_cells,
    is_bracketed_units,
)
from sqlmine.readers.row_patterns import get_mode, is_rectangular, start_with_keys

_SEPARATOR_WORDS = {" ": "space", "\t": "tab"}
_OTHER_BYTES = bytes(byte for byte in range(256) if byte not in b'"\n')


def has_unpaired_quotes(path: Path) -> bool:
    """Whether any line has an odd number of quotes, as it must for a value to span lines."""
    quotes = (block.translate(None, _OTHER_BYTES) for block in read_blocks(path) if b'"' in block)
    return any(each.count(b'"') != 2 * each.count(b'""') for each in quotes)


def reject_stray_quotes(path: Path, name: str, dialect: CsvDialect) -> None:
    """Raise if a quoted value spans lines that would each be a complete row without the quotes."""
    rows, separator = [dialect.header or [], *dialect.body], dialect.separator
    lengths = [len(row) for row in rows if row]
    row_length = get_mode(lengths) if is_rectangular([r for r in rows if r]) else min(lengths)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        # Prose has a space after each comma, and a row does only if the file's first one does.
        pads_separators = f"{separator} " in file.readline()
        field_start = re.escape(separator) + ("" if pads_separators else "(?! )")
        file.seek(0)
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True)
        last_line = 0
        try:
            for index, row in enumerate(reader):
                if reader.line_num > last_line + 1 and index >= dialect.skip:
                    lines = filter(None, separator.join(row).split("\n"))
                    field_count = min(len(re.split(field_start, line)) for line in lines)
                    is_header = index == dialect.skip and dialect.header
                    if dialect.has_item_lists or (field_count >= row_length and not is_header):
                        break
                last_line = reader.line_num
            else:
                return
        except csv.Error:
            pass
    raise InputError(
        f"Line {last_line + 1} of {name} opens a quote that runs on to line {reader.line_num}, "
        "over complete rows. Close the quote on its line, or remove it."
    )


def validate_item_lists(path: Path, name: str, dialect: CsvDialect, options: SourceOptions) -> None:
    """Raise if an inferred setting has a second plausible value, which an option then decides."""
    if options.separator is None:
        _reject_second_separator(path, name, dialect)
    if options.skip is None and not start_with_keys(dialect.body):
        _reject_title(path, name, dialect)
        _reject_closing_remark(path, name, dialect)


def _reject_second_separator(path: Path, name: str, dialect: CsvDialect) -> None:
    """A space, or a separator that split no sampled line, is inferred only for lack of another."""
    if dialect.separator == " ":
        candidates = ",;|"
    elif all(len(row) == 1 for row in dialect.body):
        is_numeric = all(row[0].isdecimal() for row in dialect.body)
        candidates = (",;|\t" + " " * is_numeric).replace(dialect.separator, "")
    else:
        return
    for block in read_blocks(path):
        for other in (each for each in candidates if each.encode() in block):
            # Quotes, braces and a following space mark a separator as part of an item or a title.
            pattern = rb'(?m)^[^"{\n]*[^"{\s]%b[^"\s][^"\n]*$' % re.escape(other.encode())
            if match := re.search(pattern, block):
                line = match[0].decode(errors="replace").strip()[:60]
                new, old = (
                    format_option("separator", _SEPARATOR_WORDS.get(each, each))
                    for each in (other, dialect.separator)
                )
                raise InputError(
                    f"Few lines of {name} have {other!r}, as {line!r} does. Give {new} if it "
                    f"separates items, or {old} if it is part of one."
                )


def _reject_title(path: Path, name: str, dialect: CsvDialect) -> None:
    titles = find_title_candidates(dialect.body)
    if titles and not _any_recurs(path, chain.from_iterable(titles), dialect):
        end = dialect.skip + dialect.sample.index(dialect.body[len(titles) - 1]) + 1
        line = dialect.separator.join(dialect.body[0])[:60]
        raise InputError(
            f"Line {dialect.skip + 1} of {name}, {line!r}, shares no item with any other line. "
            f"Give --skip {end} if it is a title, or --skip {dialect.skip} if it is a basket."
        )


def _reject_closing_remark(path: Path, name: str, dialect: CsvDialect) -> None:
    if not dialect.tail or dialect.footers:
        return
    last = dialect.tail[-1]
    line = dialect.separator.join(last).rstrip(dialect.separator)
    remarks = find_title_candidates([last, *(row for row in dialect.body if row != last)])
    if line.count(" ") > 1 and remarks and not _any_recurs(path, remarks[0], dialect):
        first_item = exp.convert(next(filter(None, last))).sql("duckdb")
        condition = format_option("where", f"trim(items[1]) <> {first_item}")
        raise InputError(
            f"The last line of {name}, {line[:60]!r}, shares no item with any other line. Give "
            f"--skip {dialect.skip} {condition} if it is a remark, or only --skip {dialect.skip} "
            "if it is a basket."
        )


def has_units_row(path: Path, name: str, dialect: CsvDialect, options: SourceOptions) -> bool:
    """Whether the row under the header holds units. Raise if it could be units or data."""
    if not dialect.header or not dialect.body or dialect.sample[0] is not dialect.body[0]:
        return False
    row, *below = dialect.body
    if is_bracketed_units(row, below):
        return True
    units = find_unit_cells(row, below)
    if not units or _any_recurs(path, units.values(), dialect):
        return False
    if len(units) > 1 or not row[0]:
        return True
    if options.skip is None:
        [(index, word)] = units.items()
        title = "".join(dialect.header[index : index + 1]) or f"column{index + 1}"
        condition = _format_exclusion(title, word)
        raise InputError(
            f"Line {dialect.skip + 2} of {name} has {word!r} in the numeric column {title!r}. Give "
            f"--skip {dialect.skip} {condition} if that row holds units, or only --skip "
            f"{dialect.skip} if it is data."
        )
    return False


def reject_subtotals(name: str, column: str, dialect: CsvDialect, options: SourceOptions) -> None:
    """`column` is the name of the table's first column."""
    if options.skip is None and (label := find_subtotal_label(dialect.body)):
        raise InputError(
            f"Several rows of {name} are labelled {label!r}. Give --skip {dialect.skip} "
            f"{_format_exclusion(column, label)} if they are subtotals, or only --skip "
            f"{dialect.skip} if they are data."
        )


def _format_exclusion(column: str, value: str) -> str:
    differs = exp.NullSafeNEQ(this=quote_column(column), expression=exp.convert(value))
    return format_option("where", differs.sql("duckdb"))


def _any_recurs(path: Path, cells: Iterable[str], dialect: CsvDialect) -> bool:
    """Whether any of `cells` is a whole field on more than one line of the file."""
    boundary = re.escape(dialect.separator.encode()) + rb"\r\n"
    for cell in {cell.encode() for cell in cells if cell}:
        # The literal comes first, which lets the regex engine skip to it.
        literal = re.escape(cell)
        pattern = re.compile(
            rb'%b(?<![^%b" ]%b)[" ]*(?![^%b]).*' % (literal, boundary, literal, boundary)
        )
        line_count = 0
        for block in read_blocks(path):
            line_count += len(pattern.findall(block))
            if line_count > 1:
                return True
    return False
