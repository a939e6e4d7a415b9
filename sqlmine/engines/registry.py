"""The remote engines, by the scheme of their address. A driver is imported only when it is used."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeAlias

from sqlmine.engines.address import remove_secrets
from sqlmine.engines.extras import require_extra
from sqlmine.errors import InputError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from sqlmine.engines.remote import RemoteEngine

Address: TypeAlias = "str | SparkSession"

LOCAL = "duckdb"
ACTIVE_SESSION = "spark:session"
POSTGRES_SCHEMES = ("postgresql://", "postgres://")
PULL_ONLY_SCHEMES = ("sqlite:", "adbc:")


@dataclass(frozen=True)
class Registration:
    title: str
    schemes: tuple[str, ...]
    # A subclass of RemoteEngine, as `module:Class`.
    class_path: str
    extra: str
    address_example: str


ENGINES = [
    Registration(
        "PostgreSQL",
        POSTGRES_SCHEMES,
        "sqlmine.engines.postgres:PostgresEngine",
        "postgres",
        "postgresql://USER@HOST/DATABASE",
    ),
    Registration(
        "Spark",
        ("spark:", "sc://"),
        "sqlmine.engines.spark:SparkEngine",
        "spark",
        "sc://HOST:PORT or spark:MASTER",
    ),
]


def open_engine(address: Address, show_sql: Callable[[str], None] | None) -> RemoteEngine:
    """The caller closes it."""
    public_address = describe_address(address)
    for entry in ENGINES:
        if public_address.startswith(entry.schemes):
            with require_extra(entry.extra):
                engine: RemoteEngine = resolve_name(entry.class_path)(address, show_sql)
            return engine
    titles = " and ".join(entry.title for entry in ENGINES)
    raise InputError(
        f"sqlmine cannot count inside {public_address}, only inside {titles}. "
        "To mine a copy of a table from there, give --pull."
    )


def describe_address(address: Address | None) -> str:
    """Text that is safe to store and show, and that `open_engine` takes back."""
    if address is None or address == LOCAL:
        return LOCAL
    if _is_spark_object(address, "SparkSession"):
        return ACTIVE_SESSION
    schemes = (*PULL_ONLY_SCHEMES, *(scheme for entry in ENGINES for scheme in entry.schemes))
    if isinstance(address, str) and address.startswith(schemes):
        return remove_secrets(address)
    # The value is not repeated, since a password could be anywhere in it.
    examples = ", ".join(entry.address_example for entry in ENGINES)
    raise InputError(
        f"--engine is not an address that sqlmine knows. Write {examples}; "
        "with --pull, also sqlite:PATH or adbc:DRIVER:URI."
    )


def get_spark_session(source: Any) -> SparkSession | None:
    """The session that a Spark DataFrame belongs to; None for any other source."""
    return source.sparkSession if _is_spark_object(source, "DataFrame") else None


def _is_spark_object(value: object, class_name: str) -> bool:
    """Tests class names, as importing pyspark takes seconds."""
    return any(
        kind.__name__ == class_name and kind.__module__.startswith("pyspark.sql.")
        for kind in type(value).__mro__
    )
