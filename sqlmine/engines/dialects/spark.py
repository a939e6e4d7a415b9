"""Translates DuckDB's functions and types to Spark's."""

import re
from functools import partial

from sqlglot import exp

from sqlmine.engines.dialects.rewrite import NUMBER, fill_template

_sql = partial(fill_template, dialect="spark")


def rewrite(node: exp.Expr) -> exp.Expr:
    match node:
        case exp.Anonymous(name="list_sum"):
            return _sql("aggregate(:x, CAST(0 AS BIGINT), (a, b) -> a + b)", x=node.expressions[0])
        case exp.Anonymous(name="list_extract", expressions=[array, index]):
            return _sql("try_element_at(:x, :i)", x=array, i=index)
        case exp.Bracket():
            raise AssertionError("sqlglot may not shift this index for Spark: use list_extract")
        case exp.Anonymous(name="hash"):
            # xxhash64 skips a NULL, so ('a', NULL) would equal (NULL, 'a').
            missing = [_sql("isnull(:x)", x=each) for each in node.expressions]
            return _sql("(xxhash64(:x) & 9223372036854775807)", x=node.expressions + missing)
        case exp.Window(this=exp.RowNumber()) if not node.args.get("partition_by"):
            # Any unique number will do, and this one needs no single partition.
            assert not node.args.get("order"), "numbering in order would use a single partition"
            return _sql("monotonically_increasing_id()")
        case exp.Window(this=exp.RowNumber()) if not node.args.get("order"):
            # Spark demands an order, and the partition's own key costs no sort.
            node.set("order", exp.Order(expressions=[node.args["partition_by"][0].copy()]))
        case exp.TryCast() if node.to.is_type("DOUBLE"):
            # Java would read the code 2F as a number.
            return _sql("if(:x RLIKE :number, double(:x), NULL)", x=node.this, number=NUMBER)
        case exp.Literal(is_string=True) if "${" in node.name:
            # Spark expands ${...} in the statement's text, on a server that fixes that setting.
            parts = re.split(r"(?<=\$)(?=\{)", node.name)
            return exp.Anonymous(this="concat", expressions=[exp.convert(part) for part in parts])
        case exp.Length():
            return _sql("size(:x)", x=node.this)
        case exp.ArrayDistinct():
            return _sql("array_distinct(array_compact(:x))", x=node.this)
        case exp.ArraySort():
            return _sql("sort_array(:x, :asc)", x=node.this, asc=node.args.get("asc") or exp.true())
        case exp.DataType() if node.is_type("INT128"):
            return exp.DataType.build("DECIMAL(38, 0)")
    return node


def restore_functions(tree: exp.Expr) -> exp.Expr:
    """A copy with the user's function calls that sqlglot would write back wrongly."""
    restored = tree.copy()
    for node in reversed(list(restored.find_all(exp.ParseJSON, exp.Collate))):
        if isinstance(node, exp.ParseJSON):
            node.replace(exp.Anonymous(this="parse_json", expressions=[node.this]))
        elif node.expression.is_string:
            node.replace(exp.Anonymous(this="collate", expressions=[node.this, node.expression]))
    return restored
