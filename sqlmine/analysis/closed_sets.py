"""Counts, closures and rivals, from the stored table closed_sets."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from sqlmine.analysis.literals import Literals, Rule, build_literal_list
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Table


@dataclass(frozen=True)
class ClosedSet:
    literals: Literals
    count: int


class Rival(NamedTuple):
    rule: Rule
    confidence: Fraction


class ClosedSets:
    def __init__(self, executor: Executor, closed_sets: Table) -> None:
        self.closed_sets = closed_sets
        self.executor = executor
        self._closures: dict[Literals, ClosedSet] = {}

    def find_closure(self, literals: Literals) -> ClosedSet:
        """An infrequent set is its own closure, with no baskets."""
        if literals not in self._closures:
            found = self.executor.fetch_rows(
                load_query(
                    "analysis/closure",
                    closed_sets=self.closed_sets,
                    literals=build_literal_list(literals),
                )
            )
            closure, count = found[0] if found else (literals, 0)
            self._closures[literals] = ClosedSet(frozenset(closure), count)
        return self._closures[literals]

    def find_generator(self, literals: Literals) -> Literals:
        """A minimal subset with the same count. Absences go first, and then common items."""
        count = self.find_closure(literals).count
        for literal in sorted(literals, key=lambda each: (-(each % 2), each)):
            if self.find_closure(literals - {literal}).count == count:
                literals -= {literal}
        return literals

    def find_shorter_rival(self, rule: Rule) -> Rival | None:
        """The most confident rule from a proper subset of the antecedent."""
        best = self._find_shorter_rule(rule, "count / antecedent_count DESC")
        if not best:
            return None
        antecedent, antecedent_count, count = best
        return Rival(Rule(antecedent, rule.consequent), Fraction(count, antecedent_count))

    def find_mns_rival(self, antecedent: Literals, rule_closure: ClosedSet) -> Rival | None:
        """The rule to the same closed set from the subset that gives the antecedent's mns."""
        nearest = self._find_shorter_rule(Rule(antecedent, frozenset()), "antecedent_count")
        if not nearest:
            return None
        shorter, antecedent_count, _ = nearest
        rule = Rule(shorter, rule_closure.literals - self.find_closure(shorter).literals)
        return Rival(rule, Fraction(rule_closure.count, antecedent_count))

    def find_mxs_rival(self, antecedent: Literals, rule_closure: ClosedSet) -> Rival | None:
        """The most confident rule from the same antecedent to a larger closed set."""
        larger = load_query(
            "analysis/most_frequent_superset",
            closed_sets=self.closed_sets,
            literals=build_literal_list(rule_closure.literals),
            count=rule_closure.count,
        )
        for literals, count in self.executor.fetch_rows(larger):
            antecedent_closure = self.find_closure(antecedent)
            rule = Rule(antecedent, frozenset(literals) - antecedent_closure.literals)
            return Rival(rule, Fraction(count, antecedent_closure.count))
        return None

    def _find_shorter_rule(self, rule: Rule, order: str) -> tuple[Literals, int, int] | None:
        rules = load_query(
            "analysis/shorter_rules",
            closed_sets=self.closed_sets,
            antecedent=build_literal_list(rule.antecedent),
            consequent=build_literal_list(rule.consequent),
        )
        first = build_select("FROM $rules AS rules LIMIT 1", rules=rules)
        found = self.executor.fetch_rows(
            first.order_by(order, "len(literals)", "literals", dialect="duckdb")
        )
        for literals, antecedent_count, count in found:
            return self.find_generator(frozenset(literals)), antecedent_count, count
        return None
