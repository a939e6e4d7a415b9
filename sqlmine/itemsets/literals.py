"""Chooses the literals to search: the frequent items, and the negations asked for."""

from dataclasses import dataclass

from sqlglot import exp

from sqlmine.counting.counter import SupportCounter
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Table


@dataclass(frozen=True)
class FrequentLiterals:
    literals: Table
    # Pairs of items of which one is the absence of the other.
    complements: Table


def choose_literals(
    counter: SupportCounter, min_count: int, is_negated: exp.Expr
) -> FrequentLiterals:
    executor, statistics = counter.executor, counter.statistics
    inputs = {"items": statistics.items, "item_counts": statistics.item_counts}
    complements = executor.materialize(
        load_query("itemsets/complements", min_count=min_count, **inputs)
    )
    if executor.count_rows(complements):
        complements = executor.materialize(
            build_select(
                "FROM $complements SEMI JOIN $counted USING (literals, count)",
                complements=complements,
                counted=counter.ensure_counted(complements),
            )
        )
    literals = executor.materialize(
        load_query(
            "itemsets/literals",
            complements=complements,
            min_count=min_count,
            is_negated=is_negated,
            **inputs,
        )
    )
    counter.negations = build_select(
        "SELECT literal FROM $literals WHERE absent", literals=literals
    )
    return FrequentLiterals(literals, complements)
