"""A rule given by item names, as two sets of literals."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError, LimitError
from sqlmine.transactions.items import find_item

Literals = frozenset[int]
Names = str | Sequence[str]

# Each item, and the marker of its missing values, takes one bit of a 63-bit mask.
MAX_LITERALS = 31


class Rule(NamedTuple):
    antecedent: Literals
    consequent: Literals

    @property
    def literals(self) -> Literals:
        return self.antecedent | self.consequent


class NamedSide(NamedTuple):
    items: list[str]
    items_absent: list[str]
    text: str


def build_literal_list(literals: Iterable[int]) -> exp.Expr:
    return exp.cast(exp.convert(sorted(literals, reverse=True)), "INTEGER[]", dialect="duckdb")


def name_side(executor: Executor, items: Table, literals: Literals) -> NamedSide:
    named = build_select(
        "SELECT items, items_absent, text FROM $phrases AS phrases WHERE literals = $literals",
        phrases=load_query(
            "findings/phrases",
            items=items,
            sets=build_select("SELECT $x AS literals", x=build_literal_list(literals)),
        ),
        literals=build_literal_list(literals),
    )
    return NamedSide(*executor.fetch_rows(named)[0])


def find_rule(
    executor: Executor, items: Table, sides: Sequence[Names], ignored: Sequence[str]
) -> Rule:
    """`sides` are the names given to --if, --if-not, --then and --then-not."""
    found = []
    for side_index, names in enumerate(sides):
        listed = [names] if isinstance(names, str) else [*map(str, names)]
        for name in set(listed) & set(ignored):
            raise InputError(f"This run left {name!r} out, with --ignore. Run it again without.")
        found.append(
            frozenset(2 * find_item(executor, items, name) + side_index % 2 for name in listed)
        )
    rule = Rule(found[0] | found[1], found[2] | found[3])
    if not rule.consequent:
        raise InputError("A rule needs a consequent. Give --then or --then-not.")
    length = sum(map(len, found))
    if len({literal // 2 for literal in rule.literals}) < length:
        raise InputError("An item is named twice. Give each to one of the options only.")
    if length > MAX_LITERALS:
        raise LimitError(f"explain takes at most {MAX_LITERALS} items. Give a shorter rule.")
    return rule
