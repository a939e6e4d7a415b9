"""A stored run, and everything that people do with it."""

from __future__ import annotations

import sys
from collections.abc import Callable
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.formatting import escape_control_characters
from sqlmine.readers.options import SourceOptions
from sqlmine.report.summary import Summary
from sqlmine.store import listings
from sqlmine.store.ad_hoc import run_sql
from sqlmine.store.export import export, select_export
from sqlmine.store.itemset_listings import select_trends
from sqlmine.store.keywords import check_keywords, list_field_names
from sqlmine.store.rows import Rows
from sqlmine.store.stored_run import StoredRun, open_run

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from sqlglot import exp

    from sqlmine.analysis.explanation import Explanation
    from sqlmine.analysis.item import ItemProfile
    from sqlmine.analysis.literals import Names
    from sqlmine.analysis.source import NoteHandler
    from sqlmine.engines.registry import Address

T = TypeVar("T")
_REVENUE_KEYWORDS = ("revenue", "value", "min_revenue", "source", "engine", "note")


@check_keywords()
def open(db: str | PathLike[str] = "mining.duckdb", run: int | str | None = None) -> Result:
    """Open a stored run by its number or name, by default the latest."""
    return Result(open_run(Path(db).expanduser(), run))


def _print_note(line: str) -> None:
    print(escape_control_characters(line), file=sys.stderr)


class _View:
    """A view of schema sqlmine, read as a pyarrow Table."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, result: Result | None, owner: type) -> pa.Table:
        if result is None:
            return self
        return result.fetch_arrow(lambda _: result.stored.select_view(self.name))


class Result:
    """One run. It holds no lock on its database between calls."""

    runs = _View()
    items = _View()
    closed_itemsets = _View()
    rules = _View()
    rule_items = _View()
    cpir_rules = _View()
    itemsets_of_interest = _View()
    substitutes = _View()
    item_pairs = _View()
    bundles = _View()
    trends = _View()
    findings = _View()

    def __init__(self, stored: StoredRun) -> None:
        self.stored = stored

    @property
    def run(self) -> dict[str, Any]:
        """The run's row of `runs`, with its JSON columns as dictionaries."""
        return self.stored.row

    def sql(self, text: str, **frames: Any) -> pa.Table:
        """Run a read-only query, in which the views show this run and each keyword is a table."""
        stored = self.stored
        return run_sql(stored.db, text, Executor.fetch_arrow, run=stored.run_id, frames=frames)

    @check_keywords([*list_field_names(listings.RuleFilter), *_REVENUE_KEYWORDS])
    def find_rules(self, *, limit: int | None = None, **filters: Any) -> pa.Table:
        """The rules that `sqlmine rules` lists. The keywords are its filters."""
        return self.fetch_rules(
            lambda executor, rows: executor.fetch_arrow(listings.limit_rows(rows, limit)), **filters
        )

    def fetch_rules(
        self,
        fetch: Callable[[Executor, exp.Query], T],
        *,
        revenue: bool = False,
        source: Any = None,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
        **filters: Any,
    ) -> T:
        """Only a listing that asks for revenue reads the source again."""
        with Executor() as local:
            if (
                revenue
                or filters.keys() & {"value", "min_revenue"}
                or filters.get("sort") == "revenue"
            ):
                from sqlmine.analysis.revenue import select_rules_with_revenue
                from sqlmine.analysis.source import SourceOverride

                origin = SourceOverride(source, engine)
                return fetch(
                    local, select_rules_with_revenue(local, self.stored, origin, note, **filters)
                )
            rule_filter = listings.RuleFilter(**filters)
            with self.stored.attach(local):
                return fetch(local, listings.select_matching_rules(local, self.stored, rule_filter))

    @check_keywords()
    def find_substitutes(self, item: str | None = None, *, limit: int | None = None) -> pa.Table:
        """The substitutes with their labels, or those of one item."""
        return self.fetch_arrow(
            lambda executor: listings.limit_rows(
                listings.select_substitutes(executor, self.stored, item), limit
            )
        )

    @check_keywords()
    def describe_item(
        self,
        name: str,
        *,
        source: Any = None,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
    ) -> ItemProfile:
        """What goes with an item, what is bought instead of it, and its bundles."""
        from sqlmine.analysis.item import describe_item

        return describe_item(self.stored, name, source, engine, note)

    @check_keywords()
    def find_bundles(
        self,
        item: str | None = None,
        *,
        value: str | None = None,
        sort: str | None = None,
        limit: int | None = None,
        source: Any = None,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
    ) -> pa.Table:
        """The bundles, or those of one item. `value` computes revenue from that source column."""
        from sqlmine.analysis.bundles import list_bundles
        from sqlmine.analysis.source import SourceOverride

        with Executor() as local:
            rows = list_bundles(
                local, self.stored, item, value, sort, SourceOverride(source, engine), note
            )
            return local.fetch_arrow(listings.limit_rows(rows, limit))

    @check_keywords()
    def find_trends(
        self, item: str | None = None, *, direction: str | None = None, limit: int | None = None
    ) -> pa.Table:
        """The pairs and bundles that strengthen or fade, or those of one item."""
        return self.fetch_arrow(
            lambda executor: listings.limit_rows(
                select_trends(executor, self.stored, item, direction), limit
            )
        )

    @check_keywords()
    def explain(
        self,
        if_: Names = (),
        then: Names = (),
        *,
        if_not: Names = (),
        then_not: Names = (),
        source: Any = None,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
    ) -> Explanation:
        """Why a rule is, or is not, in the result. `source` stands in for the run's own."""
        from sqlmine.analysis.explain import explain
        from sqlmine.analysis.source import SourceOverride

        return explain(
            self.stored, (if_, if_not, then, then_not), SourceOverride(source, engine), note
        )

    @check_keywords(list_field_names(SourceOptions))
    def score(
        self,
        source: Any = None,
        *,
        top: int = 5,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
        **options: Any,
    ) -> pa.Table:
        """The best items for each basket of a source. The options are those that read one."""
        from sqlmine.analysis.score import ScoreRequest, score_locally

        with score_locally(self.stored, ScoreRequest(source, engine, top, options), note) as (
            local,
            rows,
        ):
            return local.fetch_arrow(rows)

    @check_keywords(list_field_names(SourceOptions))
    def score_into(
        self,
        into: str,
        source: Any = None,
        *,
        top: int = 5,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
        **options: Any,
    ) -> None:
        """Like `score`, for baskets in PostgreSQL or Spark. It writes the table `into` there."""
        from sqlmine.analysis.score import ScoreRequest, score_into_table

        score_into_table(self.stored, ScoreRequest(source, engine, top, options), into, note)

    @check_keywords()
    def compare(
        self,
        by: str,
        *,
        all: bool = False,
        source: Any = None,
        engine: Address | None = None,
        note: NoteHandler = _print_note,
    ) -> pa.Table:
        """The rules whose confidence really differs between the values of a column."""
        from sqlmine.analysis.compare import compare
        from sqlmine.analysis.source import SourceOverride

        with Executor() as local:
            return local.fetch_arrow(
                compare(local, self.stored, by, all, SourceOverride(source, engine), note)
            )

    @check_keywords()
    def to_mlxtend(self, *, labels: bool = False) -> pd.DataFrame:
        """The rules as the pandas frame that mlxtend's `association_rules` returns."""
        if not find_spec("pandas"):
            raise InputError("This frame needs pandas. Install it with `pip install pandas`.")
        frame = self.fetch_arrow(
            lambda _: select_export(self.stored, "mlxtend", labels)
        ).to_pandas()
        for side in ("antecedents", "consequents"):
            frame[side] = frame[side].map(frozenset)
        return frame

    @check_keywords()
    def export(
        self, path: str | PathLike[str], view: str = "rules", *, labels: bool = False
    ) -> None:
        """Writes a view as CSV, JSON or Parquet, by the path's suffix."""
        export(self.stored, Path(path).expanduser(), view, labels)

    @check_keywords()
    def report(self, path: str | PathLike[str]) -> None:
        """Writes one HTML page that works offline."""
        from sqlmine.report.html import write_report

        write_report(self.stored, Path(path).expanduser())

    @check_keywords()
    def delete(self) -> None:
        """Removes this run from its database."""
        self.stored.delete()

    def fetch_arrow(self, build: Callable[[Executor], exp.Query]) -> pa.Table:
        """Runs a query that is built, and read, while the database is attached."""
        with Executor() as executor, self.stored.attach(executor):
            return executor.fetch_arrow(build(executor))

    def fetch_rows(self, build: Callable[[Executor], exp.Query]) -> Rows:
        """Like `fetch_arrow`, for printing, without the cost of importing pyarrow."""
        with Executor() as executor, self.stored.attach(executor):
            return Rows.fetch(executor, build(executor))

    def __repr__(self) -> str:
        summary = Summary(self.stored)
        return "\n".join([*map(escape_control_characters, summary.notes), summary.text()])

    def _repr_html_(self) -> str:
        from sqlmine.report.html import render_notebook_html

        return render_notebook_html(self.stored)
