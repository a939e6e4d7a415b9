"""Attaches the user's DuckDB file to an executor, for as short a time as possible."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from sqlglot import exp

from sqlmine.engines.attachment import LOCK_WAIT_SECONDS, attach_file, build_attach_option
from sqlmine.engines.base import Row
from sqlmine.engines.executor import Executor
from sqlmine.engines.scratch import ScratchDirectory, remove_stale_directories
from sqlmine.errors import InputError, QueryError, SqlmineError

T = TypeVar("T")

# A fixed alias, since in a file named sqlmine.duckdb the name `sqlmine.rules` is ambiguous.
ALIAS = "sqlmine_db"
# Other tools lag behind DuckDB's newest file format.
STORAGE_VERSION = "v1.4.0"
# A checkpoint merges row groups below this size. At DuckDB's default of 122,880 rows, each run
# would compress the rules of the earlier runs again.
RUN_ROW_GROUP_SIZE = 8192


@dataclass(frozen=True)
class Catalog:
    """An open DuckDB database that holds a store, or is about to."""

    # Its name in SQL, and in messages.
    name: str
    description: str
    render_sql: Callable[[exp.Expr], str]
    execute_sql: Callable[[str, str], list[Row]]

    def execute(self, *statements: exp.Expr | str) -> list[Row]:
        """Run `statements` as one script, and return the rows of the last."""
        texts = (each if isinstance(each, str) else self.render_sql(each) for each in statements)
        return self.execute_sql(";\n".join(texts), "store")

    def run_transaction(self, write: Callable[["Catalog"], T]) -> T:
        try:
            self.execute("BEGIN")
            result = write(self)
            self.execute("COMMIT")
        except BaseException as error:
            with suppress(SqlmineError):
                self.execute("ROLLBACK")
            if isinstance(error, QueryError):
                message = f"Could not write to {self.description}, and left it as it was."
                raise QueryError(f"{message} {error}") from error
            raise
        return result


@contextmanager
def attach_database(
    executor: Executor, db: Path, *, write: bool = False, timeout: float = LOCK_WAIT_SECONDS
) -> Iterator[Catalog]:
    """Attach an existing file as the catalog ALIAS."""
    if not db.is_file():
        raise InputError(f"There is no database {db}. Check --db, or make one with `sqlmine run`.")
    with _attach_file(executor, db, [] if write else [build_attach_option("READ_ONLY")], timeout):
        yield build_catalog(executor, db)


def write_database(
    executor: Executor,
    db: Path,
    write: Callable[[Catalog], T],
    timeout: float = LOCK_WAIT_SECONDS,
    row_group_size: int | None = None,
) -> T:
    """Call `write` in one transaction. A new file appears only once that has committed.

    If another process creates `db` first, `write` is called again, on that database.
    `row_group_size` applies to the rows that are added to an existing file.
    """
    remove_stale_directories(db.parent)
    # Rows go to the file as they come, so that a large source need not fit in memory.
    with executor.use_setting("enable_optimistic_write", True):
        if not db.exists():
            with suppress(FileExistsError):
                return _create_database(executor, db, write)
        options = [build_attach_option("ROW_GROUP_SIZE", row_group_size)] if row_group_size else []
        with _attach_file(executor, db, options, timeout):
            return build_catalog(executor, db).run_transaction(write)


def check_database_path(db: Path) -> None:
    if db.is_dir():
        raise InputError(f"--db {db} is a directory. Name a file, such as {db / 'mining.duckdb'}.")
    if not db.parent.is_dir():
        raise InputError(f"The directory {db.parent} does not exist. Create it, or change --db.")
    # DuckDB keeps its write-ahead log beside the file, so the directory must be writable too.
    if not all(os.access(path, os.W_OK) for path in (db.parent, db) if path.exists()):
        raise InputError(f"Cannot write to {db}. Store the rules elsewhere with another --db.")


def _create_database(executor: Executor, db: Path, write: Callable[[Catalog], T]) -> T:
    check_database_path(db)
    target = db.resolve()
    staging = ScratchDirectory(target.parent)
    try:
        staged_file = staging.path / "staged.duckdb"
        # An incomplete staged file is discarded, so it needs no write-ahead log.
        options = [
            build_attach_option("STORAGE_VERSION", STORAGE_VERSION),
            build_attach_option("RECOVERY_MODE", "no_wal_writes"),
        ]
        with _attach_file(executor, staged_file, options, timeout=0):
            result = build_catalog(executor, db).run_transaction(write)
            executor.execute(f"CHECKPOINT {ALIAS}")
        # The log of a deleted database of this name would be replayed into the new one.
        log_file = target.with_name(f"{target.name}.wal")
        if log_file.exists() and not target.exists():
            log_file.unlink(missing_ok=True)
        _install_file(staged_file, target)
        return result
    finally:
        staging.remove()


def _install_file(staged_file: Path, target: Path) -> None:
    """Raise FileExistsError if `target` exists. A rename would silently replace it."""
    try:
        target.hardlink_to(staged_file)
    except OSError:
        if target.exists():
            raise FileExistsError(target) from None
        # The file system has no hard links.
        staged_file.rename(target)


def build_catalog(executor: Executor, db: Path) -> Catalog:
    return Catalog(ALIAS, str(db), executor.render_sql, executor.execute)


@contextmanager
def _attach_file(
    executor: Executor, db: Path, options: list[exp.AttachOption], timeout: float
) -> Iterator[None]:
    attach_file(executor, db, ALIAS, options, timeout)
    try:
        yield
        executor.wait()
    finally:
        # What was committed is safe in the log, even if a full disk fails this last checkpoint.
        with suppress(QueryError):
            executor.execute(f"DETACH {ALIAS}")
