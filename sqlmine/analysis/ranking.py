"""Finds each basket's best items, as sort keys: `(max_score - score) * code_limit + code`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from math import ceil
from operator import add

from sqlglot import exp

from sqlmine.counting.words import WORD_BITS, expand_words
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select, load_query
from sqlmine.engines.table import Table
from sqlmine.transactions.encoding import EncodedBaskets

# A score and a reason's code share a 63-bit sort key.
_SCORE_BITS = 19
KEY_LAYOUT = {"max_score": 2**_SCORE_BITS - 1, "code_limit": 2 ** (63 - _SCORE_BITS)}

_CHUNK_BITS = 8
_ENTRY_INDEX = "1 + $chunk * $values + ((held_bits >> ($chunk * $bits)) & ($values - 1))"
_EXCLUDED_COUNTS = "SELECT DISTINCT excluded_count FROM $scored_baskets"
_IS_ALLOWED = """CASE
    WHEN (list_extract(anchored.vetoed_words, conditions.word_index) & conditions.veto_bit) <> 0
        THEN false
    ELSE NOT list_contains(anchored.items, conditions.item_id)
END"""
_BATCH = "SELECT rowid AS row_index, * FROM $baskets WHERE rowid BETWEEN $first AND $last"


@dataclass(frozen=True)
class _ListLookups:
    """Each table is as in the query file of its name."""

    vetoes: Table
    scoring_conditions: Table
    popular_items: Table
    # The length of a list of veto bits.
    word_count: int


@dataclass(frozen=True)
class Ranker:
    executor: Executor
    # As in queries/analysis/reasons.sql.
    reasons: Table
    # The rows of queries/analysis/score_terms.sql, as in queries/analysis/conditions.sql.
    conditions: Table
    item_count: int
    top: int

    def rank_baskets(self, encoded: EncodedBaskets) -> Table:
        """A row for each basket, whose `sort_keys` start with those of its `top` best items."""
        executor, ranked = self.executor, None
        is_batched = executor.engine.capabilities.has_row_ids
        if is_batched and self.item_count <= executor.planner.bitmask_size:
            rank_batch = partial(self._rank_by_masks, *self._build_mask_lookups())
        else:
            rank_batch = partial(self._rank_by_lists, self._build_list_lookups())
        batches = self._split_baskets(encoded) if is_batched else [encoded.baskets]
        with executor.keep_join_order():
            for batch in batches:
                ranked = executor.append(ranked, rank_batch(batch))
        assert ranked
        return ranked

    def _split_baskets(self, encoded: EncodedBaskets) -> Iterator[Table]:
        """Bounds the memory of the aggregates, which have a row for each basket and candidate."""
        size = self.executor.planner.scored_baskets_per_batch
        for first in range(0, encoded.basket_count, size):
            yield self.executor.materialize(
                build_select(_BATCH, baskets=encoded.baskets, first=first, last=first + size - 1)
            )

    @property
    def _chunk_count(self) -> int:
        return ceil(self.item_count / _CHUNK_BITS)

    def _build_mask_lookups(self) -> tuple[Table, Table]:
        masks = self.executor.materialize(
            load_query("analysis/condition_masks", conditions=self.conditions)
        )
        lookups = load_query(
            "analysis/target_lookups",
            reasons=self.reasons,
            condition_masks=masks,
            chunk_count=self._chunk_count,
            chunk_bits=_CHUNK_BITS,
            chunk_values=2**_CHUNK_BITS,
            code_limit=KEY_LAYOUT["code_limit"],
        )
        return masks, self.executor.materialize(lookups)

    def _rank_by_masks(self, masks: Table, lookups: Table, baskets: Table) -> exp.Query:
        """Where every item has a bit, testing all conditions is quicker than an index on items."""
        masked = load_query("analysis/masked_baskets", baskets=baskets, condition_masks=masks)
        entries = {
            f"entry_{chunk}": build_expression(
                _ENTRY_INDEX, chunk=chunk, bits=_CHUNK_BITS, values=2**_CHUNK_BITS
            )
            for chunk in range(self._chunk_count)
        }
        weights, codes = (
            [build_expression(lookup, index=exp.column(name)) for name in entries]
            for lookup in ("list_extract(weights, $index)", "list_extract(codes, $index)")
        )
        return load_query(
            "analysis/ranked_by_masks",
            masked_baskets=self.executor.materialize(masked),
            condition_masks=masks,
            target_lookups=lookups,
            entry_indices=[index.as_(name) for name, index in entries.items()],
            weight=reduce(add, weights),
            codes=codes,
            top=min(self.top, self.item_count),
            **KEY_LAYOUT,
        )

    def _build_list_lookups(self) -> _ListLookups:
        executor, conditions = self.executor, self.conditions
        bits = executor.materialize(
            load_query("analysis/veto_bits", conditions=conditions, word_bits=WORD_BITS)
        )
        word_count = executor.count_rows(bits) // WORD_BITS + 1
        bind = partial(load_query, veto_bits=bits)
        vetoes = expand_words(bind("analysis/vetoes", conditions=conditions), word_count)
        return _ListLookups(
            executor.materialize(vetoes),
            executor.materialize(bind("analysis/scoring_conditions", conditions=conditions)),
            executor.materialize(
                bind("analysis/popular_items", reasons=self.reasons, **KEY_LAYOUT)
            ),
            word_count,
        )

    def _rank_by_lists(self, lookups: _ListLookups, batch: Table) -> exp.Query:
        executor = self.executor
        fired_vetoes = load_query(
            "analysis/matches", baskets=batch, conditions=lookups.vetoes, extra_condition=True
        )
        vetoed = load_query("analysis/vetoed_baskets", baskets=batch, matches=fired_vetoes)
        baskets = executor.materialize(expand_words(vetoed, lookups.word_count))
        matches = load_query(
            "analysis/matches",
            baskets=baskets,
            conditions=lookups.scoring_conditions,
            extra_condition=build_expression(_IS_ALLOWED),
        )
        scored_baskets = executor.materialize(
            load_query(
                "analysis/scored_baskets",
                baskets=baskets,
                matches=matches,
                reasons=self.reasons,
                **KEY_LAYOUT,
            )
        )
        excluded_counts = build_select(_EXCLUDED_COUNTS, scored_baskets=scored_baskets)
        fallbacks = load_query(
            "analysis/fallback_recommendations",
            excluded_counts=executor.download_table(excluded_counts),
            popular=lookups.popular_items,
            top=self.top,
        )
        return load_query(
            "analysis/ranked_by_lists",
            scored_baskets=scored_baskets,
            fallbacks=executor.materialize(fallbacks),
            first_fallbacks=self._keep_top("fallback_indices"),
            first_keys=self._keep_top("sort_keys"),
        )

    def _keep_top(self, column: str) -> exp.Expr:
        """Shortens a sorted list, on the one engine whose slices sqlglot renders correctly."""
        keys = exp.column(column)
        if not self.executor.engine.capabilities.has_row_ids:
            return keys
        return build_expression("list_slice($keys, 1, $top)", keys=keys, top=self.top)
