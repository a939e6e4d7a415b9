"""Computes the closure of each minimal generator."""

from dataclasses import dataclass

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.itemsets.generators import Generators


@dataclass(frozen=True)
class ClosedItemsets:
    # A row for each minimal generator, with its closure.
    closures: Table
    closed_sets: Table


def compute_closures(executor: Executor, found: Generators, is_targeted: bool) -> ClosedItemsets:
    """A targeted search knows only the closures that reach a target."""
    closures = executor.materialize(
        load_query(
            "itemsets/closures", generators=found.generators, generator_extensions=found.extensions
        )
    )
    is_known = build_expression("true")
    if is_targeted:
        reaching = load_query(
            "itemsets/generators_reaching_targets",
            generator_extensions=found.extensions,
            targets=found.targets,
        )
        is_known = build_expression("id IN (FROM $reaching)", reaching=reaching)
    closed = build_select(
        "SELECT literals, count FROM $closures WHERE id = closed_id AND $is_known",
        closures=closures,
        is_known=is_known,
    )
    return ClosedItemsets(closures, executor.materialize(found.add_equivalent_items(closed)))
