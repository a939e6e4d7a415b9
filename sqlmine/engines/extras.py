"""Turns a missing optional library into the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlmine.errors import InputError


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"This needs sqlmine's `{extra}` extra ({error}). "
            f'In sqlmine\'s directory, run: pip install ".[{extra}]"'
        ) from error
