"""Joins order lines to the tables that describe their items and baskets.

Each join is a LEFT JOIN on a unique key, so it neither drops nor multiplies a line. A joined
column is named `table.column`.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query, quote_column
from sqlmine.errors import InputError
from sqlmine.inference.column_statistics import Columns
from sqlmine.inference.join_elimination import eliminate_joins, mark_unique_joins
from sqlmine.inference.layouts import choose_layout
from sqlmine.inference.related_tables import RelatedTable, list_related_tables
from sqlmine.readers.cells import is_integer, is_nested, is_text, strip_float_suffix, trim_text
from sqlmine.readers.dates import is_temporal
from sqlmine.readers.names import find_label_column, format_names, has_any_role, is_shared_key
from sqlmine.readers.source import ItemTable, Source, translate_read_errors

MAX_JOINS = 12


@dataclass(frozen=True)
class _Join:
    parent: RelatedTable
    table: RelatedTable
    # Each column of `parent`, with the column of `table` that it equals.
    keys: dict[str, str]
    # The columns of the order lines at which the chain of joins starts.
    root_columns: tuple[str, ...] = ()

    def has_same_types(self, column: str) -> bool:
        left, right = self._get_types(column)
        return (is_integer(left) and is_integer(right)) or (left == right and not is_text(left))

    def build_key(self, column: str, cell: exp.Expr) -> exp.Expr:
        """Text keys match as item codes do: without surrounding spaces or a float suffix."""
        if self.has_same_types(column):
            return cell
        text = strip_float_suffix(trim_text(cell))
        # An integer has lost its leading zeros.
        has_integer = any(map(is_integer, self._get_types(column)))
        return build_expression("ltrim($text, '0')", text=text) if has_integer else text

    def _get_types(self, column: str) -> tuple[exp.DataType, exp.DataType]:
        return self.parent.types[column], self.table.types[self.keys[column]]

    def describe(self) -> str:
        return " and ".join(
            f"{self.table.name}.{key} = {self.parent.name}.{column}"
            for column, key in self.keys.items()
        )


def join_related_tables(executor: Executor, source: Source, db: Path | None) -> None:
    options = source.options
    if options.join == ("none",) or not (options.join or source.table):
        return
    related = list_related_tables(executor, source, db)
    own_name = source.table.name if source.table else "order_lines"
    lines = RelatedTable(executor, own_name, source.relation, source.table)
    lines.types = source.types
    with translate_read_errors(executor, source.description):
        joins = _find_joins(lines, related)
        if not joins or (options.layout or choose_layout(Columns(executor, source))) != "lines":
            if options.join:
                raise InputError("--join needs order lines. Give --basket and --item, or drop it.")
            return
        source.update_options(layout="lines")
        source.relation = _build_joined_rows(lines, joins)
        source.types = executor.describe_columns(source.relation)
    executor.optimizers.add(eliminate_joins)
    _record_joined_columns(source, lines, joins)
    source.joins = [each.describe() for each in joins]
    source.notes.append(f"Joined (--join): {', '.join(source.joins)}")


def _find_joins(lines: RelatedTable, related: list[RelatedTable]) -> list[_Join]:
    """Breadth first, so that each table is reached by its shortest chain of keys."""
    joins: list[_Join] = []
    names = {lines.name.lower()}
    schema = lines.table.db if lines.table else ""
    queue: list[tuple[RelatedTable, tuple[str, ...]]] = [(lines, ())]
    for parent, root_columns in queue:
        candidates = [each for each in related if each.name.lower() not in names]
        if not candidates:
            break
        links = [
            (each, each.match_keys(parent.types))
            for each in candidates
            if each.is_given or (each.table and each.table.db == (schema or each.table.db))
        ]
        composite_keys = [columns for columns in parent.foreign_keys if len(columns) > 1]
        for columns in [*composite_keys, *((name,) for name in parent.types)]:
            if len(joins) == MAX_JOINS:
                break
            join = _find_declared_join(parent, columns, candidates)
            if not join and len(columns) == 1:
                join = _find_join_by_name(parent, columns[0], links)
            if join:
                joins.append(replace(join, root_columns=root_columns or tuple(join.keys)))
                queue.append((join.table, joins[-1].root_columns))
                names.add(join.table.name.lower())
                candidates = [each for each in candidates if each.name.lower() not in names]
                links = [link for link in links if link[0].name.lower() not in names]
    for table in related:
        if table.is_given and table.name.lower() not in names:
            raise InputError(
                f"--join {table.name} shares no key with the order lines. Its columns are "
                f"{format_names(table.types)}. Rename its key, or write the join in --query."
            )
    return joins


def _find_declared_join(
    parent: RelatedTable, columns: tuple[str, ...], candidates: list[RelatedTable]
) -> _Join | None:
    target_name, keys = parent.foreign_keys.get(columns, ("", ()))
    target = next((each for each in candidates if each.has_qualified_name(target_name)), None)
    # A table that cannot be read has no columns.
    if not (target and target.types):
        return None
    spellings = {name.lower(): name for name in target.types}
    join = _Join(
        parent, target, {c: spellings[k.lower()] for c, k in zip(columns, keys, strict=True)}
    )
    is_unique = all(map(join.has_same_types, columns)) or _find_repeated_key(join) is None
    return join if is_unique else None


def _find_join_by_name(
    parent: RelatedTable, column: str, links: list[tuple[RelatedTable, dict[str, str]]]
) -> _Join | None:
    """`links` has each candidate table with its `match_keys` for the columns of `parent`.

    A key that repeats, as receipt numbers do between stores, is extended by the shared ones.
    """
    matches = [(table, keys) for table, keys in links if column in keys]
    # `product_id` refers to `products` rather than to `items`.
    matches.sort(key=lambda match: not (match[0].is_given or match[0].is_named_in(column)))
    repeated_key_error = None
    for table, keys in matches:
        join = _Join(parent, table, {column: keys[column]})
        if (repeated := _find_repeated_key(join)) is None:
            return join
        shared = table.match_names(filter(is_shared_key, parent.types))
        extended = replace(join, keys=join.keys | shared)
        if extended.keys != join.keys and _find_repeated_key(extended) is None:
            return extended
        if table.is_given and len(keys) == 1:
            repeated_key_error = InputError(
                f"--join {table.name} has {repeated!r} on several rows of {keys[column]!r}, "
                "which would multiply order lines. Keep one row for each key."
            )
    if repeated_key_error:
        raise repeated_key_error
    return None


def _find_repeated_key(join: _Join) -> str | None:
    """The value of its first column, if a key is on several rows."""
    cells = [join.build_key(column, quote_column(key)) for column, key in join.keys.items()]
    names = [f"key_{index}" for index in range(len(cells))]
    query = load_query(
        "inference/repeated_key",
        rows=join.table.rows,
        cells=[cell.as_(name) for cell, name in zip(cells, names, strict=True)],
        key_columns=[exp.column(name) for name in names],
        is_known=exp.and_(*(exp.column(name).is_(exp.null()).not_() for name in names)),
    )
    return next((value for (value,) in join.table.executor.fetch_rows(query)), None)


def _build_joined_rows(lines: RelatedTable, joins: list[_Join]) -> exp.Query:
    aliases = {id(lines): "order_lines"}
    aliases |= {id(join.table): f"joined_{index}" for index, join in enumerate(joins, 1)}
    columns: list[exp.Expr] = [quote_column(name, "order_lines") for name in lines.types]
    for join in joins:
        columns += [
            quote_column(name, aliases[id(join.table)]).as_(
                f"{join.table.name}.{name}", quoted=True
            )
            for name, kind in join.table.types.items()
            if not is_nested(kind)
        ]
    rows = build_select(
        "SELECT $columns FROM $order_lines", columns=columns, order_lines=lines.rows
    )
    for join in joins:
        alias = aliases[id(join.table)]
        condition = exp.and_(
            *(
                join.build_key(column, quote_column(column, aliases[id(join.parent)])).eq(
                    join.build_key(column, quote_column(key, alias))
                )
                for column, key in join.keys.items()
            )
        )
        rows.append(
            "joins", exp.Join(this=join.table.rows.subquery(alias), on=condition, side="LEFT")
        )
    mark_unique_joins(rows)
    return rows


def _record_joined_columns(source: Source, lines: RelatedTable, joins: list[_Join]) -> None:
    """Decides which joined columns can describe a basket, and which table names the items."""
    options = source.options
    for join in joins:
        roots, types = join.root_columns, join.table.types
        items = [root for root in roots if root == options.item or has_any_role(root, "item")]
        is_direct = join.parent is lines
        describes_order = is_direct and any(
            root in options.basket or has_any_role(root, "order") for root in roots
        )
        stores = [root for root in roots if has_any_role(root, "store")]
        if describes_order and stores and len(stores) == len(roots) - 1:
            source.order_key = tuple(name for name in lines.types if name in roots)
        for name, kind in types.items():
            # A customer's or a store's date is not the basket's.
            is_date = is_temporal(kind) or has_any_role(name, "date")
            source.joined_columns[f"{join.table.name}.{name}"] = not (
                items or name in join.keys.values() or (is_date and not describes_order)
            )
        if not is_direct:
            continue
        for item in items:
            label = find_label_column(name for name in types if is_text(types[name]))
            source.item_tables[item] = ItemTable(
                prefix=f"{join.table.name}.",
                label=label,
                rows=join.table.rows,
                key=join.keys[item] if len(roots) == 1 and join.has_same_types(item) else None,
            )
