"""Tests that two sets of literals meet too often, or too seldom, for the null model."""

from dataclasses import dataclass
from math import log

from sqlglot import exp

from sqlmine.engines.sql import build_select, load_query, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.statistics.model import FittedStrata, NullModel

# The expected count is biased, so a count must pass it by a margin. Factors offset a pair's bias.
POSITIVE_PAIR_MARGIN = 1.1
MARGIN = 1.25
# Up to this many baskets, every side is counted. Above it, a bound clears most of them.
MAX_EXACT_BASKETS = 10_000


@dataclass(frozen=True)
class Hypotheses:
    # What each pair and rule asked for, with its hypothesis_id.
    requests: Table
    sides: Table
    distinct: Table


def collect_hypotheses(model: NullModel, requested: exp.Query, unknown_ids: Table) -> Hypotheses:
    executor, statistics = model.counter.executor, model.counter.statistics
    requests = executor.materialize(
        load_query("statistics/requests", hypotheses=requested, unknown_ids=unknown_ids)
    )
    sides = executor.materialize(
        load_query("statistics/sides", requests=requests, last_item=model.last_frequent_item)
    )
    numbered = executor.materialize(
        load_query(
            "statistics/numbered_requests",
            requests=requests,
            sides=sides,
            item_counts=statistics.item_counts,
            is_size_controlled=statistics.size_matters,
            n=statistics.n,
        )
    )
    distinct = load_query(
        "statistics/hypotheses", requests=numbered, item_count=model.frequent_item_count
    )
    return Hypotheses(numbered, sides, executor.materialize(distinct))


def compute_q_values(model: NullModel, hypotheses: Hypotheses, alpha: float) -> Table:
    """Tests against basket size, and then tests what passes against the other controls."""
    executor, statistics = model.counter.executor, model.counter.statistics
    uses_bounds = statistics.size_matters and statistics.n > MAX_EXACT_BASKETS

    def run_tests(fitted: FittedStrata, pending: Table) -> Table:
        tests: list[Relation] = []
        if uses_bounds:
            bounded = executor.materialize(
                load_query("statistics/bounded_hypotheses", hypotheses=pending)
            )
            if executor.count_rows(bounded):
                bounds = build_tests(fitted, bounded, fitted.strata.item_counts)
                cleared = executor.materialize(
                    load_query("statistics/cleared_tests", tests=bounds, log_alpha=log(alpha))
                )
                uncleared = "FROM $pending ANTI JOIN $cleared USING (hypothesis_id)"
                pending = executor.materialize(
                    build_select(uncleared, pending=pending, cleared=cleared)
                )
                tests.append(cleared)
        side_counts = count_sides(model, fitted, pending, hypotheses.sides)
        return executor.materialize(union_all([build_tests(fitted, pending, side_counts), *tests]))

    size_tests = run_tests(model.baseline, hypotheses.distinct)
    results = executor.materialize(load_query("statistics/q_values", tests=size_tests))
    if not model.controls:
        return results
    survivors = executor.materialize(
        load_query(
            "statistics/survivors",
            hypotheses=hypotheses.distinct,
            results=results,
            requests=hypotheses.requests,
            uses_bounds=uses_bounds,
            log_alpha=log(alpha),
        )
    )
    if not executor.count_rows(survivors):
        return results
    tests = union_all([size_tests, run_tests(model.controls, survivors)])
    return executor.materialize(load_query("statistics/q_values", tests=tests))


def count_sides(
    model: NullModel, fitted: FittedStrata, hypotheses: Table, sides: Table
) -> Relation:
    """The counts, by stratum, of the frequent items and of every other side of `hypotheses`."""
    executor, strata = model.counter.executor, fitted.strata
    uncounted = executor.materialize(
        load_query(
            "statistics/uncounted_sides",
            sides=sides,
            hypotheses=hypotheses,
            last_item=model.last_frequent_item,
        )
    )
    if not executor.count_rows(uncounted):
        return strata.item_counts
    items = build_select(
        "SELECT item_id, control, stratum, count FROM $counts", counts=strata.item_counts
    )
    return executor.materialize(union_all([items, strata.count_sets(uncounted)]))


def build_tests(fitted: FittedStrata, hypotheses: Table, side_counts: Relation) -> exp.Query:
    """A row for each hypothesis and control, with `count`, `expected` and `log_p`."""
    expected_counts = load_query(
        "statistics/expected_counts",
        hypotheses=hypotheses,
        side_counts=side_counts,
        strata=fitted.strata.strata,
        factors=fitted.factors,
        first_control=fitted.strata.control_numbers[0],
    )
    tests = load_query(
        "statistics/poisson_tests",
        expected_counts=expected_counts,
        margin=MARGIN,
        positive_margin=POSITIVE_PAIR_MARGIN,
        nonempty_lift=fitted.strata.counter.statistics.nonempty_lift,
    )
    return load_query("statistics/poisson_tail", tests=tests)
