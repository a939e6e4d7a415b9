"""Applies a dialect's rewrites to sqlmine's part of a statement, never to the user's."""

from collections.abc import Callable
from functools import cache

import sqlglot
from sqlglot import exp

from sqlmine.engines.base import is_native

# Gives the node that replaces this one, or the node itself.
Rewrite = Callable[[exp.Expr], exp.Expr]

# Text that every engine casts to the same DOUBLE. Two digits of exponent cannot overflow.
NUMBER = exp.Literal.string(r"^\s*[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{1,2})?\s*$")


def translate_tree(tree: exp.Expr, rewrite: Rewrite, prefix: str) -> exp.Expr:
    """A copy for the engine, with `prefix` on sqlmine's table names, so they hide no other."""
    root = exp.Paren(this=tree.copy())
    generated = [node for node in root.this.dfs(prune=is_native) if not is_native(node)]
    for node in reversed(generated):  # Operands first, so that no rewrite sees its own output.
        _add_prefix(node, prefix)
        parent, key, index = node.parent, node.arg_key, node.index
        replacement = rewrite(node)
        if replacement is not node:
            assert parent is not None and key is not None
            parent.set(key, replacement, index)
    translated: exp.Expr = root.this.pop()
    return translated


def fill_template(template: str, dialect: str, **operands: exp.Expr | list[exp.Expr]) -> exp.Expr:
    """An expression in the engine's dialect, with an operand bound to each `:name`."""
    root = exp.Paren(this=_parse_template(template, dialect).copy())
    for placeholder in list(root.find_all(exp.Placeholder)):
        operand = operands[placeholder.name]
        if isinstance(operand, list):
            placeholder.replace([each.copy() for each in operand])
        else:
            compound = isinstance(operand, exp.Binary | exp.Unary | exp.Predicate)
            placeholder.replace(exp.paren(operand) if compound else operand.copy())
    filled: exp.Expr = root.this.pop()
    return filled


@cache
def _parse_template(template: str, dialect: str) -> exp.Expr:
    return sqlglot.parse_one(template, read=dialect)


def _add_prefix(node: exp.Expr, prefix: str) -> None:
    if isinstance(node, exp.CTE):
        node.args["alias"].set("this", exp.to_identifier(prefix + node.alias))
    elif isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier) and not node.db:
        if not node.alias:
            node.set("alias", exp.TableAlias(this=node.this.copy()))
        node.set("this", exp.to_identifier(prefix + node.name))
