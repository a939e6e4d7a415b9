"""Small inputs on which miners are known to go wrong."""

from math import inf, isnan

import pyarrow as pa
import pytest
from agreement import check_rules, closed_sets_of, cpir_rules_of, mine, rules_of
from oracle import Rule, literals
from oracle_negative import CpirRule

import sqlmine
from sqlmine.errors import InputError

TEA, JAM, EGG = ["tea"], ["jam"], ["egg"]
TEA_JAM = literals(TEA), literals(JAM)
PLAIN = {"negate": "none", "confidence": 0.5}


def sides(rules):
    return {rule[1:] for rule in rules}


@pytest.mark.parametrize("support", [0.07, "0.07", "7%"])
def test_support_on_the_threshold(support):
    result = mine(7 * [TEA + JAM] + 93 * [EGG], support=support, **PLAIN)
    assert closed_sets_of(result)[literals(TEA + JAM)] == 7


def test_confidence_on_the_threshold():
    assert TEA_JAM in sides(check_rules([*3 * [TEA + JAM], TEA, EGG], 0.2, 0.75, "classic"))


@pytest.mark.parametrize("method", ["boost", "classic"])
def test_confidence_one(method):
    assert sides(check_rules([*2 * [TEA + JAM], JAM, EGG], 0.25, 1, method)) == {TEA_JAM}


def test_an_item_in_every_basket():
    result = mine(["ab", "ab", "a"], min_count=1, method=["boost", "classic", "cpir"], **PLAIN)
    assert closed_sets_of(result) == {literals("a"): 3, literals("ab"): 2}
    rows = result.rules.to_pylist() + result.cpir_rules.to_pylist()
    assert rows
    assert not any(isinstance(cell, float) and isnan(cell) for row in rows for cell in row.values())


def test_memory_follows_the_lines():
    orders = range(100_000)
    skus = ["tea"] * len(orders) + [f"sku {order}" for order in orders]
    lines = pa.table({"order_id": [*orders, *orders], "sku": skus})
    result = sqlmine.mine(lines, min_count=2, memory="256MB")
    assert closed_sets_of(result) == {literals(TEA): 100_000}


@pytest.mark.parametrize("size", [12, 40])
def test_a_bundle_is_one_closed_set(size):
    bundle = [f"part {part}" for part in range(size)]
    result = mine([bundle, bundle, EGG], min_count=2)
    assert closed_sets_of(result) == {literals(): 3, literals(bundle): 2}


def test_nothing_found():
    result = mine([TEA, JAM, EGG], support=0.5, negate="none")
    assert result.rules.num_rows == result.cpir_rules.num_rows == result.substitutes.num_rows == 0
    assert result.rules.schema.field("confidence").type == pa.float64()
    assert "the best item support is 1/3" in " ".join(result.run["notes"]).lower()


def test_a_count_given_as_a_share_is_refused():
    with pytest.raises(InputError, match=r"10%.*--min-count 10"):
        mine([TEA, JAM], support=10)


def test_a_longer_rule_that_adds_nothing():
    rules = sides(check_rules([*2 * [["tea", "jam", "bun"]], TEA + JAM, JAM, EGG], 0.2, 0.7))
    assert TEA_JAM in rules
    assert (literals(["tea", "bun"]), literals(JAM)) not in rules


def test_a_strong_rule_does_not_vanish():
    baskets = 69 * [["tea", "jam", "bag"]] + 2 * [TEA + JAM] + 29 * [["tea", "bag"]]
    baskets += 870 * [["bag"]] + 30 * [EGG]
    assert Rule("simple", *TEA_JAM) in check_rules(baskets, 0.05, 0.7)


@pytest.mark.parametrize(
    ("extra_item", "extra_percent"), [("milk", 37), ("bag", 97)], ids=["22%", "58%"]
)
def test_a_less_confident_rule_does_not_cover_a_simple_rule(extra_item, extra_percent):
    """`pasta → sauce` holds in 60%, and the extra item is independent of both."""
    baskets = 3 * [["pasta", "sauce"]] + 2 * [["pasta"]] + [["sauce"]] + 14 * [EGG]
    baskets = [
        basket + [extra_item] * (index < extra_percent)
        for basket in baskets
        for index in range(100)
    ]
    rules = check_rules(baskets, 0.01, 0.2)
    pasta = literals(["pasta"])
    assert Rule("partial", pasta, literals(["sauce", extra_item])) in rules
    assert rules[Rule("simple", pasta, literals(["sauce"]))]["confidence"] == 0.6


def test_a_rule_reads_by_its_generator():
    baskets = 8 * [["bag", "tea", "jam"]] + 2 * [["bag", "tea"]] + 10 * [["bag"]]
    rule = Rule("partial", literals(["bag", "tea"]), literals(JAM))
    assert check_rules(baskets, 0.1, 0.7)[rule]["rule"] == "tea → jam"


def test_only_closed_subsets_are_rivals():
    rules = check_rules(["ade", "ade", "d", "bd"], 0.25, 0.5)
    assert rules[Rule("partial", literals("d"), literals("ae"))]["boost"] == inf


def test_a_fixed_consequent():
    rules = rules_of(mine([*2 * [TEA + JAM], EGG], consequent="jam"))
    assert {rule[1:]: row["lift"] for rule, row in rules.items()} == {TEA_JAM: 1.5}


def test_absence():
    rules = cpir_rules_of(mine(4 * [TEA] + 4 * [["coffee"]] + 2 * [EGG]))
    row = rules[CpirRule(frozenset(TEA), False, frozenset(["coffee"]), True)]
    assert (row["rule"], row["count"], row["confidence"], row["cpir"]) == ("tea ⇒ ¬coffee", 4, 1, 1)


def test_unknown_is_not_absent():
    rows = [{"algebra": False, "calculus": each} for each in [None] * 6 + [False, True] * 2]
    counts = closed_sets_of(mine(rows, min_count=1, negate="all"))
    assert {n for itemset, n in counts.items() if literals([], ["calculus"]) <= itemset} == {2}


def test_infinite_conviction():
    rules = check_rules([*2 * [TEA + JAM], EGG], 0.5, 0.5)
    assert rules[Rule("implication", *TEA_JAM)]["conviction"] == inf
