"""Finds the intermediate tables that no handle and no query tree refers to any more."""

import gc
import weakref
from time import perf_counter

from sqlmine.engines.table import Table

# Fewer rows than this are cheaper to keep until the job ends than to look for.
MIN_LIVE_ROWS = 1_000_000
# Bounds the share of a job's time that collections take, whatever the size of the caller's heap.
PAUSE_FACTOR = 30


class TableCollector:
    def __init__(self) -> None:
        self._handles: dict[str, weakref.ref[Table]] = {}
        self._row_counts: dict[str, int] = {}
        self._next_collection = 0.0

    def track(self, table: Table) -> None:
        self._handles[table.name] = weakref.ref(table)

    def add_rows(self, name: str, row_count: int = MIN_LIVE_ROWS) -> None:
        """A table of unknown size counts as large."""
        self._row_counts[name] = self._row_counts.get(name, 0) + row_count

    def collect(self) -> list[str]:
        """The names of the unreachable tables, if a collection is due."""
        start = perf_counter()
        if start < self._next_collection or sum(self._row_counts.copy().values()) < MIN_LIVE_ROWS:
            return []
        # Query trees have parent pointers, so reference counts alone never free their handles.
        gc.collect()
        self._next_collection = start + (perf_counter() - start) * PAUSE_FACTOR
        unreachable = [name for name, handle in self._handles.items() if handle() is None]
        for name in unreachable:
            del self._handles[name]
            self._row_counts.pop(name, None)
        return unreachable
