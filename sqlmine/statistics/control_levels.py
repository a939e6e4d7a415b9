"""Numbers the levels of the controls, and assigns each basket to its strata."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from sqlglot import exp

from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.transactions.basket_loader import BasketTable
from sqlmine.transactions.shape import SIZE

# A date is cut into weeks, or into the shortest longer period that averages this many baskets.
MIN_PERIOD_BASKETS = 200
_IS_FUNCTION = "SELECT count(*) = count(DISTINCT old_group) FROM $group_map"


@dataclass(frozen=True)
class Control:
    """A value that each basket has one of, as an expression over a row of the baskets."""

    name: str
    value: exp.Expr
    is_date: bool = False


@dataclass(frozen=True)
class Levels:
    # As in queries/statistics/control_levels.sql.
    rows: Table
    # Starts the name of each cache entry that holds counts by these levels.
    cache_name: str
    # (old_group, new_group) rows, if counts by the earlier run's strata can be renumbered.
    group_map: Table | None


def build_band(statistics: DatasetStatistics, size: str = "size") -> exp.Expr:
    """floor(2·log2(size)). The offset keeps a power of two from rounding into the band below."""
    band = "CAST(floor(2 * ln(CAST(greatest($size, 1) AS DOUBLE)) / $ln2 + 1e-9) AS INTEGER)"
    if not statistics.size_matters:
        return exp.convert(0)
    return build_expression(band, size=build_expression(size), ln2=0.6931471805599453)


def count_bands(statistics: DatasetStatistics) -> int:
    return (statistics.max_size**2).bit_length() if statistics.size_matters else 1


def number_levels(
    executor: Executor, statistics: DatasetStatistics, controls: Sequence[Control]
) -> Levels:
    cache, loader, band_count = statistics.cache, statistics.loader, count_bands(statistics)
    definition = repr([statistics.size_matters, *(each.value.sql() for each in controls)])
    name = f"strata_{sha256(definition.encode()).hexdigest()[:12]}"
    if entry := cache.entries.get(name):
        return Levels(entry.parts[0], name, None)
    outdated = cache.outdated_entries.get(name)
    totals: Relation
    if outdated and loader.appended:
        appended = _sum_by_value(executor, statistics, controls, loader.appended)
        totals = load_query(
            "cache/merged_control_totals", outdated=outdated.rows, appended=appended
        )
    else:
        totals = _sum_by_value(executor, statistics, controls, loader.load_all())
    levels = executor.materialize(
        load_query(
            "statistics/control_levels",
            totals=totals,
            control_count=len(controls),
            min_period_baskets=MIN_PERIOD_BASKETS,
        )
    )
    cache.put(name, levels, band_count=band_count)
    if outdated:
        group_map = executor.materialize(
            load_query(
                "cache/stratum_map",
                old_levels=outdated.rows,
                old_band_count=outdated.values["band_count"],
                levels=levels,
                band_count=band_count,
            )
        )
        if executor.fetch_value(build_select(_IS_FUNCTION, group_map=group_map)):
            return Levels(levels, name, group_map)
    # Months have become weeks, say, and counts by month cannot be split.
    for each in [each for each in cache.outdated_entries if each.startswith(name)]:
        del cache.outdated_entries[each]
    return Levels(levels, name, None)


def _sum_by_value(
    executor: Executor,
    statistics: DatasetStatistics,
    controls: Sequence[Control],
    baskets: BasketTable,
) -> Table:
    totals = [
        load_query(
            "statistics/control_totals",
            baskets=baskets.rows,
            control=number,
            date=control.value if control.is_date else None,
            value=None if control.is_date else control.value,
            size=build_expression(SIZE),
            band=build_band(statistics),
        )
        for number, control in enumerate(controls, 1)
    ]
    return executor.download_table(union_all(totals))


class StratumAssigner:
    """Repeats baskets once for each of `controls`, by number, with the column `stratum`."""

    def __init__(
        self,
        executor: Executor,
        statistics: DatasetStatistics,
        levels: Table,
        controls: dict[int, Control],
    ) -> None:
        self.executor = executor
        self.statistics = statistics
        self.levels = levels
        self.controls = controls
        self._assigned: dict[BasketTable, Table] = {}

    def select_rows(self, baskets: BasketTable) -> exp.Query:
        strata = [exp.column(f"stratum_{number}") for number in self.controls]
        projection = "SELECT item_bitmask, items, weight, $strata FROM $baskets"
        if baskets not in self._assigned:
            rows = build_select(projection, strata=strata, baskets=self._add_strata(baskets))
            with self.executor.keep_join_order():
                self._assigned[baskets] = self.executor.materialize(rows)
        table = self._assigned[baskets]
        return union_all(
            [build_select(projection, strata=each.as_("stratum"), baskets=table) for each in strata]
        )

    def materialize_rows(self, baskets: BasketTable) -> BasketTable:
        rows = self.executor.materialize(self.select_rows(baskets))
        return replace(baskets, rows=rows, row_count=baskets.row_count * len(self.controls))

    def _add_strata(self, baskets: BasketTable) -> exp.Query:
        """One pass looks up all strata."""
        band = build_band(self.statistics, SIZE)
        rows = build_select("SELECT *, $band AS band FROM $rows", band=band, rows=baskets.rows)
        for number, control in self.controls.items():
            stratum = build_expression(
                "coalesce(levels.level, $control) * $band_count + band",
                control=number,
                band_count=count_bands(self.statistics),
            )
            rows = load_query(
                "statistics/stratified_baskets",
                baskets=rows,
                stratum=stratum.as_(f"stratum_{number}"),
                levels=self.levels,
                control=number,
                basket_key=control.value,
                level_key=exp.column("basket_date" if control.is_date else "basket_value"),
            )
        return rows
