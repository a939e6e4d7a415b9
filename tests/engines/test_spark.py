"""What is particular to Spark: the ways in, and that the work spreads."""

import gc
import os
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest
from mining import random_data

import sqlmine
from engines.cases import SHOP, SHOP_OPTIONS, as_lines
from engines.servers import LOOPBACK, find_free_port
from sqlmine.errors import InputError


def wait_until_checkpoints_are_freed(session):
    """Spark frees them after a garbage collection in Python and then one in the driver."""
    deadline = time.monotonic() + 60
    while session.sparkContext._jsc.sc().getPersistentRDDs().size():
        assert time.monotonic() < deadline, "a checkpoint is still referenced"
        gc.collect()
        time.sleep(1)
        session._jvm.System.gc()


def test_a_dataframe_is_counted_by_both_executors_and_leaves_no_trace(spark, tmp_path):
    session = spark.session
    baskets = [[*basket, "x"] for basket in random_data.sparse(seed=1, size=600)]
    rows = as_lines(baskets).group_by("order_id").aggregate([("sku", "list")]).select(["sku_list"])
    frame = session.createDataFrame(rows)
    options = {"min_count": 5, "confidence": 0.5, "negate_item": "milk", "method": "boost"}
    settings, contents = session.conf.getAll, spark.contents()
    # Spark Connect frees the checkpoints of earlier tests in its own time.
    for leftover in session.sparkContext._jsc.getPersistentRDDs().values():
        leftover.unpersist(True)
    plans, level_plans = {}, []

    def explain(statement):
        heading, _, sql = statement.partition("\n")
        if heading.endswith("on spark"):
            plan = session.sql(sql)._jdf.queryExecution().executedPlan().toString()
            plans[heading[3:].partition(",")[0]] = plan
            if "depth_1" in sql:
                level_plans.append(plan)

    result = sqlmine.mine(frame, db=tmp_path / "rules.duckdb", show_sql=explain, **options)

    assert result.rules == sqlmine.mine(rows, **options).rules
    for step in ("transactions/listed", "counting/bitmaps", "counting/count_bits"):
        assert "SinglePartition" not in plans[step]
    # The one shuffle of a level merges the counts.
    assert {plan.count("Exchange hashpartitioning") for plan in level_plans} == {1}
    assert not any("SinglePartition" in plan for plan in level_plans)
    assert len(session.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) == 1 + 2
    assert (session.conf.getAll, spark.contents()) == (settings, contents)
    wait_until_checkpoints_are_freed(session)
    assert not result.sql("from duckdb_tables() where table_name like 'source%'").num_rows


def test_a_connect_dataframe_is_counted_in_its_own_session(spark_connect):
    from pyspark.sql.connect.session import SparkSession

    other, own = (SparkSession.builder.remote(spark_connect.engine).create() for _ in range(2))
    with other, own:
        result = sqlmine.mine(own.createDataFrame(SHOP), **SHOP_OPTIONS)
        assert not own.sql("show views").collect()
    assert result.rules == sqlmine.mine(SHOP, **SHOP_OPTIONS).rules


def test_a_master_url_starts_spark_from_the_command_line(spark_installed, tmp_path):
    pq.write_table(SHOP, tmp_path / "shop.parquet")
    source = ["--engine", "spark:local[2]", "--table", f"parquet.`{tmp_path}/shop.parquet`"]
    options = [f"--{name}={value}" for name, value in SHOP_OPTIONS.items()]
    subprocess.run(
        [sys.executable, "-m", "sqlmine", "run", *source, *options],
        cwd=tmp_path,
        env=os.environ | {"SPARK_LOCAL_IP": LOOPBACK},
        check=True,
    )
    stored = sqlmine.open(tmp_path / "mining.duckdb")
    assert stored.rules == sqlmine.mine(SHOP, **SHOP_OPTIONS).rules
    assert {path.name for path in tmp_path.iterdir()} == {"shop.parquet", "mining.duckdb"}


def test_a_second_master_in_one_process_is_refused(spark):
    with pytest.raises(InputError, match="already runs a SparkSession"):
        sqlmine.mine(engine="spark:local[1]", table="shop")


def test_a_server_that_is_not_there_is_named_without_its_token(spark_installed):
    with pytest.raises(InputError, match=f"Spark at sc://{LOOPBACK}.*refused") as refusal:
        sqlmine.mine(engine=f"sc://{LOOPBACK}:{find_free_port()}/;token=hush", table="shop")
    assert "hush" not in str(refusal.value)
