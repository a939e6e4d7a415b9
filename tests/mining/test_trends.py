"""Trends: planted ones are found, and a change in sales alone is none."""

from collections import Counter
from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from dated_shop import SEASONAL_NAMES, TRENDS, generate_dated_shop

import sqlmine
from sqlmine.errors import InputError

OPTIONS = {"min_count": 60, "confidence": 0.6, "max_length": 4, "method": "boost", "negate": "none"}


@pytest.fixture(scope="module")
def lines():
    return generate_dated_shop(seed=0)


@pytest.fixture(scope="module")
def result(lines):
    return sqlmine.mine(lines, **OPTIONS)


def test_planted_trends_are_found_and_seasonal_pairs_are_not(result):
    assert {tuple(row["items"]): row["direction"] for row in result.trends.to_pylist()} == TRENDS
    tested = result.bundles["items"].to_pylist()
    assert all([f"{name} a", f"{name} b"] in tested for name in SEASONAL_NAMES)


def test_the_series_equal_counts_by_month(lines, result):
    baskets = lines.group_by(["order_id", "order_date"]).aggregate([("product", "list")])
    for trend in result.trends.to_pylist():
        expected = Counter(
            row["order_date"].replace(day=1)
            for row in baskets.to_pylist()
            if row["order_date"] and set(trend["items"]) <= set(row["product_list"])
        )
        assert trend["period_unit"] == "month"
        assert trend["periods"] == [date(2025, month, 1) for month in range(1, 13)]
        assert trend["counts"] == [expected[period] for period in trend["periods"]]
        assert trend["count"] == expected.total()
        split = trend["periods"].index(trend["late_start"])
        for name, part in (("early_lift", slice(split)), ("late_lift", slice(split, None))):
            lift = sum(trend["counts"][part]) / sum(trend["expected_counts"][part])
            assert trend[name] == pytest.approx(lift)


def test_at_most_3_of_20_stationary_data_sets_show_a_trend():
    trend_counts = []
    for seed in range(20):
        lines = generate_dated_shop(seed, basket_count=4000, has_trends=False)
        result = sqlmine.mine(lines, **OPTIONS | {"max_length": 2}, customer="none")
        assert result.bundles.num_rows >= 5
        trend_counts.append(result.trends.num_rows)
    assert sum(map(bool, trend_counts)) <= 3, trend_counts


def test_a_step_planted_in_online_retail_is_found_among_hundreds_of_pairs(public_data):
    query = """
        WITH lines AS (SELECT InvoiceNo, StockCode, Quantity, InvoiceDate FROM retail)
        FROM lines UNION ALL
        SELECT InvoiceNo, '22993', Quantity, InvoiceDate FROM lines
        WHERE StockCode = '22457' AND InvoiceDate > '2011-07-01' AND InvoiceNo SIMILAR TO '.*[0-4]'
    """
    retail = duckdb.connect().read_parquet(str(public_data / "online_retail.parquet"))
    lines = retail.query("retail", query).to_arrow_table()
    result = sqlmine.mine(lines, **OPTIONS | {"min_count": 208, "max_length": 2})
    [trend] = result.find_trends("22457").to_pylist()
    assert (trend["items"], trend["direction"]) == (["22457", "22993"], "strengthens")


def test_a_short_span_is_cut_into_weeks(lines):
    days = pc.cast(pc.cast(lines["order_date"], "int32"), "int64")
    compressed = pc.cast(pc.cast(pc.divide(days, 4), "int32"), pa.date32())
    trends = sqlmine.mine(lines.set_column(1, "order_date", compressed), **OPTIONS).trends
    assert set(map(tuple, trends["items"].to_pylist())) == set(TRENDS)
    assert set(trends["period_unit"].to_pylist()) == {"week"}
    assert {period.weekday() for period in trends["periods"][0].as_py()} == {0}


def test_no_date_runs_no_trend_statement(lines):
    statements = []
    result = sqlmine.mine(lines, date="none", show_sql=statements.append, **OPTIONS)
    assert result.trends.num_rows == 0
    assert not [each for each in statements if "TABLE trend" in each or "period_count" in each]


def test_find_trends_filters(result):
    assert result.find_trends("rising b")["itemset"].to_pylist() == ["rising a + rising b"]
    assert result.find_trends(direction="fades")["itemset"].to_pylist() == ["falling a + falling b"]
    assert result.find_trends(limit=1)["trend_id"].to_pylist() == [1]
    with pytest.raises(InputError, match="--direction up is unknown"):
        result.find_trends(direction="up")
