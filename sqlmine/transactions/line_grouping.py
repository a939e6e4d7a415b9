"""Groups the lines of a source into baskets of item ids."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, get_step_name, load_query
from sqlmine.engines.table import Table
from sqlmine.readers.source import Source, translate_read_errors
from sqlmine.transactions.basket_loader import BasketTable, measure_baskets
from sqlmine.transactions.raw_lines import (
    build_basket_lists,
    build_product_code,
    build_raw_lines,
    has_quantity,
)
from sqlmine.transactions.shape import BasketSchema

_USUAL_BATCHES = 10
_BYTES_PER_LINE = 100
# With no more items than this, many baskets are identical.
_FEW_ITEMS = 64
_HASHED_SET = "list_distinct(listed)"
# In DuckDB, searching a short list for repeats takes a quarter of the time of hashing it.
_SCANNED_SET = f"""CASE WHEN len(listed) > 200 THEN {_HASHED_SET}
    ELSE list_filter(listed, LAMBDA x, i: list_position(listed, x) = i) END"""
_CANCELLED_LINES = "SELECT CAST(coalesce(sum(lines), 0) AS BIGINT) FROM $cancelled"
_RAW_VALUES = "SELECT raw_value FROM $item_ids WHERE item_id IN ($selected)"


@contextmanager
def read_source(executor: Executor, source: Source) -> Iterator[None]:
    """The join order and the error messages for statements that read `source`."""
    # DuckDB cannot estimate the size of a text file, and would hash the wrong side of a join.
    has_sql = source.options.table or source.options.query
    with (
        translate_read_errors(executor, source.description),
        executor.keep_join_order(not has_sql),
    ):
        yield


@dataclass
class RawLines:
    executor: Executor
    source: Source
    shape: BasketSchema

    @cached_property
    def query(self) -> exp.Query:
        # Row numbers must be the same in every pass.
        listed = None
        if self.source.layout == "baskets":
            listed = self.executor.materialize(build_basket_lists(self.source, self.shape))
        return build_raw_lines(self.source, self.shape, listed)


@dataclass(frozen=True)
class LineGrouper:
    lines: RawLines
    # As in queries/transactions/item_ids.sql.
    item_ids: Table
    item_count: int
    has_returns: bool
    # Over the whole source, before returns cancel any.
    kept_lines: int
    memory_bytes: int

    def encode_all(self, share: float = 1) -> BasketTable:
        """`lines` are this `share` of the source."""
        with read_source(self.lines.executor, self.lines.source):
            return self._group_lines(self.lines.query, share)

    def encode_holding(self, item_ids: Collection[int], share: float) -> BasketTable:
        executor = self.lines.executor
        raw_values = build_select(_RAW_VALUES, item_ids=self.item_ids, selected=[*item_ids])
        with read_source(executor, self.lines.source):
            selected = load_query(
                "transactions/holding_baskets",
                lines=self.lines.query,
                raw_values=executor.materialize(raw_values),
            )
            lines = load_query(
                "transactions/selected_lines",
                lines=self.lines.query,
                selected=executor.materialize(selected),
            )
            return self._group_lines(lines, share)

    def _group_lines(self, lines: exp.Query, share: float) -> BasketTable:
        executor, shape = self.lines.executor, self.lines.shape
        capabilities, cancelled_lines = executor.engine.capabilities, 0
        if self.has_returns:
            cancelled = executor.materialize(
                load_query("transactions/cancelled", lines=lines, product_code=build_product_code())
            )
            cancelled_lines = executor.fetch_value(
                build_select(_CANCELLED_LINES, cancelled=cancelled)
            )
            lines = load_query("transactions/kept_lines", lines=lines, cancelled=cancelled)
        line_count = int(self.kept_lines * min(share, 1))
        # Each batch reads the source again, so their number is bounded where memory allows.
        preferred_lines = max(executor.planner.lines_per_batch, line_count // _USUAL_BATCHES)
        batch_lines = min(preferred_lines, self.memory_bytes // _BYTES_PER_LINE)
        batches = 1 if capabilities.spills_lists else 1 + line_count // batch_lines
        table = None
        for in_batch in _build_batch_conditions(executor, lines, batches):
            baskets = load_query(
                "transactions/from_lines",
                lines=lines,
                item_ids=self.item_ids,
                items=build_expression(
                    _SCANNED_SET if capabilities.has_indexed_lambdas else _HASHED_SET
                ),
                bitmask_size=shape.bitmask_size,
                columns=shape.columns,
                extras=shape.build_outputs(
                    lambda each: exp.Min(this=exp.column(each.name)), exp.column("basket")
                ),
                bought=exp.column("quantity") > 0 if has_quantity(self.lines.source) else True,
                in_batch=in_batch,
            )
            merge = self.item_count <= _FEW_ITEMS
            table = executor.append(table, shape.finish(baskets, merge=merge))
        assert table
        return measure_baskets(executor, table, cancelled_lines)


def _build_batch_conditions(executor: Executor, lines: exp.Query, batches: int) -> list[exp.Expr]:
    """Ranges of keys, so that a source in the order of its baskets is in effect read once."""
    if batches == 1:
        return [exp.true()]
    shares = exp.convert([batch / batches for batch in range(1, batches)])
    starts = load_query("transactions/batch_starts", lines=lines, shares=shares)
    executor.execute(
        f"SET VARIABLE starts = ({executor.render_sql(starts)})", get_step_name(starts)
    )
    start = "list_extract(getvariable('starts'), $batch)"
    from_start = [
        build_expression(f"basket >= {start}", batch=batch) for batch in range(1, batches)
    ]
    to_next = [build_expression(f"basket < {start}", batch=batch) for batch in range(1, batches)]
    return list(map(exp.and_, [None, *from_start], [*to_next, None]))
