"""`sqlmine load`."""

from typing import Annotated

import typer

from sqlmine.cli import options as shared
from sqlmine.cli.options import build_flag, build_option
from sqlmine.cli.output import print_note
from sqlmine.formatting import format_count


def load(
    context: typer.Context,
    file: Annotated[str, typer.Argument(metavar="FILE", help="Any file that `run` reads, or -.")],
    db: shared.Db = shared.DEFAULT_DB,
    table: Annotated[
        str | None, build_option("NAME", "The new table. By default, the file's name.")
    ] = None,
    replace: Annotated[bool, build_flag("--replace", "Replace a table of that name.")] = False,
    query: Annotated[
        str | None, build_option("SQL", "What to copy, if FILE is a DuckDB file.")
    ] = None,
    where: shared.Where = None,
    encoding: shared.Encoding = None,
    separator: shared.Separator = None,
    header: shared.Header = None,
    skip: shared.Skip = None,
    sheet: shared.Sheet = None,
) -> None:
    """Copy a file into a table, which `run` then mines by default.

    \b
    Examples:
      sqlmine load orders.csv --db shop.duckdb
      sqlmine load 'sales/*.parquet' --table sales --replace
    """
    import sqlmine

    loaded = sqlmine.load(file, **shared.get_given_options(context, "file"))
    print_note(
        *loaded.notes,
        f"Loaded {format_count(loaded.rows, 'row')} into table {loaded.table} of {db}.",
    )
