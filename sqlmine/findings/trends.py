"""Finds the pairs and bundles whose association strengthens or fades over time."""

from math import log

from sqlglot import exp

from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.findings.bundle_selection import Bundles
from sqlmine.rules.context import MiningContext
from sqlmine.statistics.control_levels import MIN_PERIOD_BASKETS, Control, count_bands
from sqlmine.statistics.hypotheses import POSITIVE_PAIR_MARGIN
from sqlmine.statistics.model import NullModel
from sqlmine.statistics.strata import stratify_by_controls

# A slope and the dispersion around it need this many periods.
MIN_PERIOD_COUNT = 5
MAX_PERIOD_COUNT = 30
MAX_TESTED_PAIRS = 1_000
# The normal approximation needs this expected count in both the early and the late periods.
MIN_PART_COUNT = 5
_LAST_ITEM = "SELECT max(literals[1]) // 2 FROM $sets"
_ALL_COUNTS = "FROM $item_counts UNION ALL BY NAME FROM $set_counts"


def find_trends(context: MiningContext, model: NullModel, bundles: Bundles) -> Relation:
    """The rows of the stored table `trends`. With no date, this runs no statement."""
    executor = context.executor
    date, unit = model.context.date, _choose_period_unit(model)
    if not date or not unit or not executor.count_rows(bundles.itemsets):
        return load_query("findings/no_trends")
    context.progress("Finding trends")
    sets = executor.materialize(
        load_query(
            "findings/trend_sets",
            itemsets=bundles.itemsets,
            bundle_sets=bundles.bundle_sets,
            max_pair_count=MAX_TESTED_PAIRS,
        )
    )
    period_start = exp.func(
        "date_trunc", exp.convert(unit), exp.column(date.column), dialect="duckdb"
    )
    period = exp.cast(period_start, "DATE")
    series = _count_by_period(model, sets, Control(date.name, period, is_date=True))
    return executor.materialize(
        load_query(
            "findings/trends",
            sets=sets,
            series=series,
            tests=load_query(
                "findings/trend_tests", series=series, min_period_count=MIN_PERIOD_COUNT
            ),
            items=context.statistics.items,
            unit=unit,
            margin=POSITIVE_PAIR_MARGIN,
            min_part_count=MIN_PART_COUNT,
            log_alpha=log(context.settings.alpha),
        )
    )


def describe_requirements() -> str:
    return (
        f"A trend needs at least {MIN_PERIOD_COUNT} weeks, months, quarters or years that average "
        f"{MIN_PERIOD_BASKETS} baskets, and a change that chance does not explain."
    )


def _choose_period_unit(model: NullModel) -> str | None:
    """None if there is no date, or if no unit gives enough periods."""
    levels = model.controls.strata.levels if model.controls else None
    if not model.context.date or not levels:
        return None
    rows = model.counter.executor.fetch_rows(
        load_query(
            "findings/trend_unit",
            levels=levels,
            min_period_count=MIN_PERIOD_COUNT,
            max_period_count=MAX_PERIOD_COUNT,
            min_period_baskets=MIN_PERIOD_BASKETS,
        )
    )
    return str(rows[0][0]) if rows else None


def _count_by_period(model: NullModel, sets: Table, period: Control) -> Table:
    """As in queries/findings/trend_series.sql."""
    executor, statistics = model.counter.executor, model.counter.statistics
    last_item = executor.fetch_value(build_select(_LAST_ITEM, sets=sets))
    strata = stratify_by_controls(model.counter, [period], last_item)
    assert strata
    sides = executor.materialize(load_query("findings/trend_sides", sets=sets, last_item=last_item))
    uncounted = executor.materialize(
        build_select("FROM $sides WHERE len(literals) > 1", sides=sides)
    )
    counts = build_select(
        _ALL_COUNTS, item_counts=strata.item_counts, set_counts=strata.count_sets(uncounted)
    )
    return executor.materialize(
        load_query(
            "findings/trend_series",
            sets=sets,
            sides=sides,
            counts=counts,
            strata=strata.strata,
            levels=strata.levels,
            band_count=count_bands(statistics),
        )
    )
