from math import log, log10

import numpy as np
import pyarrow as pa
import pytest
import random_data
from agreement import cpir_rules_of, mine, rules_of
from oracle import literals
from scipy.special import logsumexp
from scipy.stats import fisher_exact, hypergeom

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query

NOISE_SEEDS = range(20)


def assert_fisher(row, n):
    both, left, right = row["count"], row["antecedent_count"], row["consequent_count"]
    table = [[both, left - both], [right - both, n - left - right + both]]
    expected = fisher_exact(table, alternative="greater").pvalue
    assert row["p_value"] == pytest.approx(expected, rel=1e-6, abs=1e-300), row["rule"]
    assert 10 ** row["log10_p"] == pytest.approx(expected, rel=1e-6, abs=1e-300), row["rule"]
    assert row["p_value"] <= row["p_adjusted"] <= 1


@pytest.mark.parametrize(
    ("baskets", "support"),
    [(random_data.dense(1), 0.25), (random_data.with_substitutes(1), 0.03)],
    ids=["40 baskets", "3000 baskets"],
)
def test_p_values_agree_with_scipy(baskets, support):
    thresholds = {"support": support, "confidence": 0.1, "interest": 0.003, "cpir": 0.1}
    result = mine(baskets, method=["classic", "cpir"], negate="none", cpir_length=2, **thresholds)
    assert result.rules.num_rows and result.cpir_rules.num_rows
    for row in result.rules.to_pylist()[:500] + result.cpir_rules.to_pylist():
        assert_fisher(row, len(baskets))


@pytest.mark.parametrize("both", [50_100, 50_600, 80_000], ids=["weak", "strong", "underflowing"])
def test_p_values_of_large_counts(both):
    n, half = 200_000, 100_000
    row = np.arange(n)
    table = pa.table({"a": row < half, "b": (row >= half - both) & (row < n - both)})
    result = sqlmine.mine(table, support=0.1, confidence=0.5, method="classic", negate="none")
    expected = logsumexp(hypergeom.logpmf(np.arange(both, both + 3000), n, half, half)) / log(10)
    assert result.rules["log10_p"].to_pylist() == pytest.approx([expected] * 2, abs=log10(1 + 1e-6))


def test_adjusted_p_values_ignore_how_much_the_thresholds_prune():
    baskets = random_data.with_substitutes(2)
    loose = {"confidence": 0.2, "boost": 1, "interest": 0.002, "cpir": 0.1}
    strict = {"confidence": 0.6, "boost": 1.2, "interest": 0.01, "cpir_search": "pruned"}
    many, few = (mine(baskets, support=0.01, negate="none", **each) for each in (loose, strict))
    for read in (rules_of, cpir_rules_of):
        wider, narrower = read(many), read(few)
        assert 0 < len(narrower) < len(wider)
        assert any(row["p_value"] < row["p_adjusted"] < 1 for row in narrower.values())
        assert all(row["p_adjusted"] == wider[rule]["p_adjusted"] for rule, row in narrower.items())


def independent(rng, baskets):
    return rng.random((baskets, 60), np.float32) < rng.uniform(0.01, 0.06, 60)


def independent_given_trip_size(rng, baskets):
    trips = rng.choice([0.3, 1, 3], (baskets, 1), p=[0.45, 0.35, 0.2])
    return rng.random((baskets, 40), np.float32) < trips * rng.uniform(0.02, 0.1, 40)


def order_lines(matrix):
    """Order lines do not record empty baskets, which makes independent items look like rivals."""
    orders, skus = matrix.nonzero()
    return pa.table({"order_id": orders, "sku": skus})


def test_a_rule_that_big_trips_explain_is_marked():
    matrix = independent_given_trip_size(np.random.default_rng(1), 20_000)
    matrix[:, 1] |= matrix[:, 0]
    options = {"support": 0.005, "confidence": 0.1, "max_length": 2, "negate": "none"}
    result = sqlmine.mine(order_lines(matrix), method="boost", **options)
    significant = {rule: row for rule, row in rules_of(result).items() if row["p_adjusted"] < 0.05}
    assert len(significant) > 100
    real = {x | y for (_, x, y), row in significant.items() if not row["size_explained"]}
    assert real == {literals("01")}
    together = [row for row in result.findings.to_pylist() if row["section"] == "together"]
    assert [row["items"] for row in together] == [["0", "1"]]


def test_few_independent_items_do_not_exclude_each_other():
    matrix = np.random.default_rng(2).random((20_000, 8)) < 0.08
    result = sqlmine.mine(order_lines(matrix))
    assert not result.substitutes.num_rows
    assert {row["section"] for row in result.findings.to_pylist()} <= {"background"}


@pytest.mark.parametrize("baskets", [5_000, 200_000])
@pytest.mark.parametrize("noise", [independent, independent_given_trip_size])
def test_noise_is_seldom_a_finding(noise, baskets):
    alarms = {}
    for seed in NOISE_SEEDS:
        result = sqlmine.mine(order_lines(noise(np.random.default_rng(seed), baskets)))
        shown = [r["finding"] for r in result.findings.to_pylist() if r["section"] != "background"]
        if shown or result.substitutes.num_rows:
            alarms[seed] = shown
    assert len(alarms) <= 3, alarms


@pytest.mark.parametrize("both", [12_499_000, 12_500_000, 12_505_000, 12_530_000])
def test_p_values_at_a_hundred_million_baskets(both):
    n, left, right = 10**8, 50_000_000, 25_000_000
    table = build_select(
        "SELECT $both::BIGINT AS count, $x::BIGINT AS antecedent_count, "
        "$y::BIGINT AS consequent_count, $n::BIGINT AS n",
        both=both,
        x=left,
        y=right,
        n=n,
    )
    with Executor() as executor:
        [(*_, log_p)] = executor.fetch_rows(load_query("statistics/fisher", rules=table))
    assert log_p == pytest.approx(log(hypergeom.sf(both - 1, n, left, right)), abs=1e-6)
