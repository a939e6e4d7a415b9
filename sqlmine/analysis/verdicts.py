"""A method's verdict on a rule, and the tests that every method applies to one."""

from dataclasses import dataclass
from fractions import Fraction

from sqlmine.analysis.literals import Literals, Rule, build_literal_list
from sqlmine.analysis.rule_counts import RuleCounts
from sqlmine.engines.sql import build_select, load_query
from sqlmine.formatting import format_count
from sqlmine.settings import format_fraction
from sqlmine.transactions.items import find_item


@dataclass(frozen=True)
class Verdict:
    """`outcome` is stored, displaced, or the name of the test that the rule failed."""

    outcome: str
    reason: str
    rule_id: int | None = None
    boost: float | None = None
    # The rule that sets the boost, or that displaced this one.
    rival: Rule | None = None


STRUCTURAL_VERDICT = Verdict(
    "structure", "It passes every threshold, but only restates how the items exclude each other."
)


def format_ratio(value: Fraction) -> str:
    return f"{float(value):.4g}"


def check_thresholds(
    counts: RuleCounts, rule: Rule, count: int, antecedent_count: int
) -> Verdict | None:
    """The first test of the boost and classic methods that the rule fails."""
    record = counts.record
    absences = load_query(
        "analysis/unmined_absences",
        run_items=counts.items,
        literals=counts.literals,
        rule_literals=build_literal_list(rule.literals),
        min_count=record.min_count,
    )
    for (label,) in counts.executor.fetch_rows(absences):
        return Verdict(
            "negate",
            f"The absence of {label} was not mined. --negate-item adds it, unless it equals "
            "another item.",
        )
    if outside := check_constraints(counts, rule):
        return outside
    if count < record.min_count:
        baskets = format_count(count, "basket")
        reason = f"It holds in {baskets}, and --support needs {record.min_count:,}."
        return Verdict("support", reason)
    confidence, minimum = Fraction(count, antecedent_count), record.settings.confidence
    assert minimum is not None
    return _check_minimum("confidence", "confidence", confidence, minimum)


def check_constraints(counts: RuleCounts, rule: Rule) -> Verdict | None:
    record = counts.record
    settings = record.settings
    targets = [{2 * find_item(counts.executor, counts.items, name)} for name in settings.consequent]
    if targets and rule.consequent not in targets:
        names = " or ".join(settings.consequent)
        return Verdict("consequent", f"--consequent keeps only rules that conclude {names}.")
    if len(rule.literals) > (settings.max_length or len(rule.literals)):
        return Verdict("max_length", f"It is longer than --max-length {settings.max_length}.")
    return None


def check_classic_rule(counts: RuleCounts, rule: Rule) -> Verdict:
    if stored := _find_stored_rule(counts, "classic", rule):
        return stored
    if not rule.antecedent:
        return Verdict("form", "A classic rule needs an antecedent.")
    count, antecedent_count, _, _ = counts.fetch_counts()
    return check_thresholds(counts, rule, count, antecedent_count) or STRUCTURAL_VERDICT


def is_cpir_form(rule: Rule) -> bool:
    """Each side is a set of items, or the absence of one."""
    return all(len(side) == 1 or (side and not _is_absence(side)) for side in rule)


def check_cpir_rule(counts: RuleCounts, rule: Rule) -> Verdict:
    record = counts.record
    settings = record.settings
    if stored := _find_stored_rule(counts, "cpir", rule):
        return stored
    if len(rule.literals) > settings.max_cpir_length:
        return Verdict(
            "cpir_length", f"It is longer than --cpir-length {settings.max_cpir_length}."
        )
    if outside := check_constraints(counts, rule):
        return outside
    _, *side_counts, _ = counts.fetch_counts()
    for side, count in zip(rule, side_counts, strict=True):
        if _is_absence(side):
            item_count = build_select(
                "SELECT count FROM $items WHERE item_id = $id",
                items=counts.items,
                id=min(side) // 2,
            )
            count = counts.executor.fetch_value(item_count)
        if count < record.min_count:
            reason = f"The items of one side are in {format_count(count, 'basket')}"
            return Verdict("support", f"{reason}, and --support needs {record.min_count:,}.")
    return _check_cpir_measures(counts) or (
        Verdict("cpir_search", "--cpir-search pruned does not reach it.")
        if settings.cpir_search == "pruned"
        else STRUCTURAL_VERDICT
    )


def _check_cpir_measures(counts: RuleCounts) -> Verdict | None:
    """Exactly, where the doubles of rules/measures would miss a tie."""
    record = counts.record
    settings = record.settings
    *cell_counts, n = counts.fetch_counts(only_known=True)
    both, left, right = (Fraction(count, n or 1) for count in cell_counts)
    support = settings.support or Fraction(record.min_count, record.basket_count)
    interest = both - left * right
    if failed := _check_minimum("support", "support", both, support):
        return failed
    if interest <= 0:
        return Verdict("interest", "It holds no more often than independence gives.")
    assert settings.interest is not None
    return _check_minimum("interest", "interest", interest, settings.interest) or _check_minimum(
        "cpir", "CPIR", interest / (left * (1 - right)), settings.cpir
    )


def _check_minimum(option: str, name: str, value: Fraction, minimum: Fraction) -> Verdict | None:
    if value >= minimum:
        return None
    return Verdict(
        option,
        f"Its {name}, {format_ratio(value)}, is below --{option} {format_fraction(minimum)}.",
    )


def _is_absence(side: Literals) -> bool:
    return any(literal % 2 for literal in side)


def _find_stored_rule(counts: RuleCounts, kind: str, rule: Rule) -> Verdict | None:
    sides = {name: build_literal_list(side) for name, side in rule._asdict().items()}
    for (rule_id,) in counts.executor.fetch_rows(
        load_query("analysis/stored_rule", rule_literals=counts.rule_literals, kind=kind, **sides)
    ):
        view = "cpir_rules" if kind == "cpir" else "rules"
        return Verdict("stored", f"Stored in {view}, as rule {rule_id}.", rule_id)
    return None
