"""Infers the dialect of delimited text from its first and last lines."""

from __future__ import annotations

import csv
import io
import re
from dataclasses import dataclass, replace
from itertools import islice

from sqlmine.errors import InputError
from sqlmine.readers.decoding import TextFile
from sqlmine.readers.names import has_role
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.preamble import (
    MARKDOWN_FENCE,
    MAX_PREAMBLE_ROWS,
    count_preamble_rows,
    find_footers,
)
from sqlmine.readers.row_patterns import (
    Row,
    are_flags,
    are_item_lists,
    are_padded_sets,
    count_leading_blanks,
    get_mode,
    has_row_names,
    is_header,
    is_numeral,
    is_positional_header,
)

# The one column of a file that has a basket on each line.
LIST_COLUMN = "items"
_SAMPLE_ROWS = 400


@dataclass(frozen=True)
class CsvDialect:
    separator: str
    # The number of rows above the header, or above the data if there is no header.
    skip: int
    header: Row | None
    # The sampled rows below the header, blank ones included.
    sample: list[Row]
    has_item_lists: bool
    has_short_rows: bool
    # Lines such as `items` above lists, which recur where files were concatenated.
    list_titles: list[Row]
    # The last rows of the file, and those of them that hold no data.
    tail: list[Row]
    footers: list[Row]

    @property
    def body(self) -> list[Row]:
        return _drop_blank_rows(self.sample)


def infer_dialect(text: TextFile, name: str, options: SourceOptions) -> CsvDialect:
    allow_spaces = text.path.suffix.lower() not in (".csv", ".tsv")
    separator = options.separator or _infer_separator(text.head, allow_spaces)
    rows = parse_rows(text.head, separator, _SAMPLE_ROWS + (options.skip or 0))
    skip = count_preamble_rows(rows) if options.skip is None else options.skip
    skip += next((index for index, row in enumerate(rows[skip:]) if any(row)), 0)
    filled = _drop_blank_rows(rows[skip:])
    if not filled:
        raise InputError(f"{name} has no rows.")
    has_header = options.header
    if has_header is None:
        has_header = _infer_header(filled, name, separator, options)
        # Lists can be longer than a header that numbers their first items.
        is_exceeded = any(any(row[len(filled[0]) :]) for row in filled)
        if has_header and is_exceeded and options.layout == "baskets" and not options.item:
            return infer_dialect(text, name, replace(options, skip=skip + 1, header=False))
    header, body = filled[0] if has_header else None, filled[has_header:]
    tail = parse_rows(text.tail, separator, None)
    lengths = [len(row) for row in [*rows[skip:], *tail[-5:]] if row]
    return CsvDialect(
        separator,
        skip,
        header,
        sample=rows[skip + has_header :],
        has_item_lists=_infer_item_lists(header, body, separator, options),
        has_short_rows=min(lengths) < max(lengths),
        list_titles=[row for row in rows[:skip] if len(row) == 1 and has_role(row[0])],
        tail=_drop_blank_rows(tail),
        footers=find_footers(tail, body, has_header),
    )


def parse_rows(text: str, separator: str, limit: int | None = _SAMPLE_ROWS) -> list[Row]:
    if separator == " ":
        text = re.sub(r"[ \t]+$", "", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [[cell.strip() for cell in row] for row in islice(reader, limit)]
    except csv.Error as error:
        raise InputError(
            f"A quote before line {reader.line_num} is not closed. Close or remove it."
        ) from error


def _drop_blank_rows(rows: list[Row]) -> list[Row]:
    return [row for row in rows if any(row) and row != [MARKDOWN_FENCE]]


def _infer_separator(head: str, allow_spaces: bool) -> str:
    """Choose the separator that splits the most lines, and into the most uniform lengths."""
    if declared := re.match(r'"?sep=(.)"?\n', head):
        return declared[1]
    if allow_spaces and re.fullmatch(r"[\d\s]+", head) and re.search(r"\d +\d", head):
        return " "
    # R separates quoted fields with spaces.
    if allow_spaces and '" "' in head and re.fullmatch(r'("[^"]*"|[\d.\s])*+', head):
        return " "

    def score_separator(separator: str) -> tuple[bool, float]:
        rows = [row for row in parse_rows(head, separator) if any(row)]
        lengths = [len(row) for row in rows if len(row) > 1]
        if not lengths:
            return False, 0
        uniformity = lengths.count(get_mode(lengths)) / len(rows)
        has_titles = any(
            len(r) > 1 and any(map(has_role, set(r))) for r in rows[:MAX_PREAMBLE_ROWS]
        )
        # Items contain commas far more often than they contain the other separators.
        return has_titles, len(lengths) / len(rows) + uniformity + (separator != ",") / 4

    best = max((each for each in "\t;|," if each in head), key=score_separator, default=",")
    lines = [line.strip() for line in head.splitlines()[:_SAMPLE_ROWS] if line.strip()]
    is_rare = sum(best in line for line in lines) * 10 <= len(lines)
    return " " if allow_spaces and is_rare and any(" " in line for line in lines) else best


def _infer_header(rows: list[Row], name: str, separator: str, options: SourceOptions) -> bool:
    first, *body = rows
    if {*options.basket, *options.columns, options.item} & set(first):
        return True
    if separator != " " and is_positional_header(first, body):
        cells = {cell for row in body for cell in row}
        if all(map(is_numeral, cells | {first[0]})) and not (are_flags(cells) and len(first) > 2):
            raise InputError(
                f"The first line of {name}, {separator.join(first)[:40]}, could be column numbers "
                "or data. Give --header or --no-header."
            )
        return True
    if has_row_names(first, body):
        first = ["", *first]
    return is_header(first, body, separator == " " or options.layout == "baskets")


def _infer_item_lists(
    header: Row | None, body: list[Row], separator: str, options: SourceOptions
) -> bool:
    names_columns = options.item not in (None, LIST_COLUMN) or options.basket or options.columns
    if names_columns or options.split or (header and not is_positional_header(header, body)):
        return False
    if options.layout:
        return options.layout == "baskets"
    if not header:
        return are_item_lists(body, separator == " ")
    rows = [row[count_leading_blanks(header) :] for row in body]
    if are_flags({cell for row in rows for cell in row}):
        return False
    return are_padded_sets(rows) or are_item_lists(rows, False)
