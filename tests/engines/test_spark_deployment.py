"""Spark as it is deployed: older versions, its own types, outages and tables being written."""

import os
import re
import subprocess
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pytest
from sqlglot import exp

import sqlmine
from engines.cases import CASED_BASKETS, CASED_ITEM_COUNTS, SHOP, SHOP_OPTIONS
from engines.servers import LOOPBACK, TcpProxy
from engines.sites import count_items
from sqlmine.engines.sql import select_all

TESTS = Path(__file__).parents[1]


def check_spark_version(variable, address, case, directory):
    """`variable` names the Python of an environment that has another PySpark."""
    python = os.environ.get(variable) or pytest.skip(f"set {variable}, as .ci/run does")
    environment = {
        "PYTHONPATH": os.pathsep.join(map(str, (TESTS, TESTS.parent))),
        "SPARK_LOCAL_IP": LOOPBACK,
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    command = [python, "-m", "engines.check_spark_version", address, case]
    subprocess.run(command, cwd=directory, env=os.environ | environment, check=True)


def test_spark_3_5_gives_duckdbs_tables_though_it_refuses_settings(spark_installed, tmp_path):
    check_spark_version("SQLMINE_TEST_SPARK35_PYTHON", "spark:local[2]", "awkward_names", tmp_path)


def test_pyspark_client_gives_duckdbs_tables(spark_connect, tmp_path):
    check_spark_version(
        "SQLMINE_TEST_SPARK_CLIENT_PYTHON", spark_connect.engine, "slides", tmp_path
    )


def test_no_private_attribute_of_pyspark_is_used():
    for path in Path(sqlmine.__file__).parent.glob("engines/spark*.py"):
        assert not re.findall(r"(?<!\bself)\._[a-z]\w*|sql\.classic", path.read_text()), path


def test_a_refused_setting_is_skipped_and_the_others_are_restored(spark_connect, executor):
    from sqlmine.engines.spark_session import apply_settings

    allowed = "spark.sql.shuffle.partitions"
    with executor.connect(spark_connect.engine) as engine:
        before = engine.session.conf.get(allowed)
        with apply_settings(engine.session, {"spark.sql.warehouse.dir": "static", allowed: "7"}):
            assert engine.session.conf.get(allowed) == "7"
        assert engine.session.conf.get(allowed) == before


def test_a_connect_job_outlasts_a_three_second_outage(spark_connect, executor):
    with (
        closing(TcpProxy(int(spark_connect.engine.rpartition(":")[2]))) as proxy,
        executor.connect(f"sc://{LOOPBACK}:{proxy.port}"),
    ):
        before = executor.upload_table(exp.select("7 AS x"))
        proxy.start_outage(seconds=3)
        assert executor.fetch_rows(select_all(executor.materialize(select_all(before)))) == [(7,)]


@pytest.mark.parametrize(
    "query",
    [
        "select parse_json(to_json(items)) as items from cased",
        "select id as order_id, collate(sku, 'UTF8_LCASE') as sku, "
        """parse_json('{"till": 1}') as extra """
        "from cased lateral view explode(items) as sku",
    ],
    ids=["variant", "collation"],
)
def test_each_type_gives_the_items_that_duckdb_gives(spark, executor, query):
    baskets = pa.table({"id": range(len(CASED_BASKETS)), "items": CASED_BASKETS})
    spark.load("cased", baskets)
    assert count_items(executor, spark, query) == CASED_ITEM_COUNTS


def test_a_source_that_changes_is_counted_as_it_was_and_reported(spark):
    spark.load("changing", SHOP)
    pending = ["insert overwrite changing values (1, 'A'), (1, 'Z'), (2, 'Z')"]

    def overwrite_source(statement):
        if statement.startswith("-- transactions/") and pending:
            spark.sql(pending.pop())

    options = {"table": "changing", "show_sql": overwrite_source, **SHOP_OPTIONS}
    result = sqlmine.mine(engine=spark.engine, **options)

    assert not pending
    assert result.rules == sqlmine.mine(SHOP, **SHOP_OPTIONS).rules
    assert any("during the run" in note for note in result.run["notes"])
