"""Batch sizes and execution paths change no recommendation and no revenue."""

import pyarrow as pa
import pytest
from mining import random_data

import sqlmine
from sqlmine.analysis.recommender import fit_recommender, recommend_items
from sqlmine.analysis.revenue import select_rules_with_revenue
from sqlmine.analysis.source import SourceOverride
from sqlmine.engines.executor import Executor
from sqlmine.engines.planner import PlannerSettings
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets

SMALL_BATCHES = {"scored_baskets_per_batch": 50, "revenue_lines_per_batch": 400}


def score_baskets(result, baskets, top, **planner):
    with Executor(planner=PlannerSettings(**planner)) as executor:
        source = open_source(executor, baskets, SourceOptions())
        encoded = encode_baskets(executor, source, keyed=True)
        rows = recommend_items(executor, fit_recommender(executor, result.stored), encoded, top)
        return executor.fetch_rows(rows.order_by("basket", "rank"))


@pytest.mark.parametrize("top", [2, 100])
def test_masks_and_lists_rank_alike_in_any_batches(top):
    baskets = random_data.dense(1)
    history = [[*basket, f"brand {index % 2}"] for index, basket in enumerate(baskets * 3)]
    result = sqlmine.mine(history, support=0.15, confidence=0.7, negate="all", max_length=3)
    scored = [[], ["unknown"], *(basket[1::2] for basket in history[:120]), *history[:10]]
    expected = score_baskets(result, scored, top, bitmask_size=0)
    assert len({row[5] for row in expected}) > 1
    assert score_baskets(result, scored, top, **SMALL_BATCHES) == expected
    assert score_baskets(result, scored, top, bitmask_size=0, **SMALL_BATCHES) == expected


def test_revenue_adds_up_over_batches():
    lines = [
        {"order_id": key, "sku": sku, "quantity": quantity, "revenue": quantity * (key % 7) / 4}
        for key, basket in enumerate(random_data.sparse(seed=1))
        for sku in basket
        for quantity in ([2, -1] if key % 5 else [1, -1])
    ]
    planner = PlannerSettings(**SMALL_BATCHES)
    options = {"value": "revenue", "min_count": 15, "confidence": 0.5, "negate": "none"}
    whole, batched = (
        sqlmine.mine(pa.Table.from_pylist(lines), planner=each, **options)
        for each in (None, planner)
    )
    assert any(whole.bundles["revenue"].to_pylist())
    assert batched.bundles == whole.bundles
    with Executor(planner=planner) as executor:
        rules = select_rules_with_revenue(executor, whole.stored, SourceOverride(), print)
        revenues = executor.fetch_arrow(rules)["revenue"]
    assert any(revenues.to_pylist())
    assert revenues == whole.find_rules(revenue=True)["revenue"]
