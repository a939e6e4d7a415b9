import random

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reading import bag, read, write

import sqlmine
from sqlmine.engines.planner import PlannerSettings
from sqlmine.errors import LimitError

BY_CELL = PlannerSettings(min_one_hot_columns=1000)
NAMES = ["schema", "never bought", *(f"p{number}" for number in range(120))]
RANDOM = random.Random(4)
BASKETS = [
    RANDOM.sample(NAMES[2:], RANDOM.randrange(4)) + ["schema", "p0"][: RANDOM.randrange(3)]
    for _ in range(150)
]
PIVOT = pd.DataFrame({name: [name in basket for basket in BASKETS] for name in NAMES})
ARROW = pa.Table.from_pandas(PIVOT)
TABLES = {
    "booleans": PIVOT,
    "integers": PIVOT.astype("uint8"),
    "floats": PIVOT.astype(float),
    "nullable": PIVOT.astype("Int64"),
    "sparse": PIVOT.astype("Sparse[bool]"),
    "keyed": PIVOT.rename(index="o{}".format).rename_axis("order_id"),
    "arrow in chunks": pa.concat_tables([ARROW[:70], ARROW[70:]]),
    "polars": pl.from_arrow(ARROW),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_wide_pivot_is_read_by_its_nonzero_cells(kind):
    found = read(TABLES[kind])
    assert list(found.source.nonzero_cells.indices) == NAMES
    assert found.baskets == bag(*BASKETS)
    assert found.report == {"columns": 122, "items": 122, "baskets": 150}


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (PIVOT, {"ignore": ["p0"]}),
        (PIVOT, {"columns": "p0,schema"}),
        (PIVOT, {"where": "p0"}),
        (PIVOT.astype(int), {"missing": "0"}),
        (PIVOT.astype(int).assign(p1=PIVOT["p1"] * 2), {}),
        (PIVOT.astype(int) * 3, {"counts": True}),
        (PIVOT.assign(p1=[None, 1.0] * 75), {}),
        (PIVOT.assign(p1=[0, "1", "x"] * 50), {}),
        (ARROW.append_column("odd", [[float("nan"), 1.0] * 75]), {}),
        (PIVOT.assign(shop=[*"ns"] * 75), {}),
    ],
)
def test_nonzero_indices_change_nothing(table, options):
    found = read(table, **options)
    by_cell = read(table, planner=BY_CELL, **options)
    assert (found.baskets, found.report, found.notes) == (
        by_cell.baskets,
        by_cell.report,
        by_cell.notes,
    )


def test_keys_and_groups_stay_with_their_rows():
    table = TABLES["keyed"].assign(shop=["n" if "p0" in each else "s" for each in BASKETS])

    def answers(planner=None):
        result = sqlmine.mine(
            table, columns=NAMES, basket="order_id", support=0.1, confidence=0.4, planner=planner
        )
        return [result.rules, result.score(), result.compare("shop", all=True)]

    found = answers()
    assert all(each.num_rows for each in found)
    assert found == answers(BY_CELL)


def test_too_many_columns_are_refused_unless_some_are_chosen(tmp_path):
    table = pd.DataFrame([[1] * 5001, [0] * 5001]).add_prefix("p")
    for source in (table, write(tmp_path, table.to_csv(index=False))):
        with pytest.raises(LimitError, match=r"5,000 columns.*--columns"):
            read(source)
        assert read(source, columns="p0,p1").baskets == bag("p0 p1", "")
