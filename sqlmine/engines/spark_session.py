"""Finds or starts the Spark session that an address names, and restores its settings afterwards."""

from __future__ import annotations

import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyspark
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql.utils import is_remote

from sqlmine.engines.address import redact, remove_secrets
from sqlmine.engines.registry import ACTIVE_SESSION
from sqlmine.errors import InputError

if TYPE_CHECKING:
    from sqlmine.engines.registry import Address

# If true, the backslashes that escape a literal would become part of it.
_ESCAPED_LITERALS = "spark.sql.parser.escapedStringLiterals"
_SETTINGS = {
    _ESCAPED_LITERALS: "false",
    # Spark would otherwise expand ${...} inside a column name or the user's SQL.
    "spark.sql.variable.substitute": "false",
    # Tables partitioned by block then join on block and item without a shuffle.
    "spark.sql.requireAllClusterKeysForCoPartition": "false",
    # A small bitmap table is still much work, and must reach every core.
    "spark.sql.adaptive.coalescePartitions.minPartitionSize": "1k",
    # The optimizer evaluates an uploaded table row by row if it is kept in the plan.
    "spark.sql.execution.arrow.localRelationThreshold": "256k",
    # Slow on wide rows, and it fails on a union of checkpoints.
    "spark.sql.constraintPropagation.enabled": "false",
}
_STARTUP_SETTINGS = {
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "OFF",
    # Spark frees the checkpoint of a dropped table after a garbage collection of the driver.
    "spark.cleaner.periodicGC.interval": "1min",
}
_LOCAL_MASTER_SETTINGS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
}
# Spark creates this directory as soon as it looks up a table.
_DEFAULT_WAREHOUSE = Path("spark-warehouse")
# With the maximum backoff, these are about a second and about a minute.
_RETRIES_AT_CONNECT, _RETRIES_DURING_JOB = 3, 30
_MAX_BACKOFF_MILLISECONDS = 2000


@contextmanager
def open_session(address: Address, run_on_worker: Callable[..., Any]) -> Iterator[SparkSession]:
    """`run_on_worker` calls a function on the thread that will submit the session's statements."""
    with ExitStack() as cleanup:
        if isinstance(address, str) and not _DEFAULT_WAREHOUSE.exists():
            cleanup.callback(_remove_if_empty, _DEFAULT_WAREHOUSE.resolve())
        try:
            if isinstance(address, str) and address.startswith("sc://"):
                session = _connect_session(address, run_on_worker, cleanup)
            else:
                session = _find_or_start_session(address, cleanup)
                cleanup.enter_context(apply_settings(session, _SETTINGS))
            _check_session(session)
        except (InputError, ImportError):
            raise
        except Exception as error:  # Py4J, gRPC and PySpark share no narrower class.
            url = address if isinstance(address, str) else ACTIVE_SESSION
            raise InputError(
                f"Cannot reach Spark at {remove_secrets(url)}: {redact(get_root_cause(error), url)}"
                "\nCheck --engine, and that the server runs. A master URL also needs Java 17+."
            ) from None
        yield session


@contextmanager
def apply_settings(session: SparkSession, settings: Mapping[str, str]) -> Iterator[None]:
    """Skips each setting that the server refuses, as a managed one does for most."""
    previous: dict[str, str | None] = {}
    try:
        for name, value in settings.items():
            with _ignore_refusal():
                if session.conf.get(name) != value:
                    current = session.conf.get(name, None)
                    session.conf.set(name, value)
                    previous[name] = current
        yield
    finally:
        with suppress(Exception):  # A lost session has nothing to restore.
            for name, old in previous.items():
                session.conf.unset(name) if old is None else session.conf.set(name, old)


def tag_thread_jobs(session: SparkSession, tag: str) -> Callable[[], object]:
    """Returns a function that cancels the current thread's jobs, and works on any thread."""
    if not is_connect_session(session):
        session.sparkContext.addJobTag(tag)
        return partial(session.sparkContext.cancelJobsWithTag, tag)
    if is_remote():
        # In recent versions this sets the thread's active session, which frees its checkpoints.
        pyspark.inheritable_thread_target(session)(lambda: None)()
    session.addTag(tag)
    return partial(session.interruptTag, tag)


def is_connect_session(session: SparkSession) -> bool:
    return not isinstance(session, SparkSession)


def is_connection_error(error: BaseException) -> bool:
    return bool(re.search(r"RETRIES_EXCEEDED|StatusCode\.UNAVAILABLE", str(error)))


def get_root_cause(error: Exception) -> str:
    """One line, without the plan, the Java stacks and the gRPC status around it."""
    if "RETRIES_EXCEEDED" in str(error) and isinstance(error.__cause__, Exception):
        error = error.__cause__
    text = str(error).strip()
    causes = re.findall(r'^(?:Caused by: |: |\tdetails = ")(.+?)"?$', text, re.MULTILINE)
    return str(causes[-1]) if causes else text.partition("\n")[0]


@contextmanager
def _ignore_refusal() -> Iterator[None]:
    try:
        yield
    except PySparkException as error:
        if is_connection_error(error):
            raise


def _check_session(session: SparkSession) -> None:
    version = tuple(map(int, re.findall(r"\d+", session.version)[:2]))
    if version < ((4, 0) if is_connect_session(session) else (3, 5)):
        raise InputError(
            f"This Spark is version {session.version}. sqlmine needs 3.5 or later, and 4.0 or "
            "later through Spark Connect, which had no checkpoints before."
        )
    with _ignore_refusal():
        if session.conf.get(_ESCAPED_LITERALS) == "true":
            raise InputError(
                f"Spark refused to set {_ESCAPED_LITERALS} to false, which sqlmine needs. "
                "Change it in the cluster's configuration."
            )


def _find_or_start_session(address: Address, cleanup: ExitStack) -> SparkSession:
    if not isinstance(address, str):
        return address
    active = SparkSession.getActiveSession()
    if address == ACTIVE_SESSION:
        if active is None:
            raise InputError(
                "This run was counted in a SparkSession, and none is active now. "
                "Give --engine, or engine= in Python."
            )
        return active
    # Both spark:spark://host:7077 and spark://host:7077 name a standalone master.
    master = address if address.startswith("spark://") else address.removeprefix("spark:")
    if active is None:
        session = _start_session(master)
        cleanup.callback(session.stop)
        return session
    if active.conf.get("spark.master", None) != master:
        raise InputError(
            f"This process already runs a SparkSession, which is not at {master}. "
            "Pass that session as the engine, or stop it first."
        )
    return active


def _start_session(master: str) -> SparkSession:
    if not hasattr(pyspark, "SparkContext"):
        raise InputError(
            f"pyspark-client cannot start Spark at {master}. Give --engine sc://HOST:PORT, or "
            "install sqlmine's `spark` extra in place of `spark-client`."
        )
    _disable_logging()
    settings = _STARTUP_SETTINGS.copy()
    if master.startswith("local"):
        settings |= _LOCAL_MASTER_SETTINGS
        # Spark 3.5 reads uploaded rows in Python workers, which must match this interpreter.
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    builder = SparkSession.builder.master(master).appName("sqlmine")
    return builder.config(map={**settings}).getOrCreate()


def _connect_session(
    url: str, run_on_worker: Callable[..., Any], cleanup: ExitStack
) -> SparkSession:
    if pyspark.__version__.startswith("3."):
        raise InputError(
            f"Spark Connect needs PySpark 4.0 or later; this is {pyspark.__version__}. "
            "Upgrade it, or give a master URL or a SparkSession."
        )
    _disable_logging()
    # pyspark.sql.SparkSession.builder would switch the whole process to Spark Connect.
    from pyspark.sql.connect.client.retries import DefaultPolicy
    from pyspark.sql.connect.session import SparkSession as ConnectSession

    def set_retry_count(retry_count: int) -> None:
        policy = DefaultPolicy(max_retries=retry_count, max_backoff=_MAX_BACKOFF_MILLISECONDS)
        session.client.set_retry_policies([policy])

    # The builder makes it the active session of its thread, to which checkpoints are bound.
    session: Any = run_on_worker(ConnectSession.builder.remote(url).create)
    cleanup.callback(session.stop)
    set_retry_count(_RETRIES_AT_CONNECT)
    cleanup.enter_context(apply_settings(session, _SETTINGS))
    set_retry_count(_RETRIES_DURING_JOB)
    cleanup.callback(set_retry_count, _RETRIES_AT_CONNECT)
    return session  # type: ignore[no-any-return]


def _remove_if_empty(directory: Path) -> None:
    with suppress(OSError):
        directory.rmdir()


def _disable_logging() -> None:
    """PySpark logs each failure with its Java stack, which sqlmine reports in one line."""
    logging.getLogger("SQLQueryContextLogger").disabled = True
    warnings.filterwarnings("ignore", module="pyspark")
