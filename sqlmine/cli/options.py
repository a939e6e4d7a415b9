"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

DEFAULT_DB = Path("mining.duckdb")
FILES = "Reading a file"


def build_option(metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel, show_default=False)


def build_flag(names: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(names, help=text, rich_help_panel=panel, show_default=False)


def get_given_options(context: typer.Context, *excluded: str) -> dict[str, Any]:
    """The options that were typed, by keyword, except those in `excluded`."""
    unset: tuple[Any, ...] = (None, (), [])
    options = context.params.items()
    return {name: value for name, value in options if name not in excluded and value not in unset}


Db = Annotated[Path, typer.Option(metavar="FILE", help="The DuckDB file that holds the runs.")]
Run = Annotated[str | None, build_option("N|NAME", "An earlier run, instead of the latest.")]
Format = Annotated[Literal["table", "csv", "json"], typer.Option(help="How to print rows.")]
Limit = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        min=0,
        max=10**12,
        help="Print this many rows; 0 for all. CSV and JSON default to all.",
    ),
]
ShowSql = Annotated[bool, build_flag("--show-sql", "Print each statement on stderr as it runs.")]

Table = Annotated[str | None, build_option("NAME", "The table to read.")]
Query = Annotated[str | None, build_option("SQL", "A SELECT to read instead of a table.")]
Where = Annotated[str | None, build_option("SQL", "Keep only the rows that pass this condition.")]

Encoding = Annotated[str | None, build_option("NAME", "The text encoding, such as cp1252.", FILES)]
Separator = Annotated[
    str | None, build_option("TEXT", "Between cells: a sign, tab or space.", FILES)
]
Header = Annotated[
    bool | None,
    build_flag("--header/--no-header", "Whether the first row names the columns.", FILES),
]
Skip = Annotated[int | None, build_option("N", "Lines to skip above the header.", FILES)]
Sheet = Annotated[str | None, build_option("NAME", "The sheet of an xlsx file.", FILES)]
