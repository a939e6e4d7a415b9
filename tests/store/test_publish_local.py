"""--publish into the --db file, and into SQLite through ADBC."""

import json
import sqlite3
from contextlib import closing

import duckdb
import pytest

import sqlmine
from sqlmine import InputError
from sqlmine.store.publish import PUBLISHED

OPTIONS = {"confidence": 0.8, "negate": "none", "method": "boost"}
SQLITE = {"engine": "sqlite:shop.db", "pull": True, "table": "lines"}


def run_duckdb(sql):
    with duckdb.connect("m.duckdb") as connection:
        return connection.execute(sql).fetchall()


def run_sqlite(sql):
    with closing(sqlite3.connect("shop.db")) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def sqlite_lines():
    pytest.importorskip("adbc_driver_sqlite", reason="install sqlmine's sqlite extra")
    run_sqlite("create table lines (order_id int, item text)")
    run_sqlite("insert into lines values (1, 'tea'), (1, 'jam'), (2, 'tea'), (2, 'jam'), (3, 'x')")


def test_published_tables_change_only_when_a_run_publishes(tea_csv):
    first = sqlmine.mine(tea_csv, db="m.duckdb", publish='"BI tools"', support=0.2, **OPTIONS)
    run_duckdb('create view dashboard as select count(*) from "BI tools".rules')
    sqlmine.mine(tea_csv, db="m.duckdb", support=0.5, **OPTIONS)
    for name in PUBLISHED:
        expected = first.runs.slice(0, 1) if name == "runs" else getattr(first, name)
        assert first.sql(f'from "BI tools".{name}') == expected
    first.delete()
    assert run_duckdb("from dashboard") == [(4,)]
    sqlmine.mine(tea_csv, db="m.duckdb", publish='"BI tools"', support=0.5, **OPTIONS)
    assert run_duckdb('select run_id, * from dashboard, "BI tools".runs')[0][:2] == (3, 2)


@pytest.mark.parametrize("kind", ["table", "view"])
def test_a_users_table_stops_the_run_before_mining(tea_csv, kind):
    run_duckdb(f"create {kind} ITEMS as select 7")
    steps = []
    with pytest.raises(InputError, match=r"main\.items exists, and sqlmine did not create it"):
        sqlmine.mine(tea_csv, db="m.duckdb", publish="main", progress=steps.append)
    assert not steps
    assert run_duckdb("from items") == [(7,)]


@pytest.mark.parametrize("schema", ["sqlmine", "SQLMINE_STORE", "other.main", "a b"])
def test_a_reserved_or_malformed_schema_is_refused(tea_csv, schema):
    with pytest.raises(InputError, match="--publish"):
        sqlmine.mine(tea_csv, db="m.duckdb", publish=schema)


def test_sqlite_gets_prefixed_tables_with_json_lists(sqlite_lines):
    result = sqlmine.mine(**SQLITE, publish="mined", support=0.5, **OPTIONS)
    rows = run_sqlite("select rule, antecedent, conviction from mined_rules order by rule_id")
    expected = result.rules.select(["rule", "antecedent", "conviction"]).to_pylist()
    assert len(rows) == 2
    assert [(rule, json.loads(items), conviction) for rule, items, conviction in rows] == [
        tuple(row.values()) for row in expected
    ]
    run_sqlite("create index by_rule on mined_rules (rule)")
    sqlmine.mine(**SQLITE, publish="mined", name="again", support=1, **OPTIONS)
    assert run_sqlite("select name, (select count(*) from mined_rules) from mined_runs") == [
        ("again", 0)
    ]
    assert run_sqlite("select name from sqlite_master where type = 'index'") == [("by_rule",)]


def test_a_users_sqlite_table_stops_the_run(sqlite_lines):
    run_sqlite("create table Items as select 7 as id")
    with pytest.raises(InputError, match="exists, and sqlmine did not create it"):
        sqlmine.mine(**SQLITE, publish="main")
    assert run_sqlite("select name from sqlite_master") == [("lines",), ("Items",)]


def test_a_failed_sqlite_publication_keeps_every_old_table(sqlite_lines):
    sqlmine.mine(**SQLITE, publish="main", name="first", support=0.5, **OPTIONS)
    run_sqlite("create trigger t before insert on rules begin select raise(abort, 'no'); end")
    with pytest.raises(sqlmine.SqlmineError, match="Cannot publish"):
        sqlmine.mine(**SQLITE, publish="main", name="second", support=0.5, **OPTIONS)
    assert run_sqlite("select name, (select count(*) from rules) from runs") == [("first", 2)]
