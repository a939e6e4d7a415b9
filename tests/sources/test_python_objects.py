"""These tests run under both pandas 2 and pandas 3."""

import datetime
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from reading import bag, read
from scipy import sparse

import sqlmine
from sqlmine.errors import InputError

LINES = {"order_id": [1, 1, 2], "item": ["tea", "jam", "tea"]}
LISTS = [["tea", "jam"], ["tea"]]
TWO = bag(*LISTS)
OBJECTS = {
    "arrow": lambda: pa.table(LINES),
    "arrow stream": lambda: pa.table(LINES).to_reader(),
    "pandas": lambda: pd.DataFrame(LINES),
    "pandas categories": lambda: pd.DataFrame(LINES).astype("category"),
    "pandas index": lambda: pd.DataFrame(LINES).set_index("order_id"),
    "pandas pivot": lambda: pd.crosstab(pd.Series([1, 1, 2], name="order"), LINES["item"]),
    "pandas sparse": lambda: pd.DataFrame({"tea": [1, 1], "jam": [1, 0]}).astype("Sparse[bool]"),
    "pandas series": lambda: pd.Series(LISTS),
    "polars": lambda: pl.DataFrame(LINES),
    "polars lazy": lambda: pl.LazyFrame({"items": LISTS}),
    "duckdb": lambda: duckdb.connect().from_arrow(pa.table(LINES)),
    "lists": lambda: LISTS,
    "padded lists": lambda: [["tea", "jam"], ["tea", float("nan"), None, pd.NA]],
    "generator of sets": lambda: map(set, LISTS),
    "records": lambda: pa.table(LINES).to_pylist(),
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_python_objects(kind):
    assert read(OBJECTS[kind]()).baskets == TWO


@pytest.mark.parametrize("data", [["tea", "jam"], 5, {"a": 1}, []])
def test_what_is_no_list_of_baskets(data):
    with pytest.raises(InputError, match=r"list of|no rows"):
        read(data)


@pytest.mark.parametrize("padding", [[], [None]])
def test_listed_items_are_read_as_text(padding):
    assert read([[7, "007", *padding], (), {10**20}]).baskets == bag("7 007", "", str(10**20))
    with pytest.raises(InputError, match="surrogates"):
        read([["tea\ud800", *padding]])


ONE_HOT = np.array([[1, 0, 1], [0, 0, 0], [0, 1, 1], [0, 0, 0]])
MATRICES = {
    "bool": ONE_HOT.astype(bool),
    "int": ONE_HOT,
    "float": ONE_HOT.astype("float32"),
    "column-major": np.asfortranarray(ONE_HOT),
    "bool lists": ONE_HOT.astype(bool).tolist(),
    "int lists": ONE_HOT.tolist(),
    "list of arrays": list(ONE_HOT.astype(bool)),
    "csr": sparse.csr_matrix(ONE_HOT.astype(bool)),
    "csc counts": sparse.csc_array(ONE_HOT * 3),
    "coo with a stored zero": sparse.coo_array(
        ([1, 1, 1, 1, 0], ([2, 2, 0, 0, 1], [1, 2, 0, 2, 0])), (4, 3)
    ),
    "densified": sparse.csr_matrix(ONE_HOT).todense(),
}


@pytest.mark.parametrize("kind", MATRICES)
def test_one_hot_matrices(kind):
    assert read(MATRICES[kind]).baskets == bag("0 2", "", "1 2", "")


def test_a_numeric_matrix_that_is_not_one_hot():
    with pytest.raises(InputError, match=r"counts=True.*layout='baskets'"):
        read(ONE_HOT * 2)
    assert read(ONE_HOT * 2, counts=True).baskets == bag("0 2", "", "1 2", "")
    assert read(ONE_HOT * 2, layout="baskets").count("0") == 4
    assert read(np.array([[5, 7], [7, np.nan]])).baskets == bag("5 7", "7")
    assert read(np.array([["tea", "jam"], ["tea", None]])).baskets == TWO
    with pytest.raises(InputError, match="NaN"):
        read(np.array([[1, 0], [np.nan, 1]]))


def test_a_structured_array_is_a_table():
    assert read(pd.DataFrame(LINES).to_records(index=False)).baskets == TWO


UNUSUAL_COLUMNS = {
    "cut": lambda: pd.cut([1, 2, 30], [0, 10, 40]),
    "interval": lambda: pd.arrays.IntervalArray.from_breaks([0, 1, 2, 3]),
    "period": lambda: pd.PeriodIndex(["2025-01", "2025-01", None], freq="M"),
    "period categories": lambda: pd.Categorical(pd.period_range("2025-01", periods=3, freq="M")),
    "sets": lambda: [{"a"}, set(), None],
    "arrays": lambda: [np.array([1, 2]), np.array([]), np.array(["x"])],
    "dicts": lambda: [{"a": 1}, {"a": "x"}, {"b": [1]}],
    "objects": lambda: [object(), 1j, b"\xff"],
    "complex": lambda: np.array([1j, 2, 3]),
    "float16": lambda: np.array([1, 2, 3], "float16"),
    "huge integers": lambda: [10**30, 1, 2],
    "decimals": lambda: [Decimal("1.5"), Decimal("NaN"), None],
    "dates": lambda: [datetime.date(2025, 1, 1), pd.NaT, "soon"],
    "time zone": lambda: pd.date_range("2025-01-01", periods=3, tz="Europe/Oslo"),
    "nullable": lambda: pd.array([1, None, 3], "Int64"),
    "arrow": lambda: pd.array([[1], None, []], pd.ArrowDtype(pa.list_(pa.int8()))),
    "all missing": lambda: [None, None, None],
}


@pytest.mark.parametrize("kind", UNUSUAL_COLUMNS)
def test_an_unused_column_of_any_type(kind):
    assert read(pd.DataFrame(LINES | {"extra": UNUSUAL_COLUMNS[kind]()})).baskets == TWO


def test_ranges_and_periods_are_mined_by_their_labels():
    frame = pd.DataFrame({"age": UNUSUAL_COLUMNS["cut"](), "month": UNUSUAL_COLUMNS["period"]()})
    young = ["age=(0, 10]", "month=2025-01"]
    assert read(frame, layout="columns").baskets == bag(
        young, young, ["age=(10, 40]", "month is unknown"]
    )


@pytest.mark.parametrize("collection", [list, tuple, set, frozenset, np.array, pd.Series])
def test_a_column_of_collections(collection):
    baskets = [*[[]] * 2000, *LISTS]
    column = pd.Series([collection(basket) for basket in baskets[-3:]], dtype=object)
    frame = pd.DataFrame({"items": column.take([0] * 2000 + [1, 2]).reset_index(drop=True)})
    assert read(frame).baskets == read(frame["items"]).baskets == bag(*baskets)


@pytest.mark.parametrize("rare", [100.7, "007", True, Decimal("1.10")])
def test_an_object_column_of_mixed_types_keeps_every_value(rare):
    items = [101] * 5000
    items[4321], items[4322] = rare, 101.0
    frame = pd.DataFrame({"order": range(5000), "item": pd.Series(items, dtype=object)})
    for data in (frame, frame.to_dict("records")):
        found = read(data, basket="order", item="item")
        assert (found.count("101"), found.count(str(rare))) == (4999, 1)


def test_the_callers_frame_is_unchanged_and_a_run_can_be_stored(tmp_path):
    frame = pd.DataFrame(LINES | {name: make() for name, make in UNUSUAL_COLUMNS.items()})
    dtypes = frame.dtypes.copy()
    result = sqlmine.mine(frame, db=tmp_path / "runs.duckdb", basket="order_id", item="item")
    assert frame.dtypes.equals(dtypes)
    assert "tea" in str(result.explain("jam", "tea"))
