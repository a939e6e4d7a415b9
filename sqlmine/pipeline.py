"""From encoded baskets to the tables that the store keeps, one stage after another."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, union_all
from sqlmine.engines.table import Relation
from sqlmine.findings.bundle_selection import find_bundles, select_itemsets
from sqlmine.findings.bundles import propose_bundles
from sqlmine.findings.empty_summary import explain_empty_summary
from sqlmine.findings.item_pairs import find_item_pairs, find_strongest_partners
from sqlmine.findings.naming import name_rules, number_rules
from sqlmine.findings.notes import describe_chosen_settings
from sqlmine.findings.selection import DEFAULT_FINDINGS, Evidence, choose_findings, rank_candidates
from sqlmine.findings.substitutes import find_substitutes
from sqlmine.findings.trends import find_trends
from sqlmine.rules.mining import mine_rules
from sqlmine.settings import Settings
from sqlmine.statistics.model import find_marker_items, fit_null_model
from sqlmine.statistics.significance import add_fisher_test, assess_associations
from sqlmine.transactions.encoding import EncodedBaskets


@dataclass
class StageTimer:
    executor: Executor
    seconds: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def time_stage(self, name: str) -> Iterator[None]:
        start = perf_counter()
        try:
            yield
            self.executor.wait()
        finally:
            self.seconds[name] = round(self.seconds.get(name, 0) + perf_counter() - start, 3)


@dataclass(frozen=True)
class MiningResult:
    # The rows of each stored table but `runs`, by its name.
    tables: dict[str, Relation]
    settings: Settings
    min_count: int
    funnel: dict[str, int]
    notes: list[str]
    # The names of what the findings are adjusted for.
    controls: tuple[str, ...]


def mine_baskets(
    executor: Executor,
    baskets: EncodedBaskets,
    given: Settings,
    progress: Callable[[str], None],
    timer: StageTimer,
) -> MiningResult:
    finding_count = given.top or DEFAULT_FINDINGS
    mined = mine_rules(executor, baskets, given, finding_count, progress, timer.time_stage)
    context = mined.context
    with timer.time_stage("significance"):
        progress("Testing significance")
        model = fit_null_model(context.counter, baskets.context, context.budget.min_count)
        proposals = propose_bundles(context, model, union_all(mined.rules), finding_count)
        tested = add_fisher_test(context, union_all([*mined.rules, *proposals]))
        named = name_rules(executor, baskets.items, tested, mined.itemsets_of_interest)
        # Queued early, so that it runs concurrently with the significance tests.
        partners = find_strongest_partners(context, model)
        assessment = assess_associations(context, model, named.rules)
        rules = number_rules(executor, assessment.rules)
        substitutes = find_substitutes(context, model, assessment.pairs)
        item_pairs = find_item_pairs(context, model, partners, assessment.pairs, substitutes)
        evidence = Evidence(rules, assessment.pairs, substitutes, find_marker_items(model))
        candidates = rank_candidates(context, given, evidence)
        itemsets = select_itemsets(context, given, evidence, candidates)
        findings = choose_findings(context, given, evidence, candidates)
    with timer.time_stage("bundles"):
        bundles = find_bundles(model, itemsets, findings)
        trends = find_trends(context, model, bundles)
    notes = describe_chosen_settings(context, given)
    notes += explain_empty_summary(context, given, model, evidence, findings)
    tables: dict[str, Relation] = {
        "items": baskets.items,
        "item_counts": context.statistics.item_counts,
        "literals": context.literals,
        "closed_sets": mined.closed_sets,
        "rules": load_query("findings/rules", named=rules),
        "cpir_rules": load_query("findings/cpir_rules", named=rules),
        "itemsets_of_interest": named.itemsets_of_interest,
        "substitutes": substitutes,
        "item_pairs": item_pairs,
        "bundles": bundles.rows,
        "trends": trends,
        "findings": findings,
    }
    return MiningResult(
        tables=tables,
        settings=context.settings,
        min_count=context.budget.min_count,
        funnel=mined.funnel | {"candidates": context.budget.spent},
        notes=notes,
        controls=model.applied_controls,
    )
