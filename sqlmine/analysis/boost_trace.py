"""Follows a rule through the boost method, from each rule to the one that displaced it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from sqlmine.analysis.closed_sets import ClosedSet, ClosedSets, Rival
from sqlmine.analysis.literals import Rule, build_literal_list
from sqlmine.analysis.rule_counts import RuleCounts
from sqlmine.analysis.source import is_constrained, is_format_1
from sqlmine.analysis.verdicts import (
    STRUCTURAL_VERDICT,
    Verdict,
    check_constraints,
    check_thresholds,
    format_ratio,
)
from sqlmine.engines.sql import load_query
from sqlmine.errors import LimitError
from sqlmine.formatting import format_number
from sqlmine.settings import format_fraction

# A run without closed sets has every subset of the rule counted instead.
MAX_SUBSET_LITERALS = 16


@dataclass(frozen=True)
class RuleVerdict:
    rule: Rule
    count: int
    antecedent_count: int
    verdict: Verdict


class BoostTracer:
    def __init__(self, counts: RuleCounts) -> None:
        self.counts = counts
        self.executor = counts.executor
        self.record = counts.record
        self.sets = ClosedSets(self.executor, counts.closed_sets)

    def trace_rule(self, requested: Rule) -> Iterator[RuleVerdict]:
        """Terminates: each step raises the antecedent's count or reaches a stored rule."""
        count, antecedent_count, _, _ = self.counts.fetch_counts()
        if is_constrained(self.record):
            if verdict := check_constraints(self.counts, requested) or _check_simple_form(
                requested
            ):
                yield RuleVerdict(requested, count, antecedent_count, verdict)
                return
            self._count_subsets(requested)
        rule: Rule | None = requested
        while rule:
            if closure_count := self.sets.find_closure(rule.literals).count:
                count, antecedent_count = (
                    closure_count,
                    self.sets.find_closure(rule.antecedent).count,
                )
            verdict = self._check_rule(rule, count, antecedent_count)
            yield RuleVerdict(rule, count, antecedent_count, verdict)
            rule = verdict.rival if verdict.outcome == "displaced" else None

    def _check_rule(self, rule: Rule, count: int, antecedent_count: int) -> Verdict:
        antecedent_closure, rule_closure = (
            self.sets.find_closure(rule.antecedent),
            self.sets.find_closure(rule.literals),
        )
        stored = self._find_equivalent_rule(rule, antecedent_closure, rule_closure)
        if stored and stored.outcome == "stored":
            return stored
        if failed := check_thresholds(self.counts, rule, count, antecedent_count):
            return failed
        if not rule_closure.count:
            return Verdict("support", "It was not frequent when the run was made.")
        confidence = Fraction(count, antecedent_count)
        generator = self.sets.find_generator(rule.antecedent)
        if generator != rule.antecedent:
            return self._check_boost(
                confidence, self.sets.find_shorter_rival(rule)
            ) or _build_displaced_verdict(
                "A shorter antecedent matches the same baskets.", Rule(generator, rule.consequent)
            )
        if stored:
            return stored
        if rule.antecedent and len(rule.consequent) == 1:
            return self._check_simple(rule, confidence, antecedent_closure) or STRUCTURAL_VERDICT
        if is_constrained(self.record):
            return _check_simple_form(rule) or STRUCTURAL_VERDICT
        if confidence == 1:
            return self._check_implication(rule, antecedent_closure) or STRUCTURAL_VERDICT
        return self._check_partial(rule, antecedent_closure, rule_closure) or STRUCTURAL_VERDICT

    def _find_equivalent_rule(
        self, rule: Rule, antecedent_closure: ClosedSet, rule_closure: ClosedSet
    ) -> Verdict | None:
        """The rule itself, or the stored rule that says the same."""
        equivalent = load_query(
            "analysis/equivalent_rule",
            rule_literals=self.counts.rule_literals,
            antecedent=build_literal_list(rule.antecedent),
            consequent=build_literal_list(rule.consequent),
            antecedent_closure=build_literal_list(antecedent_closure.literals),
            rule_closure=build_literal_list(rule_closure.literals),
            count=rule_closure.count,
            antecedent_count=antecedent_closure.count,
        )
        for rule_id, kind, boost, *sides in self.executor.fetch_rows(equivalent):
            stored = Rule(*map(frozenset, sides))
            is_closed_form = kind == "partial" and rule == (
                antecedent_closure.literals,
                stored.consequent,
            )
            if rule != stored and not is_closed_form:
                return _build_displaced_verdict(
                    "A stored rule says the same of the same baskets.", stored
                )
            if kind == "partial":
                rival = self._find_best_rival(stored, antecedent_closure, rule_closure)
            else:
                rival = self.sets.find_shorter_rival(rule)
            reason = f"Stored as {kind} rule {rule_id}, with boost {format_number(boost)}"
            if not rival:
                return Verdict("stored", f"{reason}: it has no rival.", rule_id, boost)
            reason += f" over its best rival, whose confidence is {format_ratio(rival.confidence)}."
            return Verdict("stored", reason, rule_id, boost, rival.rule)
        return None

    def _check_simple(
        self, rule: Rule, confidence: Fraction, antecedent_closure: ClosedSet
    ) -> Verdict | None:
        if displaced := self._check_boost(confidence, self.sets.find_shorter_rival(rule)):
            return displaced
        min_confidence = Fraction(0) if is_format_1(self.record) else confidence
        covering = load_query(
            "analysis/covering_rule",
            rule_literals=self.counts.rule_literals,
            closure=build_literal_list(antecedent_closure.literals),
            consequent=build_literal_list(rule.consequent),
            confidence_numerator=min_confidence.numerator,
            confidence_denominator=min_confidence.denominator,
        )
        for sides in self.executor.fetch_rows(covering):
            reason = "A stored rule concludes this item, from the same antecedent or a shorter one."
            return _build_displaced_verdict(reason, Rule(*map(frozenset, sides)))
        return None

    def _check_implication(self, rule: Rule, antecedent_closure: ClosedSet) -> Verdict | None:
        new = antecedent_closure.literals - rule.antecedent
        for literal in sorted(rule.antecedent):
            shorter = rule.antecedent - {literal}
            implied = self.sets.find_closure(shorter).literals
            if rule.consequent <= implied:
                return _build_displaced_verdict(
                    "A shorter antecedent implies it.", Rule(shorter, rule.consequent)
                )
            new -= implied
        if not rule.consequent <= new:
            reason = "Part of its consequent follows from a shorter antecedent."
            rest = rule.consequent & new or frozenset({max(rule.consequent)})
            return _build_displaced_verdict(reason, Rule(rule.antecedent, rest))
        return self._check_boost(
            Fraction(1), self.sets.find_shorter_rival(Rule(rule.antecedent, new))
        )

    def _check_partial(
        self, rule: Rule, antecedent_closure: ClosedSet, rule_closure: ClosedSet
    ) -> Verdict | None:
        confidence, minimum = (
            Fraction(rule_closure.count, antecedent_closure.count),
            self.record.settings.confidence,
        )
        if displaced := self._check_boost(
            confidence, self._find_best_rival(rule, antecedent_closure, rule_closure)
        ):
            return displaced
        assert minimum is not None
        larger = self.sets.find_mxs_rival(rule.antecedent, rule_closure)
        if larger and larger.confidence >= minimum:
            return _build_displaced_verdict(
                "A rule that concludes more is confident too.", larger.rule
            )
        shorter = self.sets.find_mns_rival(antecedent_closure.literals, rule_closure)
        if shorter and shorter.confidence >= minimum:
            return _build_displaced_verdict(
                "A rule that concludes it from less is confident too.", shorter.rule
            )
        return None

    def _find_best_rival(
        self, rule: Rule, antecedent_closure: ClosedSet, rule_closure: ClosedSet
    ) -> Rival | None:
        """Of the rule between the two closed sets."""
        rivals = [
            self.sets.find_shorter_rival(
                Rule(
                    antecedent_closure.literals, rule_closure.literals - antecedent_closure.literals
                )
            ),
            self.sets.find_mxs_rival(rule.antecedent, rule_closure),
        ]
        return max(filter(None, rivals), key=lambda rival: rival.confidence, default=None)

    def _check_boost(self, confidence: Fraction, rival: Rival | None) -> Verdict | None:
        minimum = self.record.settings.boost
        if not rival or confidence >= minimum * rival.confidence:
            return None
        boost = confidence / rival.confidence
        reason = (
            f"Its boost, {format_ratio(boost)}, is below --boost {format_fraction(minimum)}: a "
            "rival "
            f"has confidence {format_ratio(rival.confidence)}."
        )
        return Verdict("displaced", reason, boost=float(boost), rival=rival.rule)

    def _count_subsets(self, rule: Rule) -> None:
        if len(rule.literals) > MAX_SUBSET_LITERALS:
            raise LimitError(
                f"After a run with --consequent or --max-length, explain takes at most "
                f"{MAX_SUBSET_LITERALS} items. Give a shorter rule."
            )
        subsets = load_query(
            "analysis/subset_counts",
            literal_masks=self.counts.literal_masks,
            patterns=self.counts.patterns,
            subsets=2 ** len(rule.literals),
            min_count=self.record.min_count,
        )
        self.sets = ClosedSets(self.executor, self.executor.materialize(subsets))


def _build_displaced_verdict(reason: str, by: Rule) -> Verdict:
    return Verdict("displaced", reason, rival=by)


def _check_simple_form(rule: Rule) -> Verdict | None:
    if rule.antecedent and len(rule.consequent) == 1:
        return None
    return Verdict(
        "form",
        "With --consequent or --max-length, a rule needs an antecedent, and concludes one item.",
    )
