"""Runs jobs as whole processes, and measures their wall time and peak memory.

A child's peak starts from its parent's, so this process imports nothing heavy.
"""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from string import Template
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
SQLMINE = str(Path(sys.executable).with_name("sqlmine"))
MEMORY_ERRORS = ("MemoryError", "memory allocation", "Out of Memory", "cannot allocate")
# The public file that each is generated from.
DERIVED_INPUTS = {"one_hot_retail": "online_retail.parquet"}
STORED_RULES = """select count(*) as rules, md5(string_agg(rule || count, ';' order by rule, count))
as digest from sqlmine.rules"""
A_RULE = """select antecedent[1] as a, consequent[1] as b from sqlmine.rules
where len(antecedent) > 0 and len(consequent) > 0
order by len(antecedent), count desc, rule limit 1"""


@dataclass(frozen=True)
class Measurement:
    seconds: float = 0
    peak_gb: float = 0
    variant: str = ""
    rules: int | None = None
    digest: str | None = None
    failure: str | None = None


@dataclass
class Runner:
    data: Path | None
    work: Path
    scratch: Path
    # Further values for the command templates.
    programs: dict
    repeat: int
    scale: float
    timeout: float
    peer_memory_gb: float

    def measure(self, *jobs):
        """The median of each job's quickest command.

        The jobs take turns, so that a slow spell of the machine falls on them all.
        """
        trials = [self.find_quickest(job) for job in jobs]
        runs = [[first] for first, _ in trials]
        for _ in range(1, self.repeat):
            for job, (_, words), so_far in zip(jobs, trials, runs, strict=True):
                if not so_far[-1].failure:
                    so_far.append(self.run_once(job, words, self.timeout))
        return [
            replace(
                each[0],
                seconds=median(run.seconds for run in each),
                peak_gb=median(run.peak_gb for run in each),
                failure=each[-1].failure,
            )
            for each in runs
        ]

    def find_quickest(self, job):
        """One run of the job's quickest command, and that command."""
        if not (job.input.baskets or self.data):
            return Measurement(failure="no public data"), None
        needs_run = job.after and not self.get_store_path(job.after).exists()
        if needs_run and self.find_quickest(job.after)[0].failure:
            return Measurement(failure="mining failed"), None
        best = None
        for variant, words in job.commands:
            # A variant is cut off once it cannot win.
            limit = best.seconds if best and not best.failure else self.timeout
            trial = self.run_once(job, words, limit)
            if not best or (not trial.failure and (best.failure or trial.seconds < best.seconds)):
                best, winner = replace(trial, variant=variant), words
        return best, winner

    def run_once(self, job, words, limit):
        """In a new directory, whose database is absent or holds only the run that the job reads."""
        with TemporaryDirectory(dir=self.scratch) as name:
            directory = Path(name)
            db, output, errors = (
                directory / "mining.duckdb",
                directory / "stdout",
                directory / "stderr",
            )
            if job.after:
                shutil.copy(self.get_store_path(job.after), db)
            argv = self.fill_template(words, job, db)

            def set_limits():
                signal.setitimer(signal.ITIMER_REAL, limit)
                if job.is_peer:
                    resource.setrlimit(resource.RLIMIT_AS, (int(self.peer_memory_gb * 1e9),) * 2)

            with output.open("w") as stdout, errors.open("w") as stderr:
                start = time.perf_counter()
                child = subprocess.Popen(
                    argv, stdout=stdout, stderr=stderr, cwd=ROOT, preexec_fn=set_limits
                )
                _, status, usage = os.wait4(child.pid, 0)
                seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            result = Measurement(seconds, usage.ru_maxrss * 1024 / 1e9)
            if child.returncode:
                return replace(result, failure=self.explain_failure(child, errors.read_text()))
            if job.is_peer:
                return replace(result, rules=int(output.read_text()))
            if job.is_self_timed:
                return replace(result, seconds=float(output.read_text()))
            if job.stores_run:
                shutil.copy(db, self.get_store_path(job))
                return replace(result, **fetch_first_row(db, STORED_RULES))
            return result

    def fill_template(self, words, job, db):
        """Puts in the programs, the input, the database, a path to write to, and a rule's items."""
        values = {"sqlmine": SQLMINE, "python": sys.executable, **self.programs}
        values |= {"data": self.prepare_input(job.input), "db": db, "out": db.with_name("out")}
        values |= {"a": "", "b": ""}
        if job.after and not job.stores_run:
            values |= fetch_first_row(self.get_store_path(job.after), A_RULE)
        return [Template(word).substitute(values) for word in words]

    def prepare_input(self, data):
        """The path of `data`, which is generated if it is not a public file."""
        file = Path(data.file)
        if data.baskets:
            argument = round(data.baskets * self.scale)
            path = self.work / file.with_stem(f"{file.stem}_{argument}")
        elif file.stem in DERIVED_INPUTS:
            argument, path = self.data / DERIVED_INPUTS[file.stem], self.work / file
        else:
            return self.data / file
        if not path.exists():
            generate = [
                sys.executable,
                "-m",
                "benchmarks.workloads",
                file.stem,
                str(argument),
                path,
            ]
            subprocess.run(generate, check=True, cwd=ROOT)
        if not data.alias:
            return path
        link = self.scratch / data.alias
        link.unlink(missing_ok=True)
        link.hardlink_to(path)
        return link

    def get_store_path(self, job):
        return self.scratch / f"{hash(job)}.duckdb"

    def explain_failure(self, child, errors):
        if child.returncode == -signal.SIGALRM:
            return f"over {self.timeout:g} s"
        if any(sign in errors for sign in MEMORY_ERRORS):
            return "out of memory"
        print(*child.args, "\n", errors[-600:], file=sys.stderr)
        return f"exit {child.returncode}"


def fetch_first_row(db, query):
    argv = [SQLMINE, "sql", query, "--db", db, "--format", "json"]
    return next(iter(json.loads(subprocess.check_output(argv))), {})
