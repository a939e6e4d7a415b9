"""Positive and negative association rules, mined in SQL where the data lives."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlmine.errors import InputError, LimitError, SqlmineError

if TYPE_CHECKING:
    from sqlmine.api import mine
    from sqlmine.result import Result, open
    from sqlmine.store.load import load

__all__ = ["InputError", "LimitError", "Result", "SqlmineError", "load", "mine", "open"]

# Imported on first use, so that `sqlmine --help` does not wait for DuckDB.
_MODULES = {"Result": "result", "load": "store.load", "mine": "api", "open": "result"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
    return getattr(import_module(f"sqlmine.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
