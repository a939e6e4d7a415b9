"""The options that say where the baskets are and how to read them."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlmine.errors import InputError
from sqlmine.readers.cells import MISSING
from sqlmine.readers.dates import DATE_PATTERNS

_CHOICES = {
    "layout": ("lines", "baskets", "columns"),
    "blank": ("unknown", "absent"),
    "decimal": (".", ","),
    "date_format": tuple(DATE_PATTERNS),
}
_NAMED_CHARACTERS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class SourceOptions:
    """What is None or empty is inferred."""

    table: str | None = None
    query: str | None = None
    where: str | None = None
    join: tuple[str, ...] = ()

    layout: str | None = None
    basket: tuple[str, ...] = ()
    fill_down: bool = False
    item: str | None = None
    quantity: str | None = None
    label: str | None = None
    value: str | None = None
    split: str | None = None
    category: str | None = None
    category_map: str | None = None

    control: tuple[str, ...] = ()
    date: str | None = None
    date_format: str | None = None
    customer: str | None = None

    columns: tuple[str, ...] = ()
    bins: int = 4
    cut: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    blank: str | None = None
    counts: bool | None = None
    decimal: str | None = None

    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    skip: int | None = None
    sheet: str | None = None

    @classmethod
    def parse(cls, **options: Any) -> SourceOptions:
        """From options as people type them, or as `to_options` gave them. None is not given."""
        parsed = cls(
            **{name: _read(name, value) for name, value in options.items() if value is not None}
        )
        if parsed.table and parsed.query:
            raise InputError("--table and --query both name the source. Give one of them.")
        if parsed.bins < 2:
            raise InputError("--bins is the number of ranges in a column, and must be at least 2.")
        if parsed.skip is not None and parsed.skip < 0:
            raise InputError("--skip is a number of lines, and cannot be negative.")
        if parsed.separator is not None and len(parsed.separator) != 1:
            raise InputError("--separator takes one character, or the word tab or space.")
        if parsed.split == "":
            raise InputError("--split takes the text between two items, such as --split ','.")
        if "none" in parsed.control and len(set(parsed.control)) > 1:
            raise InputError("--control none turns off every control, so give no other with it.")
        if "none" in parsed.join and len(set(parsed.join)) > 1:
            raise InputError("--join none turns off every join, so give no other with it.")
        return parsed

    @property
    def missing_words(self) -> tuple[str, ...]:
        """In lower case. --missing replaces the usual words, but a blank is always missing."""
        return ("", *(word.strip().lower() for word in self.missing)) if self.missing else MISSING

    def to_options(self) -> dict[str, Any]:
        """The options in force, as JSON values that `parse` reads back."""
        defaults = {field.name: field.default for field in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if value != defaults[name]
        }


def _read(name: str, value: Any) -> Any:
    if name in _CHOICES and value not in _CHOICES[name]:
        choices = " or ".join(map(repr, _CHOICES[name]))
        raise InputError(f"--{name.replace('_', '-')} takes {choices}, not {value!r}.")
    if name == "columns" and isinstance(value, str):
        return tuple(part.strip() for part in value.split(",") if part.strip())
    if name == "cut" and isinstance(value, Mapping):
        return tuple(format_cut_option(column, points) for column, points in value.items())
    if name in ("basket", "columns", "control", "cut", "join", "missing"):
        return (str(value),) if isinstance(value, str | os.PathLike) else tuple(map(str, value))
    if name in ("separator", "split"):
        return _NAMED_CHARACTERS.get(value, value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def format_option(option: str, value: str) -> str:
    """As it would be typed in a shell."""
    return f"--{option} {shlex.quote(value)}"


def format_cut_option(column: str, points: Iterable[float]) -> str:
    """The value of --cut that cuts a column at these points."""
    return f"{column}={','.join(f'{point:.15g}' for point in points)}"
