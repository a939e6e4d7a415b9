"""JSON Lines, or one JSON array."""

from pathlib import Path

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.readers.cells import is_integer, is_nested
from sqlmine.readers.relations import build_column_types, read_files


def read_json(executor: Executor, path: Path) -> exp.Query:
    """Keys are taken from every row. Values are text, or a code like 10-11-12 would be a date."""
    sniffed = read_files(
        "read_json", [path], sample_size=-1, map_inference_threshold=-1, hive_partitioning=False
    )
    columns = executor.describe_columns(select_all(sniffed))
    types = {key: _get_lossless_type(kind) for key, kind in columns.items()}
    # DuckDB gives this name to rows that are not objects.
    records = "false" if list(types) == ["json"] else "true"
    rows = read_files(
        "read_json",
        [path],
        columns=build_column_types(types),
        records=records,
        hive_partitioning=False,
    )
    return select_all(executor.materialize(select_all(rows)))


def _get_lossless_type(kind: exp.DataType) -> str:
    if kind.is_type("array") and not is_nested(kind.expressions[0]):
        return "VARCHAR[]"
    is_exact = is_nested(kind) or is_integer(kind) or kind.is_type("boolean")
    return kind.sql("duckdb") if is_exact else "VARCHAR"
