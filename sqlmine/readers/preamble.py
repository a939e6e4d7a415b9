"""Finds the lines around the data of a text file: titles, comments, units, totals and remarks."""

import re
from collections import Counter
from itertools import takewhile
from unicodedata import category

from sqlmine.readers.cells import MISSING
from sqlmine.readers.names import find_columns_with_role, has_role
from sqlmine.readers.row_patterns import (
    Row,
    count_filled,
    get_mode,
    is_header,
    is_numeral,
    is_rectangular,
)

MAX_PREAMBLE_ROWS = 20
MARKDOWN_FENCE = "```"
_TOTAL = re.compile(r"(grand )?totals?:?|summe?|gesamt", re.IGNORECASE)
_ROW_COUNT = re.compile(r"\(\d+ rows?( affected)?\)|totals?: .*", re.IGNORECASE)
_BRACKETED = re.compile(r"\(.+\)|\[.+\]|-+")
_NUMBER_OR_DATE = re.compile(r"[-+$€£]?\d[-\d.,:/ T]*")


def count_preamble_rows(rows: list[Row]) -> int:
    comment_count = next((index for index, row in enumerate(rows) if not _is_comment(row)), 0)
    rest = rows[comment_count:]
    return comment_count + (_count_rows_above_header(rest) or _count_rows_above_lists(rest))


def is_bracketed_units(row: Row, below: list[Row]) -> bool:
    """A row such as `,(kg),(EUR)` or `----,--` under the header."""
    bracketed = [all(_BRACKETED.fullmatch(cell) for cell in each if cell) for each in (row, *below)]
    return len(below) > 2 and bracketed[0] and not any(bracketed[1:])


def find_unit_cells(row: Row, below: list[Row]) -> dict[int, str]:
    """Return the words that `row` has in numeric columns, by index, unless it looks like data."""
    units = {}
    for index, cell in enumerate(row):
        values = {other[index] for other in below if index < len(other)}
        values = {value for value in values if value.lower() not in MISSING}
        if cell in values or _NUMBER_OR_DATE.fullmatch(cell):
            return {}
        is_numeric = bool(values) and all(map(_NUMBER_OR_DATE.fullmatch, values))
        if is_numeric and cell.lower() not in MISSING and not re.search(r"\d\d", cell):
            units[index] = cell
    return units if len(below) > 2 else {}


def find_title_candidates(lists: list[Row]) -> list[Row]:
    """Return the first lines if they share no item with other lines, as nearly all others do."""
    if sum(all(map(is_numeral, row)) for row in lists) * 2 > len(lists):
        # Among numeric codes, the number in `Week 3` is no item.
        lists = [[cell for cell in row if not is_numeral(cell)] or row for row in lists]
    line_counts = Counter(cell for row in lists for cell in set(row) if cell)
    is_isolated = [all(line_counts[cell] <= 1 for cell in row) for row in lists]
    count = len(list(takewhile(bool, is_isolated[:MAX_PREAMBLE_ROWS])))
    others = is_isolated[count:]
    if not count or len(others) <= max(count, 2) or sum(others) * 20 > len(others):
        return []
    # Among few lines, a basket of unique items is no outlier unless it is also written differently.
    initials = [{category(cell[0]) for cell in row if cell} for row in lists]
    has_spaces = any(" " in cell for row in lists[:count] for cell in row)
    is_prose = has_spaces or not initials[0] <= set().union(*initials[count:])
    return lists[:count] if is_prose or len(others) >= 20 else []


def find_subtotal_label(body: list[Row]) -> str | None:
    """Return a first cell such as `Total` that recurs, on a minority of rows, beside numbers."""
    rows = [row for row in body if _TOTAL.fullmatch(row[0])]
    are_sums = all(is_numeral(cell) for row in rows for cell in row[1:] if cell)
    return rows[0][0] if are_sums and 1 < len(rows) <= len(body) / 2 else None


def find_footers(tail: list[Row], body: list[Row], has_header: bool) -> list[Row]:
    """Return the closing lines that hold a fence, a total or a remark, and no data."""
    first_cells = Counter(row[0] for row in tail if row) | Counter(row[0] for row in body)
    is_wide = bool(body) and get_mode([count_filled(row) for row in body]) > 2

    def is_footer(row: Row) -> bool:
        is_remark = is_wide and count_filled(row) == 1 and row[0].count(" ") > 1
        is_summary = has_header and first_cells[row[0]] <= 1
        return bool(
            (is_summary and (is_remark or _TOTAL.fullmatch(row[0])))
            or _ROW_COUNT.fullmatch(" ".join(filter(None, row)))
            or row == [MARKDOWN_FENCE]
        )

    return list(takewhile(is_footer, filter(any, reversed(tail))))


def _is_comment(row: Row) -> bool:
    return not any(row) or (
        row[0].startswith(("# ", "sep=", MARKDOWN_FENCE)) and not any(map(has_role, row))
    )


def _count_rows_above_header(rows: list[Row]) -> int:
    """A title is narrower than the header, or is separated from it by a blank line."""
    for index, row in enumerate(rows[:MAX_PREAMBLE_ROWS]):
        if sum(map(has_role, set(row))) >= 2:
            return index
        if index == 0 or count_filled(row) < max(2, len(row) - 1):
            continue
        above, below = rows[:index], [other for other in rows[index + 1 :] if any(other)]
        is_prose = all(count_filled(t) < 2 or "" in t or " " in "".join(t) for t in above)
        is_narrower = is_prose and max(map(count_filled, above)) < count_filled(row)
        is_separated = (is_narrower or not any(above[-1])) and len(below) > 2
        if is_separated and is_rectangular([row, *below]) and is_header(row, below):
            return index
    return 0


def _count_rows_above_lists(rows: list[Row]) -> int:
    """One word such as `items`, or lines before a blank line whose words never recur."""
    has_lists = sum(len(row) > 1 or "{" in "".join(row) for row in rows) * 4 > len(rows)
    if has_lists and len(rows[0]) == 1 and find_columns_with_role("item", rows[0]):
        return 1
    blank_index = next((index for index, row in enumerate(rows[:6]) if not any(row)), 0)
    above = {cell for row in rows[:blank_index] for cell in row if cell}
    below = Counter(cell for row in rows[blank_index:] for cell in row if cell)
    if not blank_index or above & set(below) or any(map(has_role, above)):
        return 0
    items_recur = len(below) * 3 < below.total() * 2
    is_table = is_rectangular([row for row in rows[blank_index - 1 :] if any(row)])
    return blank_index if items_recur and not is_table else 0
