"""The columns layout, for a source whose nonzero cells are known: no other cell is read."""

from collections.abc import Mapping

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.inference.column_statistics import get_cell_column
from sqlmine.readers.nonzero_cells import list_nonzero_cells
from sqlmine.readers.source import Source
from sqlmine.transactions.attributes import Attribute, Value


def is_one_hot(source: Source) -> bool:
    """--cut and --missing can give a zero a meaning."""
    options = source.options
    return source.nonzero_cells.indices.keys() >= set(options.columns) and not (
        options.cut or options.missing
    )


def build_flags(source: Source) -> list[Attribute]:
    attributes = []
    for column_index, name in enumerate(source.options.columns):
        attributes.append(
            Attribute(name, source.types[name], get_cell_column(column_index), "flag")
        )
        attributes[-1].assign_items(
            [Value("1", len(source.nonzero_cells.indices[name]), False, 1)], False
        )
    return attributes


def build_nonzero_rows(
    executor: Executor,
    source: Source,
    ids: Mapping[str, Mapping[str, int]],
    extras: list[exp.Expr],
) -> exp.Query:
    """The item ids of each row, with its weight and `extras`."""
    item_ids = {name: ids[name].get(name, 0) for name in source.options.columns}
    outputs = [exp.cast(exp.convert(1), "BIGINT").as_("weight"), *extras]
    rows = source.get_rows_for(extras)
    return list_nonzero_cells(executor, source.nonzero_cells, item_ids, rows, outputs)
