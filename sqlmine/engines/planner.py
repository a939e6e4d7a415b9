"""The cost thresholds that choose between execution paths. No result depends on them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PlannerSettings:
    # The most common items are bits of one word, which is far quicker to filter, merge and count.
    bitmask_size: int = 63
    # Reading one line of a basket costs about as much as this many bitmap words.
    words_per_line: float = 6
    # Order lines that are grouped into baskets at a time, on an engine that cannot spill lists.
    lines_per_batch: int = 12_000_000
    # Baskets that are sorted into bitmaps at a time, on an engine with row ids.
    baskets_per_batch: int = 5_000_000
    # On DuckDB, the baskets that are scored at a time, and the lines whose revenue is summed.
    scored_baskets_per_batch: int = 61_440
    revenue_lines_per_batch: int = 1_000_000
    # A level of fewer bitmap words takes longer to plan than to count, so it has no prefix chain.
    max_unchained_words: int = 400_000
    # Over this few baskets, sharing the prefixes of arbitrary sets costs more than it saves.
    max_unshared_rows: int = 1_000
    # Up to this many pairs of closed sets are tested for containment, without a lattice walk.
    max_containment_tests: int = 4_000_000
    # Whether the bounds on boost prune the search for B*.
    use_boost_bounds: bool = True
    # A table of at least this many columns is read by its nonzero cells.
    min_one_hot_columns: int = 100
    # The cache of one source keeps at most this many rows, and this many counted sets.
    max_cached_rows: int = 20_000_000
    max_cached_sets: int = 1_000_000
    # From this many rows of baskets, in DuckDB and in a warehouse, a first run also counts the
    # candidates of a slightly lower support.
    min_margin_rows: int = 2_000_000
    min_remote_margin_rows: int = 100_000
    # Counts that the cache lacks come from only the baskets that hold their items, until that has
    # cost this share of encoding all baskets.
    max_partial_cost: float = 0.6
