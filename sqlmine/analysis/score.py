"""Recommends items for new baskets, on the engine that holds them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from sqlmine.analysis.recommender import Recommender, fit_recommender, recommend_items
from sqlmine.analysis.source import (
    NoteHandler,
    RestoredRun,
    SourceOverride,
    reopen_source,
)
from sqlmine.engines.base import parse_table
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Table
from sqlmine.errors import InputError
from sqlmine.formatting import format_count
from sqlmine.inference.access import Request, open_access
from sqlmine.inference.basket_key import add_day_columns, fill_down_keys
from sqlmine.inference.categories import load_categories
from sqlmine.inference.parsed_copy import cache_source_rows
from sqlmine.inference.roles import infer_layout
from sqlmine.readers.cells import normalize_text
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source, translate_read_errors
from sqlmine.store.export import select_csv_cells, stage_output_file
from sqlmine.store.record import RunRecord
from sqlmine.store.stored_run import StoredRun
from sqlmine.transactions.encoding import encode_baskets

if TYPE_CHECKING:
    from sqlmine.engines.registry import Address

MAX_RECOMMENDATIONS = 1000
_UNKNOWN_ITEMS_SHOWN = 10
# The options that decide what a basket and an item are.
_LAYOUT_OPTIONS = (
    *("layout", "basket", "item", "quantity", "split", "category", "category_map"),
    *("columns", "bins", "cut", "missing", "blank", "counts", "decimal"),
)


@dataclass(frozen=True)
class ScoreRequest:
    """The baskets to score. With no source, table or query, they are the run's own."""

    source: Any
    engine: Address | None
    top: int
    options: dict[str, Any]

    def __post_init__(self) -> None:
        if not isinstance(self.top, int) or not 1 <= self.top <= MAX_RECOMMENDATIONS:
            raise InputError(f"--top takes a whole number from 1 to {MAX_RECOMMENDATIONS:,}.")
        for unknown in self.options.keys() - {field.name for field in fields(SourceOptions)}:
            raise InputError(f"score has no option {unknown}. It takes those that read a source.")


@contextmanager
def score_locally(
    run: StoredRun, scoring: ScoreRequest, note: NoteHandler, in_order: bool = True
) -> Iterator[tuple[Executor, exp.Query]]:
    """The recommendations, as a query on an executor."""
    with _open_baskets(run, scoring, note) as (executor, source, recommender):
        if executor.remote:
            raise InputError(
                "These baskets stay in their engine, and so do their recommendations. Name a "
                "table there with --into, or call score_into()."
            )
        rows = _score_source(executor, source, recommender, scoring.top, note)
        if in_order:
            # Keys are text, and this puts 9 before 10.
            rows = rows.order_by("strlen(basket)", "basket", "rank", dialect="duckdb")
        yield executor, rows


def score_into_table(run: StoredRun, scoring: ScoreRequest, name: str, note: NoteHandler) -> None:
    with _open_baskets(run, scoring, note) as (executor, source, recommender):
        if not executor.remote:
            raise InputError(
                "--into names a table in PostgreSQL or Spark, for baskets that are there. "
                "Write these recommendations to a file, with --out."
            )
        target = parse_table(name, executor.remote.dialect, "--into")
        executor.remote.check_writable([target])
        executor.write_remote_tables(
            {target: _score_source(executor, source, recommender, scoring.top, note)}
        )


def score_into_file(run: StoredRun, scoring: ScoreRequest, path: Path, note: NoteHandler) -> None:
    """DuckDB writes it, as there are several rows for every basket."""
    with (
        stage_output_file(
            run, path, (".csv", ".parquet"), scoring.source, scoring.options
        ) as temporary_path,
        score_locally(run, scoring, note, in_order=False) as (executor, rows),
    ):
        format = path.suffix.lower().removeprefix(".")
        if format == "csv":
            rows = select_csv_cells(executor, rows)
        executor.write_file(rows, temporary_path, format=format, preserve_order=False)


@contextmanager
def _open_baskets(
    run: StoredRun, scoring: ScoreRequest, note: NoteHandler
) -> Iterator[tuple[Executor, Source, Recommender]]:
    given = {name: value for name, value in scoring.options.items() if value is not None}
    with Executor() as executor, ExitStack() as cleanup:
        executor.use_small_row_groups()
        recommender = fit_recommender(executor, run)
        record = recommender.run.record
        is_named = bool(given.keys() & {"table", "query"})
        if scoring.source is None and (run.row["source_spec"].get("pull") or not is_named):
            changes = dict.fromkeys(("table", "query", "where") if is_named else ()) | given
            origin = SourceOverride(engine=scoring.engine)
            run_source = reopen_source(
                executor, run, record, origin, lambda _: None, uses_cache=False, **changes
            )
            reopened = cleanup.enter_context(run_source)
            yield executor, reopened.source, recommender
            return
        address = scoring.engine or (record.engine if scoring.source is None else None)
        request = Request(scoring.source, SourceOptions.parse(**given), address)
        access = cleanup.enter_context(open_access(executor, request, run.db, infer=False))
        source = access.source
        _read_like_run(executor, source, run, record, given)
        for line in source.notes:
            note(line)
        yield executor, cache_source_rows(executor, source), recommender


def _read_like_run(
    executor: Executor, source: Source, run: StoredRun, record: RunRecord, given: dict[str, Any]
) -> None:
    """A source that has the run's columns is read as the run's was. Another is inferred."""
    run_options = SourceOptions.parse(**record.source_spec["options"])
    if run_options.item in source.types and "basket" not in given:
        _derive_basket_key(executor, source, run_options)
    required_columns = {
        *run_options.basket,
        *run_options.columns,
        run_options.item,
        run_options.category,
    } - {None}
    if required_columns <= source.types.keys() and not given.keys() & {"layout", "item", "columns"}:
        source.update_options(
            **{name: getattr(run_options, name) for name in _LAYOUT_OPTIONS if name not in given}
        )
        if source.options.quantity not in (*source.types, "none"):
            source.update_options(quantity=None)
    elif not given.keys() & {"category", "category_map"}:
        source.update_options(category_map=run_options.category_map)
    if source.options.category_map and "category_map" not in given:
        load_categories(executor, source, run.db)
    source.update_options(control=("none",))
    with translate_read_errors(executor, source.description):
        infer_layout(executor, source)


def _derive_basket_key(executor: Executor, source: Source, run_options: SourceOptions) -> None:
    """Applies the run's --fill-down and `--basket 'date(COL)'`, if `source` has their columns."""
    keyed = replace(source, options=replace(source.options, basket=run_options.basket))
    with suppress(InputError):
        if run_options.fill_down:
            fill_down_keys(keyed, source.is_local)
        if add_day_columns(keyed) or run_options.fill_down:
            source.relation = keyed.relation
            source.types = executor.describe_columns(keyed.relation)


def _score_source(
    executor: Executor, source: Source, recommender: Recommender, top: int, note: NoteHandler
) -> exp.Query:
    encoded = encode_baskets(executor, source, keyed=True)
    items = load_query(
        "analysis/matched_items",
        items=encoded.items,
        run_items=recommender.run.items,
        normalized_item=normalize_text(exp.column("item", "items")),
        normalized_run_item=normalize_text(exp.column("item", "run_items")),
    )
    encoded = replace(encoded, items=executor.materialize(items))
    note(f"Scoring {format_count(encoded.basket_count, 'basket')} of {source.description}.")
    _report_unknown_items(executor, recommender.run, encoded.items, note)
    return recommend_items(executor, recommender, encoded, top)


def _report_unknown_items(
    executor: Executor, run: RestoredRun, items: Table, note: NoteHandler
) -> None:
    ignored = exp.convert(list(run.record.settings.ignore))
    rows = load_query("analysis/unknown_items", items=items, run_items=run.items, ignored=ignored)
    if unknown := executor.fetch_rows(rows):
        names = ", ".join(repr(name) for (name,) in unknown[:_UNKNOWN_ITEMS_SHOWN])
        more = ", …" * (len(unknown) > _UNKNOWN_ITEMS_SHOWN)
        note(
            f"{format_count(len(unknown), 'unknown item')}, which the run never saw: {names}{more}."
        )
