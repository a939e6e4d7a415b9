"""--publish."""

import json
from pathlib import Path

import pyarrow as pa
import pytest

import sqlmine
from engines.cases import SHOP, SHOP_OPTIONS
from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.store.publish import PUBLISHED, publish_run


def publish(address, schema, result):
    with Executor() as executor:
        publish_run(executor, address, schema, result.stored)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two runs of one database, with different rules."""
    db = tmp_path_factory.mktemp("published") / "rules.duckdb"
    return [sqlmine.mine(SHOP, db=db, **SHOP_OPTIONS | {"confidence": c}) for c in (0.5, 0.9)]


@pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
def test_the_rule_tables_arrive_and_nothing_else(site, runs):
    before = site.contents()
    publish(site.engine, "mined", runs[1])

    assert len(site.contents() - before) == len(PUBLISHED)
    assert site.read("mined.runs", "run_id") == [(2,)]
    columns = ["rule_id", "rule", "antecedent", "conviction", "generators"]
    arrived = [
        (*row, json.loads(last)) for *row, last in site.read("mined.rules", ", ".join(columns))
    ]
    expected = [tuple(row.values()) for row in runs[1].rules.select(columns).to_pylist()]
    assert expected and sorted(arrived) == sorted(expected)


def test_a_reader_sees_old_tables_or_new_ones_and_keeps_its_views(postgres, runs):
    import psycopg

    publish(postgres.engine, '"BI tools"', runs[0])
    postgres.sql('create view dashboard as select count(*) from "BI tools".rules')
    with psycopg.connect(postgres.engine) as reader:
        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        assert reader.execute('select run_id from "BI tools".runs').fetchall() == [(1,)]
        publish(postgres.engine, '"BI tools"', runs[1])
        assert reader.execute("table dashboard").fetchall() == [(runs[0].rules.num_rows,)]
    assert postgres.read("dashboard") == [(runs[1].rules.num_rows,)] != [(runs[0].rules.num_rows,)]


def test_a_table_of_the_users_stops_the_run_before_anything_is_written(postgres):
    postgres.load("items", pa.table({"id": [1]}))
    before = postgres.contents()
    with pytest.raises(InputError, match=r"public\.items exists, and sqlmine did not create it"):
        sqlmine.mine(SHOP, engine=postgres.engine, publish="public")
    assert postgres.contents() == before
    assert postgres.read("items") == [(1,)]


@pytest.mark.parametrize("pull", [False, True])
def test_a_run_publishes_where_it_read(postgres, pull):
    postgres.load("shop", SHOP)
    schema = f"pull_{pull}"
    result = sqlmine.mine(
        engine=postgres.engine, table="shop", pull=pull, publish=schema, **SHOP_OPTIONS
    )
    assert postgres.read(f"{schema}.rules", "count(*)") == [(result.rules.num_rows,)]


def test_publishing_needs_a_database():
    with pytest.raises(InputError, match="--db or --engine"):
        sqlmine.mine(SHOP, publish="mined")


def test_an_adbc_driver_publishes_and_keeps_dependent_views(postgres, runs):
    import adbc_driver_postgresql

    library = next(Path(adbc_driver_postgresql.__file__).parent.glob("libadbc_driver_*"))
    address = f"adbc:{library}:{postgres.engine}"
    postgres.load("shop", SHOP)
    result = sqlmine.mine(engine=address, table="shop", pull=True, publish="adbc", **SHOP_OPTIONS)
    assert postgres.read("adbc.rules", "count(*)") == [(result.rules.num_rows,)]

    postgres.sql("create view adbc_dashboard as select rule_id, antecedent::jsonb from adbc.rules")
    publish(address, "adbc", runs[1])
    expected = runs[1].rules.select(["rule_id", "antecedent"]).to_pylist()
    assert sorted(postgres.read("adbc_dashboard")) == [tuple(row.values()) for row in expected]

    postgres.sql("drop table adbc.items; create table adbc.items as select 7 as id")
    with pytest.raises(InputError, match="sqlmine did not create it"):
        publish(address, "adbc", runs[0])
    assert postgres.read("adbc.runs", "run_id") == [(2,)]
