"""Counts sets of literals in one table of baskets, choosing the bitmaps for each."""

from sqlglot import exp

from sqlmine.counting.bitmaps import BitmapFamily, BitmapTables, Groups
from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query, select_all, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.transactions.basket_loader import BasketTable

_NO_COUNTS = "SELECT 0 AS id, 0 AS group_number, 0::BIGINT AS count LIMIT 0"
_NO_LITERALS = "SELECT 0 AS literal WHERE false"
_PRUNED_PLAN = "FROM $plan WHERE depth < $leaf_depth OR node IN (SELECT id FROM $leaves)"


class BitmapCounter:
    def __init__(
        self,
        executor: Executor,
        statistics: DatasetStatistics,
        baskets: BasketTable,
        groups: Groups | None = None,
    ) -> None:
        self.executor = executor
        self.statistics = statistics
        # Literals whose bitmaps are built along with their items', as later sets will need them.
        self.negations: Relation = build_select(_NO_LITERALS)
        self._families = [
            BitmapFamily(executor, statistics, baskets, each, groups) for each in (False, True)
        ]
        self._has_short_bitmaps = baskets.row_count <= executor.planner.max_unshared_rows
        self._built: dict[bool, BitmapTables] = {}

    def count_plan(
        self, plan: exp.Query, length: int, root_length: int = 1, leaves: Table | None = None
    ) -> Table:
        """Counts the leaves of a prefix tree into (id, group_number, count) rows.

        A root holds `root_length` literals, and any other node adds one. With `leaves`, only those
        ids are counted, but the bitmaps of all are built, since the next level may need any.
        """
        executor = self.executor
        plan_table = counted_plan = executor.materialize(plan)
        if leaves:
            leaf_depth = length - root_length + 1
            counted_plan = executor.materialize(
                build_select(_PRUNED_PLAN, plan=plan_table, leaf_depth=leaf_depth, leaves=leaves)
            )
        indexes = [tables.bitmap_index for tables in self._built.values()]
        needs = load_query(
            "counting/plan_needs",
            plan=counted_plan,
            stride=self.statistics.stride,
            built=union_all(indexes or [build_select("SELECT 0 AS bitmap_id LIMIT 0")]),
        )
        queries = []
        for is_projected, lacks_bitmaps in executor.fetch_rows(needs):
            family = self._families[is_projected]
            if lacks_bitmaps:
                self._built[is_projected] = family.build_bitmaps(plan_table, self.negations)
            bitmaps = self._built[is_projected].bitmaps
            queries.append(family.count_leaves(bitmaps, counted_plan, length, root_length))
        with executor.keep_join_order():
            counts, *others = map(executor.download_table, queries or [build_select(_NO_COUNTS)])
            for other in others:
                executor.append(counts, select_all(other))
        return counts

    def count_sets(self, sets: Relation) -> Relation:
        """Counts (id, literals) rows, no two alike, as `count_plan` does. Zeros may be absent."""
        length = self.executor.fetch_value(
            build_select("SELECT max(len(literals)) FROM $sets", sets=sets)
        )
        if not length:
            return build_select(_NO_COUNTS)
        plan = load_query(
            "counting/plan_roots" if self._has_short_bitmaps else "counting/plan_sets",
            sets=sets,
            length=length,
            last_common_item=self.statistics.last_common_item,
            stride=self.statistics.stride,
        )
        return self.count_plan(plan, length, length if self._has_short_bitmaps else 1)
