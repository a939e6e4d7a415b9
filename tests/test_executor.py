"""Bindings, and the order, inlining and lifetime of intermediate tables."""

import re

import pyarrow as pa
import pytest
import sqlglot
from sqlglot import exp

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import (
    QUERY_DIRECTORY,
    build_select,
    list_parameters,
    load_query,
    parse_spliced,
    read_query_text,
    select_all,
)
from sqlmine.engines.table import Table
from sqlmine.errors import BindingError, LimitError, QueryError

ENDLESS = "SELECT max(hash(a.x, b.x, c.x)) AS x FROM $b AS a, $b, $b AS c"


@pytest.fixture
def statements():
    return []


@pytest.fixture
def executor(statements):
    with Executor(show_sql=statements.append) as opened:
        opened.local.use_small_row_groups()
        statements.clear()
        yield opened


def make_numbers(executor, count):
    return executor.materialize(build_select("SELECT unnest(range($n)) AS x", n=count))


def list_tables(executor):
    return {name for (name,) in executor.execute("SELECT table_name FROM duckdb_tables()")}


for_each_query_file = pytest.mark.parametrize(
    "path", sorted(QUERY_DIRECTORY.rglob("*.sql")), ids=lambda path: "/".join(path.parts[-2:])
)


@for_each_query_file
def test_a_query_reads_only_its_parameters_and_the_store(path):
    tree = sqlglot.parse_one(path.read_text(encoding="utf-8"), read="duckdb")
    ctes = {cte.alias for cte in tree.find_all(exp.CTE)}
    catalogs = ("sqlmine_store", "pg_catalog", "information_schema")
    fixed_names = {
        table.name
        for table in tree.find_all(exp.Table)
        if isinstance(table.this, exp.Identifier) and table.db not in catalogs
    }
    assert fixed_names <= ctes


@for_each_query_file
def test_a_spliced_query_equals_the_query_bound_through_its_tree(path):
    name = path.relative_to(QUERY_DIRECTORY).with_suffix("").as_posix()
    text = read_query_text(name)
    placeholders = list(sqlglot.parse_one(text, read="duckdb").find_all(exp.Placeholder))
    assert list_parameters(name) == {node.name for node in placeholders}
    bindings = {
        node.name: Table(f"table_{node.name}")
        if isinstance(node.parent, exp.Table)
        else exp.column(node.name) + 1
        for node in placeholders
    }
    expected = build_select(text, **bindings).sql("duckdb")
    assert parse_spliced(load_query(name, **bindings)).sql("duckdb") == expected
    rendered = load_query(name, **bindings).sql("duckdb")
    reparsed, reparsed_expected = (
        sqlglot.parse_one(sql, read="duckdb").unnest() for sql in (rendered, expected)
    )
    assert reparsed.sql("duckdb") == reparsed_expected.sql("duckdb")


@pytest.mark.parametrize("show_sql", [None, print], ids=["spliced", "parsed"])
@pytest.mark.parametrize("text", ["$n", "it's -- $p0", "'); DROP TABLE t; --\n", "a\\"])
def test_bound_text_stays_text_in_a_spliced_query(show_sql, text):
    with Executor(show_sql=show_sql) as executor:
        length = exp.Length(this=exp.convert(text))
        [row] = executor.fetch_rows(load_query("itemsets/empty_generator", n=length))
    assert row[1] == len(text)


@pytest.mark.parametrize(
    ("bindings", "message"),
    [({}, "no binding for $n"), ({"n": 1, "size": 2}, "no parameter $size")],
)
def test_a_missing_or_unused_binding_names_the_query(bindings, message):
    expected = f"queries/itemsets/empty_generator.sql has {message}."
    with pytest.raises(BindingError, match=re.escape(expected)):
        load_query("itemsets/empty_generator", **bindings)


@pytest.mark.parametrize("bind", [select_all, lambda table: table], ids=["query", "handle"])
def test_a_from_first_query_keeps_its_joins(executor, bind):
    inputs = {"a": bind(make_numbers(executor, 3)), "b": bind(make_numbers(executor, 1))}
    assert executor.fetch_rows(build_select("FROM $a SEMI JOIN $b USING (x)", **inputs)) == [(0,)]


def test_a_statement_waits_for_the_writers_of_its_inputs(executor):
    numbers = make_numbers(executor, 500_000)
    before = executor.materialize(build_select("SELECT count(*) AS x FROM $t", t=numbers))
    executor.append(numbers, select_all(numbers))
    after = build_select("SELECT min(b.x), count(*) FROM $b, $t", b=before, t=numbers)
    assert executor.fetch_rows(after) == [(500_000, 1_000_000)]


def test_an_independent_statement_runs_beside_a_slow_one_which_a_failure_cancels():
    with pytest.raises(LimitError), Executor() as executor:
        numbers = make_numbers(executor, 100_000)
        slow = executor.download_table(build_select(ENDLESS, b=numbers))
        assert executor.count_rows(make_numbers(executor, 3)) == 3
        assert not slow.written_rows.done()
        raise LimitError("too many")
    assert slow.written_rows.done()


def test_a_statement_that_waits_for_its_input_holds_up_no_later_one():
    with Executor() as executor:
        slow = executor.download_table(build_select(ENDLESS, b=make_numbers(executor, 100_000)))
        waiting = executor.materialize(select_all(slow))
        assert executor.count_rows(make_numbers(executor, 3)) == 3
        assert not waiting.written_rows.done()
    assert waiting.written_rows.done()


def test_a_failed_write_is_raised_by_its_reader_and_the_executor_goes_on(executor):
    with pytest.raises(QueryError, match="no numbers"):
        failed = executor.materialize(build_select("SELECT error('no numbers') AS x"))
        executor.fetch_rows(select_all(failed))
    assert executor.count_rows(make_numbers(executor, 3)) == 3


def test_a_deferred_table_is_inlined_once_and_then_materialized(executor, statements):
    deferred = executor.defer(build_select("SELECT 7 AS x"))
    assert executor.fetch_value(select_all(deferred)) == 7
    assert len(statements) == 1
    assert executor.fetch_value(build_select("SELECT a.x + t.x FROM $t AS a, $t", t=deferred)) == 14
    assert list_tables(executor) == {deferred.name}


def test_a_large_table_is_dropped_once_nothing_can_read_it(executor):
    kept_by_a_query = select_all(make_numbers(executor, 3))
    unreachable = make_numbers(executor, 2_000_000).name
    assert unreachable in list_tables(executor)
    make_numbers(executor, 1)
    assert unreachable not in list_tables(executor)
    assert executor.fetch_rows(kept_by_a_query) == [(0,), (1,), (2,)]


def test_intermediate_tables_stay_out_of_the_scratch_file(executor):
    assert executor.count_rows(make_numbers(executor, 3_000_000))
    assert sum(file.stat().st_size for file in executor.scratch.path.iterdir()) < 100_000


@pytest.mark.parametrize("items", [46_340, 46_344], ids=["32 bits", "64 bits"])
def test_pairs_are_numbered_in_integers_that_are_wide_enough(items):
    names = [f"{number:05}" for number in range(items)]
    alone = [[name] for name in names[:-2]] * 3
    baskets = pa.table({"items": [*alone, names[-2:], names[-2:], names[-2:-1]]})
    result = sqlmine.mine(baskets, min_count=2, confidence=0.9, method="boost", negate="none")
    assert result.rules["rule"].to_pylist() == [f"{names[-1]} → {names[-2]}"]
