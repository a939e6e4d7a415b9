import shutil
from pathlib import Path

import pytest

from engines.servers import find_postgres_programs, start_postgres, start_spark
from engines.sites import PostgresSite, SparkSite
from sqlmine.engines.executor import Executor


@pytest.fixture(scope="package")
def primary():
    for module in ("psycopg", "adbc_driver_postgresql"):
        pytest.importorskip(module, reason="install sqlmine's postgres extra")
    if not find_postgres_programs():
        pytest.skip("install the PostgreSQL server, version 15 or later")
    with start_postgres() as server:
        yield server


@pytest.fixture(scope="package")
def spark_installed():
    pytest.importorskip("pyspark", reason="install sqlmine's spark extra")
    if not shutil.which("java"):
        pytest.skip("install a Java runtime, version 17 or later")


@pytest.fixture(scope="package")
def cluster(spark_installed, tmp_path_factory):
    """Two executors, each a process of its own."""
    quick_start = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    settings = {
        "spark.sql.shuffle.partitions": 2,
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.cores.max": 2,
    }
    with start_spark(
        "local-cluster[2,1,1024]", tmp_path_factory.mktemp("spark"), settings
    ) as server:
        yield server


@pytest.fixture
def postgres(primary):
    return PostgresSite(primary)


@pytest.fixture
def spark(cluster):
    return SparkSite(cluster[0], engine=cluster[0])


@pytest.fixture
def spark_connect(cluster):
    return SparkSite(cluster[0], engine=cluster[1])


@pytest.fixture(params=["postgres", "spark", "spark_connect"])
def site(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def executor():
    with Executor() as opened:
        yield opened


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A process can start Spark only once, so these tests run together in one worker."""
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.xdist_group("engines"))
