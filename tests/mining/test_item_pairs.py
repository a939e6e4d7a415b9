"""`item_pairs` equals a NumPy selection of partners, with the oracle's tests."""

from collections import defaultdict

import numpy as np
import pytest
import random_data
from oracle_findings import Model
from planted_shop import generate_shop

import sqlmine

MIN_COUNT = 30


def group_by_item(result):
    groups = defaultdict(list)
    for row in result.item_pairs.to_pylist():
        groups[row["item"]].append(row)
    return groups


@pytest.fixture(scope="module")
def planted():
    shop = generate_shop(1, 6000)
    baskets, controls, customers = shop.to_oracle_inputs()
    options = {"min_count": MIN_COUNT, "confidence": 0.99, "method": ["boost", "substitutes"]}
    result = sqlmine.mine(shop.to_order_lines(), max_length=2, **options)
    return shop, Model(baskets, MIN_COUNT, controls, customers), group_by_item(result)


def test_each_item_keeps_its_strongest_partners(planted):
    _, oracle, groups = planted
    totals = (oracle.sizes - 1) @ oracle.matrix
    expected = np.outer(totals, totals) / (oracle.sizes @ (oracle.sizes - 1))
    smoothed = oracle.counts + 10
    strengths = (oracle.observed - expected) / np.sqrt(np.outer(smoothed, smoothed))
    assert groups.keys() == set(oracle.items)
    for a, item in enumerate(oracle.items):
        ranked = [
            oracle.items[b]
            for b in np.argsort(-strengths[a])
            if strengths[a, b] > 0 and oracle.observed[a, b] >= 5
        ]
        complements = [other for other in ranked if tuple(sorted((item, other))) in oracle.positive]
        others = [other for other in ranked[:20] if other not in complements]
        stored = [row["other_item"] for row in groups[item] if row["relation"] != "substitute"]
        kept = [each for each in complements if each in (*ranked[:20], *complements[:10])]
        assert stored == kept + others
        assert [row["rank"] for row in groups[item]] == list(range(1, len(groups[item]) + 1))


def test_measures_and_relations_equal_the_oracles(planted):
    shop, oracle, groups = planted
    substitutes = set()
    for row in (row for rows in groups.values() for row in rows):
        pair = tuple(sorted((row["item"], row["other_item"])))
        a, b = oracle.index[row["item"]], oracle.index[row["other_item"]]
        assert row["count"] == oracle.observed[a, b]
        assert row["confidence"] == pytest.approx(row["count"] / oracle.counts[a])
        assert row["lift"] == pytest.approx(row["confidence"] * oracle.n / oracle.counts[b])
        assert (row["relation"] == "complement") == (pair in oracle.positive)
        if row["relation"]:
            test = (oracle.positive | oracle.negative)[pair]
            assert row["adjusted_lift"] == pytest.approx(test.count / test.adjusted_expected, 1e-3)
            assert row["explained_by"] is None
        if row["relation"] == "substitute":
            substitutes.add(pair)
    assert substitutes == set(oracle.find_substitutes()) and substitutes & shop.substitutes


@pytest.mark.parametrize(("name", "control"), [("seasonal", "order_date"), ("regional", "store")])
def test_a_pair_that_shares_a_context_names_it(planted, name, control):
    [row] = [row for row in planted[2][f"{name} a"] if row["other_item"] == f"{name} b"]
    assert (row["relation"], row["explained_by"]) == (None, control)


def test_items_below_an_automatic_support_keep_untested_partners():
    baskets = random_data.sparse(seed=1)
    result = sqlmine.mine(baskets, method="boost", negate="none", max_candidates=3000)
    counts = {row["item"]: row["count"] for row in result.items.to_pylist()}
    rows = [
        row
        for row in result.item_pairs.to_pylist()
        if counts[row["item"]] < result.run["min_count"]
    ]
    assert rows
    for row in rows:
        assert row["count"] == sum({row["item"], row["other_item"]} <= {*b} for b in baskets)
        assert row["adjusted_lift"] is row["q_value"] is row["relation"] is None
