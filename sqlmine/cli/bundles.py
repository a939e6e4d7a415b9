"""The commands that list sets of items: bundles and trends."""

from typing import Annotated

import typer

import sqlmine
from sqlmine.cli.options import DEFAULT_DB, Db, Format, Limit, Run, build_option
from sqlmine.cli.output import print_note, print_rows, resolve_row_limit
from sqlmine.store.rows import Rows

Item = Annotated[
    str | None, typer.Argument(metavar="ITEM", help="Only the sets with this code or label.")
]
_BARS = "▁▂▃▄▅▆▇█"


def bundles(
    item: Item = None,
    db: Db = DEFAULT_DB,
    run: Run = None,
    value: Annotated[str | None, build_option("COL", "Revenue from this source column.")] = None,
    sort: Annotated[
        str | None,
        build_option("MEASURE", "Largest first by this, such as count or missed_revenue."),
    ] = None,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List the sets of items that sell together, the most valuable first.

    \b
    Examples:
      sqlmine bundles
      sqlmine bundles --value line_total --sort missed_revenue
    """
    from sqlmine.analysis.bundles import list_bundles
    from sqlmine.analysis.source import SourceOverride
    from sqlmine.engines.executor import Executor

    result = sqlmine.open(db, run)
    with Executor() as executor:
        query = list_bundles(
            executor, result.stored, item, value, sort, SourceOverride(), print_note
        )
        rows = Rows.fetch(executor, query)
    if format == "table":
        rows = rows.select_columns(
            *("bundle", "count", "adjusted_lift", "customer_count"),
            *("revenue", "missed_count", "missed_revenue"),
            count="baskets",
            adjusted_lift="adj. lift",
            customer_count="customers",
            missed_count="one short",
            missed_revenue="if completed",
        ).drop_null_columns()
    print_rows(rows, format, resolve_row_limit(format, limit))
    if reason := _explain_skipped_search(result, "bundles"):
        print_note(reason)
    elif not rows.values:
        print_note("No bundle has this item." if item else "The run found no bundle.")
    elif (
        "revenue" not in rows.columns and result.run["source_spec"]["options"]["layout"] == "lines"
    ):
        print_note(
            "For revenue, give --value COL: the column of a line's value, or of its unit price."
        )


def trends(
    item: Item = None,
    db: Db = DEFAULT_DB,
    run: Run = None,
    direction: Annotated[str | None, build_option("NAME", "strengthens or fades.")] = None,
    limit: Limit = None,
    format: Format = "table",
) -> None:
    """List the pairs and bundles that strengthen or fade over time.

    \b
    Examples:
      sqlmine trends
      sqlmine trends --direction fades --format csv
    """
    from sqlmine.store.itemset_listings import select_trends

    result = sqlmine.open(db, run)
    rows = result.fetch_rows(
        lambda executor: select_trends(executor, result.stored, item, direction)
    )
    print_rows(
        _format_trends(rows) if format == "table" else rows,
        format,
        resolve_row_limit(format, limit),
    )
    if reason := _explain_skipped_search(result, "trends"):
        print_note(reason)
    elif result.run["source_spec"]["options"].get("date") in (None, "none"):
        print_note("Trends need a date, and this run has none. Run it again with --date COL.")
    elif not rows.values:
        from sqlmine.findings.trends import describe_requirements

        print_note(
            f"No {'such ' if item or direction else ''}trend was found. {describe_requirements()}"
        )


def _explain_skipped_search(result: "sqlmine.Result", view: str) -> str | None:
    if result.run["controls"] is None:
        return f"An earlier release stored this run, and did not look for {view}. Run it again."
    if not result.stored.record.settings.uses_confidence:
        return f"This run did not look for {view}. Run it again with --method boost."
    return None


def _format_trends(rows: Rows) -> Rows:
    records = rows.records()
    charts = [_draw_lifts(each["counts"], each["expected_counts"]) for each in records]
    charted = Rows(
        [*rows.columns, "chart"],
        [(*row, chart) for row, chart in zip(rows.values, charts, strict=True)],
    )
    return charted.select_columns(
        *("itemset", "direction", "count", "early_lift", "late_lift", "late_start", "q_value"),
        "chart",
        count="baskets",
        early_lift="lift before",
        late_lift="lift since",
        late_start="since",
        chart=f"lift by {records[0]['period_unit'] if records else 'period'}",
    )


def _draw_lifts(counts: list[int], expected_counts: list[float]) -> str:
    """A bar for each period, on a scale from 0. A period with no expected count has a dot."""
    lifts = [
        count / expected if expected else None
        for count, expected in zip(counts, expected_counts, strict=True)
    ]
    scale = (len(_BARS) - 1) / max(lift or 0 for lift in lifts)
    return "".join("·" if lift is None else _BARS[round(lift * scale)] for lift in lifts)
