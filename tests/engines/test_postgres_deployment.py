"""PostgreSQL as it is deployed: its own types, encodings, timeouts, poolers and publications."""

import time

import pyarrow as pa
import pytest
from sqlglot import exp, parse_one, to_table

import sqlmine
from engines.cases import CASED_BASKETS, CASED_ITEM_COUNTS, SHOP, SHOP_OPTIONS
from engines.servers import PASSWORD, find_pgbouncer, start_pgbouncer
from engines.sites import PostgresSite, count_items
from sqlmine.engines.base import mark_native
from sqlmine.errors import InputError, QueryError
from sqlmine.store.publish import check_publish

TARGET = mark_native(to_table("published"))


@pytest.fixture
def create_database(primary, postgres):
    def create(options=""):
        postgres.sql(f"create database deployed template template0 {options}")
        return PostgresSite(primary, database="deployed")

    yield create
    postgres.sql("drop database if exists deployed with (force)")


@pytest.fixture(scope="module")
def typed(primary):
    PostgresSite(primary).sql("create database typed")
    site = PostgresSite(primary, database="typed")
    site.load("baskets", pa.table({"id": range(len(CASED_BASKETS)), "items": CASED_BASKETS}))
    site.sql(
        "create extension citext; create type product as enum ('tea', 'Tea', 'jam', 'a,b');"
        "create collation caseless "
        "(provider = icu, locale = 'und-u-ks-level2', deterministic = false);"
        "create table lines as select id as order_id, unnest(items) as sku from baskets"
    )
    return site


@pytest.mark.parametrize("pull", [False, True])
@pytest.mark.parametrize(
    "query",
    [
        "select items::product[] as items from baskets",
        "select items::citext[] as items from baskets",
        "select items collate caseless as items from baskets",
        "select to_jsonb(items) as items from baskets",
        "select to_json(items) as items from baskets",
        "select order_id, sku::citext as sku from lines",
        "select order_id, sku collate caseless as sku from lines",
        "select order_id, to_jsonb(sku) as sku from lines",
        "select *, json_build_object('till', order_id) as extra, point(1, 2) as spot from lines",
    ],
)
def test_each_type_gives_the_items_that_duckdb_gives(typed, executor, query, pull):
    assert count_items(executor, typed, query, pull) == CASED_ITEM_COUNTS


def test_where_sees_the_original_types_and_money_is_a_value(typed):
    query = (
        "select order_id, sku::citext as sku, 1250.5::money as paid, "
        """'{"web": true}'::json as extra from lines"""
    )
    where = "sku in ('TEA', 'JAM') and extra ->> 'web' = 'true'"
    options = {"min_count": 1, "confidence": 0.5, "negate": "none", "value": "paid"}
    rows = [
        {"order_id": key, "sku": sku, "paid": 1250.5}
        for key, basket in enumerate(CASED_BASKETS)
        for sku in basket
        if sku != "a,b"
    ]
    expected = sqlmine.mine(pa.Table.from_pylist(rows), **options).rules
    assert sqlmine.mine(engine=typed.engine, query=query, where=where, **options).rules == expected
    assert expected.num_rows


@pytest.mark.parametrize("encoding", ["LATIN1", "WIN1252"])
def test_a_single_byte_database_is_mined_pulled_and_published(create_database, encoding):
    site = create_database(f"encoding '{encoding}' locale_provider libc locale 'C'")
    site.sql(
        "create table people as select (array['thé', 'café'])[n % 2 + 1] as drink, "
        "20.5 + n % 7 + 30 * (n % 2) as age, (array['sí', 'no'])[n % 2 + 1] as member "
        "from generate_series(1, 40) as n"
    )
    drinks, ages, members = zip(*site.read("people", "drink, age::float8, member"), strict=True)
    options = {"support": 0.2, "confidence": 0.9, "method": "boost", "negate": "none"}
    expected = sqlmine.mine(pa.table({"drink": drinks, "age": ages, "member": members}), **options)

    source = {"engine": site.engine, "table": "people", **options}
    assert sqlmine.mine(**source, publish="mined").rules == expected.rules
    assert sqlmine.mine(**source, pull=True).rules == expected.rules
    texts = expected.rules["rule"].to_pylist()
    assert all(any(symbol in text for text in texts) for symbol in "→≥é")
    ascii_forms = str.maketrans({"→": "->", "≤": "<=", "≥": ">="})
    assert set(site.read("mined.rules", "rule")) == {(t.translate(ascii_forms),) for t in texts}


def test_text_that_the_encoding_cannot_store_is_refused(create_database, executor):
    site = create_database("encoding 'LATIN1' locale_provider libc locale 'C'")
    rows = pa.table({"item": [chr(0x4E00 + offset) for offset in range(100)]})
    with executor.connect(site.engine) as engine, pytest.raises(InputError, match="LATIN1"):
        engine.upload_table("items", rows)


def test_an_idle_transaction_outlasts_the_servers_timeout(create_database, executor):
    site = create_database()
    site.sql("alter database deployed set idle_in_transaction_session_timeout = '200ms'")
    with executor.connect(site.engine) as engine:
        for _ in ("before", "after"):
            time.sleep(0.5)
            assert engine.fetch_arrow(exp.select("1 AS x")).to_pylist() == [{"x": 1}]
            executor.write_remote_tables({TARGET: exp.select("1 AS x")})


def test_a_connection_that_ends_while_idle_is_named(postgres, executor):
    with executor.connect(postgres.engine) as engine:
        postgres.sql(
            "select pg_terminate_backend(pid, 5000) from pg_stat_activity "
            "where application_name = 'sqlmine'"
        )
        with pytest.raises(QueryError, match="connection to PostgreSQL was lost"):
            engine.create_table("numbers", exp.select("1 AS x"))


@pytest.mark.skipif(not find_pgbouncer(), reason="install PgBouncer")
@pytest.mark.parametrize("pool_mode", ["session", "transaction"])
def test_pgbouncer_gets_its_one_connection_back_unchanged(primary, create_database, pool_mode):
    create_database().load("shop", SHOP)
    state = (
        "select pg_backend_pid(), (select count(*) from pg_class where relpersistence = 't'), "
        "array_agg(name || setting order by name) from pg_settings where name <> 'application_name'"
    )
    expected = sqlmine.mine(SHOP, **SHOP_OPTIONS).rules
    with start_pgbouncer(primary, pool_mode) as pooler:
        site = PostgresSite(pooler, database="deployed")
        # After this, the server connection refuses any change of temp_buffers.
        site.sql("create temp table earlier as select 1; drop table earlier")
        before = site.sql(state)
        for options in ({"publish": "mined"}, {"pull": True}):
            result = sqlmine.mine(engine=site.engine, table="shop", **options, **SHOP_OPTIONS)
            assert result.rules == expected
        assert site.sql(state) == before


def test_republishing_works_under_a_publication(create_database, executor):
    site = create_database()
    site.sql("create publication everything for all tables")
    for value in (1, 2, 3):
        with executor.connect(site.engine):
            executor.write_remote_tables({TARGET: exp.select(f"{value} AS x")})
        assert site.read("published") == [(value,)]
        if value == 2:  # As an earlier release created the table.
            site.sql("alter table published replica identity default")


def test_a_second_role_is_refused_by_the_check_until_it_can_republish(
    primary, postgres, create_database, executor
):
    site = create_database()
    with executor.connect(site.engine):
        executor.write_remote_tables({TARGET: exp.select("1 AS x")})
    postgres.sql(f"drop role if exists second; create role second login password '{PASSWORD}'")
    address = primary.url("second", "deployed")
    site.sql("create publication everything for all tables")
    site.sql("alter table published replica identity default")
    for message, fix in [
        ("belongs to admin.*GRANT", "grant select, insert, delete on published to second"),
        ("REPLICA IDENTITY FULL", "alter table published replica identity full"),
    ]:
        with executor.connect(address) as engine, pytest.raises(InputError, match=message):
            engine.check_writable([TARGET])
        site.sql(fix)
    with executor.connect(address):
        executor.write_remote_tables({TARGET: parse_one("SELECT 2 AS x")})
    assert site.read("published") == [(2,)]


def test_changed_columns_that_cannot_be_published_are_refused_before_mining(
    primary, postgres, create_database, executor
):
    site = create_database()
    site.sql("create table baskets as select 1 as order_id, unnest(array['tea', 'jam']) as item")
    options = {"table": "baskets", "publish": "public"}
    sqlmine.mine(engine=site.engine, **options)
    postgres.sql(f"drop role if exists second; create role second login password '{PASSWORD}'")
    site.sql("grant select, insert, delete on all tables in schema public to second")
    site.sql("create view dashboard as select rule_id from rules")
    second = primary.url("second", "deployed")
    for address in (second, site.engine):
        check_publish(executor, address, "public")

    def assert_refused(address, message):
        stages = []
        with pytest.raises(InputError, match=f"public.rules has other columns.*{message}"):
            sqlmine.mine(engine=address, progress=stages.append, **options)
        assert not stages

    site.sql("alter table rules alter column lift type real, add check (rule_id >= 0)")
    assert_refused(second, "Publish once as admin")
    assert_refused(site.engine, "The view dashboard depends on it")
    site.sql("drop view dashboard; alter table rules owner to second")
    site.sql("revoke create on schema public from public")
    assert_refused(second, "lacks CREATE")
    site.sql("grant create on schema public to second")
    sqlmine.mine(engine=second, **options)
    assert site.sql("select count(*) from runs") == [(1,)]
