"""The brute-force miner's CPIR rules, itemsets of interest and substitutes."""

from fractions import Fraction
from functools import reduce
from itertools import combinations, compress, product
from math import comb
from operator import and_
from typing import NamedTuple

import numpy as np
from oracle import exact, literals, measures, proper_subsets
from oracle_findings import MARGIN, Model, adjust_benjamini_hochberg, compute_plain_tail


class CpirRule(NamedTuple):
    antecedent: frozenset
    antecedent_negated: bool
    consequent: frozenset
    consequent_negated: bool


def known_baskets(data, items):
    return reduce(and_, map(data.known.get, items))


def exclude_each_other(data, a, b):
    return data.column[a] == data.column[b] or data.is_complement(a, b) or data.is_complement(b, a)


def cpir_measures(data, rule):
    """Counted in the baskets where every item of the rule is known."""
    known = known_baskets(data, rule.antecedent | rule.consequent)

    def side(items, negated):
        cover = data.cover(literals(items))
        return known & (~cover if negated else cover)

    left, right = side(*rule[:2]), side(*rule[2:])
    table = measures(*(baskets.bit_count() for baskets in (left & right, left, right, known)))
    table["interest"] = table.pop("leverage")
    del table["conviction"]
    return table


class Cpir:
    def __init__(self, data, support, interest, length=3, search="complete"):
        self.data, self.length, self.search = data, length, search
        self.support, self.interest = exact(support), exact(interest)
        self.min_count = data.min_count(support)
        self.items = sorted(item for item in data.holds if self.is_frequent({item}))

    def count(self, items):
        return self.data.count(literals(items))

    def is_frequent(self, items):
        return self.count(items) >= self.min_count

    def splits(self, items):
        """Into two frequent sides, in both orders. None, if the set restates the table's form."""
        if any(exclude_each_other(self.data, a, b) for a, b in combinations(items, 2)):
            return
        whole = frozenset(items)
        for x in proper_subsets(whole):
            y = whole - x
            if x and self.is_frequent(x) and self.is_frequent(y):
                yield x, y

    def is_of_interest(self, items):
        tables = (
            cpir_measures(self.data, CpirRule(x, False, y, True)) for x, y in self.splits(items)
        )
        return any(
            abs(table["interest"]) >= self.interest
            and (self.is_frequent(items) or table["support"] >= self.support)
            for table in tables
        )

    def candidates(self):
        if self.search == "complete":
            for size in range(2, self.length + 1):
                yield from combinations(self.items, size)
            return
        level = [(item,) for item in self.items]
        for _ in range(2, self.length + 1):
            joined = [(*a, b[-1]) for a, b in combinations(level, 2) if a[:-1] == b[:-1]]
            yield from joined
            level = [
                each for each in joined if self.is_frequent(each) and self.is_of_interest(each)
            ]

    def itemsets_of_interest(self):
        """PL and NL, as {items: (count, frequent)}."""
        return {
            frozenset(items): (self.count(items), self.is_frequent(items))
            for items in self.candidates()
            if self.is_of_interest(items)
        }

    def possible_rules(self):
        positive, *negative = product((False, True), repeat=2)
        for items in self.candidates():
            if self.search == "complete":
                forms = [positive, *negative]
            elif self.is_of_interest(items):
                forms = [positive] if self.is_frequent(items) else negative
            else:
                continue
            for (x, y), (not_x, not_y) in product(self.splits(items), forms):
                yield CpirRule(x, not_x, y, not_y)

    def rules(self, cpir):
        """As {rule: its measures}."""
        least = exact(cpir)
        tables = ((rule, cpir_measures(self.data, rule)) for rule in self.possible_rules())
        return {
            rule: table
            for rule, table in tables
            if table["support"] >= self.support
            and table["interest"] > 0
            and table["interest"] >= self.interest
            and table["cpir"] >= least
        }


def substitutes(data, support, alpha=0.05):
    """As {(a, b): its counts}. A table of attributes is counted where both items are known."""
    least = data.min_count(support)
    items = sorted(item for item, holds in data.holds.items() if holds.bit_count() >= least)
    tables = {}
    for a, b in combinations(items, 2):
        if not exclude_each_other(data, a, b) and (known := known_baskets(data, (a, b))):
            in_a, in_b = data.holds[a] & known, data.holds[b] & known
            tables[a, b] = [each.bit_count() for each in (in_a & in_b, in_a, in_b, known)]
    if all(
        data.column[item] == item and data.known[item] == data.everything for item in data.holds
    ):
        baskets = [
            [i for i, holds in data.holds.items() if holds >> row & 1] for row in range(data.n)
        ]
        found = Model(baskets, least, alpha=alpha).find_substitutes().keys() & tables.keys()
    else:
        count, count_a, count_b, n = np.array(list(tables.values())).T
        expected = count_a * count_b / n
        p_values = np.ones(comb(len(items), 2))
        p_values[: len(n)] = compute_plain_tail(count, expected, count_a, count_b, n, False, 1.1)
        is_found = (adjust_benjamini_hochberg(p_values)[: len(n)] <= alpha) & (
            count * MARGIN < expected
        )
        found = compress(tables, is_found)
    return {
        pair: {
            "count": tables[pair][0],
            "expected": Fraction(tables[pair][1] * tables[pair][2], tables[pair][3]),
        }
        for pair in found
    }
