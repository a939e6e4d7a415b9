"""How each stage on Spark grows with the baskets, the candidates and the executors."""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from benchmarks.__main__ import print_row
from benchmarks.engines import SHOP
from tests.engines.servers import start_spark

STAGES = ("loading", "counting", "lattice", "rules", "significance")


def parse_arguments():
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    add = parser.add_argument
    add("cases", nargs="+", metavar="BASKETS:SUPPORT", help="such as 1000000:0.001")
    add("--master", default="local[*]")
    add("--spark-memory", default="8g", help="the driver's heap")
    add("--work", type=Path, default=Path(gettempdir(), "sqlmine-benchmarks"), help="workloads")
    return parser.parse_args()


def main():
    options = parse_arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    settings = {"spark.driver.memory": options.spark_memory}
    print_row(["master", "baskets", "support", "candidates", *STAGES])
    print_row(["---"] * (4 + len(STAGES)))
    with (
        TemporaryDirectory(dir=options.work) as directory,
        start_spark(options.master, Path(directory), settings) as (session, _),
    ):
        # The first case warms the JVM, and is run twice.
        for index, case in enumerate([options.cases[0], *options.cases]):
            baskets, support = case.split(":")
            workload = replace(SHOP, baskets=int(baskets), support=float(support))
            workload.load_into_spark(session, options.work, Path(directory))
            run = workload.run(session).run
            sizes = f"{workload.baskets:,}", support, f"{run['funnel']['candidates']:,}"
            if index:
                print_row([options.master, *sizes, *(f"{run['timings'][s]:.1f} s" for s in STAGES)])


if __name__ == "__main__":
    main()
