"""Compares Spark with DuckDB in another environment. The arguments are ADDRESS CASE..."""

import sys
from pathlib import Path

import pyarrow.parquet as pq

import sqlmine
from engines.cases import CASES, summarize_result
from sqlmine.engines.executor import Executor


def refuse_settings(session):
    """Makes the server refuse them, as a managed one does."""
    for name in ("variable.substitute", "adaptive.enabled", "requireAllClusterKeysForCoPartition"):
        session.conf.unset(f"spark.sql.{name}")
        session._jvm.org.apache.spark.sql.internal.SQLConf.registerStaticConfigKey(
            f"spark.sql.{name}"
        )


def main(address, *case_names):
    with Executor() as executor, executor.connect(address) as engine:
        engine.session.conf.set("spark.sql.shuffle.partitions", "2")
        if address.startswith("spark:"):
            refuse_settings(engine.session)
        for name in case_names:
            case, path = CASES[name](None), Path(f"{name}.parquet").resolve()
            pq.write_table(case.rows, path)
            remote = sqlmine.mine(engine=engine.session, table=f"parquet.`{path}`", **case.options)
            local = sqlmine.mine(case.rows, **case.options)
            assert summarize_result(remote) == summarize_result(local), name


if __name__ == "__main__":
    main(*sys.argv[1:])
