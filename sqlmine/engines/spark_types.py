"""Maps Spark's column types to those that the stages and Arrow know."""

import re
from collections.abc import Callable, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from sqlglot import exp

from sqlmine.engines.conversion import build_json_shape_query, convert_column

_COLLATION = re.compile(r" collate [\w.]+")
_TEXT = "CAST(:x AS STRING)"
_TEXT_LIST = "CAST(:x AS ARRAY<STRING>)"
# A cast to STRING has the default collation, UTF8_BINARY.
_BY_TYPE = {"string": _TEXT, "array<string>": _TEXT_LIST, "array<variant>": _TEXT_LIST}
_BY_JSON_SHAPE = {
    "scalar": _TEXT,
    "list": "coalesce(TRY_CAST(:x AS ARRAY<STRING>), array_compact(array(CAST(:x AS STRING))))",
    "object": _TEXT,
}


def parse_type(type_name: str) -> exp.DataType:
    return exp.DataType.build(_COLLATION.sub("", type_name), "spark", udt=True)


def convert_columns(
    rows: exp.Query,
    types: Sequence[tuple[str, str]],
    fetch_arrow: Callable[[exp.Query], pa.Table],
) -> list[exp.Expr]:
    """`types` has the name and the type name of each column of `rows`."""
    if not any("variant" in kind or _COLLATION.search(kind) for _, kind in types):
        return []
    converted = []
    for index, (name, kind) in enumerate(types):
        template = _BY_TYPE.get(_COLLATION.sub("", kind), ":x")
        if kind == "variant":
            text = convert_column(index, "json_text", "to_json(:x)", "spark")
            shape = fetch_arrow(build_json_shape_query(rows, len(types), text))[0][0].as_py()
            template = _BY_JSON_SHAPE[shape]
        converted.append(convert_column(index, name, template, "spark"))
    return converted


def convert_to_arrow(frame: DataFrame) -> pa.Table:
    if _has_arrow_api():
        return frame.toArrow()
    rows, schema = frame.collect(), to_arrow_schema(frame.schema)
    arrays = [pa.array([row[i] for row in rows], field.type) for i, field in enumerate(schema)]
    return pa.table(arrays, names=schema.names)


def convert_to_frame(session: SparkSession, rows: pa.Table) -> DataFrame:
    schema = from_arrow_schema(rows.schema)
    if _has_arrow_api():
        # PySpark fails on a list column with no chunk.
        return session.createDataFrame(rows if rows.num_rows else rows.schema.empty_table(), schema)
    tuples = list(zip(*(column.to_pylist() for column in rows.columns), strict=True))
    # Without the checkpoint, each read would start Python workers.
    return session.createDataFrame(tuples, schema, verifySchema=False).localCheckpoint(eager=False)


def _has_arrow_api() -> bool:
    """PySpark 3.5 neither takes nor returns an Arrow table."""
    return hasattr(DataFrame, "toArrow")
