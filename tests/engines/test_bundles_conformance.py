"""Bundles and trends are the same on every engine, and can be published there."""

import pytest
from mining.dated_shop import TRENDS, generate_dated_shop

import sqlmine
from sqlmine.engines.planner import PlannerSettings

OPTIONS = {
    "value": "unit_price",
    "date": "order_date",
    "customer": "customer_id",
    "control": "country",
    "min_count": 60,
    "confidence": 0.6,
    "method": "boost",
    "negate": "none",
    # Some bundles are within the bitmask, some outside it, and some across it.
    "planner": PlannerSettings(bitmask_size=25),
}


@pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
def test_bundles_and_trends_equal_duckdbs(site):
    lines = generate_dated_shop(seed=0)
    site.load("dated", lines)

    remote = sqlmine.mine(engine=site.engine, table="dated", publish="sets", **OPTIONS)

    local = sqlmine.mine(lines, **OPTIONS)
    assert set(map(tuple, local.trends["items"].to_pylist())) == set(TRENDS)
    assert local.bundles["revenue"].null_count == 0 < local.bundles.num_rows
    for view in ("bundles", "trends"):
        assert getattr(remote, view).to_pylist() == getattr(local, view).to_pylist(), view
    published = site.read("sets.trends", "trend_id, late_start, periods, counts")
    columns = local.trends.select(["trend_id", "late_start", "periods", "counts"])
    assert sorted(published) == [tuple(row.values()) for row in columns.to_pylist()]
