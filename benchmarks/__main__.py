"""Times sqlmine beside its peers, and prints a Markdown table for each group of cases."""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from benchmarks.cases import GROUPS
from benchmarks.runner import ROOT, Runner

COLUMNS = ("case", "program", "time", "peak", "rules", "sqlmine is", "sqlmine's peak is")
MEMORY_GB = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9


def parse_arguments():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--group", action="append", choices=GROUPS, help="repeatable; default: all")
    add("--workload", default="", help="only the cases whose name matches this regular expression")
    add("--skip", action="append", default=[], metavar="PEER", help="leave a peer out")
    add("--repeat", type=int, default=3, help="the runs to take the median of")
    add("--scale", type=float, default=1, help="multiplies the size of each generated workload")
    add("--timeout", type=float, default=180, help="the seconds that one process may take")
    add("--peer-memory", type=float, default=0.7 * MEMORY_GB, metavar="GB", help="address space")
    add("--data", type=Path, default=os.environ.get("SQLMINE_TEST_DATA"), help="the public data")
    add("--work", type=Path, default=Path(gettempdir(), "sqlmine-benchmarks"), help="workloads")
    add("--rscript", default="Rscript", help="an R with the packages arules and data.table")
    add("--baseline", type=Path, metavar="DIRECTORY", help="a checkout of another sqlmine version")
    return parser.parse_args()


def format_ratio(ratio):
    return f"{1 / ratio:.3g}x as fast" if ratio < 1 else f"{ratio:.3g}x the time"


def format_figures(measured):
    if measured.failure:
        return measured.failure, "", ""
    rules = "" if measured.rules is None else f"{measured.rules:,}"
    return f"{measured.seconds:.2f} s", f"{measured.peak_gb * 1000:,.0f} MB", rules


def format_comparison(ours, theirs):
    if ours.failure or theirs.failure:
        return "", ""
    suffix = ", same rules" if ours.digest and ours.digest == theirs.digest else ""
    memory_share = f"{ours.peak_gb / theirs.peak_gb:.0%}"
    return format_ratio(ours.seconds / theirs.seconds) + suffix, memory_share


def measure_case(case, runner, skipped):
    jobs = {name: job for name, job in case.rivals.items() if name not in skipped}
    ours, *others = runner.measure(case.job, *jobs.values())
    yield case.name, "sqlmine", *format_figures(ours), "", ""
    for name, theirs in zip(jobs, others, strict=True):
        program = f"{name} {theirs.variant}".strip()
        yield "", program, *format_figures(theirs), *format_comparison(ours, theirs)


def has_arules(rscript):
    probe = [rscript, "-e", "find.package(c('arules', 'data.table'))"]
    return shutil.which(rscript) and not subprocess.run(probe, capture_output=True).returncode


def list_skipped_rivals(options):
    skipped = set(options.skip)
    if "arules" not in skipped and not has_arules(options.rscript):
        print(f"Skipping arules: no {options.rscript} with arules and data.table. See --rscript.")
        skipped.add("arules")
    return skipped if options.baseline else skipped | {"baseline"}


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    options = parse_arguments()
    work, data = options.work.resolve(), options.data and options.data.resolve()
    work.mkdir(parents=True, exist_ok=True)
    for directory in (ROOT / "sqlmine", ROOT / "benchmarks", sysconfig.get_path("purelib")):
        compileall.compile_dir(directory, quiet=2)
    print(
        f"{os.cpu_count()} cores, {MEMORY_GB:.0f} GB. Whole processes, median of {options.repeat}, "
        f"at scale {options.scale:g}. Peers may use {options.peer_memory:.0f} GB."
    )
    limits = options.repeat, options.scale, options.timeout, options.peer_memory
    skipped = list_skipped_rivals(options)
    baseline = options.baseline and options.baseline.resolve()
    programs = {"rscript": options.rscript, "baseline": baseline}
    with TemporaryDirectory(dir=work) as scratch:
        runner = Runner(data, work, Path(scratch), programs, *limits)
        for group in options.group or GROUPS:
            cases = [case for case in GROUPS[group]() if re.search(options.workload, case.name)]
            if cases:
                print(f"\n## {group.capitalize()}\n")
                print_row(COLUMNS)
                print_row(["---"] * len(COLUMNS))
            for case in cases:
                for row in measure_case(case, runner, skipped):
                    print_row(row)


if __name__ == "__main__":
    main()
