"""The parts of a case. Commands are templates: see `Runner.fill_template`."""

from dataclasses import dataclass, field, replace
from pathlib import Path

M = 1_000_000
# No miner does this by itself: DuckDB merges identical rows, and pyfim gets them with weights.
MERGED = "duckdb+pyfim"
ALGORITHMS = {
    "pyfim": ("fpgrowth", "eclat"),
    "rusket": ("fpgrowth", "eclat", "negfin"),
    "mlxtend": ("fpgrowth", "apriori"),
    "arules": ("apriori", "eclat"),
}


@dataclass(frozen=True)
class Input:
    """A public file, or a generated one if it has a number of baskets."""

    file: str
    baskets: int | None = None
    support: float = 0.001
    confidence: float = 0.5
    negate: str = "none"
    group: str | None = None
    # The column of a line's revenue.
    value: str | None = None
    # Inputs with one alias are read at one path, so that each is a later state of one source.
    alias: str | None = None

    @property
    def thresholds(self):
        return {"support": self.support, "confidence": self.confidence, "negate": self.negate}


@dataclass(frozen=True)
class Job:
    """Commands that do the same work, by name; the quickest stands for the job."""

    input: Input
    commands: tuple[tuple[str, tuple[str, ...]], ...]
    # An untimed run that fills the database first.
    after: "Job | None" = None
    is_peer: bool = False
    stores_run: bool = False
    # The process prints the seconds of the part that it measures.
    is_self_timed: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    job: Job
    rivals: dict[str, Job] = field(default_factory=dict)


def command(data, *words, after=None):
    return Job(data, (("", words),), after)


def cli(data, *words, after=None, **options):
    flags = [
        word
        for name, value in options.items()
        for word in (f"--{name.replace('_', '-')}", str(value))
    ]
    return command(data, "$sqlmine", *words, *flags, "--db", "$db", after=after)


def python(data, code, after=None):
    names = "import sys; data, db, out, a, b = sys.argv[1:]; "
    values = ("$data", "$db", "$out", "$a", "$b")
    return command(data, "$python", "-c", names + code, *values, after=after)


def run(data, *words, after=None, **options):
    job = cli(data, "run", "$data", *words, after=after, **data.thresholds | options)
    return replace(job, stores_run=True)


def run_with_defaults(data):
    return replace(cli(data, "run", "$data"), stores_run=True)


def boost(data, *words, **options):
    return run(data, *words, method="boost", **options)


def peer(data, name):
    start = ("$python", "-m", "benchmarks.peers", name)
    if name == "arules":
        start = ("$rscript", "benchmarks/arules.R")
        data = replace(data, file=f"{Path(data.file).stem}.csv") if data.baskets else data
    arguments = ("$data", *map(str, data.thresholds.values()))
    commands = tuple(
        (each, (*start, each, *arguments)) for each in ALGORITHMS[name.removeprefix("duckdb+")]
    )
    return Job(replace(data, alias=None), commands, is_peer=True)


def build_peers(data):
    return {name: peer(data, name) for name in ALGORITHMS}
