"""Loads a stored run into an executor, and opens its source again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from sqlmine.analysis.grouping import Grouping, resolve_grouping
from sqlmine.cache.count_cache import CountCache, open_cache
from sqlmine.cache.source_state import SourceState, read_source_state
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, union_all
from sqlmine.engines.table import Table
from sqlmine.inference.access import Request, open_access
from sqlmine.inference.parsed_copy import cache_source_rows
from sqlmine.readers.source import Source, matches_fingerprint
from sqlmine.store.cached_counts import read_counts
from sqlmine.store.connection import is_open
from sqlmine.store.record import RunRecord
from sqlmine.store.schema import get_kept_source_table
from sqlmine.store.stored_run import StoredRun
from sqlmine.transactions.encoding import EncodedBaskets, encode_baskets

if TYPE_CHECKING:
    from sqlmine.engines.registry import Address

NoteHandler = Callable[[str], None]


@dataclass(frozen=True)
class SourceOverride:
    """What a run cannot store of its source: a Spark DataFrame, or an engine with its password."""

    source: Any = None
    engine: Address | None = None


@dataclass
class ReopenedSource:
    executor: Executor
    run: StoredRun
    source: Source
    # None if the command does not use the cache.
    state: SourceState | None
    # The run's --ignore.
    ignore: Sequence[str]
    has_changed: bool
    grouping: Grouping | None
    _baskets: EncodedBaskets | None = None

    def encode_baskets(self, bitmask_size: int) -> EncodedBaskets:
        """As the run encoded them. A later call returns the same baskets, whatever their mask."""
        if not self._baskets:
            self._baskets = encode_baskets(
                self.executor,
                self.source,
                self.ignore,
                bitmask_size=bitmask_size,
                cache=self.open_cache(),
            )
        return self._baskets

    def open_cache(self) -> CountCache | None:
        """The counts that the run stored or reused, if the store still has them."""
        assert self.state
        run, connection = self.run, self.run.connection
        store = connection if connection and is_open(connection) else run.db
        stored = read_counts(
            self.executor, store, self.source, lambda row: run.run_id in row.run_ids
        )
        return open_cache(self.executor, self.source, self.state, stored) if stored else None


def is_format_1(record: RunRecord) -> bool:
    """Such a run has no adjusted statistics, and any stored rule could cover a simple one."""
    return record.controls is None


def is_constrained(record: RunRecord) -> bool:
    """Such a run stores only simple rules, and only some of the closed sets."""
    return bool(record.settings.consequent or record.settings.max_length)


@dataclass(frozen=True)
class RestoredRun:
    """A stored run, with local copies of its tables."""

    record: RunRecord
    # The run's items, with their counts.
    items: Table
    rules: Table
    cpir_rules: Table


def restore_run(executor: Executor, run: StoredRun) -> RestoredRun:
    items, counts, *rules = run.copy_tables(executor, "items", "item_counts", "rules", "cpir_rules")
    run_items = executor.materialize(
        load_query("analysis/run_items", items=items, item_counts=counts)
    )
    return RestoredRun(run.record, run_items, *rules)


def add_run_items(executor: Executor, restored: RestoredRun, items: Table) -> Table:
    """The items of newly encoded baskets, and after them those of the run that they lack."""
    missing = load_query("analysis/missing_items", run_items=restored.items, items=items)
    return executor.materialize(union_all([items, missing]))


def encode_rules(executor: Executor, restored: RestoredRun, items: Table) -> Table:
    """The stored rules as lists of literals, by the ids in `items`."""
    return executor.materialize(
        load_query(
            "analysis/rule_literals",
            rules=restored.rules,
            cpir_rules=restored.cpir_rules,
            items=items,
            alpha=float(restored.record.settings.alpha),
        )
    )


@contextmanager
def reopen_source(
    executor: Executor,
    run: StoredRun,
    record: RunRecord,
    origin: SourceOverride,
    note: NoteHandler,
    by: str | None = None,
    uses_cache: bool = True,
    **changes: Any,
) -> Iterator[ReopenedSource]:
    """`by` is a column or an expression that is read besides the mined columns."""
    spec = record.source_spec
    if not spec.get("joins"):
        # Tables that could be joined now were not when the run was made.
        spec = spec | {"options": spec["options"] | {"join": "none"}}
    given = run.in_memory if origin.source is None else origin.source
    kept = get_kept_source_table(run.run_id) if given is None and run.row["source_kept"] else None
    if given is None:
        request = Request.from_spec(spec, origin.engine, kept, **changes)
    else:
        named = spec | {"rereadable": True}
        request = replace(Request.from_spec(named, origin.engine, **changes), source=given)
    with (
        run.attach(executor) if kept else nullcontext(),
        open_access(executor, request, run.db) as access,
    ):
        grouping = None if by is None else resolve_grouping(executor, access.source, by)
        source = cache_source_rows(executor, access.source, grouping.column if grouping else None)
        state = read_source_state(executor, source) if uses_cache else None
        fingerprint = state.fingerprint if state else None
        has_changed = not matches_fingerprint(executor, source, record.fingerprint, fingerprint)
        if has_changed:
            note(
                f"The source, {record.source}, has changed since run {run.run_id}. The counts "
                "are of the source as it is now."
            )
        yield ReopenedSource(
            executor, run, source, state, record.settings.ignore, has_changed, grouping
        )
