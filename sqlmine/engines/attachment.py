"""Attaches a DuckDB file to the executor, or reports why it cannot be opened."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

import duckdb
from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError, QueryError

# Timeout for acquiring the file lock. It exceeds the time that a sqlmine reader holds the lock.
LOCK_WAIT_SECONDS = 1.0
# DuckDB's message on POSIX, and on Windows with and without the name of the holder.
_LOCK_MESSAGES = ("Could not set lock", "File is already open in", "being used by another process")


def attach_file(
    executor: Executor,
    db: Path,
    alias: str,
    options: Sequence[exp.AttachOption],
    wait: float = LOCK_WAIT_SECONDS,
) -> None:
    statement = exp.Attach(
        this=exp.alias_(exp.Literal.string(db.absolute()), alias),
        expressions=[build_attach_option("TYPE", "duckdb"), *options],
    )
    deadline = time.monotonic() + wait
    while True:
        try:
            executor.execute(statement)
            return
        except QueryError as error:
            if not _is_lock_conflict(error) or time.monotonic() >= deadline:
                raise InputError(_describe_failure(db, error)) from error
            time.sleep(0.05)


def build_attach_option(name: str, value: str | int | None = None) -> exp.AttachOption:
    return exp.AttachOption(this=exp.var(name), expression=exp.convert(value) if value else None)


def _is_lock_conflict(error: QueryError) -> bool:
    return any(message in str(error) for message in _LOCK_MESSAGES)


def _describe_failure(db: Path, error: QueryError) -> str:
    if isinstance(error.__cause__, duckdb.ResourceInUseException):
        return (
            f"{db} is open in this Python process (PID {os.getpid()}). "
            "Close that DuckDB connection first, or use another database."
        )
    if _is_lock_conflict(error):
        holder = re.search(r"(?:held|already open) in\s+(.*?\(PID \d+\))", str(error))
        return (
            f"{db} is locked by {holder[1] if holder else 'another program'}. "
            "Close it there and try again, or use another --db."
        )
    if "not a valid DuckDB database" in str(error):
        return f"{db} is not a DuckDB database. --db names the file that holds the rule tables."
    return f"Cannot open {db}: {error.__cause__}"
