"""A star schema is joined on every engine as it is in DuckDB."""

import duckdb
import pytest
from star_schema import (
    COMPOSITE_KEY_SCRIPT,
    FLAT_QUERY,
    make_tables,
    restart_order_numbers,
    summarize,
)

import sqlmine
from sqlmine.engines.sql import build_select, quote_column
from sqlmine.inference.basket_sample import sample_baskets
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions

OPTIONS = {"support": 0.05, "confidence": 0.5, "method": "boost"}


@pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)
def test_tables_are_joined_by_name(site):
    tables, connection = make_tables(600), duckdb.connect()
    for name, rows in tables.items():
        site.load(name, rows)
        connection.register(name, rows)
    try:
        result = sqlmine.mine(engine=site.engine, table="order_lines", **OPTIONS)
        flat = sqlmine.mine(connection.sql(FLAT_QUERY), **OPTIONS)
        assert summarize(result) == summarize(flat)
        assert "orders.store_id" in result.run["controls"]
    finally:
        # Other tests would find these tables, and join them.
        for name in tables:
            site.sql(f"drop table {name}")


@pytest.mark.parametrize(
    ("site", "table", "condition"),
    [
        ("spark", "order_lines", "orders.order_no = order_lines.order_no"),
        ("postgres", "till_lines", "receipts.seq = till_lines.order_no"),
    ],
    indirect=["site"],
)
def test_a_key_of_several_columns_is_followed(site, table, condition):
    tables, connection = make_tables(600), duckdb.connect()
    for name, rows in restart_order_numbers(tables).items():
        site.load(name, rows)
        connection.register(name, tables[name])
    try:
        if table == "till_lines":
            site.sql(COMPOSITE_KEY_SCRIPT)
        result = sqlmine.mine(engine=site.engine, table=table, **OPTIONS)
        assert summarize(result) == summarize(sqlmine.mine(connection.sql(FLAT_QUERY), **OPTIONS))
        assert condition in " ".join(result.run["notes"])
    finally:
        for name in (*tables, "till_lines", "receipts"):
            site.sql(f"drop table if exists {name}")


def test_spark_joins_a_table_whose_text_has_a_collation(spark, executor):
    spark.sql("create view colours as select 1 as id, collate('Red', 'UTF8_LCASE') as name")
    spark.sql("create view paints as select 7 as order_id, 8 as sku, 1 as colour_id")
    try:
        with executor.connect(spark.engine):
            source = open_source(executor, None, SourceOptions(table="paints"))
            for column, expected in [("sku", 8), ("colours.name", "Red")]:
                query = build_select(
                    "SELECT $c FROM $rows", c=quote_column(column), rows=source.rows
                )
                assert executor.fetch_rows(query) == [(expected,)]
    finally:
        spark.sql("drop view paints")
        spark.sql("drop view colours")


def test_postgres_follows_declared_keys(postgres):
    postgres.sql(
        "create schema star; create table star.catalogue (code int primary key, title text);"
        "create table star.stores (id int, city text);"
        "create table star.lines (order_id int, sku int references star.catalogue, store_id int);"
        "insert into star.catalogue values (1, 'Tea'), (2, 'Jam');"
        "insert into star.stores values (1, 'Oslo'), (2, 'Rome');"
        "insert into star.lines values (1, 1, 1), (1, 2, 1), (2, 1, 1), (3, 2, 2)"
    )
    try:
        result = sqlmine.mine(
            engine=postgres.engine, table="star.lines", where="stores.city = 'Oslo'"
        )
    finally:
        postgres.sql("drop schema star cascade")
    assert result.items.select(["label", "count"]).to_pylist() == [
        {"label": "Tea", "count": 2},
        {"label": "Jam", "count": 1},
    ]


def test_postgres_samples_a_large_star_schema_without_the_unread_joins(postgres, executor):
    postgres.sql(
        "create schema star;"
        "create table star.products as select id, 'p' || id as name from generate_series(0, 8) id;"
        "create table star.orders as"
        " select id, id % 3 as store_id from generate_series(0, 49999) id;"
        "create table star.lines as"
        " select n / 2 as order_id, n % 9 as product_id from generate_series(0, 99999) n"
    )
    statements = []
    executor.show_sql = statements.append
    try:
        with executor.connect(postgres.engine):
            source = open_source(executor, None, SourceOptions(table="star.lines"))
            [sql] = [each for each in statements if "basket_sample" in each and "CREATE" in each]
            sample = sample_baskets(executor, source, ["order_id"], ["orders.store_id"], [])
    finally:
        postgres.sql("drop schema star cascade")
    assert sql.count("LEFT JOIN") == 1
    assert source.options.control == ("orders.store_id",)
    variation = sample.variation["orders.store_id"]
    assert variation.multiline_count == variation.basket_count == pytest.approx(25_000, rel=0.03)
