"""Adjusting for a date, a store and a customer gives the same tables on every engine."""

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from mining.planted_shop import generate_shop

import sqlmine

VIEWS = ("rules", "cpir_rules", "substitutes", "findings")
OPTIONS = {"min_count": 40, "confidence": 0.4, "max_length": 3}


def generate_lines():
    """A kit needs counts by stratum, and some dates and stores are missing."""
    shop = generate_shop(seed=2, basket_count=6000)
    shop.items["kit part"] = shop.items["complement 0 a"] & (shop.customers % 4 > 0)
    lines = shop.to_order_lines()
    is_known = pa.array(lines["order_id"].to_numpy() % 50 > 0)
    for name in ("order_date", "store"):
        values = pc.if_else(is_known, lines[name], None)
        lines = lines.set_column(lines.column_names.index(name), name, values)
    return lines


@pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
def test_adjusted_tables_equal_duckdbs(site):
    lines = generate_lines()
    site.load("planted", lines)
    roles = {"date": "order_date", "customer": "customer_id", "control": "store"}

    remote = sqlmine.mine(engine=site.engine, table="planted", **roles, **OPTIONS)

    local = sqlmine.mine(lines, **roles, **OPTIONS)
    for view in VIEWS:
        assert getattr(local, view).num_rows, view
        rows = [sorted(getattr(each, view).to_pylist(), key=repr) for each in (remote, local)]
        assert rows[0] == rows[1], view
