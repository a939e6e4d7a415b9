"""Puts the user's names on the mined rules, and numbers them."""

from dataclasses import dataclass

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.engines.table import Relation, Table


@dataclass(frozen=True)
class NamedRules:
    # The rules of every method, with their measures and a temporary `id`.
    rules: Table
    itemsets_of_interest: Relation


def name_rules(executor: Executor, items: Table, rules: Relation, itemsets: Relation) -> NamedRules:
    numbered = executor.materialize(
        build_select("SELECT row_number() OVER () AS id, * FROM $rules", rules=rules)
    )
    sets = load_query("findings/sets_to_name", tested=numbered, itemsets_of_interest=itemsets)
    phrases = executor.materialize(load_query("findings/phrases", sets=sets, items=items))
    measures = load_query("rules/measures", rules=numbered)
    return NamedRules(
        executor.materialize(load_query("findings/named", rules=measures, phrases=phrases)),
        build_select(
            "SELECT items, count, frequent FROM $itemsets JOIN $phrases USING (literals)",
            itemsets=itemsets,
            phrases=phrases,
        ),
    )


def number_rules(executor: Executor, assessed: Relation) -> Table:
    return executor.materialize(load_query("findings/numbered_rules", rules=assessed))
