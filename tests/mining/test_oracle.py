"""The oracle reproduces the references by itself, so that it can judge the miner."""

from collections import Counter
from fractions import Fraction
from math import inf

import pytest
import references
from oracle import Data, Lattice, Rule, literals, novel
from oracle_negative import Cpir, CpirRule, substitutes
from references import read_baskets


@pytest.mark.parametrize(
    ("support", "negate"), [(0.10, "none"), (0.15, "none"), (0.30, "none"), (0.30, "all")]
)
def test_table_3(public_data, support, negate):
    data = Data(read_baskets(public_data / "markbask.txt"))
    lattice = Lattice(data, support, data.holds if negate == "all" else ())
    assert len(lattice.universe) == (26 if negate == "all" else 15)
    assert len(lattice.closed_sets) == references.MARKBASK_CLOSED_SETS[support, negate]
    for confidence in (0.7, 0.8, 0.9):
        basis = lattice.basis(confidence)
        counts = tuple(len(novel(basis, boost)) for boost in references.TABLE_3_BOOSTS)
        assert counts == references.TABLE_3[support, confidence, negate]


@pytest.mark.parametrize(
    "case", [("groceries.csv", 0.01, 0.3), ("mushroom.dat", 0.2, 0.8)], ids=str
)
def test_reference_counts(public_data, case):
    file, support, confidence = case
    closed_sets, basis, kinds = references.COUNTS[case]
    lattice = Lattice(Data(read_baskets(public_data / file)), support)
    assert len(lattice.closed_sets) == closed_sets
    assert len(lattice.basis(confidence)) == basis
    assert Counter(rule.kind for rule in lattice.boost_rules(confidence)) == Counter(kinds)


def test_only_closed_subsets_are_rivals():
    basis = Lattice(Data(["ade", "ade", "d", "bd"]), 0.25).basis(0.5)
    assert basis[Rule("partial", literals("d"), literals("ae"))] == inf


def test_slides():
    data = Data(references.SLIDES)
    found = Cpir(data, 0.3, 0.05, search="pruned").itemsets_of_interest()
    named = {"".join(sorted(items)): frequent for items, (_, frequent) in found.items()}
    assert {name for name in named if named[name]} == references.SLIDES_PL
    assert {name for name in named if not named[name]} == references.SLIDES_NL
    rules = Cpir(data, 0.3, 0.05, length=4).rules(0.5)
    assert Counter(rule[1::2] for rule in rules) == references.SLIDES_FORMS
    assert rules[CpirRule(frozenset("B"), False, frozenset("E"), True)]["cpir"] == Fraction(11, 21)


def test_substitutes_in_groceries(public_data):
    found = substitutes(Data(read_baskets(public_data / "groceries.csv")), 0.01)
    assert {pair: (row["count"], round(row["expected"])) for pair, row in found.items()} == {
        ("UHT-milk", "whole milk"): (39, 84)
    }
