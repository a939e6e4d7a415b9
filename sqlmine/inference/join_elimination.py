"""Removes from a statement the joins of a star schema whose columns it does not read.

A LEFT JOIN on a unique key changes no row, but an engine cannot know that a key is unique unless
it is declared, and DuckDB evaluates the join even then.
"""

from sqlglot import exp

_MARK = "has_unique_joins"
# A SELECT with no other clause has the same rows whichever of its columns it returns.
_PROJECTION_CLAUSES = {"expressions", "from_", "joins", "where"}


def mark_unique_joins(rows: exp.Query) -> None:
    """Each join of `rows` is a LEFT JOIN on a unique key, and each column names its table."""
    rows.meta[_MARK] = True


def eliminate_joins(tree: exp.Expr) -> None:
    """Changes `tree` in place. Its result stays the same."""
    for rows in [each for each in tree.find_all(exp.Select) if each.meta.get(_MARK)]:
        if _prune_columns(rows) is None:
            continue
        readers: list[exp.Expr] = [*rows.expressions]
        # A join follows the one that gives its key.
        for join in reversed(rows.args["joins"][:]):
            tables = {column.table for each in readers for column in each.find_all(exp.Column)}
            if join.this.alias in tables:
                readers.append(join.args["on"])
            else:
                join.pop()


def _prune_columns(select: exp.Select) -> set[str] | None:
    """Drops the columns that no enclosing query reads. Returns the names read, or None for all."""
    has_other_clause = any(select.args[key] for key in select.args.keys() - _PROJECTION_CLAUSES)
    if has_other_clause or (names := _find_read_names(select)) is None:
        return None
    # A clause or a later column may refer to an alias of the same SELECT.
    lateral = {node.name.lower() for node in _list_nodes(select) if _is_unqualified(node)}
    for column in select.expressions[1:]:
        name = column.alias_or_name.lower()
        is_read = name in names or (isinstance(column, exp.Alias) and name in lateral)
        # An aggregate or an unnest determines the number of rows.
        if not (is_read or column.is_star or column.find(exp.AggFunc, exp.Explode)):
            column.pop()
    return names


def _find_read_names(select: exp.Select) -> set[str] | None:
    """A superset of the columns of `select` that are read. None if any may be read unnamed."""
    subquery = select.parent
    if not isinstance(subquery, exp.Subquery) or subquery.alias_column_names:
        return None
    if not isinstance(subquery.parent, exp.From):
        return None
    outer = subquery.parent.parent
    if not isinstance(outer, exp.Select):
        return None
    outer_names = _prune_columns(outer)
    names: set[str] = set()
    for node in _list_nodes(outer):
        if isinstance(node, exp.Star) and not isinstance(node.parent, exp.Count):
            column = node.parent if isinstance(node.parent, exp.Column) else node
            if outer_names is None or column.parent is not outer or any(node.args.values()):
                return None
            names |= outer_names
        elif (
            isinstance(node, exp.Columns | exp.PositionalColumn)
            or (isinstance(node, exp.Join) and node.method)
            or (_is_unqualified(node) and node.name.lower() == subquery.alias.lower())
        ):
            return None
        elif isinstance(node, exp.Identifier) and node.arg_key != "alias":
            names.add(node.name.lower())
    return names


def _list_nodes(select: exp.Select) -> list[exp.Expr]:
    """Leaves out the nodes within the subquery in FROM."""
    inner = select.args["from_"].this.this
    return list(select.walk(prune=lambda node: node is inner))


def _is_unqualified(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column) and not node.table
