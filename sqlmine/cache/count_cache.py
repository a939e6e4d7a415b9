"""Named tables of counts: those that an earlier run stored, and those that this run will store."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlmine.cache.source_state import SourceState, find_appended_rows
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, select_all, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.errors import InputError
from sqlmine.formatting import format_count
from sqlmine.readers.source import Source
from sqlmine.settings import format_flag

_ITEM_KEYS = "item_keys"
_ROW_COUNT = "SELECT count(*) FROM $rows AS source_rows"


@dataclass(frozen=True)
class Entry:
    # Local tables with the same columns.
    parts: tuple[Table, ...]
    # JSON values that describe the rows.
    values: dict[str, Any] = field(default_factory=dict)
    # The table of the store that has just these rows.
    stored_table: str | None = None

    @property
    def rows(self) -> Relation:
        return self.parts[0] if len(self.parts) == 1 else union_all(self.parts)


@dataclass(frozen=True)
class StoredCounts:
    run_id: int
    state: SourceState
    # Empty if the reading options differ from those of the source.
    entries: Mapping[str, Entry]


class CountCache:
    """Without a `state`, it holds nothing and keeps nothing."""

    def __init__(self, executor: Executor, state: SourceState | None = None) -> None:
        self.executor = executor
        self.state = state
        self.stored: StoredCounts | None = None
        # Of all the baskets that the source has now, by the item ids of this run.
        self.entries: dict[str, Entry] = {}
        # Of the baskets before `appended_source`, by the item ids of the earlier run.
        self.outdated_entries: dict[str, Entry] = {}
        self.appended_source: Source | None = None
        # (old_id, new_id) rows, for the items of `outdated_entries` and for item 0.
        self.id_map: Table | None = None
        self.needs_count_check = False
        # Whether this run has counted sets ahead of the search that needs them.
        self.has_margin = False
        self._recount_reason: str | None = None

    @property
    def is_enabled(self) -> bool:
        return self.state is not None

    @property
    def is_reused(self) -> bool:
        return self.stored is not None and self._recount_reason is None

    @property
    def appended_share(self) -> float:
        assert self.stored and self.state
        return 1 - self.stored.state.row_count / self.state.row_count

    def restore(self, source: Source, stored: StoredCounts) -> None:
        """Takes the stored entries, if the source is unchanged or has only new baskets."""
        assert self.state
        self.stored, old, new = stored, stored.state, self.state
        if reason := _describe_reading_change(old, new):
            self.discard(reason)
        elif old.sums == new.sums:
            self.entries = dict(stored.entries)
        elif new.row_count < old.row_count:
            self.discard("rows were deleted or replaced")
        elif new.row_count == old.row_count:
            self.discard("rows were edited" + (", or a joined table was" if source.joins else ""))
        elif appended := find_appended_rows(self.executor, source, old, new):
            self.outdated_entries, self.appended_source = dict(stored.entries), appended
        else:
            self.discard(
                "earlier baskets were edited or got late lines, or the new rows do not come last "
                "by key or by date"
            )

    def discard(self, reason: str, *kept_names: str) -> None:
        """Drops every other entry. `reason` completes "since run N, ..."."""
        self.entries = {name: entry for name, entry in self.entries.items() if name in kept_names}
        self.outdated_entries, self.appended_source = {}, None
        self._recount_reason = reason

    def check_row_count(self, source: Source) -> None:
        """Call it after reading `source` again. A file can grow after its checksums were taken."""
        if not self.state or not source.is_local or source.parsed_rows:
            return
        row_count = self.executor.fetch_value(
            build_select(_ROW_COUNT, rows=source.get_rows_for([]))
        )
        if row_count != self.state.row_count:
            if self.is_reused:
                raise InputError(
                    f"{source.description} changed while it was read. Run again once it is "
                    "complete, or give --no-cache."
                )
            self.state = None

    def put(self, name: str, *parts: Table, **values: Any) -> None:
        if self.is_enabled:
            self.entries[name] = Entry(parts, values)

    def has_room(self, name: str) -> bool:
        """Whether an entry of sets may get another part."""
        parts = self.entries[name].parts if name in self.entries else ()
        row_count = sum(map(self.executor.count_rows, parts))
        return row_count < self.executor.planner.max_cached_sets

    def add_part(self, name: str, part: Table) -> None:
        entry = self.entries.get(name, Entry(()))
        self.entries[name] = Entry((*entry.parts, part))

    def match_items(self, keys: Relation, is_by_name: bool = False) -> None:
        """Discards the entries unless their items map one-to-one to those of this run.

        `keys` has (key, item_id) rows: a value of the source, and its item or 0 if it is ignored.
        If `is_by_name`, a key is only the name of an item, whose count must confirm the match.
        """
        if not self.is_enabled:
            return
        self.needs_count_check = is_by_name
        executor, is_appended = self.executor, self.appended_source is not None
        old_keys = (self.outdated_entries if is_appended else self.entries).get(_ITEM_KEYS)
        new_keys = executor.materialize(select_all(keys))
        if old_keys:
            self.id_map = executor.materialize(
                load_query("cache/id_map", old_keys=old_keys.rows, new_keys=new_keys)
            )
            check = load_query("cache/id_map_check", id_map=self.id_map, may_reorder=is_appended)
            if not executor.fetch_value(check):
                self.discard("the items have changed", "raw_values")
        elif self.is_reused:
            self.discard(
                "its counts were not kept, as they exceeded the cache's limit", "raw_values"
            )
        if is_by_name or _ITEM_KEYS not in self.entries:
            self.put(_ITEM_KEYS, new_keys)

    def describe_reuse(self, basket_count: int) -> list[str]:
        """The run's note, if an earlier run had stored counts of this source."""
        if not self.stored:
            return []
        run = f"run {self.stored.run_id}"
        if self._recount_reason:
            return [f"Counted every basket: since {run}, {self._recount_reason}."]
        if not self.appended_source:
            return [f"Reused the counts of {run}: the source is unchanged."]
        new_count = basket_count - self.outdated_entries["totals"].values["basket_count"]
        return [f"Reused the counts of {run}, and added {format_count(new_count, 'new basket')}."]


def open_cache(
    executor: Executor, source: Source, state: SourceState, stored: StoredCounts | None
) -> CountCache:
    """A cache for `source` in `state`, with those of the `stored` counts that still hold."""
    cache = CountCache(executor, state)
    if stored:
        cache.restore(source, stored)
    return cache


def _describe_reading_change(old: SourceState, new: SourceState) -> str | None:
    if old.software != new.software:
        return "sqlmine or DuckDB has another version"
    names = sorted(old.options.keys() | new.options.keys())
    changed = [name for name in names if old.options.get(name) != new.options.get(name)]
    if changed:
        return f"the reading options have changed ({', '.join(map(format_flag, changed))})"
    if old.types != new.types:
        return "a column's type or the time zone has changed"
    if old.fingerprint.split("/")[1:] != new.fingerprint.split("/")[1:]:
        return "the category map has changed"
    return None
