"""The round values that automatic support and interest may take."""

from fractions import Fraction
from math import ceil

from sqlmine.engines.executor import Executor
from sqlmine.itemsets.budget import Budget
from sqlmine.settings import Settings

_PER_MILLE = "1 2 3 5 10 15 20 30 50 70 100 150 200 250 300 400 500 600 700 800 900 950 990 1000"
SUPPORT_THRESHOLDS = [Fraction(int(each), 1000) for each in _PER_MILLE.split()]
# Automatic support starts at this count, or lower with fewer than 500 baskets.
MIN_AUTO_COUNT = 10
MAX_INITIAL_INTEREST = Fraction(5, 100)


def compute_min_count(support: Fraction, n: int) -> int:
    return max(ceil(support * n), 1)


def create_budget(executor: Executor, settings: Settings, n: int, lowest_count: int = 0) -> Budget:
    """Without a support in `settings`, the budget is adaptive from `lowest_count` upward."""
    if settings.min_count is not None:
        return Budget(executor, settings.min_count, settings.max_candidates)
    if settings.support is not None:
        return Budget(executor, compute_min_count(settings.support, n), settings.max_candidates)
    first_count = min(max(lowest_count, min(MIN_AUTO_COUNT, max(n // 50, 2))), n)
    counts = {compute_min_count(support, n) for support in SUPPORT_THRESHOLDS}
    thresholds = sorted(count for count in counts if count >= first_count)
    return Budget(executor, thresholds[0], settings.max_candidates, thresholds)


def round_support(min_count: int, n: int) -> Fraction:
    """The highest round support whose minimum count is `min_count`."""
    return max(each for each in SUPPORT_THRESHOLDS if compute_min_count(each, n) == min_count)


def choose_interest(settings: Settings, min_count: int, n: int) -> Fraction:
    """The support, so that CPIR needs no rarer sets. It is capped, as interest is at most 1/4."""
    if settings.interest is not None:
        return settings.interest
    return min(settings.support or Fraction(min_count, n), MAX_INITIAL_INTEREST)
