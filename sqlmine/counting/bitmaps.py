"""One family of vertical bitmap tables, and the generated SQL that counts over it."""

from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from sqlmine.counting.dataset_statistics import DatasetStatistics
from sqlmine.counting.item_bitmasks import transpose_bitmasks
from sqlmine.counting.words import WORD_BITS, expand_words
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.transactions.basket_loader import BasketTable

# An engine without row ids numbers about this many baskets in each hash partition.
BASKETS_PER_PARTITION = 250_000


@dataclass(frozen=True)
class Groups:
    """Splits the baskets: `number` is an expression over a basket, from 0 and below `count`."""

    number: exp.Expr
    count: int


@dataclass(frozen=True)
class BitmapTables:
    # A row for each bitmap that was built.
    bitmap_index: Table
    bitmaps: Table


class BitmapFamily:
    """Spans all baskets or, if projected, only those that hold each set's rarest item."""

    def __init__(
        self,
        executor: Executor,
        statistics: DatasetStatistics,
        baskets: BasketTable,
        is_projected: bool,
        groups: Groups | None,
    ) -> None:
        self.executor = executor
        self.statistics = statistics
        self.baskets = baskets.rows
        self.is_projected = is_projected
        self.groups = groups or Groups(exp.convert(0), 1)
        self.batch_count = self.partition_count = 1
        row_count = max(baskets.row_count, 1)
        if not is_projected and executor.engine.capabilities.has_row_ids:
            self.batch_count = (row_count - 1) // executor.planner.baskets_per_batch + 1
            self.partition_count = self.batch_count
        elif not is_projected:
            self.partition_count = row_count // BASKETS_PER_PARTITION + 2
        self.part_count = self.partition_count * self.groups.count * 64
        # Each word of a block adds to the cost of planning, which only a long bitmap repays.
        words_per_part = (row_count // WORD_BITS + 1) // self.groups.count
        self.is_long = not is_projected and words_per_part >= 2048
        self.width = 16 if self.is_long else 2 if is_projected else 4 if words_per_part < 256 else 8

    def build_bitmaps(self, plan: Table, negations: Relation) -> BitmapTables:
        """Builds the bitmaps that `plan` needs, and then their negations."""
        executor = self.executor
        bitmap_index = executor.materialize(
            load_query(
                "counting/bitmap_index",
                plan=plan,
                items=self.statistics.items,
                negations=negations,
                stride=self.statistics.stride,
                is_projected=self.is_projected,
            )
        )
        partners = load_query(
            "counting/partners",
            bitmap_index=bitmap_index,
            bitmask_size=self.statistics.bitmask_size,
        )
        partner_table = executor.materialize(partners)
        [(last_item, has_negation)] = executor.fetch_rows(
            load_query("counting/bitmap_index_totals", bitmap_index=bitmap_index)
        )
        bitmaps = None
        with executor.keep_join_order():
            for batch in range(self.batch_count):
                # Ties are numbered in any order, so the numbers are stored to be read twice.
                positions = executor.materialize(
                    self._assign_bit_positions(partner_table, last_item, batch)
                )
                blocks = self._build_item_bitmaps(positions, partner_table, bitmap_index)
                bitmaps = executor.append(bitmaps, blocks)
        assert bitmaps
        if has_negation:
            expansion = load_query(
                "counting/neg_expansion", bitmaps=bitmaps, bitmap_index=bitmap_index
            )
            executor.append(bitmaps, expand_words(expansion, self.width))
        return BitmapTables(bitmap_index, bitmaps)

    def count_leaves(self, bitmaps: Table, plan: Table, length: int, root_length: int) -> exp.Query:
        """Counts the leaves of `plan`, which all stand for sets of one length."""
        roots = load_query("counting/root_literals", bitmaps=bitmaps, plan=plan)
        if root_length > 1:
            roots = load_query("counting/long_roots", literals=roots, length=root_length)
        extend = partial(load_query, "counting/next_literal", bitmaps=bitmaps, plan=plan)
        levels = [roots]
        for depth in range(2, length - root_length + 2):
            levels.append(extend(prefixes=exp.table_(f"depth_{depth - 1}"), depth=depth))
        group_number = build_expression("(block // 64) % $n", n=self.groups.count)
        counts = load_query(
            "counting/count_bits",
            sets=exp.table_(f"depth_{len(levels)}"),
            group_number=group_number if self.groups.count > 1 else 0,
        )
        for depth, prefixes in enumerate(levels, 1):
            counts.with_(f"depth_{depth}", as_=prefixes, copy=False)
        return expand_words(counts, self.width)

    def _assign_bit_positions(self, partners: Table, last_item: int, batch: int) -> exp.Query:
        statistics = self.statistics
        partition, in_batch = exp.convert(batch), build_expression("true")
        if self.batch_count > 1:
            size = self.executor.planner.baskets_per_batch
            in_batch = build_expression(
                "rowid BETWEEN $a AND $b", a=batch * size, b=(batch + 1) * size - 1
            )
        elif self.partition_count > 1:
            partition = build_expression(
                "hash(item_bitmask, remaining_items) % $n", n=self.partition_count
            )
        project = partial(
            load_query,
            baskets=self.baskets,
            partners=partners,
            group_number=self.groups.number,
        )
        item_range = {"last_item": last_item, "bitmask_size": statistics.bitmask_size}
        slices = load_query(
            "counting/weight_bit_slices",
            baskets=project("counting/projected_baskets")
            if self.is_projected
            else project("counting/unprojected_baskets", in_batch=in_batch, **item_range),
            partition_number=partition,
            group_count=self.groups.count,
            shifts=exp.convert(list(range(statistics.n.bit_length()))),
        )
        return load_query(
            "counting/bit_positions",
            weight_bit_slices=slices,
            part_count=self.part_count,
            **item_range,
        )

    def _build_item_bitmaps(
        self, bit_positions: Table, partners: Table, bitmap_index: Table
    ) -> exp.Query:
        bitmask_size = self.statistics.bitmask_size
        bitmaps = load_query(
            "counting/bitmaps",
            bit_positions=bit_positions,
            bitmask_bits=transpose_bitmasks(bit_positions, partners, bitmask_size, self.is_long),
            bitmap_index=bitmap_index,
            stride=self.statistics.stride,
            part_count=self.part_count,
            width=self.width,
        )
        return expand_words(bitmaps, self.width)
