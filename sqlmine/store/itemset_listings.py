"""Queries that choose and order a run's bundles and trends. `select_*` run inside `reading`."""

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select
from sqlmine.engines.table import Relation
from sqlmine.errors import InputError
from sqlmine.store.listings import resolve_items
from sqlmine.store.stored_run import StoredRun

REVENUE_MEASURES = ("revenue", "missed_revenue")
BUNDLE_MEASURES = ("count", "adjusted_lift", "customer_count", "missed_count", *REVENUE_MEASURES)
DIRECTIONS = ("strengthens", "fades")


def select_bundles(executor: Executor, run: StoredRun, item: str | None) -> exp.Query:
    return _select_with_item(executor, run, "bundles", item)


def select_trends(
    executor: Executor, run: StoredRun, item: str | None, direction: str | None
) -> exp.Query:
    rows = _select_with_item(executor, run, "trends", item)
    if direction is None:
        return rows
    _check_choice("--direction", direction, DIRECTIONS)
    return rows.where(exp.column("direction").eq(direction), copy=False)


def sort_bundles(bundles: Relation, measure: str | None) -> exp.Query:
    """The largest `measure` first, by default `revenue`."""
    measure = measure or "revenue"
    _check_choice("--sort", measure, BUNDLE_MEASURES)
    text = "FROM $bundles ORDER BY $measure DESC NULLS LAST, bundle_id"
    return build_select(text, bundles=bundles, measure=exp.column(measure))


def _select_with_item(executor: Executor, run: StoredRun, view: str, item: str | None) -> exp.Query:
    items = resolve_items(executor, run, item)
    condition = build_expression("list_has_all(items, $items)", items=items)
    return run.select_view(view).where(condition, copy=False)


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"{option} {value} is unknown. Choose from: {', '.join(choices)}.")
