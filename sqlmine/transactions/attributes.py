"""How one column of an attribute table becomes items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlglot import exp

from sqlmine.readers.cells import (
    SPACES,
    TRUE,
    as_text,
    is_integer,
    is_number,
    normalize_string,
    parse_number,
)
from sqlmine.transactions.ranges import name_ranges


class Value(NamedTuple):
    raw_value: str | None
    rows: int
    is_missing: bool
    number: float | None

    @property
    def text(self) -> str:
        return (self.raw_value or "").strip(SPACES)


@dataclass
class Attribute:
    """`kind` is flag or value. A raw_value whose item is None adds nothing to its basket."""

    name: str
    type: exp.DataType
    cell: exp.Column
    kind: str = "value"
    cuts: Sequence[float] = ()
    item_of: dict[str | None, str | None] = field(default_factory=dict)
    rows: Counter[str] = field(default_factory=Counter)

    @property
    def unknown(self) -> str:
        return f"{self.name} is unknown"

    def match_ranges(self, names: Sequence[str]) -> list[str]:
        """The ranges of this column that `names` holds."""
        ranges = name_ranges(self.name, self.cuts) if self.cuts else []
        return [item for item in ranges if item in map(str.strip, names)]

    def match_items(self, names: Sequence[str]) -> list[str]:
        """The items of this column that `names` holds, including ranges."""
        items = (self.rows.keys() - {self.unknown}).intersection(map(str.strip, names))
        return sorted({*items, *self.match_ranges(names)})

    def assign_items(self, values: Sequence[Value], is_blank_absent: bool) -> None:
        """Give each value its item. `kind` is already decided."""
        if self.kind == "flag":
            self.rows[self.name] = 0
        canonical_items: dict[str, str] = {}
        # Values that look the same are one item, under the commonest that has no float suffix.
        for value in sorted(values, key=lambda v: (v.text.endswith(".0"), -v.rows, v.text)):
            if item := self._choose_item(value, is_blank_absent):
                if self.kind == "value" and not value.is_missing:
                    item = canonical_items.setdefault(normalize_string(value.text), item)
                self.rows[item] += value.rows
            self.item_of[value.raw_value] = item

    def item_id(self, ids: Mapping[str, int], decimal: str | None) -> exp.Expr:
        """The number of the item in a row's cell, or 0."""
        numbers = {raw_value: ids.get(item or "", 0) for raw_value, item in self.item_of.items()}
        case = exp.Case(ifs=[], default=exp.convert(0))
        for raw_value, item_id in numbers.items():
            if item_id or self.cuts:
                case.append(
                    "ifs", exp.If(this=self._build_match(raw_value), true=exp.convert(item_id))
                )
        if self.cuts:
            amount = (
                self.cell if is_number(self.type) else parse_number(as_text(self.cell), decimal)
            )
            *bounded, top = name_ranges(self.name, self.cuts)
            for point, item in zip(self.cuts, bounded, strict=True):
                case.when(amount < point, exp.convert(ids.get(item, 0)), copy=False)
            case.set("default", exp.convert(ids.get(top, 0)))
        return case if case.args["ifs"] else exp.convert(0)

    def _build_match(self, raw_value: str | None) -> exp.Expr:
        if raw_value is None:
            return self.cell.is_(exp.null())
        if self.type.is_type("boolean"):
            return self.cell.eq(raw_value == "true")
        if is_integer(self.type):
            return self.cell.eq(int(raw_value))
        return as_text(self.cell).eq(exp.convert(raw_value))

    def _choose_item(self, value: Value, is_blank_absent: bool) -> str | None:
        if value.is_missing:
            return None if self.kind == "flag" and is_blank_absent else self.unknown
        if self.kind == "flag":
            present = value.text.lower() in TRUE or (value.number or 0) > 0
            return self.name if present else None
        # Engines print the same fraction differently.
        fractional = is_number(self.type) and not is_integer(self.type) and value.number is not None
        return f"{self.name}={value.number:.15g}" if fractional else f"{self.name}={value.text}"
