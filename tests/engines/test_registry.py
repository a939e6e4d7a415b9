"""Adding an engine takes one module and one registry entry."""

import duckdb
import pytest

import sqlmine
from engines.cases import SHOP, SHOP_OPTIONS
from sqlmine.engines.registry import ENGINES, Registration


@pytest.fixture
def example_address(tmp_path):
    path = tmp_path / "warehouse.duckdb"
    with duckdb.connect(path) as connection:
        connection.from_arrow(SHOP).create("shop")
    class_path = "engines.example_engine:ExampleEngine"
    entry = Registration("Example", ("example:",), class_path, "example", "example:PATH")
    ENGINES.append(entry)
    yield f"example:{path}"
    ENGINES.remove(entry)


def test_a_registered_engine_mines_publishes_and_is_reopened(example_address, tmp_path):
    store = tmp_path / "rules.duckdb"
    expected = sqlmine.mine(SHOP, **SHOP_OPTIONS).rules

    first = sqlmine.mine(engine=example_address, db=store, publish="main", **SHOP_OPTIONS)
    repeated = sqlmine.mine(db=store, **SHOP_OPTIONS)

    assert first.rules["rule"] == repeated.rules["rule"] == expected["rule"]
    assert repeated.run["engine"] == example_address
    with duckdb.connect(example_address.removeprefix("example:")) as connection:
        assert connection.sql("SELECT count(*) FROM rules").fetchall() == [(expected.num_rows,)]
