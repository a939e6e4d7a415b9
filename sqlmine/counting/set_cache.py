"""An entry of the cache with (literals, group_number, count, is_bound) rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sqlmine.cache.count_cache import CountCache
from sqlmine.engines.sql import build_expression, build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table

R = TypeVar("R", bound=Relation)
# Counts (id, literals) rows into (id, group_number, count) rows.
CountSets = Callable[[Relation], Relation]

_MISSING = "SELECT * EXCLUDE (group_number, count) FROM $found WHERE count IS NULL"
_FOUND = "SELECT id, group_number, count FROM $found WHERE count IS NOT NULL"
_NO_GROUP_MAP = "SELECT 0 AS old_group, 0 AS new_group LIMIT 0"


@dataclass(frozen=True)
class SetCache:
    cache: CountCache
    name: str

    def add_appended(self, count_appended: CountSets, group_map: Relation | None = None) -> None:
        """Makes an outdated entry current. `group_map` has (old_group, new_group) rows."""
        cache, executor = self.cache, self.cache.executor
        outdated = cache.outdated_entries.pop(self.name, None)
        if not outdated:
            return
        sets = executor.materialize(
            load_query("cache/renumbered_sets", outdated=outdated.rows, id_map=cache.id_map)
        )
        merged = load_query(
            "cache/merged_sets",
            sets=sets,
            appended=count_appended(sets),
            group_map=group_map or build_select(_NO_GROUP_MAP),
        )
        cache.put(self.name, executor.materialize(merged))

    def count_sets(self, sets: Relation, count_missing: CountSets) -> Relation:
        """Calls `count_missing` for only the sets that the entry lacks, and keeps their counts."""
        found = self.find_counts(build_select("SELECT id, literals FROM $sets", sets=sets))
        if not found:
            return self.record(sets, count_missing(sets))
        missing = self.select_missing(found)
        if not self.cache.executor.count_rows(missing):
            return build_select(_FOUND, found=found)
        return self.add_found(found, self.record(missing, count_missing(missing)))

    def find_counts(self, sets: Relation, min_count: int = 0) -> Table | None:
        """`sets` with each group_number and count, NULL if unknown. None if none can be known.

        With `min_count`, a set that has a `min_subset_count` may get an upper bound below it.
        """
        entry = self.cache.entries.get(self.name)
        if not entry or not (self.cache.is_reused or self.cache.has_margin):
            return None
        may_bound = "sets.min_subset_count IS NOT NULL AND cached.count < $min_count"
        found = load_query(
            "cache/found_counts",
            sets=sets,
            cached=entry.rows,
            may_bound=build_expression(may_bound, min_count=min_count) if min_count else False,
        )
        return self.cache.executor.materialize(found)

    def select_missing(self, found: Table) -> Table:
        return self.cache.executor.materialize(build_select(_MISSING, found=found))

    def add_found(self, found: Table, counts: Relation) -> Table:
        found_counts = build_select(_FOUND, found=found)
        return self.cache.executor.materialize(union_all([found_counts, counts]))

    def record(self, sets: Relation, counts: R, is_bound: bool = False) -> R:
        """Adds the `counts` of `sets` to the entry, while that has room, and returns them."""
        executor = self.cache.executor
        if self.cache.is_enabled and self.cache.has_room(self.name):
            rows = load_query("cache/counted_sets", sets=sets, counts=counts, is_bound=is_bound)
            self.cache.add_part(self.name, executor.materialize(rows))
        return counts
