"""Runs the itemset search and each rule method, at thresholds that fit the budget."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from math import ceil, comb

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation
from sqlmine.errors import LimitError
from sqlmine.itemsets.budget import BudgetExceededError, check_row_count
from sqlmine.itemsets.closed import compute_closures
from sqlmine.itemsets.generators import Generators
from sqlmine.itemsets.thresholds import create_budget
from sqlmine.rules.boost import mine_boost_rules
from sqlmine.rules.classic import mine_classic_rules
from sqlmine.rules.context import MiningContext
from sqlmine.rules.cpir import CpirRules, mine_bounded_cpir_rules, mine_cpir_rules
from sqlmine.rules.search import count_items, search_generators
from sqlmine.rules.thresholds import resolve_thresholds
from sqlmine.settings import DEFAULT_CPIR_LENGTH, Settings, format_flag
from sqlmine.transactions.encoding import EncodedBaskets

_NO_SETS = "SELECT []::INTEGER[] AS literals, 0::BIGINT AS count, true AS frequent LIMIT 0"
_COUNT_PRESENT = "SELECT count(*) FROM $literals WHERE NOT absent"
FEWER_ITEMS = "No support fits. Mine fewer items, with --category, --ignore or --negate none"


@dataclass(frozen=True)
class RuleTables:
    # Its settings, minimum count and literals are the final ones.
    context: MiningContext
    # The rules of each method, in the columns of queries/rules/no_rules.sql.
    rules: tuple[Relation, ...]
    closed_sets: Relation
    itemsets_of_interest: Relation
    funnel: dict[str, int]


def mine_rules(
    executor: Executor,
    baskets: EncodedBaskets,
    given: Settings,
    finding_count: int,
    progress: Callable[[str], None],
    time_stage: Callable[[str], AbstractContextManager[None]],
) -> RuleTables:
    """Raises LimitError, with settings that were verified to work, if `given` does not fit."""
    miner = _Miner(executor, baskets, finding_count, progress, time_stage)
    try:
        return miner.mine(given)
    except BudgetExceededError as error:
        # The traceback would keep the tables of the refused search alive.
        max_rows, what = error.max_rows, error.what
    raise BudgetExceededError(max_rows, what, miner.find_advice(given))


@dataclass(frozen=True)
class _Miner:
    executor: Executor
    baskets: EncodedBaskets
    finding_count: int
    progress: Callable[[str], None]
    time_stage: Callable[[str], AbstractContextManager[None]]

    def mine(self, settings: Settings, first_count: int = 0) -> RuleTables:
        """Repeats the stages at a higher automatic support until none exceeds its limit.

        The length of the rules is limited only where no support gives a useful result.
        """
        n, lowest_count = self.baskets.basket_count, first_count
        while True:
            with self.time_stage("counting"):
                context = count_items(
                    self.executor, self.baskets, settings, self.progress, lowest_count
                )
            budget = context.budget
            try:
                with self.time_stage("lattice"):
                    found = search_generators(context)
                if not _has_only_negations(context, found):
                    with self.time_stage("rules"):
                        return _run_methods(context, found, self.finding_count)
                settings = replace(settings, max_length=_choose_max_length(context))
            except BudgetExceededError:
                if budget.is_adaptive and budget.min_count < n:
                    lowest_count = budget.min_count + ceil(min(budget.min_count / 2, n / 10))
                elif budget.is_adaptive and settings.max_length is None:
                    settings, lowest_count = replace(settings, max_length=2), first_count
                else:
                    raise

    def find_advice(self, given: Settings) -> str:
        """Mines again with automatic thresholds, and names those that differ from `given`."""
        automatic = replace(given, support=None, min_count=None, interest=None)
        if given.max_cpir_length >= DEFAULT_CPIR_LENGTH:
            automatic = replace(automatic, cpir_length=None)
        if automatic == given:
            return FEWER_ITEMS
        self.progress("Over the limit: finding settings that fit")
        min_count = create_budget(self.executor, given, self.baskets.basket_count).min_count
        try:
            chosen = self.mine(automatic, min_count).context.settings.to_options()
        except LimitError:
            return FEWER_ITEMS
        before = given.to_options()
        names = ["support", "max_length"]
        if given.interest is not None:
            names.append("interest")
        if given.interest is not None or given.cpir_length is not None:
            names.append("cpir_length")
        flags = [
            f"{format_flag(name)} {chosen[name]}" for name in names if chosen[name] != before[name]
        ]
        replaced = "" if given.min_count is None else " in place of --min-count"
        return f"It fits with {' '.join(flags)}{replaced}" if flags else FEWER_ITEMS


def _has_only_negations(context: MiningContext, found: Generators) -> bool:
    """Whether sets of negations drove an automatic support above the items that are present."""
    if not context.budget.is_adaptive or not context.negation_count:
        return False
    if context.budget.min_count == context.budget.support_thresholds[0]:
        return False
    before, after = (
        context.executor.fetch_value(build_select(_COUNT_PRESENT, literals=literals))
        for literals in (context.literals, found.literals)
    )
    return bool(after < 2 <= before)


def _choose_max_length(context: MiningContext) -> int:
    """A length at which the negations fit. Raises LimitError if one is in force already."""
    if max_length := context.settings.max_length:
        shorter = "set --max-length 2, " if max_length > 2 else ""
        raise LimitError(
            f"With {context.negation_count:,} negated items, the search fits only at a support "
            f"that leaves no two items frequent. Negate fewer with --negate-item, {shorter}"
            "or mine broader items with --category."
        )
    triple_count = comb(context.executor.count_rows(context.literals), 3)
    return 3 if triple_count <= context.budget.get_level_limit(3) else 2


def _run_methods(context: MiningContext, found: Generators, finding_count: int) -> RuleTables:
    """Classic and CPIR run before boost, as they can be refused before most of their work."""
    given, settings = context.settings, resolve_thresholds(context, found, finding_count)
    context = replace(context, settings=settings, literals=found.literals)
    funnel: dict[str, int] = {}
    rules: list[Relation] = [load_query("rules/no_rules")]
    closed_sets: Relation = build_select(_NO_SETS)
    itemsets_of_interest: Relation = build_select(_NO_SETS)
    if "classic" in given.method:
        classic = mine_classic_rules(context)
        funnel |= classic.funnel
        rules.append(classic.rules)
    if "cpir" in given.method:
        cpir = _mine_cpir(context, is_interest_given=given.interest is not None)
        context = replace(context, settings=cpir.settings)
        itemsets_of_interest = cpir.itemsets_of_interest
        rules.append(cpir.rules)
    if "boost" in given.method:
        closed = compute_closures(context.executor, found, is_targeted=bool(context.targets))
        boost = mine_boost_rules(context, found, closed)
        closed_sets = closed.closed_sets
        funnel |= boost.funnel
        rules.append(boost.rules)
    return RuleTables(context, tuple(rules), closed_sets, itemsets_of_interest, funnel)


def _mine_cpir(context: MiningContext, is_interest_given: bool) -> CpirRules:
    found = mine_cpir_rules(context) if is_interest_given else mine_bounded_cpir_rules(context)
    if context.budget.is_adaptive:
        rule_count = context.executor.count_rows(found.rules)
        check_row_count(rule_count, context.max_auto_rules, "CPIR rules")
    return found
