"""What a repeated run reads, which changes it detects, and what the store keeps."""

import os
import random
import uuid
from dataclasses import replace
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
from cached_runs import APPENDED, RECOUNTED, SPARSE_PLANNER, UNCHANGED, Shop, mine_and_compare
from typer.testing import CliRunner

import sqlmine
from sqlmine.cli.app import app
from sqlmine.store.cached_counts import MAX_CACHES

OPTIONS = {"support": 0.03, "confidence": 0.5, "method": "boost", "negate": "none"}
# Each encoding of baskets ends with transactions/totals.
BASKET_STEPS = {"transactions/totals", "counting/count_bits", "counting/rare_pairs"}


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_csv(path, lines, columns=("order_id", "product")):
    pyarrow.csv.write_csv(pa.Table.from_pylist(lines).select(columns), path)


def mine(source, **options):
    return sqlmine.mine(source, db="m.duckdb", **OPTIONS | options)


def check(source, **options):
    return mine_and_compare(source, "m.duckdb", **OPTIONS | options)


def list_cache_tables():
    with duckdb.connect("m.duckdb", read_only=True) as db:
        query = "select table_name from duckdb_tables() where table_name like 'cache%'"
        return {name for (name,) in db.sql(query).fetchall()}


def test_an_unchanged_source_is_read_once_and_no_basket_is_counted():
    pyarrow.parquet.write_table(Shop(1).to_arrow(), "shop.parquet")
    options = {"method": None, "planner": SPARSE_PLANNER, "control": "store"}
    mine("shop.parquet", **options)
    tables = list_cache_tables()
    for changes in ({}, {"support": 0.05, "method": "boost"}):
        run = check("shop.parquet", **options | changes)
        assert UNCHANGED in run.note
        assert run.steps.count("readers/fingerprint") == 1
        assert not {*BASKET_STEPS, "transactions/raw_values"} & set(run.steps)
        assert list_cache_tables() == tables


def test_an_append_that_makes_no_new_candidate_groups_only_the_new_baskets():
    shop = Shop(2)
    write_csv("shop.csv", shop.lines)
    mine("shop.csv", support=0.02)
    shop.lines += [{"order_id": key, "product": "item 1"} for key in range(1001, 1006)]
    write_csv("shop.csv", shop.lines)
    run = check("shop.csv", support=0.04, confidence=0.99)
    assert "added 5 new baskets" in run.note
    assert run.steps.count("transactions/totals") == 1


def test_an_edit_that_keeps_the_row_count_the_size_and_the_time_is_detected():
    lines = Shop(3).lines
    write_csv("shop.csv", lines)
    before = Path("shop.csv").stat()
    mine("shop.csv")
    first = next(line for line in lines if line["product"] == "item 1")
    second = next(line for line in reversed(lines) if line["product"] == "item 2")
    # Every item keeps its number of lines, too.
    first["product"], second["product"] = second["product"], first["product"]
    write_csv("shop.csv", lines)
    os.utime("shop.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    after = Path("shop.csv").stat()
    assert (after.st_size, after.st_mtime_ns) == (before.st_size, before.st_mtime_ns)
    assert check("shop.csv").note == f"{RECOUNTED}: since run 1, rows were edited."


@pytest.mark.parametrize(
    ("second_file", "make_key"),
    [
        ("part-1.csv", str),  # It sorts first, and 1000 sorts before 999.
        ("part-3.csv", lambda number: str(uuid.UUID(int=random.Random(number).getrandbits(128)))),
    ],
)
def test_a_growing_glob_is_an_append_by_its_keys_or_by_its_file_order(second_file, make_key):
    shop = Shop(4, basket_count=990)
    old_count = len(shop.lines)
    shop.append_baskets(30)
    lines = [line | {"order_id": make_key(line["order_id"])} for line in shop.lines]
    write_csv("part-2.csv", lines[:old_count])
    mine("part-*.csv")
    write_csv(second_file, lines[old_count:])
    assert APPENDED in check("part-*.csv").note
    write_csv(
        "part-4.csv", [lines[0] | {"product": "late"}, {"order_id": "z", "product": "item 1"}]
    )
    assert "late lines" in check("part-*.csv").note


def test_unordered_keys_in_any_row_order_are_an_append_by_their_dates():
    shop = Shop(5, basket_count=599)
    for expected_note in ("", APPENDED):
        lines = [line | {"order_id": line["order_id"] * 7919 % 10007} for line in shop.lines]
        random.Random(1).shuffle(lines)
        pyarrow.parquet.write_table(pa.Table.from_pylist(lines), "shop.parquet")
        assert expected_note in check("shop.parquet", date="order_date").note
        shop.append_baskets(24)


def test_lists_without_a_key_are_appended_at_the_end():
    rng = random.Random(6)
    baskets = [" ".join(map(str, rng.sample(range(30), rng.randrange(2, 7)))) for _ in range(500)]
    for count, expected_note in ((450, ""), (500, "added 50 new baskets")):
        Path("baskets.dat").write_text("".join(f"{basket}\n" for basket in baskets[:count]))
        assert expected_note in check("baskets.dat", planner=SPARSE_PLANNER).note


def test_an_attribute_table_is_reused_until_its_items_change_their_meaning():
    rng = random.Random(7)
    rows = [
        {"size": rng.choice(["s", "m", None]), "sweet": rng.choice(["x", None])}
        | {name: rng.random() < 0.4 for name in ("red", "round")}
        for _ in range(300)
    ]

    def check_rows(count):
        write_csv("table.csv", rows[:count], [*rows[0]])
        return check("table.csv", negate="all", layout="columns").note

    assert check_rows(250) == ""
    assert "added 50 new baskets" in check_rows(300)
    # Beside a no, a blank is no longer an absence.
    rows.append(rows[0] | {"sweet": "no"})
    assert "the items have changed" in check_rows(301)


def test_other_reading_options_and_other_items_are_named():
    write_csv("shop.csv", Shop(8).lines)
    mine("shop.csv")
    assert "options have changed (--where)" in check("shop.csv", where="product <> 'item 3'").note
    assert "the items have changed" in check("shop.csv", ignore="item 0").note
    assert "the items have changed" in check("shop.csv").note
    assert UNCHANGED in check("shop.csv", where="product <> 'item 3'").note


def test_a_respelled_item_keeps_its_counts():
    lines = [{"order_id": key, "product": item} for key in range(40) for item in ("a b", key % 3)]
    lines = [line | {"product": str(line["product"])} for line in lines]
    write_csv("shop.csv", lines)
    mine("shop.csv")
    lines += [{"order_id": key, "product": item} for key in range(40, 99) for item in ("a  b", "c")]
    write_csv("shop.csv", lines)
    assert APPENDED in check("shop.csv").note


def test_a_changed_joined_table_is_detected_and_a_new_label_needs_no_count():
    with duckdb.connect("m.duckdb") as db:
        db.register("rows", Shop(9).to_arrow())
        db.execute("""
            create table products as select row_number() over (order by product) id, product as name
                from (select distinct product from rows);
            create table orders as select distinct order_id as id, store from rows;
            create table order_lines as select order_id, id as product_id
                from rows join products on name = product""")
    options = {"table": "order_lines", "control": "upper(orders.store)"}
    mine(None, **options)
    for change, expected_note in [
        ("update products set name = 'renamed' where id = 1", UNCHANGED),
        ("insert into orders values (999, 'x'); insert into order_lines values (999, 2)", APPENDED),
        ("update orders set store = 'west' where id = 1", "a joined table"),
    ]:
        with duckdb.connect("m.duckdb") as db:
            db.execute(change)
        assert expected_note in check(None, **options).note


def test_an_open_connection_keeps_the_cache():
    shop = Shop(10)
    with duckdb.connect() as connection:
        for expected_note in ("", APPENDED):
            connection.register("rows", shop.to_arrow().select(["order_id", "product"]))
            connection.execute("create or replace table lines as from rows")
            assert (
                expected_note in mine_and_compare(None, connection, table="lines", **OPTIONS).note
            )
            shop.append_baskets(9)


def test_the_cache_is_bounded_and_goes_with_its_last_run():
    lines = Shop(11, basket_count=200).lines
    runs = []
    for number in range(MAX_CACHES + 1):
        write_csv(f"shop{number}.csv", lines)
        runs.append(mine(f"shop{number}.csv"))
    repeated = mine(f"shop{MAX_CACHES}.csv")
    assert sum(name.endswith("raw_values") for name in list_cache_tables()) == MAX_CACHES
    for run in runs:
        run.delete()
    assert sum(name.endswith("raw_values") for name in list_cache_tables()) == 1
    repeated.delete()
    assert list_cache_tables() == set()


@pytest.mark.parametrize("max_rows", [10, 300])
def test_entries_past_the_limit_are_counted_again(max_rows):
    shop, planner = Shop(12), replace(SPARSE_PLANNER, max_cached_rows=max_rows)
    write_csv("shop.csv", shop.lines)
    mine("shop.csv", planner=planner)
    with duckdb.connect("m.duckdb", read_only=True) as db:
        query = "select sum(estimated_size) from duckdb_tables() where table_name ^@ 'cache_'"
        assert (db.sql(query).fetchall()[0][0] or 0) <= max_rows
    shop.append_baskets(9)
    write_csv("shop.csv", shop.lines)
    assert "counting/rare_pairs" in check("shop.csv", planner=planner).steps


def test_a_run_that_saves_after_another_keeps_its_own_counts():
    shop = Shop(13)
    old_lines = list(shop.lines)
    write_csv("shop.csv", old_lines)
    mine("shop.csv")
    shop.append_baskets(50)

    def run_another(stage):
        if stage.startswith("Testing"):
            write_csv("shop.csv", shop.lines)
            mine("shop.csv")
            write_csv("shop.csv", old_lines)

    mine("shop.csv", progress=run_another)
    assert UNCHANGED in check("shop.csv").note


def test_a_file_that_grows_during_a_run_never_leaves_wrong_counts():
    shop = Shop(15)

    def write_shop():
        pyarrow.parquet.write_table(shop.to_arrow().select([0, 4]), "shop.parquet")

    def append_before(step):
        def append_once(sql):
            if sql.startswith(f"-- {step}") and not calls:
                calls.append(shop.append_baskets(50))
                write_shop()

        calls = []
        return append_once

    write_shop()
    mine("shop.parquet", show_sql=append_before("transactions/raw_values"))
    assert check("shop.parquet").note == ""
    with pytest.raises(sqlmine.InputError, match="changed while it was read"):
        mine("shop.parquet", support=0.005, show_sql=append_before("itemsets/literals"))
    assert APPENDED in check("shop.parquet").note


def test_a_cache_that_lost_a_table_is_replaced():
    write_csv("shop.csv", Shop(16, basket_count=100).lines)
    mine("shop.csv")
    with duckdb.connect("m.duckdb") as db:
        [table] = db.sql(
            "select table_name from duckdb_tables() where table_name ~ 'cache.*_sets'"
        ).fetchall()[0]
        db.execute(f"drop table sqlmine_store.{table}")
    assert check("shop.csv").note == ""
    assert UNCHANGED in check("shop.csv").note


def test_no_cache_reads_and_writes_no_cache():
    write_csv("shop.csv", Shop(14, basket_count=100).lines)
    arguments = ["run", "shop.csv", "--db", "m.duckdb", "--method", "boost"]
    assert CliRunner().invoke(app, [*arguments, "--no-cache"]).exit_code == 0
    assert list_cache_tables() == set()
    outputs = [
        CliRunner().invoke(app, [*arguments, *flag]).output for flag in ([], [], ["--no-cache"])
    ]
    assert ["Reused the counts of run 2" in output for output in outputs] == [False, True, False]
