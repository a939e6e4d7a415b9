from collections import Counter
from fractions import Fraction

import pytest
import random_data
import references
from agreement import check_cpir, itemsets_of_interest_of, mine
from oracle import Data, literals
from oracle_negative import Cpir, CpirRule

SEARCHES = ["complete", "pruned"]


def test_the_slides_itemsets_of_interest():
    options = {"support": 0.3, "interest": 0.05, "method": "cpir", "cpir_search": "pruned"}
    found = itemsets_of_interest_of(mine(references.SLIDES, **options))
    named = {"".join(sorted(items)): frequent for items, (_, frequent) in found.items()}
    assert {name for name in named if named[name]} == references.SLIDES_PL
    assert {name for name in named if not named[name]} == references.SLIDES_NL


def test_the_slides_28_rules():
    rules = check_cpir(references.SLIDES, 0.3, 0.05, length=4)
    assert Counter(rule[1::2] for rule in rules) == references.SLIDES_FORMS
    b_not_e = rules[CpirRule(frozenset("B"), False, frozenset("E"), True)]
    assert b_not_e["cpir"] == pytest.approx(11 / 21)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("seed", "support", "interest", "cpir", "length"),
    [(1, 0.2, 0.05, 0.5, 3), (2, 0.1, 0.02, 0.25, 2), (3, 0.25, 0.06, 0.5, 4), (4, 0.15, 0, 1, 3)],
)
def test_dense_data(seed, support, interest, cpir, length, search):
    baskets = random_data.dense(seed, size=20, everywhere=seed % 2)
    assert check_cpir(baskets, support, interest, cpir, length, search)


@pytest.mark.parametrize("form", references.SLIDES_FORMS, ids=str)
def test_a_rule_on_all_three_thresholds_is_kept(form):
    baskets = random_data.dense(5)
    data = Data(baskets)
    ties = [
        (table["support"], table["interest"], table["cpir"], *map(sorted, rule[::2]))
        for rule, table in Cpir(data, 0.1, 0.03).rules(0.3).items()
        if rule[1::2] == form and table["cpir"] < 1
        if all(data.count(literals(side)) >= table["count"] for side in rule[::2])
    ]
    support, interest, cpir, x, y = min(ties)
    rules = check_cpir(baskets, support, interest, cpir)
    assert CpirRule(frozenset(x), form[0], frozenset(y), form[1]) in rules


def test_complements_form_no_rule_with_each_other():
    rules = check_cpir(random_data.dense(6), 0.15, 0.05)
    assert rules
    assert not any({"d", "other"} <= rule.antecedent | rule.consequent for rule in rules)


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("seed", [1, 2])
def test_only_baskets_with_every_item_known_count(seed, search):
    rows = random_data.attributes(seed, colours=("red", "blue", "green"))
    assert check_cpir(rows, 0.15, 0.04, search=search)


@pytest.mark.parametrize(("rare", "length"), [(100, 2), (24, 3)])
def test_rare_and_common_items(rare, length):
    baskets = random_data.sparse(7, rare=rare)
    assert check_cpir(baskets, Fraction(10, 3000), 0.002, cpir=0.3, length=length)


def test_rare_and_common_columns_with_repeated_rows():
    rows = random_data.as_repeated_rows(random_data.sparse(8, size=1500, rare=24), seed=8)
    assert check_cpir(rows, 0.005, 0.002, cpir=0.3)


@pytest.mark.parametrize(
    "options",
    [{"method": ["boost", "cpir", "substitutes"], "negate": "all"}, {"ignore": ["a", "twin"]}],
    ids=["beside negated boost rules", "ignoring items"],
)
def test_with_other_options(options):
    baskets = random_data.dense(7)
    assert check_cpir(baskets, 0.15, 0.04, **options)
