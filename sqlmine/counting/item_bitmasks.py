"""Counts and transposes the items that a basket holds as the bits of one word.

Both use SWAR arithmetic: a word is cut into lanes, and one addition serves an item in each lane.
"""

from sqlglot import exp

from sqlmine.counting.words import WORD_BITS, expand_words
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, load_query
from sqlmine.engines.table import Relation

# With more, the last lane could run into the sign bit.
MAX_LANES = 4
_ITEM_LANE = (
    "(list_extract(words, (item_id - 1) % $width + 1) "
    ">> ((item_id - 1) // $width * $width)) & $mask"
)


def count_bitmask_items(
    executor: Executor,
    baskets: Relation,
    bitmask_size: int,
    *,
    keys: exp.Expr,
    key_range: range,
    max_count: int,
    max_weight: int,
) -> exp.Query:
    """(basket_key, item_id, count) rows, where at most `max_count` baskets share a key."""
    width, lanes = _layout_lanes(min(WORD_BITS // max(max_count, 1).bit_length(), MAX_LANES))
    sums = load_query(
        "counting/bitmask_sums",
        baskets=baskets,
        keys=keys,
        weight=exp.column("weight") if max_weight > 1 else 1,
        lanes=lanes,
        first_key=key_range[0],
        last_key=key_range[-1],
    )
    return load_query(
        "counting/bitmask_counts",
        bitmask_sums=executor.download_table(expand_words(sums, max(min(width, bitmask_size), 1))),
        item_lane=_extract_item_lane(width),
        bitmask_size=bitmask_size,
    )


def transpose_bitmasks(
    bit_positions: Relation, partners: Relation, bitmask_size: int, is_long: bool
) -> exp.Query:
    """Turns the baskets' bitmasks into pieces of their items' bitmaps."""
    # Both divide a word evenly. Wider lanes are quicker to run, and slower to plan.
    width, lanes = _layout_lanes(3 if is_long else 7)
    bits = load_query(
        "counting/bitmask_bits",
        bit_positions=bit_positions,
        partners=partners,
        lane_width=width,
        lanes=lanes,
        item_lane=_extract_item_lane(width),
    )
    return expand_words(bits, max(min(width, bitmask_size), 1))


def _extract_item_lane(width: int) -> exp.Expr:
    """What the list `words` holds for a row's `item_id`."""
    return build_expression(_ITEM_LANE, width=width, mask=(1 << width) - 1)


def _layout_lanes(lane_count: int) -> tuple[int, int]:
    """The width of a lane in bits, and a word with the first bit of each lane set."""
    width = -(-WORD_BITS // lane_count)
    return width, sum(1 << (lane * width) for lane in range(lane_count))
