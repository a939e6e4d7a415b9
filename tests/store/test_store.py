import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import sqlmine
from sqlmine import InputError
from sqlmine.engines.executor import Executor
from sqlmine.store.schema import VIEWS

OPTIONS = {"support": 0.2, "confidence": 0.8, "negate": "none"}


def execute(db, sql):
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{db}' AS other; USE other")
        return connection.execute(sql).fetchall()


def test_views_show_the_latest_run_and_a_result_keeps_its_own(tea_csv):
    first = sqlmine.mine(tea_csv, db="m.duckdb", **OPTIONS)
    second = sqlmine.mine(tea_csv, db="m.duckdb", **OPTIONS | {"support": 0.5}, name="it's")
    assert (first.rules.num_rows, second.rules.num_rows) == (4, 2)
    assert execute("m.duckdb", "select count(*) from sqlmine.rules") == [(2,)]
    assert first.sql("from sqlmine.rules") == first.rules == sqlmine.open("m.duckdb", 1).rules
    assert first.runs["name"].to_pylist() == [None, "it's"]
    assert sqlmine.open("m.duckdb").run == second.run


def test_closed_sets_are_named_with_absence_apart():
    baskets = [["tea", "jam"]] * 3 + [["egg"], ["bun"]]
    result = sqlmine.mine(baskets, support=0.2, confidence=1, negate_item="egg")
    assert result.closed_itemsets.drop_columns(["labels", "labels_absent"]).to_pylist() == [
        {"items": [], "items_absent": [], "count": 5, "support": 1.0},
        {"items": [], "items_absent": ["egg"], "count": 4, "support": 0.8},
        {"items": ["jam", "tea"], "items_absent": ["egg"], "count": 3, "support": 0.6},
        {"items": ["bun"], "items_absent": ["egg"], "count": 1, "support": 0.2},
        {"items": ["egg"], "items_absent": [], "count": 1, "support": 0.2},
    ]


def test_rule_items_lists_every_literal(shop):
    expected = {
        (rule["rule_id"], side, item, absent)
        for rule in shop.rules.to_pylist()
        for side in ("antecedent", "consequent")
        for absent, column in [(False, side), (True, f"{side}_absent")]
        for item in rule[column]
    }
    rows = shop.rule_items.drop_columns("label").to_pylist()
    assert {tuple(row.values()) for row in rows} == expected != set()


def test_an_empty_run_has_the_same_types(shop):
    empty = sqlmine.mine([["tea"], ["jam"], ["egg"]], support=0.5, negate="none")
    assert empty.rules.num_rows == 0
    assert "No findings" in repr(empty)
    for view in VIEWS:
        assert getattr(empty, view).schema == getattr(shop, view).schema


def test_every_view_and_column_has_a_comment(db):
    for catalog in ("duckdb_views()", "duckdb_columns()"):
        comments = execute(db, f"select comment from {catalog} where schema_name = 'sqlmine'")
        assert len(comments) >= len(VIEWS)
        assert all(comment for (comment,) in comments)


def test_duckdb_1_4_reads_every_view(shop):
    python = os.environ.get("SQLMINE_TEST_OLD_PYTHON")
    if not python:
        pytest.skip("set SQLMINE_TEST_OLD_PYTHON to a Python that has duckdb 1.4")
    script = """if True:
        import duckdb, json, sys
        assert duckdb.__version__.startswith("1.4")
        db = duckdb.connect(sys.argv[1], read_only=True)
        print(json.dumps([len(db.sql(f"from sqlmine.{v}").fetchall()) for v in sys.argv[2:]]))
    """
    counts = json.loads(subprocess.check_output([python, "-c", script, shop.stored.db, *VIEWS]))
    assert counts == [getattr(shop, view).num_rows for view in VIEWS]


def test_a_file_named_sqlmine_works(cli, tea_csv):
    cli("load", tea_csv, "--db", "sqlmine.duckdb")
    cli("run", "--db", "sqlmine.duckdb", "--support=0.5", "--confidence=1", "--negate=none")
    both = "select (select count(*) from sqlmine.rules) a, (select count(*) from tea) b"
    out = cli("sql", both, "--db", "sqlmine.duckdb", "--format", "json").stdout
    assert json.loads(out) == [{"a": 2, "b": 20}]


@pytest.mark.parametrize("text", ["-- nothing", "select 1 +", "drop table sqlmine_store.rules"])
def test_bad_sql_is_an_input_error(shop, text):
    with pytest.raises(InputError):
        shop.sql(text)


def test_a_private_store_goes_with_its_result(tea_csv, scratch):
    result = sqlmine.mine(tea_csv, **OPTIONS)
    assert result.rules.num_rows == 4
    assert [directory.stat().st_mode & 0o777 for directory in scratch.iterdir()] == [0o700]
    del result
    assert not list(scratch.iterdir())
    assert list(Path().iterdir()) == [tea_csv]


def test_restore_gives_back_the_tables_and_the_settings():
    result = sqlmine.mine([["tea", "jam"], ["tea"], ["egg"]], support="1/3", confidence=0.5)
    with Executor() as executor:
        record, [rules] = result.stored.record, result.stored.copy_tables(executor, "rules")
        assert executor.count_rows(rules) == result.rules.num_rows
        assert record.basket_count == 3
        assert record.settings.support * 3 == 1
        # The file is free again.
        result.delete()


@pytest.mark.parametrize("db", [None, "kept.duckdb"])
def test_a_frame_is_recounted_as_it_was_mined(db):
    frame = pd.DataFrame(
        {"order": [1, 1, 2, 2, 3], "item": ["tea", "jam", "tea", "jam", "tea"], "shop": [*"nnsss"]}
    )
    result = sqlmine.mine(frame, db=db, support="1/3", confidence=0.5)
    frame["item"] = "egg"
    del frame["shop"]
    result = sqlmine.open(db) if db else result
    assert result.run["source_kept"] == bool(db)
    measures = result.explain(["tea"], ["jam"]).measures
    assert (measures["count"], measures["antecedent_count"]) == (2, 3)
    assert set(result.compare("shop", all=True)["group"].to_pylist()) == {"n", "s"}
    assert result.score().select(["basket", "item"]).to_pylist() == [{"basket": "3", "item": "jam"}]


def test_deleting_runs(tea_csv):
    first = sqlmine.mine(tea_csv, db="m.duckdb", **OPTIONS)
    second = sqlmine.mine([["a", "b"], ["c"]], db="m.duckdb", **OPTIONS)
    second.delete()
    assert execute("m.duckdb", "select count(*) from sqlmine.rules") == [(first.rules.num_rows,)]
    assert execute("m.duckdb", "select distinct run_id from sqlmine_store.closed_sets") == [(1,)]
    assert not execute("m.duckdb", "from duckdb_tables() where table_name = 'source_2'")
    assert sqlmine.mine(tea_csv, db="m.duckdb", **OPTIONS).run["run_id"] == 3
    with pytest.raises(InputError, match="has no run 2"):
        second.rules  # noqa: B018


def test_deleting_is_all_or_nothing(cli, db):
    assert "no run 9" in cli("runs", "--delete", 1, "--delete", 9, status=2).stderr
    assert cli("runs", "--delete", 1, "--format", "json").stdout == "[]\n"
    assert "holds no run" in cli("rules", status=2).stderr


@pytest.mark.parametrize("schema", ["sqlmine", "SQLMine", "sqlmine_store"])
def test_a_foreign_schema_is_never_touched(tea_csv, schema):
    execute("m.duckdb", f"create schema {schema}; create table {schema}.rules as select 1")
    before = Path("m.duckdb").read_bytes()
    for command in (sqlmine.mine, sqlmine.load):
        with pytest.raises(InputError, match="did not create"):
            command(tea_csv, db="m.duckdb")
    assert Path("m.duckdb").read_bytes() == before


def test_a_newer_format_is_refused(db, tea_csv):
    execute(db, "update sqlmine_store.store_state set format_version = format_version + 1")
    execute(db, "alter table sqlmine_store.store_state drop column last_source")
    for command in (lambda: sqlmine.open(db), lambda: sqlmine.mine(tea_csv, db=db)):
        with pytest.raises(InputError, match="newer sqlmine"):
            command()


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("tea.csv", "not a DuckDB database"),
        ("no/m.duckdb", "does not exist"),
        (".", "is a directory"),
    ],
)
def test_a_bad_database_path_is_refused(tea_csv, path, cause):
    before = tea_csv.read_bytes()
    with pytest.raises(InputError, match=cause):
        sqlmine.mine(tea_csv, db=path)
    assert tea_csv.read_bytes() == before
    assert list(Path().iterdir()) == [tea_csv]


def test_a_refused_run_changes_and_creates_nothing(db, tea_csv):
    before = db.read_bytes()
    for target in (db, "new.duckdb"):
        with pytest.raises(InputError):
            sqlmine.mine(tea_csv, db=target, ignore="no such item")
    assert db.read_bytes() == before
    assert sorted(Path().iterdir()) == [db, tea_csv]


@pytest.mark.parametrize("read_only", [False, True])
def test_a_lock_names_its_holder(db, tea_csv, read_only):
    script = f"import duckdb; db = duckdb.connect('{db}', read_only={read_only}); input('held\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as holder:
        holder.stdout.readline()
        locked = rf"locked by .*python.*PID {holder.pid}"
        with pytest.raises(InputError, match=locked):
            sqlmine.mine(tea_csv, db=db)
        if read_only:
            assert sqlmine.open(db).sql("from sqlmine.rules").num_rows
        else:
            with pytest.raises(InputError, match=locked):
                sqlmine.open(db)
        holder.communicate(b"\n")


def test_a_connection_in_this_process_is_named(db):
    with duckdb.connect(db), pytest.raises(InputError, match="open in this Python process"):
        sqlmine.open(db)


def test_a_deleted_databases_log_is_not_replayed(tea_csv):
    script = "import duckdb, os; d = duckdb.connect('m.duckdb'); d.sql('create table t(a int)');"
    subprocess.run([sys.executable, "-c", script + "os._exit(0)"], check=True)
    Path("m.duckdb").unlink()
    assert Path("m.duckdb.wal").exists()
    sqlmine.mine(tea_csv, db="m.duckdb", **OPTIONS)
    assert not execute("m.duckdb", "from duckdb_tables() where table_name = 't'")


def test_load_never_replaces_unasked(tea_csv):
    assert sqlmine.load(tea_csv, "m.duckdb").rows == 20
    with pytest.raises(InputError, match="--replace"):
        sqlmine.load(tea_csv, "m.duckdb", table="TEA", where="item = 'jam'")
    assert execute("m.duckdb", "select count(*) from tea") == [(20,)]
    sqlmine.load(tea_csv, "m.duckdb", where="item = 'jam'", replace=True)
    assert execute("m.duckdb", "select count(*) from tea") == [(7,)]


def test_load_copies_a_table_of_another_database():
    execute("other.duckdb", "create table a as from range(2); create table b as from range(3)")
    assert sqlmine.load("other.duckdb", "m.duckdb", table="b").rows == 3
    assert sqlmine.load("other.duckdb", "m.duckdb", query="from a, b").rows == 6


def test_a_failed_load_keeps_the_old_table(tea_csv):
    sqlmine.load(tea_csv, "m.duckdb")
    with pytest.raises(InputError):
        sqlmine.load(tea_csv, "m.duckdb", where="upper(item)::int > 0", replace=True)
    assert execute("m.duckdb", "select count(*) from tea") == [(20,)]


def test_a_run_with_no_source_mines_the_last_load(tea_csv, shop_csv):
    sqlmine.load(shop_csv, "m.duckdb")
    sqlmine.load(tea_csv, "m.duckdb", table='odd "name"; --')
    assert sqlmine.mine(db="m.duckdb", **OPTIONS).rules == sqlmine.mine(tea_csv, **OPTIONS).rules


@pytest.mark.parametrize("name", ["groceries.csv", "baskets1n.csv", "vote.arff", "markbask.txt"])
def test_a_loaded_file_holds_the_same_items(public_data, name):
    options = {"support": 0.4, "confidence": 0.9, "negate": "none", "method": "boost"}
    sqlmine.load(public_data / name, "m.duckdb")
    loaded = sqlmine.mine(db="m.duckdb", **options)
    assert loaded.items == sqlmine.mine(public_data / name, **options).items


@pytest.mark.parametrize("where", ["item::int > 0", "item > 0"])
def test_a_numeric_condition_on_words_does_not_empty_a_table(tmp_path, where):
    path, db = tmp_path / "lines.csv", tmp_path / "lines.duckdb"
    path.write_text("order_id,item\n1,tea\n1,jam\n")
    sqlmine.load(path, db)
    with pytest.raises(InputError, match="'item' is used as a number"):
        sqlmine.load(path, db, replace=True, where=where)
    assert execute(db, "select count(*) from lines") == [(2,)]
