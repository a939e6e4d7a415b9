"""Translates DuckDB's functions and types to PostgreSQL's."""

from functools import partial

from sqlglot import exp

from sqlmine.engines.dialects.rewrite import NUMBER, fill_template

_sql = partial(fill_template, dialect="postgres")


def rewrite(node: exp.Expr) -> exp.Expr:
    match node:
        case exp.Anonymous(name="bit_count"):
            return _sql("bit_count(CAST(:x AS bit(64)))", x=node.expressions[0])
        case exp.Anonymous(name="hash", expressions=[exp.Cast() as key]) if key.is_type("bigint"):
            # Hashing a record costs more than scanning its row.
            return _sql("(hashint8extended(:x, 0) & 9223372036854775807)", x=key)
        case exp.Anonymous(name="hash"):
            return _sql(
                "(hash_record_extended(ROW(:x), 0) & 9223372036854775807)", x=node.expressions
            )
        case exp.Anonymous(name="list_sum"):
            return _sql("(SELECT sum(element) FROM unnest(:x) AS element)", x=node.expressions[0])
        case exp.Anonymous(name="list_extract", expressions=[array, index]):
            return _sql("(:x)[:i]", x=array, i=index)
        case exp.Transform(expression=exp.Lambda(this=body, expressions=[element])):
            each = exp.TableAlias(this=exp.to_identifier("elements"), columns=[element])
            array = exp.Unnest(expressions=[node.this], alias=each)
            return exp.Array(expressions=[exp.select(body).from_(array)])
        case exp.Length():
            return _sql("cardinality(:x)", x=node.this)
        case exp.ArrayDistinct():
            return _sql(
                "ARRAY(SELECT DISTINCT element FROM unnest(:x) AS element"
                " WHERE element IS NOT NULL)",
                x=node.this,
            )
        case exp.ArraySort(args={"asc": exp.Boolean(this=False)}):
            return _sql(
                "ARRAY(SELECT element FROM unnest(:x) element ORDER BY 1 DESC)", x=node.this
            )
        case exp.ArraySort():
            return _sql("ARRAY(SELECT element FROM unnest(:x) element ORDER BY 1)", x=node.this)
        case exp.Split():
            return exp.Anonymous(this="string_to_array", expressions=[node.this, node.expression])
        case exp.TryCast() if node.to.is_type("DOUBLE"):
            return _sql(
                "CASE WHEN CAST(:x AS text) ~ :number THEN CAST(:x AS double precision) END",
                x=node.this,
                number=NUMBER,
            )
        case exp.IntDiv():
            return _sql("(:x / :y)", x=node.this, y=node.expression)
        case exp.BitwiseLeftShift() | exp.BitwiseRightShift():
            node.set("expression", exp.cast(node.expression, "INT"))
        case exp.CTE(this=exp.Select() as select) if not select.args.get("offset"):
            # Inlined, each step of a chain would compute all the earlier ones again.
            select.offset(0, copy=False)
        case exp.DataType() if node.is_type("INT128"):
            return exp.DataType.build("DECIMAL(38, 0)")
    return node
