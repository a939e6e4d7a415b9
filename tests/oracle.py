"""A brute-force miner that follows the definitions word for word, and shares no code with sqlmine.

A set of baskets is an int with a bit for each. Every ratio is a Fraction, or `inf`, or None
for 0/0.
"""

from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import combinations
from math import ceil, inf
from operator import and_, or_
from typing import NamedTuple

EMPTY = frozenset()


class Literal(NamedTuple):
    item: str
    absent: bool = False

    def __repr__(self):
        return "¬" * self.absent + self.item


class Rule(NamedTuple):
    kind: str
    antecedent: frozenset
    consequent: frozenset


def literals(present=(), absent=()):
    return frozenset([*map(Literal, present), *(Literal(item, True) for item in absent)])


def exact(number):
    return Fraction(str(number))


def ratio(numerator, denominator):
    return Fraction(numerator) / denominator if denominator else inf if numerator else None


def proper_subsets(whole):
    return (frozenset(part) for size in range(len(whole)) for part in combinations(whole, size))


def measures(count, antecedent_count, consequent_count, n):
    """Every measure of one 2×2 table."""
    both, left, right = (Fraction(each, n) for each in (count, antecedent_count, consequent_count))
    leverage = both - left * right
    return {
        "count": count,
        "antecedent_count": antecedent_count,
        "consequent_count": consequent_count,
        "support": both,
        "confidence": ratio(both, left),
        "lift": ratio(both, left * right),
        "leverage": leverage,
        "conviction": ratio(left * (1 - right), left - both),
        "cpir": ratio(leverage, left * (1 - right) if leverage >= 0 else left * right),
    }


class Data:
    """For each item: the baskets that hold it, those where it is known, and its column."""

    def __init__(self, baskets, ignore=()):
        self.n = len(baskets)
        self.everything = (1 << self.n) - 1
        self.holds = {}
        for row, basket in enumerate(baskets):
            for item in set(basket) - set(ignore):
                self.holds[item] = self.holds.get(item, 0) | 1 << row
        self.known = dict.fromkeys(self.holds, self.everything)
        self.column = {item: item for item in self.holds}

    @classmethod
    def from_rows(cls, rows, ignore=()):
        """From dicts of booleans and texts, in which None is missing."""

        def item(column, value):
            return column if value is True else f"{column}={value}"

        data = cls([[item(*cell) for cell in row.items() if cell[1]] for row in rows], ignore)
        for name in data.holds:
            data.column[name] = column = name.partition("=")[0]
            data.known[name] = sum(1 << i for i, row in enumerate(rows) if row[column] is not None)
        return data

    def baskets_of(self, literal):
        holds = self.holds[literal.item]
        return self.known[literal.item] & ~holds if literal.absent else holds

    def cover(self, itemset):
        return reduce(and_, map(self.baskets_of, itemset), self.everything)

    def count(self, itemset):
        return self.cover(itemset).bit_count()

    def min_count(self, support):
        return max(1, ceil(exact(support) * self.n))

    def is_complement(self, item, other):
        return self.baskets_of(Literal(item, True)) == self.holds[other]

    def expand(self, negate):
        """Every item, and the absence of each in `negate` unless that is another item."""
        kept = [x for x in negate if not any(self.is_complement(x, y) for y in self.holds)]
        return literals(self.holds, kept)

    def measures(self, antecedent, consequent):
        sides = (antecedent | consequent, antecedent, consequent)
        return measures(*map(self.count, sides), self.n)


class Lattice:
    """The frequent sets at one support. A method for rules returns {rule: its boost}."""

    def __init__(self, data, support, negate=()):
        self.data = data
        self.count = cache(data.count)
        self._closures, self._extensions = {}, {}
        self.min_count = data.min_count(support)
        self.universe = data.expand(negate)
        self.covers = {x: data.baskets_of(x) for x in self.universe}

    def closure(self, itemset):
        """Of a frequent set."""
        cover = self.data.cover(itemset)
        if cover not in self._closures:
            self._closures[cover] = frozenset(
                x for x, b in self.covers.items() if cover & b == cover
            )
        return self._closures[cover]

    def extensions(self, itemset):
        """The literals with which a set stays frequent, and its count with each."""
        if itemset not in self._extensions:
            cover = self.data.cover(itemset)
            self._extensions[itemset] = {
                x: count
                for x, baskets in self.covers.items()
                if (count := (cover & baskets).bit_count()) >= self.min_count and x not in itemset
            }
        return self._extensions[itemset]

    def grow(self, start, step):
        """All that `step` reaches from `start`, a literal at a time, through frequent sets."""
        found, pending = {start}, [start]
        while pending:
            itemset = pending.pop()
            reached = {step(itemset | {x}) for x in self.extensions(itemset)} - {None} - found
            found |= reached
            pending += reached
        return found

    @cached_property
    def frequent_sets(self):
        return self.grow(EMPTY, frozenset)

    @cached_property
    def closed_sets(self):
        return {each: self.count(each) for each in self.grow(self.closure(EMPTY), self.closure)}

    @cached_property
    def generators(self):
        """The frequent minimal generators, each with its closure."""

        def if_minimal(itemset):
            count = self.count(itemset)
            return itemset if all(self.count(itemset - {x}) > count for x in itemset) else None

        return {each: self.closure(each) for each in self.grow(EMPTY, if_minimal)}

    @cached_property
    def closed_subsets(self):
        """The closed proper subsets of each closed set: those with no literal from outside it."""
        closed = list(self.closed_sets)
        having = {x: sum(1 << i for i, c in enumerate(closed) if x in c) for x in self.covers}
        subsets = {}
        for index, whole in enumerate(closed):
            others = reduce(or_, (having[x] for x in self.covers if x not in whole), 1 << index)
            inside = ((1 << len(closed)) - 1) & ~others
            subsets[whole] = []
            while inside:
                last = inside.bit_length() - 1
                subsets[whole].append(closed[last])
                inside ^= 1 << last
        return subsets

    @cached_property
    def mxs(self):
        return {z: max(self.extensions(z).values(), default=0) for z in self.closed_sets}

    @cached_property
    def mns(self):
        return {
            closed: min(map(self.closed_sets.get, subsets), default=inf)
            for closed, subsets in self.closed_subsets.items()
        }

    def confidence(self, antecedent, consequent):
        return Fraction(self.count(antecedent | consequent), self.count(antecedent))

    def boost(self, antecedent, consequent):
        """Of a rule between closed sets."""
        rivals = [Fraction(self.mxs[antecedent | consequent], self.count(antecedent))]
        rivals += (self.confidence(part, consequent) for part in self.closed_subsets[antecedent])
        return ratio(self.confidence(antecedent, consequent), max(rivals))

    def generator_boost(self, generator, consequent):
        """Of an implication or a simple rule, whose only rivals have shorter antecedents."""
        rivals = [self.confidence(part, consequent) for part in proper_subsets(generator)]
        return ratio(self.confidence(generator, consequent), max(rivals, default=0))

    def basis(self, confidence):
        """B*."""
        gamma, s = exact(confidence), self.closed_sets
        return {
            Rule("partial", a, z - a): self.boost(a, z - a)
            for z, subsets in self.closed_subsets.items()
            for a in subsets
            if self.mxs[z] < gamma * s[a] <= s[z] < gamma * self.mns[a]
        }

    def implications(self):
        found = {}
        for g, closure in self.generators.items():
            if y := closure.difference(g, *map(self.closure, proper_subsets(g))):
                found[Rule("implication", g, y)] = self.generator_boost(g, y)
        return found

    def simple_rules(self, confidence):
        gamma = exact(confidence)
        return {
            Rule("simple", g, frozenset({y})): self.generator_boost(g, {y})
            for g in self.generators
            for y, count in self.extensions(g).items()
            if g and count >= gamma * self.count(g)
        }

    def boost_rules(self, confidence, boost=1.05, consequent=(), max_length=None):
        """What the boost method stores."""
        simple = novel(self.simple_rules(confidence), boost)
        if consequent or max_length:
            return allowed(simple, consequent, max_length)
        stored = novel(self.basis(confidence) | self.implications(), boost)

        def is_covered(rule):
            closure, own_confidence = self.generators[rule.antecedent], self.confidence(*rule[1:])
            return any(
                a <= closure and rule.consequent <= y and self.confidence(a, y) >= own_confidence
                for _, a, y in stored
            )

        return stored | {rule: value for rule, value in simple.items() if not is_covered(rule)}

    def classic_rules(self, confidence, consequent=(), max_length=None):
        gamma = exact(confidence)
        rules = {
            Rule("classic", x, whole - x): None
            for whole in self.frequent_sets
            for x in proper_subsets(whole)
            if x and self.confidence(x, whole - x) >= gamma
        }
        return allowed(rules, consequent, max_length)


def novel(rules, boost):
    threshold = exact(boost)
    return {rule: value for rule, value in rules.items() if value >= threshold}


def allowed(rules, consequent, max_length):
    return {
        rule: value
        for rule, value in rules.items()
        if len(rule.antecedent | rule.consequent) <= (max_length or inf)
        if not consequent or rule.consequent <= literals(consequent)
    }
