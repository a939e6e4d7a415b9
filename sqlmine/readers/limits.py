"""Stated limits on the shape of a source."""

from sqlmine.errors import LimitError
from sqlmine.readers.options import SourceOptions

MAX_COLUMNS = 5000


def check_width(column_count: int, options: SourceOptions) -> None:
    """Comes first, since even a look at so many columns is slow."""
    if not options.item and (len(options.columns) or column_count) > MAX_COLUMNS:
        raise LimitError(
            f"A table may have at most {MAX_COLUMNS:,} columns. Choose some with --columns, or "
            "give the data as order lines or as lists of items."
        )
