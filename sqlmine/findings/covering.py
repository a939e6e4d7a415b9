"""Selects a covering list for each --consequent: each rule adds baskets that earlier ones miss."""

from sqlglot import exp

from sqlmine.counting.bitmaps import BitmapFamily
from sqlmine.counting.words import expand_words
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.rules.context import MiningContext

MAX_RULES_PER_TARGET = 2000
# A rule must exceed the confidence of each more general rule by this much.
MIN_IMPROVEMENT = 0.02
# A rule must add this share of the target's baskets.
MIN_ADDED_COVERAGE = 0.005
# Rules that add this share of the target's uncovered baskets precede the others.
PREFERRED_UNCOVERED_SHARE = 0.05

_LITERALS = "SELECT rank, target, len(antecedent) AS length, unnest(antecedent) AS literal FROM $x"
_BITMAP_IDS = "SELECT unnest(antecedent || [target, target + 1]) AS bitmap_id FROM $rules"
_NO_STEPS = "SELECT 0 AS step, 0::BIGINT AS rank, 0 AS target, 0::BIGINT AS added_count LIMIT 0"
_STEP_RANKS = "SELECT rank FROM $steps WHERE step = $step"


def select_covering_rules(context: MiningContext, candidates: Table, top: int) -> exp.Query | None:
    """At most `top` rows of `candidates`, with their `coverage`. None if no rule qualifies.

    The bitmaps stay on the engine. Each step fetches two counts for each rule.
    """
    executor, item_counts = context.executor, context.statistics.item_counts
    rules = executor.materialize(
        load_query(
            "findings/covering_candidates",
            candidates=candidates,
            targets=context.targets,
            max_count=MAX_RULES_PER_TARGET,
            min_improvement=MIN_IMPROVEMENT,
        )
    )
    if not executor.count_rows(rules):
        return None
    rule_bitmaps, uncovered, width = _build_bitmaps(context, rules)
    steps = executor.materialize(build_select(_NO_STEPS))
    selected_count = 0
    for step in range(top):
        counts = load_query(
            "counting/count_bits",
            sets=load_query(
                "findings/covering_gains", rule_bitmaps=rule_bitmaps, uncovered=uncovered
            ),
            group_number=build_expression("bitmap_id % 2"),
        )
        best_rules = load_query(
            "findings/covering_step",
            counts=executor.download_table(expand_words(counts, width)),
            rules=rules,
            steps=steps,
            item_counts=item_counts,
            step=step,
            min_added_coverage=MIN_ADDED_COVERAGE,
            preferred_share=PREFERRED_UNCOVERED_SHARE,
            max_count=top - selected_count,
        )
        executor.append(steps, best_rules)
        step_ranks = build_select(_STEP_RANKS, steps=steps, step=step)
        ranks = [rank for (rank,) in executor.fetch_rows(step_ranks)]
        selected_count += len(ranks)
        if not ranks or selected_count == top:
            break
        remainder = load_query(
            "findings/covering_remainder",
            uncovered=uncovered,
            rule_bitmaps=rule_bitmaps,
            ranks=ranks,
        )
        uncovered = executor.materialize(expand_words(remainder, width))
    if not selected_count:
        return None
    return load_query(
        "findings/covering_list",
        steps=steps,
        rules=rules,
        item_counts=item_counts,
        targets=exp.convert([*context.targets]),
    )


def _build_bitmaps(context: MiningContext, rules: Table) -> tuple[Table, Table, int]:
    """The bitmaps of the antecedents, those of the targets and their negations, and their width."""
    executor, baskets = context.executor, context.statistics.loader.load_all()
    family = BitmapFamily(executor, context.statistics, baskets, is_projected=False, groups=None)
    plan = executor.materialize(build_select(_BITMAP_IDS, rules=rules))
    bitmaps = family.build_bitmaps(plan, build_select("SELECT 0 AS literal WHERE false")).bitmaps
    literals = executor.materialize(build_select(_LITERALS, x=rules))
    antecedents = load_query("findings/covering_bitmaps", literals=literals, bitmaps=bitmaps)
    targets = build_select(
        "SELECT bitmap_id, block, word AS word FROM $bitmaps WHERE bitmap_id IN ($literals)",
        bitmaps=bitmaps,
        literals=[*context.targets, *(target + 1 for target in context.targets)],
    )
    return (
        executor.materialize(expand_words(antecedents, family.width)),
        executor.materialize(expand_words(targets, family.width)),
        family.width,
    )
