"""Maps PostgreSQL's column types to those that the stages and Arrow know."""

from collections.abc import Callable
from typing import Any

import psycopg
import pyarrow as pa
from sqlglot import exp

from sqlmine.engines.base import mark_native
from sqlmine.engines.conversion import build_json_shape_query, convert_column
from sqlmine.engines.sql import load_query

RunQuery = Callable[[exp.Query], psycopg.Cursor[Any]]

_SCALARS = {
    "bool": pa.bool_(),
    "int2": pa.int16(),
    "int4": pa.int32(),
    "int8": pa.int64(),
    "float8": pa.float64(),
    "float4": pa.float32(),
    "text": pa.string(),
    "varchar": pa.string(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "timestamptz": pa.timestamp("us", "UTC"),
}
ARROW_TYPES = _SCALARS | {f"{name}[]": pa.list_(kind) for name, kind in _SCALARS.items()}

# A database's default collation is always deterministic: only identical strings are equal.
_TEXT = 'CAST(:x AS text) COLLATE "default"'
_TEXT_LIST = 'CAST(:x AS text[]) COLLATE "default"'
_UNCHANGED_TYPES = ("uuid", "bytea", "_int2", "_int4", "_int8")
_BY_NAME = dict.fromkeys(_UNCHANGED_TYPES, ":x") | {"money": "CAST(:x AS numeric)"}
# pg_type.typcategory: boolean, numeric, date, interval and array. The others become text.
_BY_CATEGORY = dict.fromkeys("BNDT", ":x") | {"A": _TEXT_LIST}
_BY_JSON_SHAPE = {
    "scalar": "CAST(:x AS jsonb) #>> '{}'",
    "list": """CASE
        WHEN jsonb_typeof(CAST(:x AS jsonb)) = 'array'
            THEN ARRAY(SELECT jsonb_array_elements_text(CAST(:x AS jsonb)))
        WHEN jsonb_typeof(CAST(:x AS jsonb)) <> 'null' THEN ARRAY[CAST(:x AS jsonb) #>> '{}']
    END""",
    # Unlike json, jsonb can be grouped.
    "object": "CAST(:x AS jsonb)",
}


def describe_query(run_query: RunQuery, rows: exp.Query) -> list[psycopg.Column]:
    return run_query(exp.select("*").from_(rows.subquery("described")).limit(0)).description or []


def get_data_type(column: psycopg.Column) -> exp.DataType:
    """psycopg names a user-defined type by its OID. Such a type is described as text."""
    name = "text" if column.type_display.isdecimal() else column.type_display
    return exp.DataType.build(name, "postgres", udt=True)


def convert_columns(run_query: RunQuery, rows: exp.Query) -> list[exp.Expr]:
    columns = describe_query(run_query, rows)
    if not columns:
        return []
    lookup = load_query("engines/postgres_types", type_ids=[each.type_code for each in columns])
    types = {type_id: rest for type_id, *rest in run_query(mark_native(lookup))}
    converted = []
    for index, column in enumerate(columns):
        type_name, category = types[column.type_code]
        if type_name in ("json", "jsonb"):
            text = convert_column(index, "json_text", "CAST(CAST(:x AS jsonb) AS text)", "postgres")
            [(shape,)] = run_query(build_json_shape_query(rows, len(columns), text))
            template = _BY_JSON_SHAPE[shape]
        else:
            template = _BY_NAME.get(type_name) or _BY_CATEGORY.get(category, _TEXT)
        converted.append(convert_column(index, column.name, template, "postgres"))
    return converted
