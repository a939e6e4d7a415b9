"""The commands that write a file for someone else."""

from pathlib import Path
from typing import Annotated

import typer

import sqlmine
from sqlmine.cli.options import DEFAULT_DB, Db, Run, build_flag
from sqlmine.cli.output import print_note


def export(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A .csv, .json or .parquet file.")],
    db: Db = DEFAULT_DB,
    run: Run = None,
    view: Annotated[
        str, typer.Option(metavar="NAME", help="A view of schema sqlmine, or mlxtend.")
    ] = "rules",
    labels: Annotated[
        bool, build_flag("--labels", "With --view mlxtend: labels instead of item codes.")
    ] = False,
) -> None:
    """Write the rules, or another view, to a file.

    \b
    Examples:
      sqlmine export rules.csv
      sqlmine export pairs.parquet --view substitutes
    """
    sqlmine.open(db, run).export(out, view, labels=labels)
    print_note(f"Wrote {out}.")


def report(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="An .html file.")],
    db: Db = DEFAULT_DB,
    run: Run = None,
) -> None:
    """Write one HTML page that works offline.

    \b
    Example:
      sqlmine report shop.html --db shop.duckdb
    """
    sqlmine.open(db, run).report(out)
    print_note(f"Wrote {out}.")
