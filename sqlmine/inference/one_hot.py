"""Decides whether a source, such as a pivot of products, is read by its nonzero cells."""

from sqlmine.engines.executor import Executor
from sqlmine.readers.nonzero_cells import scan_python_table
from sqlmine.readers.source import Source


def find_nonzero_cells(executor: Executor, source: Source) -> None:
    """Fills `source.nonzero_cells`, where that pays."""
    options, scan = source.options, source.nonzero_scan
    is_wide = len(source.types) >= executor.planner.min_one_hot_columns
    if not is_wide or options.where or not source.is_local:
        return
    if scan:
        if scan.relation is source.relation and not options.item:
            source.nonzero_cells = scan.run(executor, source.types)
    elif source.in_memory is not None:
        source.nonzero_cells = scan_python_table(source.in_memory, source.types)
