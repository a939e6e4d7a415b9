"""Any small data set, at any thresholds, gives the oracle's rules by every path of the search."""

import pytest
import random_data
from agreement import check_cpir, check_rules
from hypothesis import given, settings
from hypothesis import strategies as st

from sqlmine.engines.planner import PlannerSettings

quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)


@st.composite
def baskets(draw):
    """Some items copy another, or its absence, or always follow it."""
    rows = draw(st.lists(st.frozensets(st.sampled_from("abcde")), min_size=4, max_size=14))
    copies = st.tuples(st.sampled_from("abcde"), st.booleans(), st.booleans())
    for name, (model, sign, exact) in zip("xyz", draw(st.lists(copies, max_size=3)), strict=False):
        rows = [
            row | {name} if (model in row) == sign or (not exact and i % 3 == 0) else row
            for i, row in enumerate(rows)
        ]
    return [sorted(row) for row in [*rows, "ab"]]


supports = st.sampled_from([0.05, 0.2, 1 / 3])
limits = st.sampled_from([{}, {}, {}, {"consequent": ["a"]}, {"max_length": 3}])


def make_planner(path, max_unchained_words=0, max_containment_tests=0):
    words_per_line, bitmask_size = path
    return PlannerSettings(
        words_per_line=words_per_line,
        bitmask_size=bitmask_size,
        max_unchained_words=max_unchained_words,
        max_containment_tests=max_containment_tests,
    )


# Past the bitmask, every item is rare, or every item is common. Every level is large, or small.
planners = st.builds(
    make_planner,
    st.sampled_from([(0, 0), (0, 2), (10**6, 2), (10**6, 63)]),
    st.sampled_from([0, 10**9]),
    st.sampled_from([-1, 10**9]),
)


@quick
@given(
    baskets(),
    supports,
    st.sampled_from([0.3, 0.5, 0.75, 1]),
    st.sampled_from([0, 1, 1.05, 1.5]),
    st.sampled_from(["none", "all"]),
    limits,
    planners,
)
def test_boost_rules(rows, support, confidence, boost, negate, limit, planner):
    check_rules(rows, support, confidence, boost=boost, negate=negate, **limit, planner=planner)


@settings(quick, max_examples=12)
@given(baskets(), supports, st.sampled_from([0.5, 1]), limits, planners)
def test_classic_rules(rows, support, confidence, limit, planner):
    check_rules(rows, support, confidence, "classic", **limit, planner=planner)


@settings(quick, max_examples=15)
@given(
    baskets(),
    supports,
    st.sampled_from([0, 0.04, 0.1]),
    st.sampled_from(["complete", "pruned"]),
    st.sampled_from([["cpir"], ["boost", "cpir"]]),
    planners,
)
def test_cpir_rules(rows, support, interest, search, method, planner):
    check_cpir(rows, support, interest, search=search, method=method, negate="all", planner=planner)


def test_bitmaps_built_in_batches():
    planner = PlannerSettings(baskets_per_batch=700)
    assert check_rules(random_data.sparse(2), "4/3000", 0.5, negate_item=["milk"], planner=planner)


@pytest.mark.parametrize("cost", [0, 10**6], ids=["rare", "common"])
def test_sets_that_span_the_first_63_items_and_the_later_ones(cost):
    planner = PlannerSettings(words_per_line=cost)
    assert check_rules(random_data.sparse(3), "4/3000", 0.5, planner=planner)


@pytest.mark.parametrize("path", [(0, 0), (0, 2), (10**6, 63)], ids=["rare", "mixed", "bitmask"])
@pytest.mark.parametrize("max_unchained_words", [0, 10**9], ids=["chained", "at once"])
def test_sign_patterns_share_counts_beside_columns_with_missing_values(path, max_unchained_words):
    planner = make_planner(path, max_unchained_words)
    assert check_rules(
        random_data.attributes(5, size=200), 0.03, 0.7, negate="all", planner=planner
    )


@pytest.mark.parametrize("threads", [1, 2])
def test_identical_items_beside_one_that_is_in_every_basket(threads):
    rows = [[*row, "u"] for row in ("abc", "abc", "ab", "abd", "cd", "cd", "c", "abcd")]
    assert check_rules(rows, 0.2, 0.5, threads=threads)
