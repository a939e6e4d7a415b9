"""What the source says of one rule: its 2×2 table, its measures and its exceptions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlglot import exp

from sqlmine.analysis.literals import Rule, build_literal_list, name_side
from sqlmine.analysis.source import ReopenedSource, RestoredRun, encode_rules, is_constrained
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.itemsets.negation import build_negation_condition
from sqlmine.readers.source import Source
from sqlmine.store.record import RunRecord
from sqlmine.store.rows import Rows
from sqlmine.transactions.raw_lines import (
    ItemNames,
    build_basket_items,
    build_purchases,
    build_source_key,
)


@dataclass(frozen=True)
class RuleCounts:
    """What a stored run and its source say of one rule."""

    executor: Executor
    record: RunRecord
    items: Table
    literals: Table
    closed_sets: Table
    rule_literals: Table
    # A row for each literal of the rule.
    literal_masks: Table
    # A row for each combination of those literals, with its baskets.
    patterns: Table
    # A row for each item that may make an exception to the rule.
    conditional_counts: Table

    def fetch_counts(self, only_known: bool = False) -> tuple[int, ...]:
        """count, antecedent_count, consequent_count and n."""
        return self.executor.fetch_rows(build_contingency_table(self.patterns, only_known))[0]


def count_rule(
    executor: Executor,
    restored: RestoredRun,
    literals: Table,
    closed_sets: Table,
    reopened: ReopenedSource,
    rule: Rule,
) -> RuleCounts:
    """Of order lines, it reads only the items and baskets involved."""
    record, run_items, source = restored.record, restored.items, reopened.source
    item_ids = [literal // 2 for literal in rule.literals]
    item_bits = executor.materialize(
        load_query("analysis/item_bits", run_items=run_items, items=item_ids)
    )
    sides = {name: build_literal_list(getattr(rule, name)) for name in Rule._fields}
    inputs = {"run_items": run_items, "item_bits": item_bits}
    literal_masks = executor.materialize(
        load_query(
            "analysis/literal_masks",
            literals=build_literal_list(rule.literals),
            antecedent=sides["antecedent"],
            **inputs,
        )
    )
    [side_masks] = Rows.fetch(
        executor, load_query("analysis/side_masks", literal_masks=literal_masks)
    ).records()
    read_lines: Callable[[ItemNames], exp.Query]
    is_direct = (
        source.layout == "lines"
        and "lookalike_lines" not in record.load_report
        and not reopened.has_changed
    )
    if is_direct:
        n, read_lines = (
            record.basket_count,
            partial(_read_unit_weight_lines, build_purchases, source),
        )
    else:
        n, read_lines = _encode_numbered(executor, reopened)
    rule_item_lines = read_lines(
        _fetch_item_names(
            executor, build_select("SELECT item FROM $item_bits", item_bits=item_bits)
        )
    )
    basket_bitmasks = executor.materialize(
        load_query("analysis/basket_bitmasks", lines=rule_item_lines, item_bits=item_bits)
    )
    bitmask_counts = executor.download_table(
        load_query("analysis/bitmask_counts", basket_bitmasks=basket_bitmasks)
    )
    patterns = executor.materialize(
        load_query(
            "analysis/patterns", bitmask_counts=bitmask_counts, literal_masks=literal_masks, n=n
        )
    )
    is_complete = "boost" in record.settings.method and not is_constrained(record)
    exception_items = load_query(
        "analysis/exception_items",
        closed_sets=closed_sets,
        is_complete=is_complete and not reopened.has_changed,
        known=build_contingency_table(patterns, only_known=True),
        min_count=record.min_count,
        **sides | inputs,
    )
    if is_direct:
        required_bits = side_masks["antecedent_bits"]
        read_lines = partial(
            _read_unit_weight_lines,
            build_basket_items,
            _filter_baskets(source, basket_bitmasks, required_bits) if required_bits else source,
        )
    conditional_counts = executor.download_table(
        load_query(
            "analysis/conditional_counts",
            lines=read_lines(_fetch_item_names(executor, exception_items)),
            basket_bitmasks=basket_bitmasks,
            **side_masks,
        )
    )
    rule_literals = encode_rules(executor, restored, run_items)
    return RuleCounts(
        executor,
        record,
        run_items,
        literals,
        closed_sets,
        rule_literals,
        literal_masks,
        patterns,
        conditional_counts,
    )


def build_contingency_table(patterns: Table, only_known: bool = False) -> exp.Query:
    return load_query("analysis/contingency_table", patterns=patterns, only_known=only_known)


def compute_measures(counts: RuleCounts, rule: Rule) -> dict[str, Any]:
    executor, record = counts.executor, counts.record
    totals = load_query(
        "itemsets/item_totals",
        items=counts.items,
        item_counts=counts.items,
        min_count=record.min_count,
        is_negated=build_negation_condition(
            executor, counts.items, record.settings, record.basket_count
        ),
    )
    [(_, items, negations, _)] = executor.fetch_rows(totals)
    counted = load_query(
        "analysis/requested_rule",
        antecedent=build_literal_list(rule.antecedent),
        consequent=build_literal_list(rule.consequent),
        contingency_table=build_contingency_table(counts.patterns),
    )
    tested = load_query("statistics/fisher", rules=load_query("rules/measures", rules=counted))
    adjusted = load_query(
        "statistics/adjusted", rules=tested, items=items, literals=items + negations
    )
    found = Rows.fetch(executor, load_query("analysis/rule_measures", tested=adjusted))
    return dict(zip(found.columns, found.values[0], strict=True))


def find_exceptions(counts: RuleCounts, rule: Rule) -> list[tuple[Any, ...]]:
    executor, record, items = counts.executor, counts.record, counts.items
    candidates = executor.materialize(
        load_query(
            "analysis/exception_candidates",
            known=build_contingency_table(counts.patterns, only_known=True),
            conditional_counts=counts.conditional_counts,
            literal_masks=counts.literal_masks,
            run_items=items,
            min_count=record.min_count,
        )
    )
    if not executor.count_rows(candidates):
        return []
    antecedent_text = name_side(executor, items, rule.antecedent).text
    if len(rule.consequent) == 1:
        negated_consequent = name_side(
            executor, items, frozenset(literal ^ 1 for literal in rule.consequent)
        ).text
    else:
        negated_consequent = f"¬({name_side(executor, items, rule.consequent).text})"
    exceptions = load_query(
        "analysis/exceptions",
        tested=load_query("statistics/fisher", rules=candidates),
        before=antecedent_text and f"{antecedent_text}, ",
        after=f" → {negated_consequent}",
        tests=build_select(
            "SELECT count(*) FROM $items WHERE kind <> 'unknown'", items=items
        ).subquery(),
        alpha=float(record.settings.alpha),
    )
    return executor.fetch_rows(exceptions)


def _fetch_item_names(executor: Executor, items: exp.Query) -> ItemNames:
    """For an IN list, which may not be empty."""
    return [name for (name,) in executor.fetch_rows(items)] or [None]


def _read_unit_weight_lines(
    read: Callable[[Source, ItemNames], exp.Query], source: Source, items: ItemNames
) -> exp.Query:
    return build_select(
        "SELECT basket, item, 1 AS weight FROM $all AS netted", all=read(source, items)
    )


def _filter_baskets(source: Source, basket_bitmasks: Table, bits: int) -> Source:
    """The source, less the baskets that lack one of the items in `bits`."""
    holds = build_expression(
        "$key IN (SELECT masks.basket FROM $masks WHERE (bitmask & $bits) = $bits)",
        key=build_source_key(source),
        masks=basket_bitmasks,
        bits=bits,
    )
    return replace(source, relation=source.rows, condition=holds)


def _encode_numbered(
    executor: Executor, reopened: ReopenedSource
) -> tuple[int, Callable[[ItemNames], exp.Query]]:
    """The number of baskets, and a function from item names to the lines that hold them."""
    encoded = reopened.encode_baskets(bitmask_size=0)
    numbered = "SELECT row_number() OVER () AS basket, items, weight FROM $baskets"
    baskets = executor.materialize(build_select(numbered, baskets=encoded.baskets))
    return encoded.basket_count, lambda names: load_query(
        "analysis/encoded_lines", numbered_baskets=baskets, items=encoded.items, names=names
    )
