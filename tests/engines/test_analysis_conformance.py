"""item, explain, score, compare and revenue give the same answers on every engine."""

import pyarrow as pa
import pytest
from mining import random_data

import sqlmine
from engines.cases import AWKWARD, attributes

SITES = pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
OPTIONS = {"support": 0.05, "confidence": 0.4, "interest": 0.015, "negate": "none"}


def build_order_lines(seed, size):
    """With substitutes, returns, awkward names, and a store in which crisps sell less."""
    names = {f"i{index:02d}": name for index, name in enumerate(AWKWARD)}
    lines = [
        {
            "order_id": f"o{key}",
            "sku": names.get(sku, sku),
            "quantity": quantity,
            "revenue": quantity * len(sku) / 4,
            "store": ["it's", "Nord", "nord", None][key % 4],
        }
        for key, basket in enumerate(random_data.with_substitutes(seed, size))
        for sku in basket + ["torch", "battery"] * (key % 40 == 1)
        if sku != "crisps" or key % 4
        for quantity in ([1, -1] if key % 50 == len(sku) else [2])
    ]
    return pa.Table.from_pylist(lines)


def check_score(site, remote, local, rows, table):
    remote.score_into("recommended", table=table, top=30, engine=site.engine)
    expected = local.score(rows, top=30)
    assert sorted(site.read("recommended")) == sorted(
        tuple(r.values()) for r in expected.to_pylist()
    )
    site.sql("drop table recommended")


@SITES
def test_order_lines(site):
    history, carts = build_order_lines(1, 1500), build_order_lines(2, 40)
    site.load("history", history)
    site.load("carts", carts)
    before = site.contents()
    remote = sqlmine.mine(engine=site.engine, table="history", **OPTIONS)
    local = sqlmine.mine(history, **OPTIONS)

    for rule in ({"if_": "cola a", "then": "crisps"}, {"if_not": "it's", "then": "butter"}):
        assert remote.explain(**rule, engine=site.engine) == local.explain(**rule)
    differences = remote.compare("store", engine=site.engine)
    assert differences.num_rows and differences.to_pylist() == local.compare("store").to_pylist()
    by = "length(coalesce(store, '')) > 0"
    differences = remote.compare(by, all=True, engine=site.engine)
    assert differences.to_pylist() == local.compare(by, all=True).to_pylist()
    assert remote.item_pairs.num_rows and remote.item_pairs == local.item_pairs
    for item in ("cola a", "torch"):
        profile = remote.describe_item(item, engine=site.engine)
        assert profile.complements and profile == local.describe_item(item)
    valued = remote.find_rules(kind="cpir", value="revenue", engine=site.engine)
    assert any(valued["revenue"].to_pylist())
    assert valued.to_pylist() == local.find_rules(kind="cpir", value="revenue").to_pylist()
    check_score(site, remote, local, carts, "carts")
    assert site.contents() == before


@SITES
def test_a_table_of_attributes(site):
    rows = attributes(None).rows
    rows = rows.append_column("student_id", pa.array(range(rows.num_rows)))
    site.load("students", rows)
    options = {"support": 0.2, "confidence": 0.7, "negate": "auto", "method": "boost"}
    remote = sqlmine.mine(engine=site.engine, table="students", basket="student_id", **options)
    local = sqlmine.mine(rows, basket="student_id", **options)

    rule = {"if_": "forum", "if_not": "video", "then": "exam"}
    assert remote.explain(**rule, engine=site.engine) == local.explain(**rule)
    compared = remote.compare("colour", all=True, engine=site.engine).to_pylist()
    assert compared and compared == local.compare("colour", all=True).to_pylist()
    check_score(site, remote, local, rows, "students")


@SITES
def test_more_vetoed_items_than_bits_in_a_word(site):
    rows = pa.Table.from_pylist(random_data.with_many_values(1))
    site.load("answers", rows[:100])
    result = sqlmine.mine(rows, layout="columns", basket="row_id", min_count=5, method="boost")
    check_score(site, result, result, rows[:100], "answers")


def test_a_spark_frame_is_given_again(spark):
    rows = build_order_lines(1, 300)
    frame = spark.session.createDataFrame(rows)
    remote, local = (sqlmine.mine(each, **OPTIONS, method="boost") for each in (frame, rows))
    with pytest.raises(sqlmine.InputError, match="cannot be read again"):
        remote.explain("cola a", "crisps")
    assert remote.explain("cola a", "crisps", source=frame) == local.explain("cola a", "crisps")
    remote.score_into("from_frame", frame, top=1)
    assert len(spark.read("from_frame")) == local.run["basket_count"]


def test_recommendations_stay_in_the_engine_and_spare_the_users_tables(postgres):
    postgres.load("history", build_order_lines(1, 200))
    result = sqlmine.mine(engine=postgres.engine, table="history", **OPTIONS)
    with pytest.raises(sqlmine.InputError, match="--into"):
        result.score(table="history", engine=postgres.engine)
    with pytest.raises(sqlmine.InputError, match="did not create"):
        result.score_into("history", engine=postgres.engine)


def test_a_pulled_run_pulls_the_baskets_to_score(postgres):
    carts = build_order_lines(2, 40)
    postgres.load("history", build_order_lines(1, 200))
    postgres.load("carts", carts)
    result = sqlmine.mine(engine=postgres.engine, pull=True, table="history", **OPTIONS)
    pulled = result.score(table="carts", engine=postgres.engine)
    assert pulled.to_pylist() == result.score(carts).to_pylist()


def test_rows_fetched_do_not_grow_with_the_baskets(postgres, monkeypatch):
    from sqlmine.engines.postgres import PostgresEngine

    fetched, totals, fetch = [], [], PostgresEngine.fetch_arrow

    def fetch_and_count(engine, query):
        rows = fetch(engine, query)
        fetched.append(rows.num_rows)
        return rows

    monkeypatch.setattr(PostgresEngine, "fetch_arrow", fetch_and_count)
    lines = build_order_lines(1, 200).to_pylist()
    for copies in (1, 20):
        many = [
            row | {"order_id": f"{row['order_id']}.{n}"} for n in range(copies) for row in lines
        ]
        postgres.load("growing", pa.Table.from_pylist(many))
        result = sqlmine.mine(engine=postgres.engine, table="growing", **OPTIONS, method="boost")
        fetched.clear()
        result.explain("cola a", "crisps", engine=postgres.engine)
        result.compare("store", engine=postgres.engine)
        result.describe_item("torch", engine=postgres.engine)
        result.find_rules(value="revenue", engine=postgres.engine)
        result.score_into(f"recommended_{copies}", engine=postgres.engine)
        totals.append(sum(fetched))
    assert 0 < totals[1] <= totals[0]
