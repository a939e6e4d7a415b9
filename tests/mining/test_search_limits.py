"""Automatic thresholds fit the limits, and a refusal names settings that work."""

import re
import shlex
from random import Random

import pyarrow.parquet as pq
import pytest
import random_data

import sqlmine
from sqlmine.errors import LimitError
from sqlmine.itemsets.frequent import MAX_AUTO_SPLITS
from sqlmine.rules.context import MIN_AUTO_RULE_LIMIT


def make_wide_baskets(size, basket_count=5):
    """Each basket holds a random half of the items."""
    rng = Random(1)
    return [[f"p{x}" for x in rng.sample(range(2 * size), size)] for _ in range(basket_count)]


def parse_flags(text):
    words = shlex.split(text)
    pairs = zip(words[::2], words[1::2], strict=True)
    return {flag[2:].replace("-", "_"): value for flag, value in pairs}


def get_advice(refusal):
    return parse_flags(re.search(r"It fits with (.*?)\. ", refusal)[1])


def assert_repeat_reproduces(source, result):
    flags = parse_flags(result.run["repeat"][result.run["repeat"].index("--") :])
    repeated = sqlmine.mine(source, **flags)
    for name in ("rules", "cpir_rules"):
        assert getattr(repeated, name)["rule"] == getattr(result, name)["rule"]


def test_five_baskets_of_100_items(public_data):
    path = public_data.parent / "cases" / "five_baskets_100.csv"
    result = sqlmine.mine(path, memory="300MB")
    assert 0 < result.cpir_rules.num_rows <= MIN_AUTO_RULE_LIMIT
    assert 0 < result.rules.num_rows <= MIN_AUTO_RULE_LIMIT
    assert result.run["funnel"]["candidates"] < 50_000
    assert "--cpir-length 2" in " ".join(result.run["notes"])
    assert_repeat_reproduces(path, result)


def test_a_given_cpir_length_stands():
    baskets = make_wide_baskets(60)
    assert sqlmine.mine(baskets, method="cpir").run["settings"]["cpir_length"] == 2
    assert sqlmine.mine(baskets, method="cpir", cpir_length=3).run["settings"]["cpir_length"] == 3


@pytest.mark.parametrize(("size", "method"), [(10_000, None), (100, "classic"), (1000, "classic")])
def test_five_wide_baskets_run(size, method):
    result = sqlmine.mine(make_wide_baskets(size), method=method, memory="1GB")
    assert result.run["funnel"]["candidates"] <= 360_000
    assert 0 < result.rules.num_rows <= MAX_AUTO_SPLITS


def test_identical_wide_baskets_are_refused_before_pairs_are_counted():
    steps = []
    with pytest.raises(LimitError, match=r"6,000,000 pairs of frequent items.*--category"):
        sqlmine.mine([[f"p{x}" for x in range(5000)]] * 5, progress=steps.append)
    assert not any("Level 2" in step for step in steps)


def test_a_few_wide_baskets_raise_the_support_above_their_items():
    baskets = [["tea", "jam"]] * 100 + [["egg"]] * 500 + [[f"p{x}" for x in range(2000)]] * 12
    result = sqlmine.mine(baskets)
    assert result.run["min_count"] == 13
    assert "tea → jam" in result.rules["rule"].to_pylist()


def test_the_first_rows_of_online_retail(public_data):
    result = sqlmine.mine(pq.read_table(public_data / "online_retail.parquet").slice(0, 2000))
    assert 0 < result.cpir_rules.num_rows <= MIN_AUTO_RULE_LIMIT


def test_classic_rules_of_mushroom(public_data):
    result = sqlmine.mine(public_data / "mushroom.dat", method="classic")
    assert result.run["support"] == 0.25
    assert 0 < result.rules.num_rows <= MAX_AUTO_SPLITS


def test_negating_many_rare_items_limits_the_length(public_data):
    path = public_data / "groceries.csv"
    result = sqlmine.mine(path, negate="all")
    assert result.run["support"] == 0.001
    assert "--max-length 2" in result.run["repeat"]
    assert "canned beer → ¬whole milk" in result.rules["rule"].to_pylist()
    assert_repeat_reproduces(path, result)


def test_too_many_negations_for_any_length_are_refused():
    baskets = [[f"p{index % 1000}"] for index in range(10_000)]
    with pytest.raises(LimitError, match=r"1,000 negated items.*--negate-item"):
        sqlmine.mine(baskets, negate="all", method="boost")


@pytest.mark.parametrize("method", ["boost", "classic", "cpir"])
def test_automatic_thresholds_fit_a_low_limit(method):
    baskets = random_data.dense(1, size=200)
    result = sqlmine.mine(baskets, method=method, negate="none", max_candidates=300)
    assert result.run["funnel"]["candidates"] <= 300
    assert_repeat_reproduces(baskets, result)


def test_too_many_boost_rules_raise_an_automatic_support():
    """Each pair of kits implies `z`, in 150 * 150 ways."""
    first, second = ([f"{kit}{part}" for part in range(150)] for kit in "ab")
    baskets = [[*first, *second, "z"]] * 2 + [first, second] * 4 + [["z"]] * 4
    result = sqlmine.mine(baskets, method="boost")
    assert result.run["min_count"] == 3
    assert result.rules.num_rows <= MIN_AUTO_RULE_LIMIT


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("markbask.txt", {"support": 0.02, "negate": "all", "max_candidates": 20_000}),
        ("markbask.txt", {"support": 0.02, "method": "classic", "max_candidates": 20_000}),
        ("groceries.csv", {"support": "1%", "negate": "all"}),
        ("chess.dat", {"support": "5%"}),
        (make_wide_baskets(200), {"support": 0.4, "interest": 0.05}),
        (make_wide_baskets(6000), {"support": 0.4}),
    ],
    ids=["boost", "classic", "negations", "dense", "cpir", "pairs"],
)
def test_the_settings_that_a_refusal_names_work(public_data, source, options):
    source = public_data / source if isinstance(source, str) else source
    with pytest.raises(LimitError, match="--max-candidates") as refusal:
        sqlmine.mine(source, memory="2GB", **options)
    result = sqlmine.mine(source, **options | get_advice(str(refusal.value)))
    assert result.rules.num_rows


def test_the_limit_can_be_raised(public_data):
    path, options = public_data / "markbask.txt", {"support": 0.3, "negate": "all"}
    with pytest.raises(LimitError):
        sqlmine.mine(path, max_candidates=500, **options)
    assert sqlmine.mine(path, max_candidates=100_000, **options).closed_itemsets.num_rows == 627


def test_equivalent_items_are_searched_as_one():
    kits = [[f"{kit}{part}" for part in range(40)] for kit in "abcde"]
    baskets = [
        [item for index, kit in enumerate(kits) if choice >> index & 1 for item in kit]
        for choice in range(32)
    ]
    result = sqlmine.mine(baskets, min_count=1, method="boost", confidence=0.8, negate="none")
    assert result.closed_itemsets.num_rows == 32
    assert result.rules["kind"].to_pylist() == ["implication"] * 200
