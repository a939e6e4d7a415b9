"""Reads the files in queries/ and binds their `$name` parameters through sqlglot's tree."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from sqlglot import exp
from sqlglot.helper import ensure_list

from sqlmine.engines.table import Relation, Table
from sqlmine.engines.template import list_template_parameters, parse_template, split_template
from sqlmine.errors import BindingError

E = TypeVar("E", bound=exp.Expr)
Value = int | float | str | bool | exp.Expr | None
Binding = Value | Table | Sequence[Value]

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the queries inside the package; a checkout has them beside it.
QUERY_DIRECTORY = (_PACKAGE if (_PACKAGE / "queries").is_dir() else _PACKAGE.parent) / "queries"
# Parsing, copying and rendering a query take about as long as DuckDB takes to run it on small
# tables. So these queries, which callers do not inspect, are spliced: see `_splice_bindings`.
_SPLICED_DIRECTORIES = (
    "cache",
    "counting",
    "findings",
    "itemsets",
    "rules",
    "statistics",
    "store/tables",
    "transactions",
)


def load_query(path: str, /, **bindings: Binding) -> exp.Query:
    """The SELECT in queries/<path>.sql, with every parameter bound.

    A parameter takes a value or an expression. In FROM or JOIN it takes a table handle or a query,
    whose alias defaults to the parameter's name. A list is inserted into the list that holds the
    parameter, such as the selected columns. Call `parse_spliced` before inspecting the result.
    """
    text = read_query_text(path)
    _check_bindings(text, bindings, f"queries/{path}.sql")
    # An empty list would leave its comma in the text.
    has_empty_list = any(isinstance(each, list | tuple) and not each for each in bindings.values())
    is_spliced = path.startswith(_SPLICED_DIRECTORIES) and not has_empty_list
    tree = _splice_bindings(text, bindings) if is_spliced else _bind_tree(text, bindings)
    assert isinstance(tree, exp.Query)
    tree.meta["step"] = path
    return tree


def build_select(text: str, /, **bindings: Binding) -> exp.Query:
    """Like `load_query`, for a one-line projection."""
    tree = build_expression(text, **bindings)
    assert isinstance(tree, exp.Query)
    return tree


def build_expression(text: str, /, **bindings: Binding) -> exp.Expr:
    _check_bindings(text, bindings, text)
    return _bind_tree(text, bindings)


def parse_spliced(tree: E) -> E:
    """Consumes `tree`, and returns it with each spliced query replaced by its syntax tree."""
    root = exp.Paren(this=tree)
    for parts in reversed(list(root.find_all(exp.Whens))):
        nodes = {f"p{i}": each for i, each in enumerate(parts.expressions)}
        text = " ".join(
            each if isinstance(each, str) else f"${name}" for name, each in nodes.items()
        )
        parsed, subquery = parse_template(text).copy(), parts.parent
        for placeholder in list(parsed.find_all(exp.Placeholder)):
            _replace_placeholder(placeholder, nodes[placeholder.name])
        assert subquery
        parsed.meta.update(subquery.meta)
        has_modifiers = any(value for key, value in subquery.args.items() if key != "this")
        (parts if has_modifiers else subquery).replace(parsed)
    result: E = root.this.pop()
    return result


def select_all(relation: Relation) -> exp.Query:
    return build_select("SELECT * FROM $source_rows", source_rows=relation)


def union_all(parts: Sequence[Relation]) -> exp.Query:
    """A balanced tree, since engines limit how deep a query may nest."""
    if len(parts) == 1:
        return parts[0] if isinstance(parts[0], exp.Query) else select_all(parts[0])
    halves = union_all(parts[: len(parts) // 2]), union_all(parts[len(parts) // 2 :])
    left, right = (exp.Subquery(this=half.copy() if half.parent else half) for half in halves)
    return exp.Union(this=left, expression=right, distinct=False)


def quote_column(name: str, of: str | None = None) -> exp.Column:
    """A column whose name is the user's text."""
    return exp.Column(this=exp.to_identifier(name, quoted=True), table=exp.to_identifier(of))


def get_step_name(tree: exp.Expr) -> str:
    """The query file that a statement came from, for logs and errors."""
    return str(tree.meta.get("step", tree.key))


@cache
def read_query_text(path: str) -> str:
    return (QUERY_DIRECTORY / f"{path}.sql").read_text(encoding="utf-8")


def list_parameters(path: str) -> frozenset[str]:
    return list_template_parameters(read_query_text(path))


def _check_bindings(text: str, bindings: Mapping[str, Binding], query_name: str) -> None:
    parameters = list_template_parameters(text)
    if missing := parameters - bindings.keys():
        raise BindingError(f"{query_name} has no binding for ${', $'.join(sorted(missing))}.")
    if unused := bindings.keys() - parameters:
        raise BindingError(f"{query_name} has no parameter ${', $'.join(sorted(unused))}.")


def _splice_bindings(text: str, bindings: Mapping[str, Binding]) -> exp.Query:
    """A subquery that keeps the template as text, with a node for each binding.

    Values are still quoted by sqlglot. `Whens` is its node that only concatenates its children.
    """
    parts: list[str | exp.Expr] = []
    for part in split_template(text):
        if isinstance(part, str):
            parts.append(part)
        elif part.is_relation:
            parts.append(_convert_relation(part.name, bindings[part.name]))
        else:
            first, *others = ensure_list(_convert_value(bindings[part.name]))
            parts += [first, *(each for node in others for each in (",", node))]
    return exp.Subquery(this=exp.Whens(expressions=parts))


def _bind_tree(text: str, bindings: Mapping[str, Binding]) -> exp.Expr:
    tree = parse_template(text).copy()
    for placeholder in list(tree.find_all(exp.Placeholder)):
        name, is_relation = placeholder.name, isinstance(placeholder.parent, exp.Table)
        value = bindings[name]
        _replace_placeholder(
            placeholder, _convert_relation(name, value) if is_relation else _convert_value(value)
        )
    return tree


def _replace_placeholder(placeholder: exp.Placeholder, node: exp.Expr | list[exp.Expr]) -> None:
    holder = placeholder.parent
    if isinstance(holder, exp.Table):
        assert isinstance(node, exp.Expr)
        default_alias = exp.TableAlias(this=exp.to_identifier(placeholder.name))
        node.set("alias", holder.args.get("alias") or default_alias)
        # In a FROM-first query, the parser attaches the joins to the table.
        node.set("joins", holder.args.get("joins"))
        holder.replace(node)
    else:
        placeholder.replace(node)


def _convert_relation(name: str, value: Binding) -> exp.Expr:
    if isinstance(value, Table):
        return value.build_reference()
    if isinstance(value, exp.Query):
        # A query that is in no tree yet is moved, which avoids a copy at each nesting.
        return exp.Subquery(this=value.copy() if value.parent else value)
    assert isinstance(value, exp.Table), f"${name} takes a table or a query"
    table = value.copy()
    table.set("alias", None)
    return table


def _convert_value(value: Binding) -> exp.Expr | list[exp.Expr]:
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [exp.convert(each, copy=True) for each in value]
    node = exp.convert(value, copy=True)
    return exp.Paren(this=node) if isinstance(node, exp.Binary | exp.Not | exp.Neg) else node
