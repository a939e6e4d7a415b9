"""The files that a --query names, as `FROM 'x.parquet'` or `FROM read_csv('x.csv')`."""

import re
import zlib
from functools import partial
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.errors import InputError
from sqlmine.readers.cells import is_text
from sqlmine.readers.decoding import create_scratch_path
from sqlmine.readers.formats import open_data_files
from sqlmine.readers.names import find_columns_with_role, is_identifier
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.paths import expand_path
from sqlmine.readers.relations import build_column_types, read_files
from sqlmine.readers.source import translate_read_errors

_FILE_NAME = re.compile(
    r"(?i).*(/.*|\.(parquet|csv|tsv|txt|dat|tab|json|jsonl|ndjson|xlsx?|arff)(\.gz)?)"
)


def bind_query_files(executor: Executor, tree: exp.Expr, options: SourceOptions) -> list[str]:
    """Replace each quoted path in `tree` by the file's rows, and return the readers' notes."""
    file_options = SourceOptions(
        encoding=options.encoding,
        separator=options.separator,
        header=options.header,
        skip=options.skip,
        sheet=options.sheet,
    )
    notes = []
    for table in list(tree.find_all(exp.Table)):
        if path := get_quoted_path(table):
            try:
                with translate_read_errors(executor, table.name):
                    source = open_data_files(executor, path, table.name, file_options)
                    rows = source.relation
                    rows = _sniff_types(executor, rows) if source.is_text_file else rows
            except (OSError, EOFError, zlib.error) as error:
                raise InputError(f"Cannot read {table.name}: {error}.") from error
            subquery = rows.subquery(exp.to_identifier(path.name.split(".")[0] or "file", True))
            for key in ("alias", "joins", "pivots", "sample"):
                subquery.set(key, table.args.get(key) or subquery.args.get(key))
            table.replace(subquery)
            notes += source.notes
    return notes


def get_quoted_path(table: exp.Table) -> Path | None:
    """Return the path if `table` is a quoted path or glob pattern that matches a file."""
    if not isinstance(table.this, exp.Identifier) or table.db:
        return None
    path = Path(table.name).expanduser()
    return path if _FILE_NAME.fullmatch(table.name) and expand_path(path) else None


def list_query_paths(tree: exp.Expr) -> list[Path]:
    """Return the paths and glob patterns in the FROM clauses of `tree`."""
    paths = []
    for table in tree.find_all(exp.Table):
        if path := get_quoted_path(table):
            paths.append(path)
        elif isinstance(table.this, exp.Func):
            literals = table.this.find_all(exp.Literal)
            paths += [
                Path(literal.name).expanduser()
                for literal in literals
                if literal.is_string and not literal.find_ancestor(exp.EQ, exp.PropertyEQ)
            ]
    return paths


def _sniff_types(executor: Executor, rows: exp.Query) -> exp.Query:
    """Let DuckDB's sniffer type the text columns from all rows, so that SQL can compute on them."""
    if not all(map(is_text, executor.describe_columns(rows).values())):
        return rows
    path = create_scratch_path(executor, ".csv")
    executor.write_file(rows, path, format="csv", header=True)
    read_copy = partial(
        read_files,
        "read_csv",
        [path],
        header=True,
        delim=",",
        quote='"',
        escape='"',
        skip=0,
        sample_size=-1,
        hive_partitioning=False,
        auto_type_candidates=["BIGINT", "DOUBLE", "DATE", "TIMESTAMP"],
    )
    # As numbers, the codes 1.10 and 1.1 would be one.
    codes = {
        name: "VARCHAR"
        for name, kind in executor.describe_columns(select_all(read_copy())).items()
        if (is_identifier(name) or find_columns_with_role("item", [name]))
        and not kind.is_type("bigint")
    }
    typed = read_copy(types=build_column_types(codes)) if codes else read_copy()
    return select_all(executor.materialize(select_all(typed)))
