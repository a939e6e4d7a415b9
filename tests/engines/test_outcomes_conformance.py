"""Cuts against an outcome, equivalent columns and covering lists are the same on every engine."""

import pytest
from mining.outcome_table import generate_outcome_table

import sqlmine
from sqlmine.engines.planner import PlannerSettings

OPTIONS = {
    "consequent": ["status=left", "status=stayed"],
    "method": "boost",
    "min_count": 40,
    "max_length": 3,
    "top": 5,
    # Some items are within the bitmask, and some outside it.
    "planner": PlannerSettings(bitmask_size=6),
}


@pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
def test_covering_lists_equal_duckdbs(site):
    table = generate_outcome_table(seed=1)
    site.load("accounts", table)

    remote = sqlmine.mine(engine=site.engine, table="accounts", **OPTIONS)

    local = sqlmine.mine(table, **OPTIONS)
    assert local.findings["coverage"].null_count == 0 < local.findings.num_rows
    columns = ["position", "finding", "count", "confidence", "coverage"]
    assert remote.findings.select(columns).to_pylist() == local.findings.select(columns).to_pylist()
    items = remote.items["item"].to_pylist()
    assert items == local.items["item"].to_pylist()
    assert "debt≥700" in items and "tier=11" not in items
