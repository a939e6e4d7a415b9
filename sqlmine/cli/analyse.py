"""The commands that analyse a stored run: item, explain, score and compare."""

from pathlib import Path
from typing import Annotated

import typer

import sqlmine
from sqlmine.cli import options as shared
from sqlmine.cli.options import DEFAULT_DB, Db, Format, Limit, Run, build_flag, build_option
from sqlmine.cli.output import print_note, print_rows, resolve_row_limit
from sqlmine.errors import InputError
from sqlmine.store.rows import Rows

Text = str | None
Items = list[str] | None
Engine = Annotated[
    Text, build_option("URL", "Where the baskets are, if not where the run read them.")
]

LAYOUT = "Layout (the run's, or inferred, when not given)"


def _build_side_option(name: str, text: str) -> typer.models.OptionInfo:
    return typer.Option(name, metavar="ITEM", help=f"{text} Repeatable.", show_default=False)  # type: ignore[no-any-return]


def item(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The item's code or label.")],
    db: Db = DEFAULT_DB,
    run: Run = None,
    engine: Engine = None,
    format: Format = "table",
) -> None:
    """Show what goes with an item, what is bought instead, and its bundles.

    \b
    Examples:
      sqlmine item 'Burger buns'
      sqlmine item 22423 --format json
    """
    from sqlmine.analysis.item import describe_item

    profile = describe_item(sqlmine.open(db, run).stored, name, None, engine, print_note)
    if format == "table":
        typer.echo(profile)
    else:
        print_rows(profile.rows(), format)


def explain(
    if_: Annotated[Items, _build_side_option("--if", "In the antecedent.")] = None,
    if_not: Annotated[Items, _build_side_option("--if-not", "Absent in the antecedent.")] = None,
    then: Annotated[Items, _build_side_option("--then", "In the consequent.")] = None,
    then_not: Annotated[
        Items, _build_side_option("--then-not", "Absent in the consequent.")
    ] = None,
    db: Db = DEFAULT_DB,
    run: Run = None,
    engine: Engine = None,
    format: Format = "table",
) -> None:
    """Show why a rule is, or is not, in the result, with its expected counts and exceptions.

    \b
    Examples:
      sqlmine explain --if tea --if bun --then jam
      sqlmine explain --if tea --then-not coffee
    """
    explanation = sqlmine.open(db, run).explain(
        if_ or (), then or (), if_not=if_not or (), then_not=then_not or (), engine=engine
    )
    if format == "table":
        typer.echo(explanation)
    else:
        print_rows(explanation.rows(), format)


def score(
    context: typer.Context,
    file: Annotated[
        Text,
        typer.Argument(
            metavar="FILE",
            help="Any file that `run` reads, or -. With none: --table, or the run's own baskets.",
            show_default=False,
        ),
    ] = None,
    db: Db = DEFAULT_DB,
    run: Run = None,
    top: Annotated[int, typer.Option(metavar="N", help="Recommendations for each basket.")] = 5,
    out: Annotated[
        Path | None, build_option("FILE", "Write a .csv or .parquet file instead.")
    ] = None,
    into: Annotated[
        Text, build_option("TABLE", "Write this table, in PostgreSQL or Spark.")
    ] = None,
    table: shared.Table = None,
    query: shared.Query = None,
    where: shared.Where = None,
    engine: Engine = None,
    limit: Limit = None,
    format: Format = "table",
    layout: Annotated[Text, build_option("NAME", "lines, baskets or columns.", LAYOUT)] = None,
    basket: Annotated[Items, build_option("COL", "The basket's key. Repeatable.", LAYOUT)] = None,
    item: Annotated[Text, build_option("COL", "The item, or the list of items.", LAYOUT)] = None,
    quantity: Annotated[Text, build_option("COL", "The quantity, or none.", LAYOUT)] = None,
    split: Annotated[Text, build_option("TEXT", "Splits one cell into items.", LAYOUT)] = None,
    columns: Annotated[Text, build_option("A,B,C", "The columns to read.", LAYOUT)] = None,
    encoding: shared.Encoding = None,
    separator: shared.Separator = None,
    header: shared.Header = None,
    skip: shared.Skip = None,
    sheet: shared.Sheet = None,
) -> None:
    """Recommend items for baskets, each with its score and its reason.

    \b
    Examples:
      sqlmine score carts.csv --top 3
      sqlmine score --table carts --out recommendations.parquet
      sqlmine score --table sales.carts --into sales.recommendations
    """
    from sqlmine.analysis.score import (
        ScoreRequest,
        score_into_file,
        score_into_table,
        score_locally,
    )

    if out and into:
        raise InputError("--out and --into both say where to write. Give one of them.")
    command_options = ("file", "db", "run", "top", "out", "into", "engine", "limit", "format")
    scoring = ScoreRequest(file, engine, top, shared.get_given_options(context, *command_options))
    stored = sqlmine.open(db, run).stored
    if into:
        score_into_table(stored, scoring, into, print_note)
        print_note(f"Wrote table {into}.")
    elif out:
        score_into_file(stored, scoring, out.expanduser(), print_note)
        print_note(f"Wrote {out}.")
    else:
        limit = resolve_row_limit(format, limit)
        with score_locally(stored, scoring, print_note) as (executor, recommendations):
            rows = Rows.fetch(executor, recommendations.limit(limit + 1))
        if format == "table":
            rows = rows.select_columns(
                "basket",
                "rank",
                "label",
                "score",
                "confidence",
                "origin",
                "rule",
                label="item",
                origin="from",
            )
        print_rows(rows, format, limit)


def compare(
    by: Annotated[str, build_option("EXPR", "The column or SQL expression that gives the group.")],
    db: Db = DEFAULT_DB,
    run: Run = None,
    include_all: Annotated[bool, build_flag("--all", "List every rule in every group.")] = False,
    engine: Engine = None,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List the rules whose confidence really differs between groups.

    \b
    Examples:
      sqlmine compare --by store
      sqlmine compare --by 'quarter(order_date)'
      sqlmine compare --by store --all --format csv
    """
    from sqlmine.analysis.compare import compare
    from sqlmine.analysis.source import SourceOverride
    from sqlmine.engines.executor import Executor

    stored, limit = sqlmine.open(db, run).stored, resolve_row_limit(format, limit)
    with Executor() as executor:
        differences = compare(
            executor, stored, by, include_all, SourceOverride(engine=engine), print_note
        )
        rows = Rows.fetch(executor, differences.limit(limit + 1))
    if format == "table":
        rows = rows.select_columns(
            *("rule", "group", "count", "confidence", "confidence_elsewhere", "p_adjusted"),
            confidence="conf.",
            confidence_elsewhere="elsewhere",
        )
    print_rows(rows, format, limit)
    if not rows.values and not include_all:
        print_note("No rule differs by more than chance. --all lists each rule in each group.")
