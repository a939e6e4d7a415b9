"""B*, implications and simple rules, filtered by closure-based confidence boost."""

from dataclasses import dataclass, replace

from sqlglot import exp

from sqlmine.engines.sql import Binding, build_select, load_query, select_all, union_all
from sqlmine.engines.table import Relation, Table
from sqlmine.errors import LimitError
from sqlmine.itemsets.budget import ROWS_PER_CANDIDATE, check_row_count
from sqlmine.itemsets.closed import ClosedItemsets
from sqlmine.itemsets.generators import Generators
from sqlmine.rules.context import MinedRules, MiningContext

# The funnel counts all of B* if the support is automatic or the lattice is small, within a budget.
BASIS_COUNT_LIMIT = 100_000
MAX_SETS_TO_COUNT_BASIS = 4000
# With more candidate rules than this, a first pass prunes by the immediate subsets.
MAX_RULES_IN_ONE_PASS = 3000
FEWER_RULES = "Raise --confidence, --boost or --support"


@dataclass(frozen=True)
class _Lattice:
    context: MiningContext
    found: Generators
    closures: Table


def mine_boost_rules(
    context: MiningContext, found: Generators, closed: ClosedItemsets
) -> MinedRules:
    executor, lattice = context.executor, _Lattice(context, found, closed.closures)
    funnel = {"closed_sets": executor.count_rows(closed.closed_sets)}
    inputs = {"generator_extensions": found.extensions, "generators": found.generators}
    generator_edges = load_query("rules/generator_edges", generator_extensions=found.extensions)
    simple = context.load_query("rules/simple", targets=found.targets, **inputs)
    if context.targets or context.settings.max_length:
        novel_rules = _filter_by_boost(lattice, simple, generator_edges)
    else:
        implications = context.load_query("rules/implications", **inputs)
        generator_rules = executor.materialize(union_all([implications, simple]))
        edges = executor.materialize(
            load_query(
                "itemsets/edges", generator_extensions=found.extensions, closures=closed.closures
            )
        )
        if context.budget.is_adaptive or funnel["closed_sets"] <= MAX_SETS_TO_COUNT_BASIS:
            funnel |= _count_basis(lattice, edges)
        basis = _find_basis(lattice, edges, executor.planner.use_boost_bounds)
        partial_rules = _filter_by_boost(lattice, basis, edges)
        rules = executor.materialize(
            union_all([partial_rules, _filter_by_boost(lattice, generator_rules, generator_edges)])
        )
        signatures = _add_signatures(
            lattice, build_select("SELECT node AS id FROM $rules", rules=rules)
        )
        novel_rules = executor.materialize(
            load_query("rules/uncovered", novel_rules=rules, signatures=signatures)
        )
    expanded = _expand_rules(lattice, novel_rules)
    return MinedRules(expanded, funnel | {"novel_rules": executor.count_rows(expanded)})


def _count_basis(lattice: _Lattice, edges: Table) -> dict[str, int]:
    """The size of B* with no bound on boost, unless that exceeds BASIS_COUNT_LIMIT."""
    context = lattice.context
    limited = replace(context, budget=replace(context.budget, limit=BASIS_COUNT_LIMIT))
    try:
        basis = _find_basis(replace(lattice, context=limited), edges, use_bounds=False)
    except LimitError:
        return {}
    size = build_select("SELECT count(*) FROM $basis", basis=basis)
    return {"basis_rules": context.executor.fetch_value(size)}


def _find_basis(lattice: _Lattice, edges: Table, use_bounds: bool) -> exp.Query:
    context, executor = lattice.context, lattice.context.executor
    context.progress("Finding the basis")
    inputs: dict[str, Binding] = {"edges": edges, "closures": lattice.closures}
    if not use_bounds:
        inputs["boost_numerator"] = 0
    bounds = executor.materialize(context.load_query("rules/basis_bounds", **inputs))
    pair_count = build_select(
        "SELECT count_if(can_be_antecedent) * count_if(can_be_union) FROM $bounds", bounds=bounds
    )
    if executor.fetch_value(pair_count) <= executor.planner.max_containment_tests:
        sets = build_select(
            "SELECT id FROM $bounds WHERE can_be_antecedent OR can_be_union", bounds=bounds
        )
        pairs = load_query(
            "rules/contained_pairs", bounds=bounds, signatures=_add_signatures(lattice, sets)
        )
    else:
        pairs = context.load_query("rules/confident_pairs", bounds=bounds, edges=edges)
    confident_pairs = context.budget.materialize(pairs, "confident rules", FEWER_RULES)
    return context.load_query(
        "rules/basis", confident_pairs=confident_pairs, bounds=bounds, **inputs
    )


def _add_signatures(lattice: _Lattice, sets: exp.Query) -> exp.Query:
    return load_query("itemsets/signatures", closures=lattice.closures, sets=sets)


def _filter_by_boost(lattice: _Lattice, rules: Relation, edges: Relation) -> Table:
    """The rules with enough boost, against the subsets that are reachable by `edges`."""
    context, executor, found = lattice.context, lattice.context.executor, lattice.found
    context.progress("Measuring boost")
    if context.negates_values:
        rules = load_query(
            "rules/without_structure",
            rules=rules,
            generators=found.generators,
            items=context.statistics.items,
        )
    candidates = executor.materialize(
        build_select("SELECT row_number() OVER () AS id, * FROM $rules", rules=rules)
    )
    is_large = executor.count_rows(candidates) > MAX_RULES_IN_ONE_PASS
    with executor.keep_join_order():
        for all_subsets in (False, True) if is_large else (True,):
            rivals = load_query(
                "rules/rivals", candidate_rules=candidates, edges=edges, all_subsets=all_subsets
            )
            boosted = context.load_query(
                "rules/boost",
                candidate_rules=candidates,
                rivals=context.budget.materialize(rivals, "rival rules", FEWER_RULES),
                generators=found.generators,
                generator_extensions=found.extensions,
            )
            candidates = executor.materialize(boosted)
    return candidates


def _expand_rules(lattice: _Lattice, novel_rules: Table) -> Table:
    """Replaces ids by lists of literals, and representatives by their equivalent items."""
    context, found = lattice.context, lattice.found
    generators: Relation = load_query(
        "rules/antecedent_generators",
        novel_rules=novel_rules,
        closures=lattice.closures,
        generators=found.generators,
    )
    if found.equivalent_items:
        generators = _expand_generators(context, generators, found.equivalent_items)
    rules = build_select(
        "SELECT * EXCLUDE (consequent), consequent AS literals FROM $rules", rules=novel_rules
    )
    closed = build_select(
        "SELECT id, literals FROM $closures WHERE id IN (SELECT node FROM $rules)",
        closures=lattice.closures,
        rules=novel_rules,
    )
    expanded = context.load_query(
        "rules/boost_rules",
        rules=found.add_equivalent_items(rules),
        closed=found.add_equivalent_items(closed),
        antecedent_generators=context.executor.materialize(select_all(generators)),
        targets=found.targets,
    )
    budget = context.budget
    if budget.is_adaptive:
        budget = replace(budget, limit=min(budget.limit, context.max_auto_rules))
    return budget.materialize(expanded, "rules", FEWER_RULES, ROWS_PER_CANDIDATE)


def _expand_generators(
    context: MiningContext, generators: Relation, equivalents: Table
) -> exp.Query:
    """Every choice of one equivalent item for each literal, which is counted before it is made."""
    executor, budget = context.executor, context.budget
    inputs = {
        "generators": executor.materialize(select_all(generators)),
        "equivalent_items": equivalents,
    }
    check_row_count(
        executor.fetch_value(load_query("rules/expansion_forecast", **inputs)),
        min(budget.limit, context.max_auto_rules) if budget.is_adaptive else budget.limit,
        "antecedents, since many items are in exactly the same baskets",
    )
    return load_query("rules/equivalent_generators", **inputs)
