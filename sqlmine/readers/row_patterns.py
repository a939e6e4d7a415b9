"""Classifies the sampled rows of a text file: a header, a table, or lists of items."""

import re
from collections import Counter

from sqlmine.readers.cells import FALSE, MISSING, TRUE
from sqlmine.readers.names import find_numbered_items, has_role

Row = list[str]

KEY_PATTERN = r"\D{0,4}\d+"
_KEY = re.compile(KEY_PATTERN)
_NUMBER = re.compile(r"[-+]?[\d.,]*\d")
_FLAG_WORDS = {*TRUE, *FALSE, *MISSING}


def is_header(first: Row, body: list[Row], expect_lists: bool = False) -> bool:
    """A header has known titles, or words that do not recur in the table below it."""
    names = [cell for cell in first if cell]
    role_count = sum(map(has_role, names))
    if role_count * 2 > len(names):
        return True
    if find_numbered_items(names) and not any(set(names) & set(row) for row in body):
        return True
    body = [row for row in body if row != first]
    if not body or len(names) < 2:
        return role_count > 0

    columns = [{row[index] for row in body if index < len(row)} for index in range(len(first))]
    # A pivot table has product codes for titles, after the title of its key.
    is_key_title = first[0].lower() not in _FLAG_WORDS and not re.search(r"\d", first[0])
    has_keys = len(columns[0]) == len(body) > 2 and all(map(_KEY.fullmatch, columns[0]))
    if (
        is_key_title
        and has_keys
        and len(set(first)) == len(first)
        and is_rectangular([first, *body])
    ):
        return True
    titled = [(cell, values) for cell, values in zip(first, columns, strict=True) if cell]
    in_own_column = sum(cell in values for cell, values in titled)
    in_any_column = len(set(names) & set().union(*columns))
    # Product codes can be the titles of flag columns.
    number_count = sum(is_numeral(cell) and not are_flags(values) for cell, values in titled)
    if max(in_own_column, number_count) * 4 > len(names) or in_any_column * 2 >= len(names):
        return False
    flag_count = sum(are_flags(values) for _, values in titled)
    is_widest = all(count_filled(row) <= len(first) for row in body)
    if role_count >= 2 or (is_widest and flag_count * 2 > len(names)):
        return True
    if not is_rectangular([first, *body]):
        return False
    if flag_count:
        return True
    if in_own_column or number_count or expect_lists:
        return False
    return not _columns_share_values(body) or (not in_any_column and all(first))


def is_positional_header(first: Row, body: list[Row]) -> bool:
    """The default column labels of pandas, `0,1,2`, after any blank index titles."""
    labels = list(filter(None, first))
    counts_up = labels == [str(index) for index in range(len(labels))]
    fits_body = all(len(row) == len(first) and row != first for row in body)
    return len(labels) > 1 and counts_up and bool(body) and fits_body


def has_row_names(header: Row, body: list[Row]) -> bool:
    """Each row starts with a unique name that has no title, as R writes a table."""
    is_one_longer = all(len(row) == len(header) + 1 and row[-1] for row in body)
    return is_one_longer and len({row[0] for row in body}) == len(body) > 2


def are_item_lists(rows: list[Row], is_space_separated: bool) -> bool:
    """Whether rows without a header are baskets."""
    max_length = max(map(len, rows))
    if max_length == 1 or not is_rectangular(rows):
        return True
    keys = [row[0] for row in rows]
    if max_length <= 3 and all(map(str.isdecimal, keys)) and keys == sorted(keys, key=int):
        return is_space_separated and len(set(keys)) == len(keys)
    if all(are_flags(set(row)) for row in rows):
        return False
    is_padded = are_padded_sets(rows) and not any(map(is_numeral, keys))
    return is_space_separated or is_padded or _columns_share_values(rows)


def are_padded_sets(rows: list[Row]) -> bool:
    """No row repeats a value, and blanks occur, only at the end of a row."""
    are_sets = all(len(set(row[: count_filled(row)]) - {""}) == count_filled(row) for row in rows)
    return are_sets and not all(map(all, rows))


def start_with_keys(lists: list[Row]) -> bool:
    """As in `17,tea,jam`."""
    keys = {row[0] for row in lists if re.fullmatch(KEY_PATTERN, row[0])}
    rest = [cell for row in lists for cell in row[1:] if cell]
    return len(keys) == len(lists) > 2 and sum(c[-1].isdigit() for c in rest) * 2 < len(rest)


def is_rectangular(rows: list[Row]) -> bool:
    """At least 90% of the rows have one length, apart from trailing separators."""
    length = get_mode([len(row) for row in rows])
    fitting_count = sum(len(row) >= length and not any(row[length:]) for row in rows[1:])
    # The first row may lack the title of an index, or the separator that ends the others.
    tolerance = len(rows) > 10 or not any(row[-1] for row in rows[1:])
    first_fits = count_filled(rows[0]) <= length <= len(rows[0]) + tolerance
    return first_fits and fitting_count >= 0.9 * (len(rows) - 1)


def is_numeral(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def are_flags(cells: set[str]) -> bool:
    return bool(cells) and {cell.lower() for cell in cells} <= _FLAG_WORDS


def are_checkmarks(rows: list[Row]) -> bool:
    """Every cell is a true flag or blank, so a blank row is a basket with no item."""
    return {cell.lower() for row in rows for cell in row} <= {"", *TRUE}


def count_filled(row: Row) -> int:
    return sum(map(bool, row))


def count_leading_blanks(row: Row) -> int:
    return next((index for index, cell in enumerate(row) if cell), len(row))


def get_mode(lengths: list[int]) -> int:
    return Counter(lengths).most_common(1)[0][0]


def _columns_share_values(rows: list[Row]) -> bool:
    """An item occurs in any position but once in a row. A table's value stays in its column."""
    words = [[(i, c) for i, c in enumerate(row) if c and not is_numeral(c)] for row in rows]
    position_counts = Counter(cell for _, cell in {pair for row in words for pair in row})
    cells = [cell for row in words for _, cell in row]
    repeating_rows = sum(len({cell for _, cell in row}) < len(row) for row in words)
    shared_count = sum(position_counts[cell] > 1 for cell in cells)
    return repeating_rows * 5 < len(rows) and shared_count * 3 > len(cells)
