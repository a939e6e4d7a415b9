"""What pushing the bounds on boost into the search for B* saves, with the same rules."""

import os
from pathlib import Path
from statistics import median

import sqlmine
from benchmarks.__main__ import print_row
from sqlmine.engines.planner import PlannerSettings

CASES = [
    ("markbask.txt", {"support": 0.1, "confidence": 0.8, "negate": "all"}),
    ("markbask.txt", {"support": 0.02, "confidence": 0.7, "negate": "all"}),
    ("mushroom.dat", {"support": 0.05, "confidence": 0.8}),
    ("chess.dat", {"support": 0.7, "confidence": 0.8}),
]


def measure_rule_stage(path, options, use_bounds):
    """The rules stored, and the median seconds of the rule stage."""
    planner = PlannerSettings(use_boost_bounds=use_bounds)
    runs = [sqlmine.mine(path, method="boost", planner=planner, **options).run for _ in range(3)]
    return f"{runs[0]['rule_count']:,}", f"{median(r['timings']['rules'] for r in runs):.2f} s"


def main():
    print_row(["data", "bounds", "rules stored", "rule stage"])
    print_row(["---"] * 4)
    for file, options in CASES:
        path = Path(os.environ["SQLMINE_TEST_DATA"], file)
        name = f"{file}, {options['support']:.0%}, {options['confidence']}"
        print_row([name, "off", *measure_rule_stage(path, options, False)])
        print_row(["", "on", *measure_rule_stage(path, options, True)])


if __name__ == "__main__":
    main()
