"""The commands that list what is stored."""

from typing import Annotated

import typer

import sqlmine
from sqlmine.cli.options import (
    DEFAULT_DB,
    Db,
    Format,
    Limit,
    Run,
    build_flag,
    build_option,
    get_given_options,
)
from sqlmine.cli.output import print_note, print_rows, print_summary, resolve_row_limit
from sqlmine.formatting import format_count
from sqlmine.store.rows import Rows

_HEADINGS = {
    "confidence": "conf.",
    "adjusted_lift": "adj. lift",
    "is_significant": "significant",
    "explained_by": "explained by",
    "size_explained": "by size",
}


def summary(db: Db = DEFAULT_DB, run: Run = None, format: Format = "table") -> None:
    """Print a run's best findings again.

    \b
    Example:
      sqlmine summary --db shop.duckdb --run 2
    """
    print_summary(sqlmine.open(db, run), db, format)


def rules(
    context: typer.Context,
    db: Db = DEFAULT_DB,
    run: Run = None,
    item: Annotated[
        list[str] | None, build_option("NAME", "Rules with this code or label. Repeatable.")
    ] = None,
    side: Annotated[
        str | None, build_option("NAME", "Where --item is: antecedent or consequent.")
    ] = None,
    sign: Annotated[
        str | None, build_option("NAME", "positive, or negative for rules with an absence.")
    ] = None,
    kind: Annotated[
        str | None, build_option("NAME", "partial, implication, simple, classic or cpir.")
    ] = None,
    significant: Annotated[
        bool,
        build_flag(
            "--significant", "Only productive rules that neither chance nor a control explains."
        ),
    ] = False,
    all: Annotated[
        bool, build_flag("--all", "With --kind cpir: mirrors and duplicates of other rules too.")
    ] = False,
    min_count: Annotated[int | None, build_option("N", "Minimum count.")] = None,
    min_support: Annotated[str | None, build_option("SHARE", "Minimum support.")] = None,
    min_confidence: Annotated[str | None, build_option("SHARE", "Minimum confidence.")] = None,
    min_lift: Annotated[float | None, build_option("X", "Minimum lift.")] = None,
    min_boost: Annotated[float | None, build_option("X", "Minimum boost.")] = None,
    min_cpir: Annotated[float | None, build_option("X", "Minimum CPIR.")] = None,
    revenue: Annotated[
        bool, build_flag("--revenue", "Add each rule's revenue, from the run's --value.")
    ] = False,
    value: Annotated[
        str | None, build_option("COL", "Add revenue, from this source column.")
    ] = None,
    min_revenue: Annotated[float | None, build_option("X", "Minimum revenue.")] = None,
    sort: Annotated[
        str | None, build_option("MEASURE", "Best first by this, such as lift.")
    ] = None,
    reverse: Annotated[bool, build_flag("--reverse", "Worst first.")] = False,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List rules, the most significant first.

    \b
    Examples:
      sqlmine rules --item beer --side consequent --sort lift
      sqlmine rules --value line_total --sort revenue
      sqlmine rules --kind cpir --sign negative
      sqlmine rules --significant --min-confidence 80% --format csv
    """
    filters = get_given_options(context, "db", "run", "limit", "format")
    result = sqlmine.open(db, run)
    limit = resolve_row_limit(format, limit)
    rows = result.fetch_rules(
        lambda executor, found: Rows.fetch(executor, found.limit(limit + 1)), **filters
    )
    if format == "table":
        measures = ["count", "confidence", "lift", "adjusted_lift"]
        measures += ["cpir" if kind == "cpir" else "boost", sort or "count", "revenue"]
        is_adjusted = result.run["controls"] is not None
        tests = (
            ["is_significant", "explained_by"] if is_adjusted else ["p_adjusted", "size_explained"]
        )
        rows = rows.select_columns("rule", *measures, *tests, **_HEADINGS).drop_null_columns()
    print_rows(rows, format, limit)
    if format == "table" and not kind and (others := result.run["cpir_rule_count"]):
        print_note(f"The run also has {format_count(others, 'CPIR rule')}: see --kind cpir.")
    if kind == "cpir" and not all:
        print_note(
            "Mirrors (¬A ⇒ ¬B) and duplicates of other rules are omitted. --all lists them too."
        )


def substitutes(
    item: Annotated[
        str | None, typer.Argument(metavar="ITEM", help="Only this code or label's substitutes.")
    ] = None,
    db: Db = DEFAULT_DB,
    run: Run = None,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List the pairs of items that are bought instead of each other.

    \b
    Examples:
      sqlmine substitutes
      sqlmine substitutes 'whole milk' --format json
    """
    from sqlmine.store import listings

    result = sqlmine.open(db, run)
    rows = result.fetch_rows(
        lambda executor: listings.select_substitutes(executor, result.stored, item)
    )
    if format == "table":
        is_adjusted = result.run["controls"] is not None
        expected = "adjusted_expected" if is_adjusted else "expected_by_size"
        rows = rows.select_columns(
            *("label_a", "label_b", "count", expected, "adjusted_lift", "similarity"),
            *("q_value" if is_adjusted else "p_adjusted", "companion_labels"),
            label_a="item",
            label_b="instead of",
            count="together",
            companion_labels="both go with",
            **_HEADINGS | {expected: "expected"},
        ).drop_null_columns()
    print_rows(rows, format, resolve_row_limit(format, limit))
    if "substitutes" not in result.run["settings"]["method"]:
        print_note("This run did not look for substitutes. Run it again with --method substitutes.")


def runs(
    db: Db = DEFAULT_DB,
    delete: Annotated[
        list[int] | None, build_option("N", "Delete this run first. Repeatable.")
    ] = None,
    format: Format = "table",
) -> None:
    """List the stored runs, or delete some.

    \b
    Examples:
      sqlmine runs --db shop.duckdb
      sqlmine runs --delete 1 --delete 2
    """
    from sqlmine.store.stored_run import delete_runs, list_runs

    if delete:
        delete_runs(db, delete)
        print_note(f"Deleted {format_count(len(set(delete)), 'run')}.")
    rows = list_runs(db, Rows.fetch)
    if format == "table":
        rows = rows.select_columns(
            *("run_id", "name", "finished_at", "source", "basket_count", "support", "rule_count"),
            run_id="run",
            finished_at="finished (UTC)",
            basket_count="baskets",
            rule_count="rules",
        )
    print_rows(rows, format)


def sql(
    statement: Annotated[str, typer.Argument(metavar="SQL", help="In DuckDB's dialect.")],
    db: Db = DEFAULT_DB,
    run: Run = None,
    write: Annotated[bool, build_flag("--write", "Allow changes to the database.")] = False,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """Query the rule tables and your own. Read-only by default.

    \b
    Examples:
      sqlmine sql "select rule, lift from sqlmine.rules order by lift desc"
      sqlmine sql --write "create table best as from sqlmine.rules limit 10"
    """
    from sqlmine.store.ad_hoc import run_sql

    limit = resolve_row_limit(format, limit, table_limit=1000)
    rows = run_sql(db, statement, Rows.fetch, run=run, write=write, limit=limit + 1)
    print_rows(rows, format, limit, rounded=False)
