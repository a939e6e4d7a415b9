"""A store that the first release wrote, in format 1, is read as it is and migrated by a new run."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.store import schema

ROOT = Path(__file__).parents[2]
FORMAT_1_COMMIT = "2e29e9b"
OPTIONS = {"support": 0.2, "confidence": 0.8, "negate": "none"}
WRITE_STORE = """
import sys, sqlmine
assert sqlmine.__file__.startswith(sys.path[1])
sqlmine.mine(sys.argv[1], db="old.duckdb", name="shop", support="2%", confidence=0.5)
sqlmine.mine([["tea", "jam"]] * 7 + [["egg"]] * 3, db="old.duckdb", support=0.2, confidence=0.8)
sqlmine.load([["tea", "jam"], ["tea"]], "loaded.duckdb", table="baskets")
"""
USER_OBJECTS = """
create view my_rules as select * from sqlmine.rules;
create view my_history as select run_id, rule from sqlmine_store.rules;
create view sqlmine.my_pairs as select item_a, item_b from sqlmine.substitutes;
create table notes as select 'kept' as note;
"""


@pytest.fixture(scope="module")
def release_output(tmp_path_factory, shop_csv):
    directory = tmp_path_factory.mktemp("format_1")
    archive, checkout = directory / "release.zip", directory / "release"
    export = ["git", "archive", "-o", archive, FORMAT_1_COMMIT, "sqlmine", "queries"]
    subprocess.run(export, cwd=ROOT, check=True)
    zipfile.ZipFile(archive).extractall(checkout)
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-c", WRITE_STORE, shop_csv]
    subprocess.run(command, cwd=directory, env=environment, check=True)
    with duckdb.connect(directory / "old.duckdb") as connection:
        connection.execute(USER_OBJECTS)
    return directory


@pytest.fixture
def old_db(release_output):
    return Path(shutil.copy(release_output / "old.duckdb", "mining.duckdb"))


def fetch_rows(db, sql):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.sql(sql).to_arrow_table().to_pylist()


def dump_store(db):
    names = fetch_rows(db, "select schema_name, table_name from duckdb_tables() order by all")
    tables = [".".join(name.values()) for name in names]
    return {table: fetch_rows(db, f"from {table}") for table in tables}


def test_every_view_of_a_read_only_store_has_the_current_columns(old_db, shop):
    old_db.chmod(0o444)
    before = old_db.read_bytes()
    latest = sqlmine.open(old_db)
    for view in schema.VIEWS:
        assert getattr(latest, view).schema == getattr(shop, view).schema
    result = sqlmine.open(old_db, "shop")
    assert result.rules.num_rows == result.run["rule_count"] > 0
    assert result.rules["adjusted_lift"].null_count == result.rules.num_rows
    assert "Diet cola" in result.find_substitutes("Cola")["label_b"].to_pylist()
    assert "Cola or Diet cola" in repr(result)
    assert result.sql("from sqlmine.rules") == result.rules
    assert old_db.read_bytes() == before


def test_an_old_run_is_significant_by_the_columns_that_it_stored(old_db):
    result = sqlmine.open(old_db, 1)
    rules = result.rules.to_pylist()
    expected = [rule for rule in rules if rule["p_adjusted"] <= 0.05 and not rule["size_explained"]]
    assert 0 < len(expected) < len(rules)
    assert result.find_rules(significant=True).sort_by("rule_id").to_pylist() == expected


def test_read_only_commands_leave_an_old_store_unchanged(cli, old_db):
    old_db.chmod(0o444)
    before = old_db.read_bytes()
    assert "p_adjusted" in cli("rules", "--run", "shop").stdout
    assert "Margarine" in cli("substitutes", "--run", 1).stdout
    assert len(json.loads(cli("runs", "--format", "json").stdout)) == 2
    assert "true" in cli("sql", "select q_value is null from sqlmine.rules, notes").stdout
    shop_run, frame_run = sqlmine.open(old_db, 1), sqlmine.open(old_db, 2)
    assert frame_run.explain("tea", "jam").measures["count"] == 7
    assert shop_run.compare("store", all=True).num_rows
    assert shop_run.score(top=1).num_rows
    shop_run.export("rules.csv")
    shop_run.report("report.html")
    assert old_db.read_bytes() == before


def test_a_new_run_migrates_the_store_and_keeps_every_row(old_db, tea_csv):
    before, opened_before = dump_store(old_db), sqlmine.open(old_db, 1)
    views_before = [getattr(opened_before, view) for view in schema.VIEWS if view != "runs"]
    result = sqlmine.mine(tea_csv, db=old_db, **OPTIONS)
    after = dump_store(old_db)

    assert result.run["run_id"] == 3
    assert after.pop("sqlmine_store.store_state")[0]["format_version"] == schema.FORMAT_VERSION
    for table in before.keys() & after.keys():
        old_rows = [row for row in after[table] if row.get("run_id") != 3]
        nulls = dict.fromkeys(after[table][0]) if after[table] else {}
        assert old_rows == [nulls | row for row in before[table]]
    assert before.keys() - after.keys() == {"sqlmine_store.store_state"}
    for opened in (opened_before, sqlmine.open(old_db, 1)):
        assert [getattr(opened, view) for view in schema.VIEWS if view != "runs"] == views_before

    assert fetch_rows(old_db, "from my_rules") == result.rules.to_pylist()
    assert {row["run_id"] for row in fetch_rows(old_db, "from my_history")} == {1, 2, 3}
    assert len(fetch_rows(old_db, "from sqlmine.my_pairs")) == result.substitutes.num_rows


def test_a_migrated_store_has_the_columns_and_comments_of_a_new_one(cli, old_db, shop):
    cli("sql", "--write", "drop view sqlmine.my_pairs; drop table sqlmine_store.source_2")
    columns = """select schema_name, table_name, column_name, data_type, comment
        from duckdb_columns() where schema_name like 'sqlmine%' and table_name not like 'cache%'
        order by all"""
    assert fetch_rows(old_db, columns) == fetch_rows(shop.stored.db, columns)


def test_a_table_that_the_old_format_lacks_reads_as_empty_and_is_created(old_db, tea_csv):
    with duckdb.connect(old_db) as connection:
        connection.execute("drop table sqlmine_store.findings; drop view sqlmine.findings")
    assert sqlmine.open(old_db, 1).findings.num_rows == 0
    sqlmine.open(old_db, 2).delete()
    result = sqlmine.mine(tea_csv, db=old_db, **OPTIONS)
    assert fetch_rows(old_db, "from sqlmine.findings") == result.findings.to_pylist()


def test_a_store_with_a_load_and_no_run_takes_a_run(release_output):
    db = shutil.copy(release_output / "loaded.duckdb", "loaded.duckdb")
    assert sqlmine.mine(db=db, **OPTIONS).run["basket_count"] == 2


def mine_and_kill(step):
    """Kill the process at the given statement, counted from BEGIN."""
    statements = []

    def count_statement(sql):
        if statements or sql.endswith("\nBEGIN;"):
            statements.append(sql)
        if len(statements) == step or (sql.endswith("DETACH sqlmine_db;") and statements):
            os.kill(os.getpid(), signal.SIGKILL)

    sqlmine.mine("tea.csv", db="mining.duckdb", show_sql=count_statement, **OPTIONS)


@pytest.mark.parametrize(
    ("step", "is_committed"), [(6, False), (8, False), (10, False), (None, True)]
)
def test_a_killed_migration_loses_nothing(old_db, tea_csv, step, is_committed):
    before, rules = dump_store(old_db), sqlmine.open(old_db, 1).rules
    child = multiprocessing.get_context("spawn").Process(target=mine_and_kill, args=(step,))
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    assert (dump_store(old_db) != before) == is_committed
    assert sqlmine.open(old_db, 1).rules == rules
    assert sqlmine.mine(tea_csv, db=old_db, **OPTIONS).run["run_id"] == 3 + is_committed
