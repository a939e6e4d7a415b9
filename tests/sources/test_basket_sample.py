"""The sample of whole baskets depends on the rows alone, and changes little as rows are added."""

import pyarrow as pa
import pytest

from sqlmine.engines.executor import Executor
from sqlmine.inference.basket_sample import SAMPLE_ROWS, sample_baskets
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions


def list_sampled_baskets(line_numbers):
    rows = pa.table({"order_id": [n // 4 for n in line_numbers], "item": line_numbers})
    statements = []
    with Executor(threads=1, show_sql=statements.append) as executor:
        source = open_source(executor, rows, SourceOptions(), infer=False)
        variation = sample_baskets(executor, source, ["order_id"], ["item"], []).variation["item"]
        [sql] = [each for each in statements if each.startswith("-- inference/basket_sample")]
        sampled = executor.fetch_arrow(sql.split(" AS ", 1)[1])["basket"].to_pylist()
    assert len(sampled) == 4 * variation.basket_count == pytest.approx(SAMPLE_ROWS, rel=0.03)
    return set(sampled)


def test_the_sample_ignores_row_order_and_is_stable_under_appends():
    # The appended rows cross a multiple of SAMPLE_ROWS.
    line_numbers = list(range(4 * SAMPLE_ROWS - 1000))
    before = list_sampled_baskets(line_numbers)
    assert list_sampled_baskets(line_numbers[::-1]) == before
    after = list_sampled_baskets(list(range(4 * SAMPLE_ROWS + 1000)))
    assert len(before & after) >= 0.98 * len(before)
