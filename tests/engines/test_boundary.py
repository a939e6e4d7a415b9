"""Every engine behaves as the executor does, at the engine boundary."""

import pyarrow as pa
import pytest
import sqlglot

from engines.sites import ctrl_c_once_busy
from sqlmine.engines.base import mark_native
from sqlmine.engines.sql import build_select, select_all
from sqlmine.errors import InputError

PORTABLE = {
    "list_sort(list_distinct([b, a, b, NULL]))": [3, 5],
    "len(list_filter([a, b], x -> x > 9))": 0,
    "list_reverse_sort([a, b])": [5, 3],
    "list_filter([a, 4], x -> list_contains([a, b], x))": [3],
    "list_transform([a, b], LAMBDA x: x * a)": [9, 15],
    "list_sum([a, b])": 8,
    "list_append([a], 0)": [3, 0],
    "list_extract([a, b], 1) * 10 + list_extract([a, b], a - 1)": 35,
    "list_extract([a, b], a)": None,
    "bit_count((CAST(1 AS BIGINT) << CAST(b + 57 AS BIGINT)) | a)": 3,
    "bit_count((~CAST(a AS BIGINT)) & 255)": 6,
    "100 // (a + b) * 2": 24,
    "hash(a, nullif(a, 3), [b]) >= 0 AND hash(a, b) <> hash(b, a)": True,
    "ltrim('00100', '0')": "100",
    "string_split('a.b|c', '.')": ["a", "b|c"],
    "TRY_CAST(' -1.5e1' AS DOUBLE)": -15.0,
    "TRY_CAST(a || 'F' AS DOUBLE)": None,
    r"'it''s \n ${env:HOME} %s {x} :y'": r"it's \n ${env:HOME} %s {x} :y",
}


def parse_duckdb(text):
    return sqlglot.parse_one(text, read="duckdb")


@pytest.fixture
def engine(site, executor):
    with executor.connect(site.engine) as opened:
        yield opened


def test_portable_expressions_give_duckdbs_values(engine, executor):
    columns = ", ".join(f"{sql} AS c{index}" for index, sql in enumerate(PORTABLE))
    query = parse_duckdb(f"SELECT {columns} FROM (SELECT 3 AS a, 5 AS b) AS given")
    assert (
        [tuple(row.values()) for row in engine.fetch_arrow(query).to_pylist()]
        == executor.fetch_rows(query)
        == [tuple(PORTABLE.values())]
    )


def test_intermediate_tables_are_uploaded_appended_and_downloaded(engine, executor):
    local = executor.materialize(
        parse_duckdb("SELECT 1 AS id, ['a\"{', 'NULL'] AS names, NULL::BIGINT AS gap")
    )
    uploaded = executor.upload_table(select_all(local))
    kept = executor.materialize(build_select("SELECT id + 1 AS id, names, gap FROM $t", t=uploaded))
    executor.append(kept, select_all(local))
    back = executor.download_table(select_all(kept))
    empty = executor.download_table(select_all(kept).where("id < 0"))

    names = ['a"{', "NULL"]
    assert kept.is_remote and not back.is_remote
    assert executor.fetch_rows(select_all(back).order_by("id")) == [
        (1, names, None),
        (2, names, None),
    ]
    assert executor.describe_columns(select_all(empty)) == executor.describe_columns(
        select_all(local)
    )
    assert (
        executor.fetch_rows(build_select("SELECT e.id FROM $e CROSS JOIN $k", e=empty, k=kept))
        == []
    )


def test_a_column_of_nulls_keeps_its_type(engine, executor):
    types = ("DATE", "DOUBLE", "VARCHAR", "BOOLEAN", "INTEGER[]")
    columns = ", ".join(f"CAST(NULL AS {kind}) AS c{index}" for index, kind in enumerate(types))
    query = parse_duckdb(f"SELECT {columns}")
    downloaded = executor.import_arrow(engine.fetch_arrow(query))
    assert executor.describe_columns(select_all(downloaded)) == executor.describe_columns(query)


def test_intermediate_names_never_hide_the_users_tables_and_do_not_last(site, executor):
    site.load("baskets", pa.table({"id": [1]}))
    site.load("lines", pa.table({"id": [20]}))
    before = site.contents()
    native = sqlglot.parse_one("SELECT baskets.id + lines.id AS id FROM baskets CROSS JOIN lines")
    generated = parse_duckdb(
        "WITH lines AS (SELECT id FROM baskets) SELECT lines.id + native.id FROM lines"
    )
    with executor.connect(site.engine) as engine:
        engine.create_table("baskets", parse_duckdb("SELECT 300 AS id"))
        both = generated.join(mark_native(native).subquery("native"), join_type="cross")
        assert executor.fetch_value(both) == 321
        listed = {table.name for table in engine.list_user_tables()}
    assert {"baskets", "lines"} <= listed
    assert not any(name.startswith("sqlmine") for name in listed)
    assert site.contents() == before


def test_a_missing_table_is_bad_input_and_the_engine_goes_on(engine):
    with pytest.raises(InputError, match="nowhere"):
        engine.describe_columns(mark_native(parse_duckdb("SELECT * FROM nowhere")))
    assert engine.fetch_arrow(parse_duckdb("SELECT 1 AS x")).to_pylist() == [{"x": 1}]


def test_ctrl_c_cancels_the_remote_query(site, executor):
    endless = {
        "postgres": "SELECT pg_sleep(60) IS NULL AS slept",
        "spark": "SELECT max(xxhash64(id)) AS most FROM range(1000000000000000)",
    }
    before = site.contents()
    with ctrl_c_once_busy(site), executor.connect(site.engine) as engine:
        executor.materialize(
            mark_native(sqlglot.parse_one(endless[engine.dialect], engine.dialect))
        )
    assert site.contents() == before


def test_write_replaces_only_sqlmines_own_tables(site, engine, executor):
    site.load("user_table", pa.table({"id": [7]}))
    user_table, scores = (mark_native(sqlglot.to_table(name)) for name in ("user_table", "scores"))
    executor.write_remote_tables({scores: parse_duckdb("SELECT 1 AS id")})
    executor.write_remote_tables({scores: parse_duckdb("SELECT 2 AS id, 'b' AS more")})
    with pytest.raises(InputError, match="user_table exists, and sqlmine did not create it"):
        executor.write_remote_tables(
            {scores: parse_duckdb("SELECT 3 AS id"), user_table: parse_duckdb("SELECT 3 AS id")}
        )
    assert site.read("scores") == [(2, "b")]
    assert site.read("user_table") == [(7,)]


def test_a_failed_write_leaves_the_old_tables(site, executor):
    first, second = (mark_native(sqlglot.to_table(name)) for name in ("first_half", "second_half"))
    with executor.connect(site.engine):
        executor.write_remote_tables({first: parse_duckdb("SELECT 1 AS id")})
        before = site.contents()
        with pytest.raises(InputError, match="missing"):
            executor.write_remote_tables(
                {first: parse_duckdb("SELECT 2 AS id"), second: parse_duckdb("SELECT missing")}
            )
    assert site.read("first_half") == [(1,)]
    assert site.contents() <= before
