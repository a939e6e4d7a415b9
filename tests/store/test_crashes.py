"""Real processes are killed, interrupted and starved of disk, and the database is then checked."""

import multiprocessing
import os
import resource
import shutil
import signal
import sys
import threading
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.engines.scratch import ScratchDirectory
from sqlmine.store.schema import TABLES

OPTIONS = {"support": 0.2, "confidence": 0.8, "negate": "none"}
DB = Path("m.duckdb")

# Children are forked from a process that has done the imports, which keeps each trial short.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["sqlmine.api", "duckdb", "pytest"])


def mine_until(scratch, statement=None, delay=0.0, stop=signal.SIGKILL, disk=None):
    os.environ["TMPDIR"] = str(scratch)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    statements = []

    def count_statement(sql):
        if len(statements) == statement:
            timer = threading.Timer(delay, os.kill, (os.getpid(), stop))
            timer.start()
            if not delay:
                timer.join()
        statements.append(sql)

    if disk:
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
    try:
        sqlmine.mine("tea.csv", db=DB, show_sql=count_statement, **OPTIONS)
    except KeyboardInterrupt:
        sys.exit(130)
    except sqlmine.SqlmineError:
        sys.exit(3)


def run_child(scratch, **failure):
    child = processes.Process(target=mine_until, args=(scratch,), kwargs=failure)
    child.start()
    child.join()
    return child.exitcode


def read_contents():
    """The user's rows, and the number of rows in each stored table by run."""
    if not DB.exists():
        return None
    with duckdb.connect(DB, read_only=True) as db:
        count = "select run_id, count(*) from sqlmine_store.{} group by all order by all"
        stored = [db.sql(count.format(name)).fetchall() for name in TABLES]
        # The name of a cache's table has a random part.
        name = "regexp_replace(table_name, '_[0-9a-f]{8}_', '_')"
        names = db.sql(f"select {name} from duckdb_tables() order by all").fetchall()
        return names, stored, db.sql("from tea").fetchall() if ("tea",) in names else None


class Trials:
    """Each trial starts from the same database, and must leave it as before or as after a run."""

    def __init__(self, scratch, tea_csv, earlier_run):
        self.scratch, self.saved = scratch, scratch.parent / "saved.duckdb"
        if earlier_run:
            sqlmine.load(tea_csv, DB)
            sqlmine.mine(tea_csv, db=DB, **OPTIONS)
            shutil.copy(DB, self.saved)
        self.before, self.statements = read_contents(), []
        sqlmine.mine(tea_csv, db=DB, show_sql=self.statements.append, **OPTIONS)
        self.after = read_contents()

    def find_statement(self, word):
        return next(i for i, sql in enumerate(self.statements) if sql.endswith(f"\n{word};"))

    def run(self, **failure):
        """The exit code, and whether the run was stored."""
        for file in Path().glob(f"{DB}*"):
            file.unlink()
        if self.saved.exists():
            shutil.copy(self.saved, DB)
        code = run_child(self.scratch, **failure)
        found = read_contents()
        assert found in (self.before, self.after), failure
        return code, found == self.after

    def list_leftover_files(self):
        kept = {DB, Path("tea.csv")}
        return [*self.scratch.iterdir(), *(set(Path().iterdir()) - kept)]


@pytest.fixture(params=["new database", "earlier run"])
def trials(request, scratch, tea_csv):
    return Trials(scratch, tea_csv, request.param == "earlier run")


def test_kill_at_many_points(trials):
    begin, commit, end = (
        trials.find_statement("BEGIN"),
        trials.find_statement("COMMIT"),
        len(trials.statements),
    )
    between = [0, begin // 2, *range(begin, commit), *range(commit, end)]
    within = [(commit, delay) for delay in (0.001, 0.003, 0.006, 0.012, 0.025)]
    outcomes = {
        trials.run(statement=statement, delay=delay)
        for statement, delay in [*within, *((each, 0) for each in between)]
    }
    assert (-signal.SIGKILL, False) in outcomes
    trials.run(statement=commit)
    assert trials.list_leftover_files()
    assert sqlmine.mine("tea.csv", db=DB, **OPTIONS).rules.num_rows == 4
    assert not trials.list_leftover_files()


def test_ctrl_c_leaves_nothing_behind(trials):
    begin, commit = trials.find_statement("BEGIN"), trials.find_statement("COMMIT")
    for statement in (begin // 2, begin - 1, commit - 2, commit - 1):
        assert trials.run(statement=statement, stop=signal.SIGINT) == (130, False)
        assert not trials.list_leftover_files()
    # A signal races with a COMMIT that is already issued. `run` checks that either side wins whole.
    assert trials.run(statement=commit, stop=signal.SIGINT)[0] == 130
    assert not trials.list_leftover_files()


def test_a_full_disk_is_reported_truthfully(trials):
    outcomes = {trials.run(disk=kilobytes * 1024) for kilobytes in (2, 13, 100, 600, 3000, 50_000)}
    assert outcomes == {(3, False), (0, True)}
    assert sqlmine.mine("tea.csv", db=DB, **OPTIONS).rules.num_rows == 4
    assert not trials.list_leftover_files()


def test_cleanup_keeps_the_directories_of_live_jobs_and_other_hosts(scratch):
    own = ScratchDirectory()
    parents = scratch / own.path.name.replace(f"-{os.getpid()}-", f"-{os.getppid()}-")
    remote = scratch / ".sqlmine-elsewhere.example-999999999-x"
    dead = scratch / own.path.name.replace(f"-{os.getpid()}-", "-999999999-")
    for directory in (parents, remote, dead):
        directory.mkdir()
    ScratchDirectory().remove()
    assert set(scratch.iterdir()) == {own.path, parents, remote}
