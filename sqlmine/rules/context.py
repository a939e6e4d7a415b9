"""The inputs that all stages after item counting share."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from sqlglot import exp

from sqlmine.counting.counter import SupportCounter
from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import Binding, build_expression, list_parameters, load_query
from sqlmine.engines.table import Table
from sqlmine.itemsets.budget import Budget
from sqlmine.settings import Settings

# Automatic thresholds leave a method this many rules for each basket, within the bounds below.
AUTO_RULES_PER_BASKET = 100
MIN_AUTO_RULE_LIMIT = 10_000
MAX_AUTO_RULE_LIMIT = 200_000
MAX_RULE_LIMIT_AT_GIVEN_SUPPORT = 1_000_000


@dataclass(frozen=True)
class MiningContext:
    counter: SupportCounter
    settings: Settings
    budget: Budget
    progress: Callable[[str], None]
    # The frequent literals.
    literals: Table
    # Pairs of items of which one is the absence of the other.
    complements: Table
    # The literals that --consequent names.
    targets: tuple[int, ...]
    # Whether a value of a column, such as colour=red, is negated.
    negates_values: bool
    # The numbers of items and of negated items, frequent or not.
    item_count: int
    negation_count: int

    @property
    def executor(self) -> Executor:
        return self.counter.executor

    @property
    def statistics(self) -> DatasetStatistics:
        return self.counter.statistics

    @property
    def max_auto_rules(self) -> int:
        """The most boost or CPIR rules that an automatic threshold may leave."""
        cap = MAX_AUTO_RULE_LIMIT if self.budget.is_adaptive else MAX_RULE_LIMIT_AT_GIVEN_SUPPORT
        return min(max(AUTO_RULES_PER_BASKET * self.statistics.n, MIN_AUTO_RULE_LIMIT), cap)

    def load_query(self, path: str, /, **bindings: Binding) -> exp.Query:
        """Also binds the run's scalars that the file names: n, min_count and the thresholds.

        A threshold is exact, as `$boost_numerator / $boost_denominator`.
        """
        n = self.statistics.n
        scalars: dict[str, Binding] = {"n": n, "min_count": self.budget.min_count}
        for name in ("support", "confidence", "boost", "interest", "cpir", "alpha"):
            value = getattr(self.settings, name)
            value = Fraction(self.budget.min_count, n) if value is None else value
            scalars[f"{name}_numerator"] = value.numerator
            scalars[f"{name}_denominator"] = value.denominator
        named = {name: scalars[name] for name in scalars.keys() & list_parameters(path)}
        return load_query(path, **named | bindings)

    def build_target_condition(self, literal: str = "literal") -> exp.Expr | None:
        if not self.targets:
            return None
        return build_expression(
            "$literal IN ($targets)", literal=build_expression(literal), targets=self.targets
        )

    def build_consequent_condition(self) -> exp.Expr:
        """True of the rows of `splits` that --consequent allows."""
        allowed = self.build_target_condition("splits.consequent[1]")
        if allowed is None:
            return exp.true()
        return build_expression("len(splits.consequent) = 1 AND $allowed", allowed=allowed)


@dataclass(frozen=True)
class MinedRules:
    # In the columns of queries/rules/no_rules.sql.
    rules: Table
    # How many sets and rules each filter left.
    funnel: dict[str, int]
