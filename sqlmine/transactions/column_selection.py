"""Applies the items that options name to an attribute table: its columns and its cuts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlmine.engines.executor import Executor
from sqlmine.engines.table import Table
from sqlmine.inference.column_statistics import ColumnStatistics
from sqlmine.readers.source import Source
from sqlmine.transactions.attributes import Attribute
from sqlmine.transactions.equivalent_columns import find_equivalent_columns
from sqlmine.transactions.outcome_cuts import (
    build_class_expression,
    choose_outcome_cuts,
    fetch_class_histogram,
)
from sqlmine.transactions.ranges import parse_cuts


@dataclass(frozen=True)
class NamedItems:
    """The values of --ignore, --consequent and --negate-item."""

    ignored: Sequence[str] = ()
    outcomes: Sequence[str] = ()
    negated: Sequence[str] = ()

    def includes(self, attribute: Attribute) -> bool:
        names = [*self.ignored, *self.outcomes, *self.negated]
        return attribute.name in map(str.strip, names) or bool(attribute.match_items(names))


@dataclass(frozen=True)
class AttributeTable:
    # The distinct rows, with a weight.
    rows: Table
    # As in queries/inference/cells.sql.
    cells: Table
    statistics: Mapping[str, ColumnStatistics]


def drop_equivalent_columns(
    executor: Executor,
    source: Source,
    table: AttributeTable,
    attributes: dict[int, Attribute],
    named: NamedItems,
) -> None:
    """Of columns that determine each other, keeps those that the user named, or else one."""
    if "columns" not in source.inferred_roles:
        return
    # Flags are items, and two items that always occur together are a finding.
    columns = {
        index: table.statistics[each.name]
        for index, each in attributes.items()
        if each.kind == "value"
        and each.name not in map(str.strip, named.ignored)
        and not each.match_items(named.ignored)
    }

    def rank_column(index: int) -> tuple[bool, bool]:
        """Ranges generalise over an outcome. Otherwise text is easier to read than a code."""
        lacks_ranges = bool(named.outcomes) and not attributes[index].cuts
        return lacks_ranges, columns[index].number_count > 0

    given_cuts = parse_cuts(source)
    dropped = set()
    for group in find_equivalent_columns(executor, table.rows, table.cells, columns):
        names = {index: attributes[index].name for index in group}
        kept = [i for i in group if names[i] in given_cuts or named.includes(attributes[i])]
        kept = kept or [min(group, key=rank_column)]
        if len(kept) < len(group):
            dropped |= {attributes.pop(index).name for index in group if index not in kept}
            source.notes.append(
                f"{' and '.join(names.values())} determine each other. Mined only "
                f"{' and '.join(names[index] for index in kept)} (--columns overrides)."
            )
    source.update_options(
        columns=tuple(name for name in source.options.columns if name not in dropped)
    )


def cut_against_outcomes(
    executor: Executor,
    source: Source,
    table: AttributeTable,
    attributes: Mapping[int, Attribute],
    named: NamedItems,
) -> None:
    """Replaces automatic cuts, except in a column of which an option names a range."""
    classes = [
        build_class_expression(each, outcomes, source.options.decimal)
        for each in attributes.values()
        if (outcomes := each.match_items(named.outcomes))
    ]
    if not classes:
        return
    given_cuts = parse_cuts(source)
    names = [*named.ignored, *named.outcomes, *named.negated]
    for index, each in attributes.items():
        if each.cuts and each.name not in given_cuts and not each.match_ranges(names):
            histogram = fetch_class_histogram(
                executor, table.rows, table.cells, index, table.statistics[each.name], classes
            )
            each.cuts = choose_outcome_cuts(histogram, source.options.bins) or each.cuts
