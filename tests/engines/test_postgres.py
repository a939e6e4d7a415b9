"""What is particular to PostgreSQL: logins, privileges, replicas and snapshots."""

import subprocess
import sys
import traceback

import pytest

import sqlmine
from engines.cases import SHOP, SHOP_OPTIONS
from engines.servers import LOOPBACK, PASSWORD, QUOTED_PASSWORD, find_free_port, start_postgres
from sqlmine.errors import InputError, QueryError


@pytest.fixture
def shop(postgres):
    postgres.load("shop", SHOP)
    return {"table": "shop", **SHOP_OPTIONS}


@pytest.fixture
def reader(primary, postgres, shop):
    """The URL of a role that may read the table, and nothing more."""
    postgres.sql(f"create role reader login password '{PASSWORD}'; grant select on shop to reader")
    yield primary.url("reader")
    postgres.sql("drop owned by reader; drop role reader")


def call_at_step(step, action):
    """For show_sql: act just before the server runs that step."""
    return lambda statement: statement.startswith(f"-- {step}") and action()


def test_reading_privileges_are_enough_and_the_only_table_is_found(reader):
    result = sqlmine.mine(engine=reader, **SHOP_OPTIONS)
    assert result.rules == sqlmine.mine(SHOP, **SHOP_OPTIONS).rules


def test_a_missing_privilege_is_named(postgres, reader, shop):
    postgres.sql("revoke select on shop from reader")
    with pytest.raises(InputError, match=r"permission denied for table shop.*GRANT"):
        sqlmine.mine(engine=reader, **shop)

    postgres.sql("revoke temporary on database postgres from public")
    try:
        with pytest.raises(InputError, match=r"TEMPORARY.*--pull"):
            sqlmine.mine(engine=reader, **shop)
    finally:
        postgres.sql("grant temporary on database postgres to public")


def test_publishing_without_the_privilege_is_refused_before_mining(reader, shop, tmp_path):
    with pytest.raises(InputError, match="permission denied"):
        sqlmine.mine(engine=reader, publish="reports", db=tmp_path / "rules.duckdb", **shop)
    assert not (tmp_path / "rules.duckdb").exists()


def test_a_replica_suggests_pull_and_pull_works(primary, shop):
    with start_postgres(replica_of=primary) as replica:
        with pytest.raises(InputError, match=r"read-only replica.*--pull"):
            sqlmine.mine(engine=replica.url(), **shop)
        assert sqlmine.mine(engine=replica.url(), pull=True, **shop).run["basket_count"] == 10


def test_one_snapshot_is_counted_while_others_write(postgres, shop):
    def write():
        postgres.sql("delete from shop where sku = 'B'; insert into shop values (99, 'A')")

    result = sqlmine.mine(
        engine=postgres.engine, show_sql=call_at_step("transactions/", write), **shop
    )
    assert postgres.sql("select sku from shop where sku = 'B'") == []
    assert result.rules == sqlmine.mine(SHOP, **SHOP_OPTIONS).rules


def test_a_lost_connection_is_named(postgres, shop):
    def disconnect():
        postgres.sql(
            "select pg_terminate_backend(pid, 5000) from pg_stat_activity "
            "where application_name = 'sqlmine'"
        )

    before = postgres.contents()
    with pytest.raises(QueryError, match="connection to PostgreSQL was lost"):
        sqlmine.mine(engine=postgres.engine, show_sql=call_at_step("counting/", disconnect), **shop)
    assert postgres.contents() == before


def test_the_users_sql_and_types_are_postgresqls_own(postgres, shop):
    postgres.sql(
        "create schema if not exists sales; drop type if exists size cascade;"
        "create type size as enum ('A', 'B', 'C', 'D', 'E', 'F');"
        'create view sales."Order Lines" as '
        "select md5(order_id::text)::uuid as order_id, sku::size, 1.5::numeric as qty from shop"
    )
    expected = sqlmine.mine(SHOP, where="sku <> 'F'", **SHOP_OPTIONS).rules
    query = """select * from sales."Order Lines" where sku::text !~* 'f' and length('x') = 1"""
    try:
        for options in (
            {"table": 'sales."Order Lines"', "where": "sku < 'F'::size"},
            {"query": query},
            {"query": query, "pull": True},
        ):
            assert sqlmine.mine(engine=postgres.engine, **options, **SHOP_OPTIONS).rules == expected
    finally:
        postgres.sql("drop type size cascade")


@pytest.mark.parametrize("pull", [False, True])
def test_a_failed_login_does_not_show_the_password(primary, pull):
    for url in (
        f"postgresql://admin:hush@{LOOPBACK}:{primary.port}/postgres",
        f"postgresql://admin:hush@{LOOPBACK}:{find_free_port()}/postgres",
        f"postgresql://admin:hush%zz@{LOOPBACK}:{primary.port}/postgres",
    ):
        with pytest.raises(InputError, match="postgresql://admin@") as refusal:
            sqlmine.mine(engine=url, table="shop", pull=pull)
        assert "hush" not in "".join(traceback.format_exception(refusal.value))


def test_the_password_is_kept_nowhere_and_a_later_run_finds_it_as_usual(
    primary, shop, tmp_path, monkeypatch
):
    def run(*arguments):
        command = [sys.executable, "-m", "sqlmine", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True)

    first = run("run", "--engine", primary.url(), "--table", "shop", "--show-sql")
    assert first.returncode == run("report", "report.html").returncode == 0
    stored = str(sqlmine.open(tmp_path / "mining.duckdb").run).encode()
    files = [path.read_bytes() for path in tmp_path.iterdir()]
    for text in (first.stdout, first.stderr, stored, *files):
        assert PASSWORD.encode() not in text and QUOTED_PASSWORD.encode() not in text

    passwords = tmp_path / "passwords"
    monkeypatch.setenv("PGPASSFILE", str(passwords))
    monkeypatch.delenv("PGPASSWORD", raising=False)
    with pytest.raises(InputError, match="PGPASSWORD"):
        sqlmine.mine(db=tmp_path / "mining.duckdb")
    passwords.write_text(f"{LOOPBACK}:*:*:admin:{PASSWORD}")
    passwords.chmod(0o600)
    assert sqlmine.mine(db=tmp_path / "mining.duckdb", **SHOP_OPTIONS).run["basket_count"] == 10


def test_an_empty_url_is_filled_from_the_environment(primary, shop, monkeypatch):
    login = {"HOST": LOOPBACK, "PORT": primary.port, "USER": "admin", "PASSWORD": PASSWORD}
    for name, value in (login | {"DATABASE": "postgres"}).items():
        monkeypatch.setenv(f"PG{name}", str(value))
    assert sqlmine.mine(engine="postgresql://", **shop).run["basket_count"] == 10
