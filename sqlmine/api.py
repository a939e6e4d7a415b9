"""`sqlmine.mine()`: one run, from a source to a stored result."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sqlmine.cache.count_cache import CountCache, open_cache
from sqlmine.cache.source_state import read_source_state
from sqlmine.engines.executor import Executor
from sqlmine.engines.planner import PlannerSettings
from sqlmine.engines.registry import LOCAL, get_spark_session
from sqlmine.errors import InputError
from sqlmine.findings.bundle_revenue import add_bundle_revenue
from sqlmine.findings.notes import find_changed_settings, format_flags
from sqlmine.inference.access import Access, Request, is_duckdb_connection, open_access
from sqlmine.inference.parsed_copy import cache_source_rows
from sqlmine.inference.source_change import note_source_change
from sqlmine.pipeline import StageTimer, mine_baskets
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import compute_fingerprint
from sqlmine.report.progress import show_notebook_progress
from sqlmine.result import Result
from sqlmine.settings import Settings
from sqlmine.store.cached_counts import build_update, locate_source, read_counts
from sqlmine.store.keywords import check_keywords, list_field_names
from sqlmine.store.overwrite_guard import check_not_input
from sqlmine.store.publish import check_publish, publish_run
from sqlmine.store.publish_local import parse_local_schema
from sqlmine.store.record import RunRecord
from sqlmine.store.save import Destination, FinishedRun, check_writable, save_run
from sqlmine.store.source_files import list_spec_paths, record_locations, relocate_spec
from sqlmine.store.state import State
from sqlmine.transactions.encoding import encode_baskets

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from sqlmine.engines.registry import Address


Share = float | str | Fraction
Names = str | Iterable[str]


@check_keywords()
def mine(
    source: Any = None,
    *,
    db: str | PathLike[str] | DuckDBPyConnection | None = None,
    name: str | None = None,
    # The fields of SourceOptions.
    table: str | None = None,
    query: str | None = None,
    where: str | None = None,
    join: Names | None = None,
    layout: Literal["lines", "baskets", "columns"] | None = None,
    basket: Names | None = None,
    fill_down: bool | None = None,
    item: str | None = None,
    quantity: str | None = None,
    label: str | None = None,
    value: str | None = None,
    split: str | None = None,
    category: str | None = None,
    category_map: str | PathLike[str] | None = None,
    control: Names | None = None,
    date: str | None = None,
    date_format: str | None = None,
    customer: str | None = None,
    columns: Names | None = None,
    bins: int | None = None,
    cut: Names | Mapping[str, Iterable[float]] | None = None,
    missing: Names | None = None,
    blank: Literal["unknown", "absent"] | None = None,
    counts: bool | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    sheet: str | None = None,
    # The fields of Settings.
    support: Share | None = None,
    min_count: int | None = None,
    confidence: Share | None = None,
    boost: Share | None = None,
    interest: Share | None = None,
    cpir: Share | None = None,
    alpha: Share | None = None,
    cpir_search: Literal["complete", "pruned"] | None = None,
    cpir_length: int | None = None,
    max_length: int | None = None,
    negate: Literal["auto", "none", "all"] | None = None,
    negate_item: Names | None = None,
    method: Names | None = None,
    consequent: Names | None = None,
    ignore: Names | None = None,
    top: int | None = None,
    max_candidates: int | None = None,
    # Where and how it runs.
    engine: Address | None = None,
    pull: bool = False,
    publish: str | None = None,
    cache: bool = True,
    memory: str | None = None,
    threads: int | None = None,
    show_sql: bool | Callable[[str], None] = False,
    progress: bool | Callable[[str], None] | None = None,
    planner: PlannerSettings | None = None,
) -> Result:
    """Mine a source, and return its rule tables.

    `source` is a path, an Arrow, pandas, Polars or Spark table, a DuckDB relation, or lists of
    items. With none, it is `table` or `query`, in `db` or on `engine`. The run is stored in `db`,
    a file or an open DuckDB connection, if that is given, with counts that the next run reuses.
    The other keywords mirror the options of `sqlmine run`, and None takes the default. A notebook
    shows progress unless that is False.
    """
    arguments = dict(locals())
    settings = Settings.parse(**_pick_options(arguments, Settings))
    address = engine or get_spark_session(source)
    warehouse = None if address == LOCAL else address
    destination = _build_destination(db, None if warehouse else publish)
    echo = show_sql if callable(show_sql) else _print_sql if show_sql else None
    with Executor(memory, threads, echo, planner) as executor, _open_progress(progress) as report:
        executor.use_small_row_groups()
        state = check_writable(executor, destination)
        reading = _pick_options(arguments, SourceOptions)
        request = _build_request(source, reading, engine, pull, destination, state)
        path = destination.path
        with open_access(executor, request, path) as access:
            if path and not path.exists():
                check_not_input(path, list_spec_paths(access.build_spec()), "the source")
            if publish and warehouse:
                check_publish(executor, warehouse, publish)
            finished = _run_pipeline(executor, access, destination, settings, name, cache, report)
            access.source.release()
            run = save_run(executor, finished, destination)
            if publish and warehouse:
                publish_run(executor, warehouse, publish, run)
    return Result(run)


def _run_pipeline(
    executor: Executor,
    access: Access,
    destination: Destination,
    settings: Settings,
    name: str | None,
    uses_cache: bool,
    progress: Callable[[str], None],
) -> FinishedRun:
    source, timer = access.source, StageTimer(executor)
    store = (destination.connection or destination.path) if uses_cache else None
    with timer.time_stage("loading"):
        progress(f"Reading {source.description}")
        source = cache_source_rows(executor, source)
        location, cache = locate_source(access.build_spec()), CountCache(executor)
        if store:
            stored = read_counts(executor, store, source, lambda row: row.location == location)
            cache = open_cache(executor, source, read_source_state(executor, source), stored)
        encoded = encode_baskets(
            executor,
            source,
            settings.ignore,
            bitmask_size=executor.planner.bitmask_size,
            settings=settings,
            cache=cache,
        )
        state = cache.state
        source_fingerprint = state.fingerprint if state else compute_fingerprint(executor, source)
    outcome = mine_baskets(executor, encoded, settings, progress, timer)
    with timer.time_stage("bundles"):
        bundles = add_bundle_revenue(executor, source, outcome.tables["bundles"])
    note_source_change(executor, source, source_fingerprint)
    record = RunRecord(
        name=name,
        source=source.description,
        source_spec=record_locations(access.build_spec(), destination.get_file()),
        engine=access.address,
        fingerprint=source_fingerprint,
        basket_count=encoded.basket_count,
        settings=outcome.settings,
        min_count=outcome.min_count,
        controls=outcome.controls,
        load_report=encoded.report,
        funnel=outcome.funnel,
        notes=source.notes + cache.describe_reuse(encoded.basket_count) + outcome.notes,
        repeat=_format_repeat_options(access, outcome.settings),
        timings=timer.seconds,
    )
    return FinishedRun(
        record,
        outcome.tables | {"bundles": bundles},
        access.rows_to_keep,
        source.in_memory,
        build_update(cache, location) if cache.is_enabled else None,
    )


def _pick_options(arguments: dict[str, Any], options_class: type) -> dict[str, Any]:
    names = list_field_names(options_class)
    return {name: arguments[name] for name in names if arguments[name] is not None}


def _build_destination(db: Any, publish: str | None) -> Destination:
    schema = parse_local_schema(publish) if publish else None
    if is_duckdb_connection(db):
        return Destination(connection=db, publish_schema=schema)
    if isinstance(db, str | PathLike):
        return Destination(Path(db).expanduser(), publish_schema=schema)
    if db is not None:
        raise InputError(f"db takes a path or a DuckDB connection; got a {type(db).__name__}.")
    if publish:
        raise InputError("--publish writes to a database. Name one with --db or --engine.")
    return Destination()


def _build_request(
    source: Any,
    reading: dict[str, Any],
    engine: Address | None,
    pull: bool,
    destination: Destination,
    state: State | None,
) -> Request:
    is_named = source is not None or engine is not None or reading.keys() & {"table", "query"}
    if not is_named and state and (spec := state.last_source):
        file = destination.get_file()
        spec = spec | {"options": spec["options"] | spec.get("given_options", {})}
        # The source is remembered, but not the part of it that the last run looked at.
        changes = dict.fromkeys(("where", "category", "category_map")) | reading
        request = Request.from_spec(relocate_spec(spec, file) if file else spec, **changes)
    else:
        request = Request(source, SourceOptions.parse(**reading), engine, pull)
    if request.source is None and request.engine in (None, LOCAL):
        return replace(request, source=destination.connection)
    return request


def _open_progress(
    progress: bool | Callable[[str], None] | None,
) -> AbstractContextManager[Callable[[str], None]]:
    if callable(progress):
        return nullcontext(progress)
    return nullcontext(lambda _: None) if progress is False else show_notebook_progress()


def _format_repeat_options(access: Access, settings: Settings) -> str:
    request, source = access.request, access.source
    words = (
        [shlex.quote(source.address or str(request.source))]
        if isinstance(request.source, str | PathLike)
        else []
    )
    if access.address != LOCAL:
        words += format_flags({"engine": access.address, "pull": request.pull or None})
    reading = {"table": source.options.table} | request.options.to_options()
    return " ".join(words + format_flags(reading | find_changed_settings(settings, Settings())))


def _print_sql(statement: str) -> None:
    print(statement, file=sys.stderr)
