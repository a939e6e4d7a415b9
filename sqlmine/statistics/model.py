"""The null model: how often items would meet if only basket size and the controls linked them."""

from dataclasses import dataclass
from math import comb

from sqlglot import exp

from sqlmine.counting.counter import SupportCounter
from sqlmine.counting.pairs import count_frequent_pairs
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.statistics.control_levels import count_bands
from sqlmine.statistics.strata import (
    Strata,
    list_controls,
    stratify_by_controls,
    stratify_by_size,
)
from sqlmine.transactions.context import BasketContext

BASKET_SIZE = "basket size"
FIT_ROUNDS = 5
# An item is a marker of a control whose levels explain this share of its variance.
MIN_MARKER_SHARE = 0.25
_NO_FACTORS = "SELECT 0 AS item_id, 0 AS control, 1e0 AS factor LIMIT 0"
_NO_MARKERS = (
    "SELECT 0 AS item_id, 0 AS count, '' AS control, true AS follows_missing_value LIMIT 0"
)


@dataclass(frozen=True)
class FittedStrata:
    strata: Strata
    # (item_id, control, factor) rows. An item with no row has the factor 1.
    factors: Relation


@dataclass(frozen=True)
class NullModel:
    counter: SupportCounter
    context: BasketContext
    # (item_id, count, known_count, attribute) rows.
    frequent_items: Table
    frequent_item_count: int
    last_frequent_item: int
    # (item_a, item_b, count) rows, for every pair of frequent items that meet.
    pair_counts: Table
    # As in queries/statistics/item_vectors.sql.
    item_vectors: Table
    # Control 0: the size bands or, where size is no control, one stratum.
    baseline: FittedStrata
    # Each other control, crossed with the size bands.
    controls: FittedStrata | None
    # By control number. The first is None where size is no control.
    control_names: tuple[str | None, ...]

    @property
    def pair_count(self) -> int:
        return max(comb(self.frequent_item_count, 2), 1)

    @property
    def applied_controls(self) -> tuple[str, ...]:
        numbers = (0, *(self.controls.strata.control_numbers if self.controls else ()))
        return tuple(filter(None, (self.control_names[number] for number in numbers)))

    def build_control_names(self) -> exp.Expr:
        return exp.cast(exp.convert(list(self.control_names)), "VARCHAR[]", dialect="duckdb")


def fit_null_model(counter: SupportCounter, context: BasketContext, min_count: int) -> NullModel:
    """`counter` must have the rare pairs of every item with at least `min_count` baskets."""
    executor, statistics = counter.executor, counter.statistics
    frequent_items = executor.materialize(
        load_query(
            "statistics/frequent_items",
            items=statistics.items,
            item_counts=statistics.item_counts,
            min_count=min_count,
        )
    )
    [(item_count, last_item)] = executor.fetch_rows(
        build_select("SELECT count(*), coalesce(max(item_id), 0) FROM $items", items=frequent_items)
    )
    size_strata = stratify_by_size(counter, last_item)
    pair_counts = count_frequent_pairs(counter, frequent_items)
    pair_totals = executor.defer(
        load_query("statistics/pair_totals", pair_counts=pair_counts, frequent_items=frequent_items)
    )

    def fit_factors(strata: Strata) -> FittedStrata:
        if not statistics.size_matters:
            return FittedStrata(strata, build_select(_NO_FACTORS))
        factors = load_query(
            "statistics/item_factors",
            item_counts=strata.item_counts,
            strata=strata.strata,
            pair_totals=pair_totals,
            round_count=FIT_ROUNDS,
        )
        return FittedStrata(strata, executor.materialize(factors))

    baseline = fit_factors(size_strata)
    item_vectors = load_query(
        "statistics/item_vectors",
        frequent_items=frequent_items,
        strata=size_strata.strata,
        item_counts=size_strata.item_counts,
        factors=baseline.factors,
        is_size_controlled=statistics.size_matters,
        n=statistics.n,
    )
    controls = list_controls(context)
    control_strata = stratify_by_controls(counter, controls, last_item)
    return NullModel(
        counter=counter,
        context=context,
        frequent_items=frequent_items,
        frequent_item_count=item_count,
        last_frequent_item=last_item,
        pair_counts=pair_counts,
        item_vectors=executor.materialize(item_vectors),
        baseline=baseline,
        controls=fit_factors(control_strata) if control_strata else None,
        control_names=(
            BASKET_SIZE if statistics.size_matters else None,
            *(control.name for control in controls),
        ),
    )


def find_marker_items(model: NullModel) -> Relation:
    """(item_id, count, control, follows_missing_value) rows, of items that follow one control."""
    if not model.controls:
        return build_select(_NO_MARKERS)
    statistics, strata = model.counter.statistics, model.controls.strata
    return model.counter.executor.materialize(
        load_query(
            "statistics/marker_items",
            strata=strata.strata,
            item_counts=strata.item_counts,
            frequent_items=model.frequent_items,
            control_names=model.build_control_names(),
            band_count=count_bands(statistics),
            min_explained_share=MIN_MARKER_SHARE,
            n=statistics.n,
        )
    )
