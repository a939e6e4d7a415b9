"""Bundles: which sets are listed, and their figures against hand-written SQL."""

from itertools import combinations

import duckdb
import pyarrow as pa
import pytest
from dated_shop import KITS, generate_dated_shop

import sqlmine
from sqlmine.engines.planner import PlannerSettings
from sqlmine.errors import InputError

OPTIONS = {"min_count": 30, "confidence": 0.6, "method": "boost", "negate": "none"}
FIGURES = """
WITH bought AS (
    SELECT basket, item, min(customer) AS customer, sum(quantity * price) AS value
    FROM lines WHERE list_contains($items, item)
    GROUP BY basket, item HAVING sum(quantity) > 0
),
held AS (SELECT *, count(*) OVER (PARTITION BY basket) AS size FROM bought),
by_item AS (
    SELECT item, avg(value) AS mean_value, (
        SELECT count(DISTINCT basket) FROM held WHERE size = len($items) - 1
            AND basket NOT IN (SELECT basket FROM held WHERE item = complete.item)
    ) AS missed
    FROM held AS complete WHERE size = len($items) GROUP BY item
)
SELECT
    count(DISTINCT basket) AS count, count(DISTINCT customer) AS customer_count,
    sum(value) AS revenue,
    (SELECT sum(missed) FROM by_item) AS missed_count,
    (SELECT list(missed ORDER BY item) FROM by_item) AS missed_counts,
    (SELECT sum(missed * mean_value) FROM by_item) AS missed_revenue
FROM held WHERE size = len($items)
"""


def assert_figures_equal_sql(bundles, source, columns):
    with duckdb.connect() as connection:
        connection.register("source", source)
        connection.execute(
            "CREATE TABLE lines AS FROM (SELECT " + columns + " FROM source) "
            "AS named (basket, item, customer, quantity, price)"
        )
        for bundle in bundles:
            cursor = connection.execute(FIGURES, {"items": bundle["items"]})
            for (name, *_), expected in zip(cursor.description, cursor.fetchone(), strict=True):
                assert bundle[name] == pytest.approx(expected, abs=1e-4), (bundle["bundle"], name)


@pytest.fixture(scope="module")
def lines():
    """Some lines are repeated, and some are returned in part or in full."""
    bought = generate_dated_shop(seed=1, basket_count=4000)
    returned = bought.take(list(range(0, bought.num_rows, 23)))
    returned = returned.set_column(5, "quantity", pa.array([-2] * returned.num_rows))
    return pa.concat_tables([bought, bought.take(list(range(0, bought.num_rows, 17))), returned])


@pytest.fixture(scope="module")
def result(lines):
    return sqlmine.mine(lines, value="unit_price", **OPTIONS)


@pytest.fixture(scope="module")
def result_without_value(lines):
    return sqlmine.mine(lines, customer="none", planner=PlannerSettings(bitmask_size=0), **OPTIONS)


def test_each_kit_is_one_row_and_fees_are_left_out(result):
    itemsets = [tuple(items) for items in result.bundles["items"].to_pylist()]
    for kit in KITS:
        assert [items for items in itemsets if set(items) & set(kit)] == [kit]
    assert ("steady a", "steady b") in itemsets
    names = {item for items in itemsets for item in items}
    assert not {name for name in names if name.startswith(("postage", "customs", "filler"))}


def test_the_summarys_bundles_are_rows(result):
    rows = {tuple(row["items"]): row for row in result.bundles.to_pylist()}
    findings = [row for row in result.findings.to_pylist() if tuple(row["items"]) in KITS]
    assert len(findings) == len(KITS)
    for finding in findings:
        row = rows[tuple(finding["items"])]
        assert (row["count"], row["adjusted_lift"]) == (finding["count"], finding["adjusted_lift"])


@pytest.mark.parametrize("bitmask_size", [None, 25])
def test_figures_equal_hand_written_sql(lines, result, bitmask_size):
    if bitmask_size:
        planner = PlannerSettings(bitmask_size=bitmask_size)
        result = sqlmine.mine(lines, value="unit_price", planner=planner, **OPTIONS)
    bundles = result.bundles.to_pylist()
    assert_figures_equal_sql(bundles, lines, "order_id, product, customer_id, quantity, unit_price")
    revenues = [row["revenue"] for row in bundles]
    assert len(revenues) > 5 and revenues == sorted(revenues, reverse=True)


def test_revenue_on_demand_equals_the_stored_one(result, result_without_value):
    stored = result_without_value.bundles
    for name in ("revenue", "missed_revenue", "customer_count"):
        assert stored[name].null_count == stored.num_rows
    columns = ["items", "missed_counts", "revenue", "missed_revenue"]
    on_demand = result_without_value.find_bundles(value="unit_price")
    assert on_demand.select(columns).to_pylist() == result.bundles.select(columns).to_pylist()


def test_find_bundles_filters_and_sorts(result):
    assert result.find_bundles("kit c")["items"].to_pylist() == [list(KITS[0])]
    assert result.find_bundles("postage").num_rows == 0
    counts = sorted(result.bundles["missed_count"].to_pylist(), reverse=True)
    listed = result.find_bundles(sort="missed_count", limit=3)
    assert listed["missed_count"].to_pylist() == counts[:3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sort": "revenue"}, "Give --value"),
        ({"sort": "size"}, "--sort size is unknown"),
        ({"value": "country"}, "holds no number"),
        ({"value": "prize"}, "prize"),
    ],
)
def test_bad_options_are_refused(result_without_value, options, message):
    with pytest.raises(InputError, match=message):
        result_without_value.find_bundles(**options)


def test_online_retails_best_bundles_are_distinct_and_hold_no_postage(public_data):
    from pyarrow import parquet

    path = public_data / "online_retail.parquet"
    result = sqlmine.mine(path, value="UnitPrice")
    bundles = result.bundles.to_pylist()
    best = bundles[:15]
    assert len(best) == 15
    assert not [row for row in bundles if "POSTAGE" in row["bundle"]]
    for first, second in combinations((set(row["items"]) for row in best), 2):
        assert 2 * len(first & second) < max(len(first), len(second))
    columns = "InvoiceNo, StockCode, CustomerID, Quantity, UnitPrice"
    assert_figures_equal_sql(best, parquet.read_table(path), columns)
