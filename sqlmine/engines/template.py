"""The two cached forms of a SQL template: its syntax tree, and its text split at each parameter."""

import re
from functools import cache
from typing import NamedTuple

import sqlglot
from sqlglot import exp

_TOKEN = re.compile(
    r"""(?=[-'"FJ$])  # Skips most characters at once.
    (?: (?P<comment>--.*) | '[^']*' | "[^"]*"
    | (?P<clause>(?<!DISTINCT\ )\b(?:FROM|JOIN)\s+)? \$(?P<name>\w+) (?P<alias>(?=\s+AS\b))? )""",
    re.VERBOSE,
)


class Parameter(NamedTuple):
    name: str
    # Whether it follows FROM or JOIN. A spliced query cannot join a parameter with a comma.
    is_relation: bool


@cache
def parse_template(text: str) -> exp.Expr:
    """Shared between callers, so it must be copied before it is changed."""
    tree = sqlglot.parse_one(text, read="duckdb")
    for node in tree.walk():
        # Comments and source positions would double the cost of each copy.
        node.comments = node._meta = None
    return tree


@cache
def split_template(text: str) -> tuple[str | Parameter, ...]:
    """The text without comments. A relation with no alias gets its parameter's name as one."""
    parts: list[str | Parameter] = []
    fragment, offset = "", 0
    for match in _TOKEN.finditer(text):
        fragment += text[offset : match.start()]
        offset = match.end()
        if name := match["name"]:
            clause = match["clause"] or ""
            parts += [fragment + clause, Parameter(name, is_relation=bool(clause))]
            fragment = f" AS {name}" if clause and match["alias"] is None else ""
        elif not match["comment"]:
            fragment += match[0]
    return (*parts, fragment + text[offset:])


@cache
def list_template_parameters(text: str) -> frozenset[str]:
    return frozenset(part.name for part in split_template(text) if isinstance(part, Parameter))
