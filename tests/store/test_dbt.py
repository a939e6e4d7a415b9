"""The dbt-duckdb example, run by dbt itself."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import sqlmine

ROOT = Path(__file__).parents[2]


def test_a_model_mines_and_the_next_one_queries_the_rules():
    dbt = os.environ.get("SQLMINE_TEST_DBT")
    if not dbt:
        pytest.skip("set SQLMINE_TEST_DBT to a dbt that has dbt-duckdb and sqlmine")
    project = Path(shutil.copytree(ROOT / "examples/dbt", "examples/dbt"))
    Path("sample_data").symlink_to(ROOT / "sample_data")
    environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    process = subprocess.run(
        [dbt, "run"], cwd=project, env=environment, capture_output=True, encoding="utf-8"
    )
    assert process.returncode == 0, process.stdout + process.stderr

    result = sqlmine.open(project / "shop.duckdb", "dbt")
    assert result.sql("from mined_rules").num_rows == result.run["rule_count"]
    suggestions = result.sql(
        "select unnest(suggestions) as label from cross_sell where product = 'Burgers'"
    )
    assert "Burger buns" in suggestions["label"].to_pylist()
    assert result.explain("Burgers", "Burger buns").measures["count"] == 286
