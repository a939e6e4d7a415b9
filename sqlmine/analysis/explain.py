"""Why a rule is, or is not, in a run's result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlmine.analysis import verdicts
from sqlmine.analysis.boost_trace import BoostTracer, RuleVerdict
from sqlmine.analysis.explanation import ExceptionRule, Explanation, NamedRule, Step
from sqlmine.analysis.literals import Names, Rule, find_rule, name_side
from sqlmine.analysis.rule_counts import RuleCounts, compute_measures, count_rule, find_exceptions
from sqlmine.analysis.significance import (
    Significance,
    compute_expected_counts,
    describe_unstored_rule,
    fetch_significance,
)
from sqlmine.analysis.source import (
    NoteHandler,
    SourceOverride,
    is_constrained,
    reopen_source,
    restore_run,
)
from sqlmine.engines.executor import Executor
from sqlmine.store.stored_run import StoredRun

_STORED_MEASURES = ("adjusted_lift", "q_value", "explained_by", "is_productive", "is_significant")
_CHANGED_VERDICT = verdicts.Verdict(
    "changed", "It passes every threshold now, but was not stored from the source as it was."
)


def explain(
    run: StoredRun, sides: Sequence[Names], origin: SourceOverride, note: NoteHandler
) -> Explanation:
    """`sides` are the names given to --if, --if-not, --then and --then-not."""
    with Executor() as executor:
        restored = restore_run(executor, run)
        record = restored.record
        literals, closed_sets = run.copy_tables(executor, "literals", "closed_sets")
        rule = find_rule(executor, restored.items, sides, record.settings.ignore)
        with reopen_source(executor, run, record, origin, note) as reopened:
            counts = count_rule(executor, restored, literals, closed_sets, reopened, rule)
            steps, stored = [], None
            for method, result in _trace_methods(counts, rule):
                is_outdated = reopened.has_changed and (method != "boost" or is_constrained(record))
                if is_outdated and result.verdict == verdicts.STRUCTURAL_VERDICT:
                    result = replace(result, verdict=_CHANGED_VERDICT)
                significance = fetch_significance(counts, method, result.verdict.rule_id)
                steps.append(_build_step(counts, method, result, significance))
                if result.rule == rule and not reopened.has_changed:
                    stored = stored or significance
            expected_counts = compute_expected_counts(counts, restored, reopened, rule, stored)
        measures, alpha = compute_measures(counts, rule), float(record.settings.alpha)
        verdict = (
            stored.describe(alpha)
            if stored
            else describe_unstored_rule(measures, expected_counts, alpha)
        )
        return Explanation(
            rule=_name_rule(counts, rule),
            measures=measures | {name: getattr(stored, name, None) for name in _STORED_MEASURES},
            expected_counts=expected_counts,
            verdict=verdict if rule.antecedent else "It has no antecedent to test.",
            steps=steps,
            exceptions=[ExceptionRule(*row) for row in find_exceptions(counts, rule)],
            source_changed=reopened.has_changed,
        )


def _trace_methods(counts: RuleCounts, rule: Rule) -> Iterator[tuple[str, RuleVerdict]]:
    methods = counts.record.settings.method
    if "boost" in methods:
        yield from (("boost", result) for result in BoostTracer(counts).trace_rule(rule))
    if "classic" in methods:
        count, antecedent_count, _, _ = counts.fetch_counts()
        yield (
            "classic",
            RuleVerdict(rule, count, antecedent_count, verdicts.check_classic_rule(counts, rule)),
        )
    if "cpir" in methods and verdicts.is_cpir_form(rule):
        count, antecedent_count, _, _ = counts.fetch_counts(only_known=True)
        yield (
            "cpir",
            RuleVerdict(rule, count, antecedent_count, verdicts.check_cpir_rule(counts, rule)),
        )


def _build_step(
    counts: RuleCounts, method: str, result: RuleVerdict, significance: Significance | None
) -> Step:
    verdict, reason = result.verdict, result.verdict.reason
    if significance and result.rule.antecedent:
        reason += f" {significance.describe(float(counts.record.settings.alpha))}"
    return Step(
        method=method,
        rule=_name_rule(counts, result.rule, "⇒" if method == "cpir" else "→"),
        count=result.count,
        antecedent_count=result.antecedent_count,
        outcome=verdict.outcome,
        reason=reason,
        rule_id=verdict.rule_id,
        boost=verdict.boost,
        rival=_name_rule(counts, verdict.rival) if verdict.rival else None,
        is_significant=significance.is_significant if significance else None,
        explained_by=significance.explained_by if significance else None,
    )


def _name_rule(counts: RuleCounts, rule: Rule, arrow: str = "→") -> NamedRule:
    x, y = (name_side(counts.executor, counts.items, side) for side in rule)
    text = f"{x.text} {arrow} {y.text}".lstrip()
    return NamedRule(text, x.items, x.items_absent, y.items, y.items_absent)
