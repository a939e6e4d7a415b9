"""Copies a source that several passes read, where it is slow to parse or may change in between."""

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, quote_column, select_all
from sqlmine.readers.decoding import create_scratch_path
from sqlmine.readers.names import find_column
from sqlmine.readers.relations import read_files
from sqlmine.readers.source import Source, translate_read_errors


def cache_source_rows(executor: Executor, source: Source, *extra_columns: str | None) -> Source:
    """Makes `source.rows` read a copy of the columns that have a role, and of `extra_columns`."""
    needs_snapshot = not (source.is_local or executor.engine.capabilities.has_snapshot)
    is_text_lines = source.is_text_file and source.is_local and source.layout == "lines"
    if not (needs_snapshot or is_text_lines):
        return source
    extras = [find_column("--by", name, source.types) for name in extra_columns if name]
    used = {*source.encoded_columns, source.options.value, *extras}
    names = [name for name in source.types if name in used]
    if source.parsed_rows and source.parsed_columns.issuperset(names):
        return source
    source.parsed_rows = None
    cells = [quote_column(name) for name in names]
    rows = build_select("SELECT $cells FROM $rows AS source_rows", cells=cells, rows=source.rows)
    with translate_read_errors(executor, source.description):
        if needs_snapshot:
            source.parsed_rows = select_all(executor.materialize(rows))
        else:
            path = create_scratch_path(executor, ".parquet")
            executor.write_file(rows, path, format="parquet", preserve_order=False)
            source.parsed_rows = select_all(
                read_files("read_parquet", [path], hive_partitioning=False)
            )
    source.parsed_columns, source.parsed_condition = frozenset(names), source.condition
    return source
