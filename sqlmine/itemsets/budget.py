"""Bounds the work of a run by counts of candidates and rows, never by elapsed time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.engines.table import Table
from sqlmine.errors import LimitError

# From a list of minimum counts to a query of (min_count, cost) rows, in ascending order.
Forecast = Callable[[exp.Expr], exp.Query]
# A row of a rule table costs about a tenth of a counted candidate.
ROWS_PER_CANDIDATE = 10
# A split of an itemset holds three lists, and costs this many such rows.
SPLIT_WEIGHT = 5
# With automatic support, the most candidates of one level.
CANDIDATES_PER_LEVEL = 30_000
# A level may take at most 1/EXPECTED_LEVELS of --max-candidates.
EXPECTED_LEVELS = 30
# Pairs need no subset check and no prefix, so their level may be this many times larger.
PAIR_LEVEL_FACTOR = 12


class BudgetExceededError(LimitError):
    def __init__(self, max_rows: int, what: str, fix: str) -> None:
        self.max_rows, self.what = max_rows, what
        super().__init__(
            f"The search needs more than {max_rows:,} {what}, so it was not run. {fix}. "
            "To run it as it is, raise --max-candidates."
        )


def check_row_count(row_count: int, max_rows: int, what: str, fix: str = "Raise --support") -> None:
    if row_count > max_rows:
        raise BudgetExceededError(max_rows, what, fix)


@dataclass
class Budget:
    """Refuses work past `limit` candidates. If adaptive, it first raises `min_count`."""

    executor: Executor
    min_count: int
    limit: int
    # The values that `min_count` may take, ascending. Empty if the user gave the support.
    support_thresholds: Sequence[int] = ()
    spent: int = 0

    @property
    def is_adaptive(self) -> bool:
        return bool(self.support_thresholds)

    def get_level_limit(self, length: int) -> int:
        """The most candidates of `length` literals that automatic support allows."""
        limit = min(CANDIDATES_PER_LEVEL, self.limit // EXPECTED_LEVELS)
        return limit * PAIR_LEVEL_FACTOR if length == 2 else limit

    def get_row_limit(self, weight: int = 1) -> int:
        return self.limit * ROWS_PER_CANDIDATE // weight

    def has_room(self, candidate_count: int, length: int) -> bool:
        fits_level = not self.is_adaptive or candidate_count <= self.get_level_limit(length)
        return fits_level and self.spent + candidate_count <= self.limit

    def raise_min_count(self, forecast: Forecast, max_cost: int) -> int:
        """Moves to the lowest threshold within `max_cost`, or the highest. Returns its cost."""
        higher = (count for count in self.support_thresholds if count > self.min_count)
        costs = self.executor.fetch_rows(forecast(exp.convert([self.min_count, *higher])))
        self.min_count, cost = next((row for row in costs if row[1] <= max_cost), costs[-1])
        return int(cost)

    def admit_level(self, forecast: Forecast, length: int) -> int:
        """Raises `min_count` until the level fits, or refuses it. Returns its forecast size."""
        candidate_count = self.raise_min_count(forecast, self.get_level_limit(length))
        self._check_total(self.spent + candidate_count)
        return candidate_count

    def charge_candidates(self, candidate_count: int) -> None:
        self.spent += candidate_count
        self._check_total(self.spent)

    @contextmanager
    def fix_min_count(self, min_count: int) -> Iterator["Budget"]:
        """A non-adaptive budget at `min_count`. This one is charged for its candidates."""
        fixed = Budget(self.executor, min_count, self.limit, spent=self.spent)
        yield fixed
        self.spent = fixed.spent

    def materialize(self, rows: exp.Query, what: str, fix: str, weight: int = 1) -> Table:
        """Stops and refuses once the table has more than `get_row_limit(weight)` rows."""
        max_rows = self.get_row_limit(weight)
        capped = select_all(rows).limit(max_rows + 1, copy=False)
        capped.meta.update(rows.meta)
        table = self.executor.materialize(capped)
        check_row_count(self.executor.count_rows(table), max_rows, what, fix)
        return table

    def _check_total(self, candidate_count: int) -> None:
        check_row_count(candidate_count, self.limit, "candidate sets")
