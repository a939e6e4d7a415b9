"""Times sqlmine inside Spark beside MLlib's FPGrowth, and inside PostgreSQL beside --pull.

With --repeated, it times a second run beside a first instead.
Both servers are started here, on loopback. Neither their start nor the loading is timed.
"""

import argparse
import os
import shutil
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, gettempdir
from threading import Timer

import duckdb

import sqlmine
from benchmarks import workloads
from benchmarks.__main__ import format_ratio, print_row
from tests.engines.servers import start_postgres, start_spark


@dataclass(frozen=True)
class Workload:
    name: str
    table: str
    baskets: int
    support: float
    confidence: float
    negate: str

    def __str__(self):
        return f"{self.name}, {self.baskets:,} baskets"

    def run(self, engine, pull=False, db=None):
        thresholds = {"support": self.support, "confidence": self.confidence, "boost": 1.05}
        options = {"table": self.table, "method": "boost", "negate": self.negate, **thresholds}
        return sqlmine.mine(engine=engine, pull=pull, db=db, **options)

    def mine(self, engine, pull=False):
        return self.run(engine, pull).rules.num_rows

    def mine_into_store(self, engine, directory, previous_store=None):
        """Starts from a copy of `previous_store`, or else from no store."""
        db = directory / "mining.duckdb"
        db.unlink(missing_ok=True)
        if previous_store:
            shutil.copy(previous_store, db)
        return self.run(engine, db=db).rules.num_rows

    @contextmanager
    def open_rows(self, work):
        path = work / f"{self.name}_{self.baskets}.duckdb"
        if not path.exists():
            workloads.write(self.name, self.baskets, path)
        with duckdb.connect(path, read_only=True) as db:
            yield db.table(self.table)

    def load_into_spark(self, session, work, directory):
        path = directory / f"{self.name}_{self.baskets}"
        with self.open_rows(work) as rows:
            append_to_spark(session, path, self.table, rows)
        return path


def append_to_spark(session, directory, table, rows):
    directory.mkdir(exist_ok=True)
    rows.to_parquet(str(directory / f"{len(list(directory.iterdir()))}.parquet"))
    session.read.parquet(str(directory)).createOrReplaceTempView(table)


def append_to_postgres(url, table, rows):
    from adbc_driver_postgresql import dbapi

    with dbapi.connect(url, autocommit=True) as connection, connection.cursor() as cursor:
        cursor.adbc_ingest(table, rows.to_arrow_reader(), mode="create_append")
        cursor.execute("vacuum analyze")


def prepare_repeated_runs(workload, engine, append_rows, work):
    """An untimed run fills a store, and each timed second run starts from a copy of it."""
    with TemporaryDirectory(dir=work) as name:
        directory = Path(name)
        store = directory / "first.duckdb"
        workload.run(engine, db=store)

        def build_programs(changed):
            first_run = partial(changed.mine_into_store, engine, directory)
            return {"repeated run": partial(first_run, store), "first run": first_run}

        yield f"{workload}, confidence 0.7", build_programs(replace(workload, confidence=0.7))
        yield f"{workload}, support 0.15%", build_programs(replace(workload, support=0.0015))
        with workload.open_rows(work) as rows:
            [(last_key,)] = rows.max("order_id").fetchall()
        with replace(workload, name="appended_shop").open_rows(work) as rows:
            append_rows(rows.filter(f"order_id > {last_key}"))
        yield f"{workload}, 1% appended", build_programs(workload)


SHOP = Workload("shop", "order_lines", 1_000_000, 0.001, 0.5, negate="none")
FLAGS = Workload("flags", "flags", 10_000_000, 0.05, 0.8, negate="all")


def run_fp_growth(session, workload):
    """From the stored table to its rules, which have one-item consequents and no filter."""
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import functions as f

    rows = session.table(workload.table)
    if workload.negate == "all":
        literals = [2 * index + f.col(name).cast("int") for index, name in enumerate(rows.columns)]
        baskets = rows.select(f.array(*literals).alias("items"))
    else:
        baskets = rows.groupBy("order_id").agg(f.collect_set("sku").alias("items"))
    miner = FPGrowth(minSupport=workload.support, minConfidence=workload.confidence)
    model = miner.fit(baskets.cache())
    # Forming the rules reads the frequent sets twice.
    model.freqItemsets.cache()
    rules = model.associationRules.count()
    session.catalog.clearCache()
    return rules


def run_with_timeout(seconds, session, program):
    """The program's result, or None if its Spark jobs had to be cancelled."""
    from py4j.protocol import Py4JJavaError

    timer = Timer(seconds, session.sparkContext.cancelAllJobs)
    timer.start()
    try:
        return program()
    except Py4JJavaError as error:
        if "cancelled" not in str(error):
            raise
        return None
    finally:
        timer.cancel()


def prepare_spark(chosen, options):
    settings = {"spark.driver.memory": options.spark_memory}
    if options.partitions:
        settings["spark.sql.shuffle.partitions"] = options.partitions
    with (
        TemporaryDirectory(dir=options.work) as directory,
        start_spark(options.master, Path(directory), settings) as (session, _),
    ):
        for workload in chosen:
            path = workload.load_into_spark(session, options.work, Path(directory))
            if options.repeated:
                append_rows = partial(append_to_spark, session, path, workload.table)
                yield from prepare_repeated_runs(workload, session, append_rows, options.work)
                continue
            ours = partial(workload.mine, session)
            theirs = partial(
                run_with_timeout,
                options.timeout,
                session,
                partial(run_fp_growth, session, workload),
            )
            yield str(workload), {"sqlmine on Spark": ours, "MLlib FPGrowth": theirs}


def prepare_postgres(chosen, options):
    with start_postgres() as server:
        for workload in chosen:
            append_rows = partial(append_to_postgres, server.url(), workload.table)
            with workload.open_rows(options.work) as rows:
                append_rows(rows)
            if options.repeated:
                yield from prepare_repeated_runs(workload, server.url(), append_rows, options.work)
                continue
            ours = partial(workload.mine, server.url())
            yield str(workload), {"sqlmine in PostgreSQL": ours, "--pull": partial(ours, pull=True)}


ENGINES = {"spark": prepare_spark, "postgres": prepare_postgres}


def compare_programs(case, programs, repeat):
    """The programs take turns, so that neither is alone in meeting a cold server."""
    seconds, rules = {name: [] for name in programs}, {}
    for _ in range(repeat):
        for name, program in programs.items():
            start = time.perf_counter()
            rules[name] = program()
            seconds[name].append(time.perf_counter() - start)
        # Cancelled tasks can linger, and would slow the next turn.
        if None in rules.values():
            break
    (ours, our_time), (theirs, their_time) = ((name, median(seconds[name])) for name in programs)
    ratio = format_ratio(our_time / their_time)
    print_row([case, ours, f"{our_time:.1f} s", f"{rules[ours]:,}", ""])
    if rules[theirs] is None:
        print_row(["", theirs, f"stopped at {their_time:.0f} s", "", f"over {ratio}"])
    else:
        print_row(["", theirs, f"{their_time:.1f} s", f"{rules[theirs]:,}", ratio])


def parse_arguments():
    parser = argparse.ArgumentParser("python -m benchmarks.engines", description=__doc__)
    add = parser.add_argument
    add("--engine", action="append", choices=ENGINES, help="repeatable; default: both")
    add("--workload", action="append", choices=("shop", "flags"), help="repeatable; default: both")
    add("--repeated", action="store_true", help="second runs on the shop, beside first runs")
    add("--repeat", type=int, default=3, help="the runs to take the median of")
    add("--scale", type=float, default=1, help="multiplies the size of each workload")
    add("--timeout", type=float, default=600, help="the seconds that MLlib may take")
    add("--master", default="local[*]", help="such as local-cluster[2,1,4096]")
    add("--spark-memory", default="8g", help="the driver's heap")
    add("--partitions", type=int, help="spark.sql.shuffle.partitions, for both programs")
    add("--work", type=Path, default=Path(gettempdir(), "sqlmine-benchmarks"), help="workloads")
    return parser.parse_args()


def main():
    options = parse_arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    every = [replace(each, baskets=round(each.baskets * options.scale)) for each in (SHOP, FLAGS)]
    names = ["shop"] if options.repeated else options.workload
    chosen = [each for each in every if not names or each.name in names]
    print(f"{os.cpu_count()} cores, Spark at {options.master}. Median of {options.repeat}.\n")
    print_row(["case", "program", "time", "rules", "sqlmine is"])
    print_row(["---"] * 5)
    for engine in options.engine or ENGINES:
        for case, programs in ENGINES[engine](chosen, options):
            compare_programs(f"{engine}: {case}", programs, options.repeat)


if __name__ == "__main__":
    main()
