"""Several counts share one sum, and must not run into each other."""

from collections import Counter
from random import Random

import pytest

from sqlmine.counting.item_bitmasks import count_bitmask_items, transpose_bitmasks
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_expression, build_select


@pytest.mark.parametrize("max_count", [2**15 - 1, 2**15, 2**21 - 1, 2**21, 2**31 - 1, 2**31])
def test_counts_are_exact_where_a_lane_is_full(max_count):
    rng = Random(max_count)
    rows = [(2**63 - 1, 0, max_count)] + [
        (rng.getrandbits(63), 1, max_count // 8) for _ in range(8)
    ]
    expected = Counter()
    for bitmask, key, weight in rows:
        expected.update({(key, bit + 1): weight for bit in range(63) if bitmask >> bit & 1})
    with Executor() as executor:
        values = ", ".join(
            f"({mask}::BIGINT, [{key}], {weight}::BIGINT)" for mask, key, weight in rows
        )
        baskets = build_select(f"FROM (VALUES {values}) AS baskets (item_bitmask, items, weight)")
        counts = count_bitmask_items(
            executor,
            baskets,
            63,
            keys=build_expression("unnest(items)"),
            key_range=range(2),
            max_count=max_count,
            max_weight=max_count,
        )
        assert {(key, item): count for key, item, count in executor.fetch_rows(counts)} == expected


@pytest.mark.parametrize("is_long", [False, True])
def test_every_bit_of_a_bitmask_lands_in_its_items_word(is_long):
    rng = Random(1)
    bitmasks = [rng.getrandbits(63) for _ in range(63)] + [2**63 - 1] * 63 + [1, 2**62]
    expected = Counter()
    for number, bitmask in enumerate(bitmasks):
        held = (bit + 1 for bit in range(63) if bitmask >> bit & 1)
        expected.update({(item, number // 63): 1 << number % 63 for item in held})
    with Executor() as executor:
        positions = build_select(
            "SELECT 0 AS projection_item, n // 63 AS word_index, "
            "n % 63 AS bit_number, "
            f"{bitmasks}[n + 1] AS item_bitmask FROM range({len(bitmasks)}) AS numbers(n)"
        )
        partners = build_select("SELECT 0 AS projection_item, range(1, 64) AS bitmask_items")
        words = Counter()
        for _, item, word_index, bits in executor.fetch_rows(
            transpose_bitmasks(positions, partners, 63, is_long)
        ):
            words[item, word_index] += bits
        assert +words == expected
