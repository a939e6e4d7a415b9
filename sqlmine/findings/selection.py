"""Picks the short list that a person is shown first."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log

from sqlglot import exp

from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.findings.covering import select_covering_rules
from sqlmine.rules.context import MiningContext
from sqlmine.settings import Settings
from sqlmine.statistics.significance import add_fisher_test

DEFAULT_FINDINGS = 15
MAX_COMMON_LINES = 2
MAX_MARKER_LINES = 3
UNIVERSAL_SHARE = 0.9
CANDIDATES_PER_FINDING = 60
# Bundles are selected from more candidates than the summary needs.
MAX_BUNDLE_CANDIDATES = 10_000
_BEST_CANDIDATES = (
    "FROM $candidates QUALIFY row_number() OVER (PARTITION BY section ORDER BY rank) <= $max_count"
)


@dataclass(frozen=True)
class Evidence:
    """What the summary is chosen from."""

    # Every assessed rule, named and numbered.
    rules: Table
    # As in queries/statistics/pair_statistics.sql.
    pairs: Table
    substitutes: Relation
    # Items that follow a control.
    markers: Relation


def rank_candidates(context: MiningContext, given: Settings, evidence: Evidence) -> Table:
    """Thresholds that the user gave limit the findings. Those that sqlmine chose do not."""
    executor, statistics = context.executor, context.statistics
    max_count = _count_summary_candidates(given)
    universal_count = ceil(UNIVERSAL_SHARE * statistics.n)
    confidence = given.confidence or Fraction(0)
    rules = load_query(
        "findings/rule_candidates",
        rules=evidence.rules,
        literals=context.literals,
        universal_count=universal_count,
        # Only substitutes tell a choice between items from a difference between customers.
        includes_negative_rules=not (statistics.size_matters and "substitutes" in given.method),
        confidence_numerator=confidence.numerator,
        confidence_denominator=confidence.denominator,
    )
    pair_rules = select_pair_rules(context, given, evidence.pairs, confidence, max_count)
    pairs = load_query(
        "findings/pair_candidates",
        pair_rules=load_query("rules/measures", rules=add_fisher_test(context, pair_rules)),
        substitutes=evidence.substitutes,
        log_alpha=log(given.alpha),
    )
    return executor.materialize(
        context.load_query(
            "findings/candidates",
            rules=rules,
            # A statement of its own, so that it runs while the rules are numbered.
            pairs=executor.materialize(pairs),
            markers=evidence.markers,
            complements=context.complements,
            item_counts=statistics.item_counts,
            max_count=max(max_count, MAX_BUNDLE_CANDIDATES),
        )
    )


def select_pair_rules(
    context: MiningContext, given: Settings, pairs: Table, min_confidence: Fraction, max_count: int
) -> exp.Query:
    has_given_support = given.support is not None or given.min_count is not None
    return load_query(
        "findings/pair_rules",
        pairs=pairs,
        min_pair_count=context.budget.min_count if has_given_support else 1,
        universal_share=UNIVERSAL_SHARE,
        targets=exp.convert([*context.targets]),
        max_count=max_count if given.uses_confidence else 0,
        confidence_numerator=min_confidence.numerator,
        confidence_denominator=min_confidence.denominator,
    )


def choose_findings(
    context: MiningContext, given: Settings, evidence: Evidence, candidates: Table
) -> Table:
    executor, statistics = context.executor, context.statistics
    top = given.top or DEFAULT_FINDINGS
    chosen = select_covering_rules(context, candidates, top) if context.targets else None
    is_covering_list = chosen is not None
    if chosen is None:
        max_count = _count_summary_candidates(given)
        best = executor.materialize(
            build_select(_BEST_CANDIDATES, candidates=candidates, max_count=max_count)
        )
        chosen = load_query("findings/chosen", candidates=best, items=statistics.items, top=top)
    background = context.load_query(
        "findings/background",
        rules=evidence.rules,
        markers=evidence.markers,
        items=statistics.items,
        item_counts=statistics.item_counts,
        universal_count=ceil(UNIVERSAL_SHARE * statistics.n),
        max_common_lines=0 if is_covering_list else MAX_COMMON_LINES,
        max_marker_lines=0 if is_covering_list else MAX_MARKER_LINES,
    )
    return executor.materialize(
        load_query(
            "findings/findings",
            chosen=executor.materialize(chosen),
            background=background,
            items=statistics.items,
        )
    )


def _count_summary_candidates(given: Settings) -> int:
    return max(given.top or 0, DEFAULT_FINDINGS) * CANDIDATES_PER_FINDING
