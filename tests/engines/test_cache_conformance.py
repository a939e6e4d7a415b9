"""A warehouse's counts are reused from the local store, and nothing is left in the warehouse."""

import pytest
from cached_runs import APPENDED, RECOUNTED, SPARSE_PLANNER, UNCHANGED, Shop, mine_and_compare

import sqlmine

CONTEXT = {"control": "store", "date": "order_date", "customer": "customer_id", "method": None}


@pytest.mark.parametrize("name", ["postgres", "spark"])
def test_reused_counts_equal_a_full_count(name, request, tmp_path):
    site, shop, db = request.getfixturevalue(name), Shop(1), tmp_path / "m.duckdb"
    options = {"engine": site.engine, "table": "cached_lines", "planner": SPARSE_PLANNER}
    options |= {"support": 0.04, "confidence": 0.5, "method": "boost", "negate": "none"}
    # Each statement is slow on Spark.
    options |= {"control": "none", "max_length": 3} if name == "spark" else CONTEXT
    site.load("cached_lines", shop.to_arrow())
    contents = site.contents()
    sqlmine.mine(db=db, **options)
    statements = []
    repeated = sqlmine.mine(db=db, show_sql=statements.append, **options)
    assert UNCHANGED in "".join(repeated.stored.record.notes)
    assert not any("transactions/totals" in sql for sql in statements)
    shop.add_item()
    site.load("cached_lines", shop.to_arrow())
    assert APPENDED in mine_and_compare(None, db, **options).note
    shop.add_late_line()
    site.load("cached_lines", shop.to_arrow())
    recounted = sqlmine.mine(db=db, **options | {"support": 0.4})
    assert RECOUNTED in "".join(recounted.stored.record.notes)
    assert site.contents() == contents


def test_postgres_finds_appended_rows_by_their_time_and_a_changed_time_zone(postgres, tmp_path):
    shop, db = Shop(2, basket_count=599), tmp_path / "m.duckdb"
    options = {"table": "timed_lines", "support": 0.1, "method": "classic", "date": "sold_at"}

    def load_lines():
        postgres.load("loaded_lines", shop.to_arrow())
        postgres.sql("""drop table if exists timed_lines;
            create table timed_lines as select md5(order_id::text) as order_id, product,
                order_date::timestamp at time zone 'UTC' as sold_at from loaded_lines""")

    def check_in_zone(zone):
        postgres.sql(f"alter database postgres set timezone = '{zone}'")
        try:
            return mine_and_compare(None, db, engine=postgres.engine, **options).note
        finally:
            postgres.sql("alter database postgres reset timezone")

    load_lines()
    assert check_in_zone("UTC") == ""
    shop.append_baskets(24)
    load_lines()
    assert APPENDED in check_in_zone("UTC")
    assert "time zone" in check_in_zone("America/New_York")
