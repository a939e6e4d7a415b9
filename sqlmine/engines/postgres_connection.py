"""Opens a psycopg connection, and translates its errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg import errors

from sqlmine.engines.address import redact, remove_secrets
from sqlmine.errors import InputError, QueryError, SqlmineError


def connect(url: str) -> psycopg.Connection[Any]:
    try:
        return psycopg.connect(
            url,
            autocommit=True,
            prepare_threshold=None,
            client_encoding="utf8",
            fallback_application_name="sqlmine",
        )
    except psycopg.Error as error:
        raise InputError(
            f"Cannot connect to {remove_secrets(url)}: {redact(str(error), url)}\n"
            "Check --engine. sqlmine never stores a password: put it in PGPASSWORD or ~/.pgpass."
        ) from None


@contextmanager
def translate_errors(step: str) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise _translate_error(error, step) from error


def _translate_error(error: psycopg.Error, step: str) -> SqlmineError:
    message = error.diag.message_primary or str(error).partition("\n")[0]
    is_disconnected = (error.sqlstate or "")[:3] in ("", "080", "08P", "57P")
    if error.diag.severity_nonlocalized == "FATAL" or (
        isinstance(error, psycopg.OperationalError) and is_disconnected
    ):
        return QueryError(f"The connection to PostgreSQL was lost at step {step}: {message}")
    if isinstance(error, errors.InsufficientPrivilege):
        return InputError(
            f"PostgreSQL refused: {message}. Ask its owner to GRANT you that privilege."
        )
    if isinstance(error, errors.DependentObjectsStillExist):
        return InputError(f"The columns have changed, and PostgreSQL {message}. Drop those first.")
    if isinstance(error, psycopg.ProgrammingError | psycopg.DataError):
        return InputError(f"PostgreSQL refused step {step}: {message}.")
    return QueryError(f"Step {step} failed on PostgreSQL: {message}")
