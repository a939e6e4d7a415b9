"""`sqlmine run`."""

import gc
from typing import Annotated

import typer

from sqlmine.cli import options as shared
from sqlmine.cli.options import build_flag, build_option
from sqlmine.cli.output import print_summary, show_progress_line, show_statement

Text = str | None
Texts = list[str] | None
Whole = int | None

LAYOUT = "Layout (inferred and printed when not given)"
CONTEXT = "What findings are adjusted for (inferred and printed when not given)"
COLUMNS = "The columns layout"
THRESHOLDS = "Thresholds (chosen from the data when they show no default)"
SEARCH = "What to look for"
ENGINE = "Where and how it runs"


def run(
    context: typer.Context,
    file: Annotated[
        Text,
        typer.Argument(
            metavar="FILE",
            help="CSV, Parquet, JSON Lines, xlsx, ARFF, FIMI text, a DuckDB file, or - for stdin. "
            "With none: the last source of --db, or else its only likely table.",
            show_default=False,
        ),
    ] = None,
    db: shared.Db = shared.DEFAULT_DB,
    table: shared.Table = None,
    query: shared.Query = None,
    where: shared.Where = None,
    join: Annotated[
        Texts, build_option("SOURCE", "A table or file to join to the lines, or none. Repeatable.")
    ] = None,
    name: Annotated[Text, build_option("TEXT", "A name to remember the run by.")] = None,
    format: shared.Format = "table",
    show_sql: shared.ShowSql = False,
    layout: Annotated[Text, build_option("NAME", "lines, baskets or columns.", LAYOUT)] = None,
    basket: Annotated[Texts, build_option("COL", "The basket's key. Repeatable.", LAYOUT)] = None,
    fill_down: Annotated[
        bool | None, build_flag("--fill-down", "A blank --basket repeats the one above it.", LAYOUT)
    ] = None,
    item: Annotated[Text, build_option("COL", "The item, or the list of items.", LAYOUT)] = None,
    quantity: Annotated[Text, build_option("COL", "The quantity, or none.", LAYOUT)] = None,
    label: Annotated[
        Text, build_option("COL", "The name to show for an item, or none.", LAYOUT)
    ] = None,
    value: Annotated[Text, build_option("COL", "A line's revenue.", LAYOUT)] = None,
    split: Annotated[Text, build_option("TEXT", "Splits one cell into items.", LAYOUT)] = None,
    category: Annotated[Text, build_option("COL", "Mine this column's categories.", LAYOUT)] = None,
    category_map: Annotated[
        Text, build_option("SOURCE", "A file or table of item and category.", LAYOUT)
    ] = None,
    decimal: Annotated[Text, build_option("SIGN", "The decimal sign: '.' or ','.", LAYOUT)] = None,
    control: Annotated[
        Texts, build_option("EXPR", "A basket-level column or SQL, or none. Repeatable.", CONTEXT)
    ] = None,
    date: Annotated[Text, build_option("COL", "The basket's date, or none.", CONTEXT)] = None,
    date_format: Annotated[
        Text, build_option("NAME", "y-m-d, m-d-y, d-m-y or yyyymmdd.", CONTEXT)
    ] = None,
    customer: Annotated[
        Text, build_option("COL", "The basket's customer, or none.", CONTEXT)
    ] = None,
    columns: Annotated[Text, build_option("A,B,C", "The columns to mine.", COLUMNS)] = None,
    bins: Annotated[Whole, build_option("N", "Ranges for a numeric column (4).", COLUMNS)] = None,
    cut: Annotated[
        Texts, build_option("COL=X,Y", "Where to cut a column. Repeatable.", COLUMNS)
    ] = None,
    missing: Annotated[Texts, build_option("TEXT", "Means unknown. Repeatable.", LAYOUT)] = None,
    blank: Annotated[
        Text, build_option("MEANING", "A blank in a yes/no column: unknown or absent.", COLUMNS)
    ] = None,
    counts: Annotated[
        bool | None,
        build_flag("--counts/--no-counts", "Numbers are quantities: above 0 is present.", COLUMNS),
    ] = None,
    encoding: shared.Encoding = None,
    separator: shared.Separator = None,
    header: shared.Header = None,
    skip: shared.Skip = None,
    sheet: shared.Sheet = None,
    support: Annotated[
        Text, build_option("SHARE", "Least support: 0.01 or 1%.", THRESHOLDS)
    ] = None,
    min_count: Annotated[Text, build_option("N", "Least support, in baskets.", THRESHOLDS)] = None,
    confidence: Annotated[Text, build_option("SHARE", "Least confidence.", THRESHOLDS)] = None,
    boost: Annotated[
        Text, build_option("RATIO", "Least confidence boost (1.05).", THRESHOLDS)
    ] = None,
    interest: Annotated[
        Text, build_option("SHARE", "Least interest of a CPIR rule.", THRESHOLDS)
    ] = None,
    cpir: Annotated[Text, build_option("SHARE", "Least CPIR (0.5).", THRESHOLDS)] = None,
    alpha: Annotated[Text, build_option("SHARE", "Significance level (0.05).", THRESHOLDS)] = None,
    top: Annotated[Whole, build_option("N", "Ask for this many findings.", THRESHOLDS)] = None,
    method: Annotated[
        Texts,
        build_option(
            "NAME", "boost, cpir, substitutes (all by default) or classic. Repeatable.", SEARCH
        ),
    ] = None,
    negate: Annotated[
        Text, build_option("WHICH", "Items to negate: auto, none or all.", SEARCH)
    ] = None,
    negate_item: Annotated[
        Texts, build_option("ITEM", "Negate this item. Repeatable.", SEARCH)
    ] = None,
    consequent: Annotated[
        Texts, build_option("ITEM", "Only rules for it. Repeatable.", SEARCH)
    ] = None,
    ignore: Annotated[Texts, build_option("ITEM", "Leave it out. Repeatable.", SEARCH)] = None,
    max_length: Annotated[Whole, build_option("N", "Most items in a rule.", SEARCH)] = None,
    cpir_search: Annotated[
        Text, build_option("NAME", "complete (default) or pruned.", SEARCH)
    ] = None,
    cpir_length: Annotated[
        Whole, build_option("N", "Most items in a CPIR rule (3).", SEARCH)
    ] = None,
    max_candidates: Annotated[Whole, build_option("N", "Refuse a larger search.", SEARCH)] = None,
    engine: Annotated[
        Text, build_option("URL", "Count in postgresql://…, sc://… or spark:MASTER.", ENGINE)
    ] = None,
    pull: Annotated[
        bool, build_flag("--pull", "Copy the source from --engine first.", ENGINE)
    ] = False,
    publish: Annotated[
        Text, build_option("SCHEMA", "Write the rule tables back to --engine.", ENGINE)
    ] = None,
    cache: Annotated[
        bool,
        build_flag(" /--no-cache", "Count everything again, and keep no counts.", ENGINE),
    ] = True,
    memory: Annotated[Text, build_option("SIZE", "DuckDB's memory, such as 2GB.", ENGINE)] = None,
    threads: Annotated[Whole, build_option("N", "DuckDB's threads.", ENGINE)] = None,
) -> None:
    """Mine a source, store the rule tables, and print the best findings.

    \b
    Examples:
      sqlmine run orders.csv
      sqlmine run --db shop.duckdb --table order_lines --support 1%
      sqlmine run survey.xlsx --layout columns --negate all
      sqlmine run --engine postgresql://localhost/shop --table sales.lines
    """
    from sqlmine import mine

    # Finding unreachable tables then need not traverse the imported modules.
    gc.freeze()
    options = shared.get_given_options(context, "file", "db", "format", "show_sql")
    with show_progress_line() as progress:
        if show_sql:
            result = mine(file, db=db, show_sql=show_statement, **options)
        else:
            result = mine(file, db=db, progress=progress, **options)
    print_summary(result, db, format)
