"""Automatic confidence: the highest round value that enough strong pairs reach."""

from dataclasses import replace
from fractions import Fraction

from sqlglot import exp

from sqlmine.itemsets.generators import Generators
from sqlmine.itemsets.thresholds import choose_interest, round_support
from sqlmine.rules.context import MiningContext
from sqlmine.settings import Settings

# A strong pair has at least this multiple of the count that is expected from basket sizes.
STRONG_PAIR_MARGIN = 1.25
CONFIDENCE_PERCENTS = [80, 70, 60, 50, 40, 30, 20, 10]
FALLBACK_PERCENT = 50
# Several pairs merge into one finding, and some fail the tests.
PAIRS_PER_FINDING = 3


def resolve_thresholds(context: MiningContext, found: Generators, finding_count: int) -> Settings:
    """The settings, with every threshold that the methods need filled in."""
    settings, n, min_count = context.settings, context.statistics.n, context.budget.min_count
    if context.budget.is_adaptive:
        settings = replace(settings, support=round_support(min_count, n))
    if settings.confidence is None and settings.uses_confidence:
        settings = replace(settings, confidence=_choose_confidence(context, found, finding_count))
    if "cpir" in settings.method:
        settings = replace(settings, interest=choose_interest(settings, min_count, n))
    return settings


def _choose_confidence(context: MiningContext, found: Generators, finding_count: int) -> Fraction:
    thresholds = context.executor.fetch_rows(
        context.load_query(
            "rules/confidence_thresholds",
            generator_extensions=found.extensions,
            literals=found.literals,
            targets=found.targets,
            chance_lift=max(context.statistics.chance_lift, 1) * STRONG_PAIR_MARGIN,
            percents=exp.convert(CONFIDENCE_PERCENTS),
        )
    )
    # Below the base rate, nearly every rule is confident.
    pairs = {
        percent: pair_count
        for percent, pair_count, base_rate in thresholds
        if percent >= min(100 * base_rate, CONFIDENCE_PERCENTS[0])
    }
    required = min(finding_count * PAIRS_PER_FINDING, max(pairs.values()))
    if not required:
        return Fraction(max(FALLBACK_PERCENT, min(pairs)), 100)
    return Fraction(max(percent for percent, count in pairs.items() if count >= required), 100)
