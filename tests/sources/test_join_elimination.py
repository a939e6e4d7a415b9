"""A statement evaluates only the joins that it reads, and returns the same rows as with all."""

import duckdb
import pytest
from sqlglot import exp, parse_one
from star_schema import make_tables

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets
from sqlmine.transactions.raw_lines import build_raw_lines
from sqlmine.transactions.shape import BasketSchema

ALL_TABLES = "orders stores products categories"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    path, statements = tmp_path_factory.mktemp("star") / "shop.duckdb", []
    with duckdb.connect(path) as connection:
        for name, rows in make_tables().items():
            connection.from_arrow(rows).create(name)
    with Executor(show_sql=statements.append) as executor:
        yield executor, open_source(executor, path, SourceOptions()), statements


def list_joined_tables(sql):
    names = {table.name for table in parse_one(sql, "duckdb").find_all(exp.Table)}
    return names & set(ALL_TABLES.split())


@pytest.mark.parametrize(
    ("template", "expected_tables"),
    [
        ("SELECT count(*) FROM $r", ""),
        ("SELECT product_id, count(*) FROM $r GROUP BY 1", ""),
        ('SELECT "PRODUCTS.name" FROM $r', "products"),
        ('SELECT "stores.city" FROM $r', "orders stores"),
        ("""SELECT order_id FROM (SELECT * FROM $r WHERE "products.name" = 'Tea')""", "products"),
        ('SELECT a FROM (SELECT order_id AS a, "stores.city" AS b FROM $r)', ""),
        (
            'SELECT "orders.id" FROM (SELECT r.* FROM $r JOIN range(3) ON range = order_id)',
            "orders",
        ),
        ('SELECT a FROM (SELECT 1 AS a, "orders.id" AS b FROM $r WHERE b > 9)', "orders"),
        ('SELECT c FROM (SELECT 1 AS a, "orders.id" AS b, b + 1 AS c FROM $r)', "orders"),
        ('SELECT a FROM (SELECT DISTINCT 1 AS a, "orders.store_id" AS b FROM $r)', "orders"),
        ('SELECT a FROM (SELECT 1 AS a, max("orders.id") AS b FROM $r)', "orders"),
        ('SELECT a FROM (SELECT 1 AS a, unnest([1, "orders.id"]) AS b FROM $r)', "orders"),
        ('SELECT y FROM (SELECT 1 AS a, "orders.id" AS b FROM $r) AS t(x, y)', "orders"),
        (
            'SELECT order_id FROM $r JOIN (SELECT 1 AS "stores.id") USING ("stores.id")',
            "orders stores",
        ),
        ('SELECT order_id FROM $r NATURAL JOIN (SELECT 1 AS "stores.id")', ALL_TABLES),
        ("SELECT * FROM $r", ALL_TABLES),
        ("SELECT count(*) FROM (SELECT DISTINCT * FROM $r)", ALL_TABLES),
        ("SELECT count(*) FROM $r WHERE COLUMNS('city') = 'Rome'", ALL_TABLES),
        ("SELECT hash(r) FROM $r", ALL_TABLES),
        ("SELECT #4 FROM $r", ALL_TABLES),
    ],
)
def test_only_the_joins_that_are_read_remain(opened, template, expected_tables):
    executor, source, _ = opened
    query = build_select(template, r=source.rows.copy())
    assert list_joined_tables(executor.render_sql(query)) == set(expected_tables.split())
    assert sorted(executor.fetch_rows(query)) == sorted(executor.execute(query.sql("duckdb")))


def test_sampling_and_grouping_do_not_join_the_products(opened):
    executor, source, statements = opened
    encode_baskets(executor, source)
    for keyword in ("inference/basket_sample", "BIT_OR"):
        sql = next(each for each in statements if keyword in each)
        assert list_joined_tables(sql) == {"orders", "stores"}


def test_joins_are_eliminated_from_a_spliced_query_without_show_sql(opened, monkeypatch):
    executor, source, _ = opened
    monkeypatch.setattr(executor, "show_sql", None)
    query = build_select("SELECT basket FROM $lines", lines=build_raw_lines(source, BasketSchema()))
    assert not list_joined_tables(executor.render_sql(query))
