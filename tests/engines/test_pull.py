"""--pull. The conformance suite covers it on PostgreSQL."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import sqlmine
from engines.cases import SHOP, SHOP_OPTIONS
from engines.sites import ctrl_c_once_busy
from sqlmine.errors import InputError, QueryError

driver = pytest.importorskip("adbc_driver_sqlite", reason="install sqlmine's sqlite extra")


@pytest.fixture
def database(tmp_path):
    path = tmp_path / "my shop?.sqlite"
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute('create table "order lines" (order_id integer, sku text)')
        rows = SHOP.to_pylist()
        connection.executemany('insert into "order lines" values (:order_id, :sku)', rows)
    return path


@pytest.mark.parametrize(
    "source", [{"table": '"order lines"'}, {"query": "select * from [order lines];"}]
)
def test_sqlite_gives_the_rules_of_the_same_rows(database, source):
    result = sqlmine.mine(engine=f"sqlite:{database}", pull=True, **source, **SHOP_OPTIONS)
    assert result.rules == sqlmine.mine(SHOP, **SHOP_OPTIONS).rules


def test_another_driver_is_named_by_its_library(database):
    [library] = Path(driver.__file__).parent.glob("*adbc_driver_sqlite*")
    engine = f"adbc:{library}:{database.as_uri()}"
    result = sqlmine.mine(engine=engine, pull=True, table='"order lines"', **SHOP_OPTIONS)
    assert result.run["basket_count"] == 10


def test_what_cannot_be_pulled_is_named(database):
    missing = database.with_name("missing.sqlite")
    for engine, options, message in [
        (f"sqlite:{database}", {"table": "nowhere"}, "no such table: nowhere"),
        (f"sqlite:{database}", {"query": 'delete from "order lines"'}, "readonly"),
        (f"sqlite:{database}", {}, "--table or --query"),
        (f"sqlite:{missing}", {"table": "sales"}, "missing.sqlite"),
        ("adbc:no_such_driver:anywhere", {"table": "sales"}, "no_such_driver"),
        ("spark:local", {"table": "sales"}, "ADBC"),
    ]:
        with pytest.raises(InputError, match=message):
            sqlmine.mine(engine=engine, pull=True, **options)
    assert not missing.exists()


def test_a_stream_that_is_interrupted_is_never_mined(postgres):
    query = "select n as order_id, 1 / (3000000 - n) as sku from generate_series(1, 3000000) as n"
    with pytest.raises(QueryError, match="division by zero"):
        sqlmine.mine(engine=postgres.engine, pull=True, query=query)


def test_ctrl_c_cancels_the_pull(postgres):
    query = "select 1 as order_id, pg_sleep(60)::text as sku"
    with ctrl_c_once_busy(postgres):
        sqlmine.mine(engine=postgres.engine, pull=True, query=query)
