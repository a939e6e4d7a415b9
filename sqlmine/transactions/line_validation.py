"""Validates order lines and lists on every row, from the counts that encoding makes anyway."""

from collections.abc import Sequence

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.readers.cells import as_text, is_text
from sqlmine.readers.options import format_option
from sqlmine.readers.source import Source

# How a spreadsheet saves a long number, with too few digits to tell two apart: 1.23457E+11.
_ROUNDED_NUMBER = "(^|[^0-9A-Za-z+/])[0-9][.,][0-9]{1,8}E[+][1-9][0-9]($|[^0-9A-Za-z+/])"
_ROUNDED_KEY = """min(CASE
    WHEN basket LIKE '%E+%' THEN CASE WHEN regexp_matches(basket, $pattern) THEN basket END
END)"""
# These may be products, so they are mined.
_PLACEHOLDERS = ("none", "unknown", "undefined", "(blank)", "(none)", "(not set)", "nil")
_MIN_USUAL_LABEL_SHARE = 0.6


def build_rounded_key(source: Source) -> exp.Expr:
    """An aggregate over raw lines: one key that a spreadsheet rounded, or NULL."""
    if any(is_text(source.types[name]) for name in source.options.basket):
        return build_expression(_ROUNDED_KEY, pattern=_ROUNDED_NUMBER)
    return as_text(exp.null())


def validate_values(
    executor: Executor, source: Source, cleaned_values: Table, ignore: Sequence[str]
) -> None:
    options = source.options
    query = load_query(
        "transactions/line_faults",
        cleaned_values=cleaned_values,
        rounded_pattern=f"^{_ROUNDED_NUMBER}$",
        placeholders=_PLACEHOLDERS,
    )
    [(quantity, key, item, label_share, missing_words, placeholder)] = executor.fetch_rows(query)
    if quantity is not None:
        raise InputError(
            f"The quantity column {options.quantity!r} holds {quantity!r}, which is not a "
            "number. Correct it, or give --quantity none."
        )
    if key or item:
        role = "basket key" if key else "item code"
        raise InputError(
            f"A spreadsheet has rounded the {role} {key or item!r}, so different ones are now "
            "equal. Export the data again with that column as text."
        )
    is_inferred = source.inferred_roles >= {"item", "label"}
    if is_inferred and label_share is not None and label_share < _MIN_USUAL_LABEL_SHARE:
        assert options.item and options.label
        raise InputError(
            f"{options.item!r} does not seem to identify an item: lines with one value of it "
            f"differ in {options.label!r}. Give {format_option('item', options.label)} to mine "
            "that column, "
            f"or {format_option('item', options.item)} --label none."
        )
    if missing_words:
        source.notes.append(f"Read as missing (--missing): {', '.join(map(repr, missing_words))}.")
    if placeholder and placeholder not in ignore:
        source.notes.append(
            f"{placeholder!r} is mined as an item. If it stands for no item, give "
            f"{format_option('ignore', placeholder)}."
        )


def validate_key_count(source: Source, report: dict[str, int], basket_count: int) -> None:
    """Refuses a key that is written only on the first line of its basket."""
    keyless_count = report.get("lines_without_basket", 0)
    keyed_count = report["lines"] - keyless_count
    skipped_count = sum(
        report.get(name, 0)
        for name in ("lines_without_item", "zero_quantity_lines", "return_lines")
    )
    # Where few lines lack a key, only keys that never repeat are evidence.
    min_share = 0.9 if keyless_count * 10 >= keyed_count else 1
    if (
        keyless_count
        and basket_count > 1
        and basket_count >= min_share * (keyed_count - skipped_count)
    ):
        key = " ".join(format_option("basket", name) for name in source.options.basket)
        raise InputError(
            f"{keyless_count:,} lines have no basket key, and hardly any key is on two lines. If a "
            f"key is written only on the first line of its basket, give {key} --fill-down. "
            "Otherwise drop those lines with --where."
        )
