"""Widens a query written for one bitmap word to a block of several."""

from collections.abc import Callable
from functools import reduce

from sqlglot import exp

from sqlmine.engines.sql import parse_spliced

# The sign bit is left alone, on every engine.
WORD_BITS = 63
_FOLDS: dict[str, Callable[[list[exp.Expr]], exp.Expr]] = {
    "sum_words": lambda terms: _chain_terms(exp.Add, terms),
    "or_words": lambda terms: _chain_terms(exp.BitwiseOr, terms),
    "list_words": lambda terms: exp.Array(expressions=terms),
}


def expand_words(tree: exp.Query, width: int) -> exp.Query:
    """Repeat each column aliased `word`, and fold each call such as `sum_words(x)` over a block."""
    tree = parse_spliced(tree)
    for node in list(tree.find_all(exp.Alias, exp.Anonymous)):
        if isinstance(node, exp.Alias) and node.alias == "word":
            node.replace(
                [_bind_word(node.this, i).as_(f"word_{i}", copy=False) for i in range(width)]
            )
        elif isinstance(node, exp.Anonymous) and node.name in _FOLDS:
            node.replace(
                _FOLDS[node.name]([_bind_word(node.expressions[0], i) for i in range(width)])
            )
    return tree


def _chain_terms(operator: type[exp.Expr], terms: list[exp.Expr]) -> exp.Expr:
    return exp.Paren(this=reduce(lambda a, b: operator(this=a, expression=b), terms))


def _bind_word(template: exp.Expr, number: int) -> exp.Expr:
    term = template.copy()
    for column in list(term.find_all(exp.Column)):
        if column.name == "word":
            column.set("this", exp.to_identifier(f"word_{number}"))
        elif column.name == "word_number":
            column.replace(exp.Literal.number(number))
    return term
