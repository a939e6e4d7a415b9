"""Closed sets, rules, counts and boosts equal the oracle's."""

from math import inf

import pytest
import random_data
from agreement import check_rules, closed_sets_of, mine, rules_of
from oracle import EMPTY, Data, Lattice, literals


def kinds(rules):
    return {rule.kind for rule in rules}


def has_absence(rules):
    return any(x.absent for rule in rules for x in rule.antecedent | rule.consequent)


@pytest.mark.parametrize("negate", ["none", "all"])
@pytest.mark.parametrize(
    ("seed", "support", "confidence", "boost"),
    [(1, 0.1, 0.75, 1.05), (2, 0.05, 0.5, 0), (3, 0.15, 0.6, 1.25), (4, 0.025, 0.8, 1)],
)
def test_dense_data(seed, support, confidence, boost, negate):
    baskets = random_data.dense(seed, everywhere=seed % 2)
    rules = check_rules(baskets, support, confidence, boost=boost, negate=negate)
    assert kinds(rules) >= {"partial", "implication"}
    assert has_absence(rules) == (negate == "all")


@pytest.mark.parametrize(
    ("kind", "limits"), [("partial", {}), ("implication", {}), ("simple", {"max_length": 3})]
)
def test_a_rule_on_all_three_thresholds_is_kept(kind, limits):
    baskets = random_data.dense(5, size=80)
    data = Data(baskets)

    def ties():
        found = Lattice(data, 0.05).boost_rules(0.5, **limits)
        for rule in sorted(found, key=lambda rule: list(map(sorted, rule[1:]))):
            table, boost = data.measures(*rule[1:]), found[rule]
            if rule.kind == kind and boost < inf:
                # A higher support can remove a rival, and so move the boost.
                again = Lattice(data, table["support"]).boost_rules(
                    table["confidence"], 0, **limits
                )
                if again.get(rule) == boost:
                    yield rule, table["support"], table["confidence"], boost

    rule, support, confidence, boost = next(ties())
    assert rule in check_rules(baskets, support, confidence, boost=boost, **limits)


def test_negating_chosen_items():
    rules = check_rules(random_data.dense(6), 0.1, 0.7, negate_item=["b", "d", "g"])
    absent = {x.item for rule in rules for x in rule.antecedent | rule.consequent if x.absent}
    assert absent == {"b", "g"}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_missing_values_are_neither_present_nor_absent(seed):
    assert has_absence(check_rules(random_data.attributes(seed), 0.05, 0.7, negate="all"))


def test_categories_beside_negated_flags():
    rows = random_data.attributes(4, colours=("red", "blue", "green"))
    assert has_absence(check_rules(rows, 0.05, 0.7, negate_item=["chat", "exam"]))


def test_no_rule_restates_that_a_column_has_one_value():
    rows = random_data.attributes(5, size=200, colours=("red", "blue", "green"))
    rules = rules_of(mine(rows, support=0.05, confidence=0.7, negate="all", method="boost"))
    assert rules
    for _, antecedent, consequent in rules:
        sides = [
            any(x.item.startswith("colour=") for x in side) for side in (antecedent, consequent)
        ]
        assert not all(sides), (antecedent, consequent)


@pytest.mark.parametrize("negate_item", [[], ["i000", "i159"]], ids=["present", "negated"])
def test_more_items_than_two_words_hold(negate_item):
    rules = check_rules(random_data.wide(1), "2/40", 0.3, negate_item=negate_item)
    assert len({x.item for rule in rules for x in rule.consequent}) > 130


@pytest.mark.parametrize(("seed", "negate_item"), [(1, []), (3, ["milk", "r000"])], ids=str)
def test_rare_and_common_items(seed, negate_item):
    rules = check_rules(random_data.sparse(seed), "4/3000", 0.5, negate_item=negate_item)
    assert kinds(rules) == {"partial", "implication", "simple"}


def test_rare_and_common_columns_with_repeated_rows():
    rows = random_data.as_repeated_rows(random_data.sparse(4, size=1500, rare=100), seed=4)
    assert kinds(check_rules(rows, 0.003, 0.5)) >= {"partial", "implication"}


def test_negated_columns_with_repeated_rows():
    rows = random_data.as_repeated_rows(random_data.dense(7, size=80), seed=7)
    assert has_absence(check_rules(rows, 0.1, 0.75, negate="all"))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_papers_lemma_and_propositions(seed):
    baskets = random_data.dense(seed, everywhere=False)
    options = {"min_count": 1, "confidence": 0.6, "boost": 0, "method": "boost"}
    plain, expanded = (mine(baskets, negate=negate, **options) for negate in ("none", "all"))
    closed, neg_closed = closed_sets_of(plain), closed_sets_of(expanded)

    def closure(itemset, family):
        return min((each for each in family if itemset <= each), key=len)

    def psi(itemset):
        return frozenset(x for x in itemset if not x.absent)

    # Lemma 2: a closure is the positive part of the neg-expanded closure.
    for itemset in Lattice(Data(baskets), 0).frequent_sets:
        assert closure(itemset, closed) == psi(closure(itemset, neg_closed))

    # Proposition 2: boost is at most the support ratio to any closed superset.
    for result, family in ((plain, closed), (expanded, neg_closed)):
        for (kind, x, y), row in rules_of(result).items():
            whole = x | y
            larger = [count for each, count in family.items() if whole < each]
            if kind == "partial" and larger:
                assert row["boost"] <= row["count"] / max(larger) + 1e-12

    # Proposition 3: phi is injective and keeps inclusion.
    phi = {itemset: closure(itemset, neg_closed) for itemset in closed}
    assert len(set(phi.values())) == len(closed)
    assert all(phi[a] <= phi[b] for a in closed for b in closed if a <= b)

    # Proposition 4: psi maps onto the original closures, and undoes phi.
    assert set(map(psi, neg_closed)) == {*closed, EMPTY}
    assert all(psi(phi[itemset]) == itemset for itemset in closed)
    assert all(phi[psi(itemset)] <= itemset for itemset in neg_closed)


@pytest.mark.parametrize("method", ["boost", "classic"])
@pytest.mark.parametrize(
    "limits",
    [
        {"consequent": ["f"]},
        {"consequent": ["b"], "max_length": 3},
        {"max_length": 2},
        {"max_length": 3, "negate": "all"},
        {"ignore": ["bag", "other"], "negate": "all", "max_length": 3},
        {"ignore": ["b", "twin"]},
    ],
    ids=str,
)
def test_constraints(method, limits):
    assert check_rules(random_data.dense(8), 0.1, 0.6, method, **limits)


@pytest.mark.parametrize(
    "limits",
    [{"consequent": ["milk", "r001"]}, {"max_length": 3}, {"ignore": ["bag", "milk", "bread"]}],
    ids=str,
)
def test_constraints_on_sparse_data(limits):
    assert check_rules(random_data.sparse(5), "4/3000", 0.5, **limits)


def test_a_fixed_consequent_with_negated_antecedents():
    rules = check_rules(random_data.dense(9), 0.1, 0.6, negate="all", consequent=["f"])
    assert has_absence(rules)
    assert {rule.consequent for rule in rules} == {literals("f")}
