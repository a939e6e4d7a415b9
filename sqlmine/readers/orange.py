"""Orange's formats: `.basket` files, and tables with a three-line header."""

import re
from pathlib import Path

from sqlmine.engines.sql import load_query
from sqlmine.errors import InputError
from sqlmine.readers.csv_dialect import CsvDialect
from sqlmine.readers.item_lists import read_text_lines
from sqlmine.readers.options import SourceOptions, format_option
from sqlmine.readers.source import Source

_LONG_TYPES = {"discrete", "continuous", "string", "basket"}
_TYPES = {"", "d", "c", "s", "t", "text", "time", *_LONG_TYPES}
_FLAG = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=.*")


def open_orange_baskets(path: Path, name: str, options: SourceOptions) -> Source:
    lines = read_text_lines(path, options.skip or 0)
    relation = load_query("readers/orange_baskets", lines=lines)
    note = "Read as an Orange basket file: `tea=2` is the item tea."
    return Source(name, relation, options, is_text_file=True, notes=[note])


def reject_item_quantities(name: str, dialect: CsvDialect, options: SourceOptions) -> None:
    """Raise if entries like `tea=2` may hold quantities. An attribute would be on every line."""
    cells = [cell for row in dialect.body for cell in row if cell]
    pairs = {cell for cell in cells if re.fullmatch(r"[^=]+= *[\d.]+", cell)}
    names = [{cell.split("=")[0] for cell in row if cell in pairs} for row in dialect.body]
    are_pairs = sum(map(pairs.__contains__, cells)) * 2 > len(cells)
    if are_pairs and not options.layout and not set.intersection(*names):
        raise InputError(
            f"{name} lists entries such as {min(pairs)!r}. If the numbers are quantities, name "
            "the file *.basket. If each entry is an item as typed, give --layout baskets."
        )


def has_orange_header(path: Path, dialect: CsvDialect) -> bool:
    """Whether the rows under the header hold each column's type and flags."""
    if len(dialect.sample) < 2:
        return False
    types, flags = dialect.sample[:2]
    # A categorical column may list its values in place of a type.
    are_types = all(cell in _TYPES or " " in cell for cell in types)
    are_flags = all(_FLAG.fullmatch(word) for cell in flags for word in cell.split()[:1])
    is_declared = path.suffix.lower() == ".tab" or not _LONG_TYPES.isdisjoint(types)
    return are_types and are_flags and is_declared


def list_ignored_columns(name: str, dialect: CsvDialect, options: SourceOptions) -> list[str]:
    """Return the columns flagged `ignore`. Raise for column kinds that cannot be mined as is."""
    assert dialect.header
    types, flags = (dict(zip(dialect.header, row, strict=False)) for row in dialect.sample[:2])
    roles = {title: set(cell.split()) for title, cell in flags.items()}
    ignored = [title for title, role in roles.items() if role & {"i", "ignore"}]
    weights = [title for title, role in roles.items() if role & {"w", "weight"}]
    if weights and not (options.columns or options.item):
        others = [title for title in dialect.header if title not in (*ignored, *weights)]
        raise InputError(
            f"Column {weights[0]!r} of {name} holds instance weights, which are not applied. To "
            f"count each row once, give {format_option('columns', ','.join(others))}."
        )
    baskets = [title for title, kind in types.items() if kind == "basket"]
    if baskets and not (options.columns or options.split):
        raise InputError(
            f"Column {baskets[0]!r} of {name} lists items. To mine them, give "
            f"{format_option('item', baskets[0])} --split space. To mine other columns, give "
            "--columns."
        )
    return ignored
