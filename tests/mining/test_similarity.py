"""The similarity of many pairs of items, over long profiles."""

import numpy as np
import pyarrow as pa
import pytest

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.findings.substitutes import add_similarity


def test_memory_does_not_grow_with_the_pairs_times_the_items():
    """A copy of both profiles for each pair would take 1 GB."""
    rng = np.random.default_rng(1)
    affinities = rng.normal(size=(1000, 1500))
    np.fill_diagonal(affinities, 0)
    item_ids, other_ids = np.indices(affinities.shape).reshape(2, -1)
    profiles = {"item_id": item_ids, "other_id": other_ids, "affinity": affinities.ravel()}
    item_a, item_b = rng.permutation(np.tril_indices(1000, -1), axis=1)[:, :40_000]
    with Executor(memory="500MB", threads=1) as executor:
        executor.execute("SET temp_directory = ''")
        tables = [
            executor.import_arrow(pa.table(columns))
            for columns in ({"item_a": item_a, "item_b": item_b}, profiles)
        ]
        rows = executor.fetch_rows(select_all(add_similarity(executor, *tables)))
    assert len(rows) == 40_000
    for a, b, similarity in rows[::1000]:
        x, y = np.delete(affinities[[a, b]], [a, b], axis=1)
        assert similarity == pytest.approx(x @ y / np.linalg.norm(x) / np.linalg.norm(y))
