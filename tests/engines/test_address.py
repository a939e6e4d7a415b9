"""Reading --engine. None of this needs a server."""

import subprocess
import sys

import pytest

from sqlmine.engines.address import redact
from sqlmine.engines.registry import describe_address, open_engine
from sqlmine.errors import InputError


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (None, "duckdb"),
        ("postgresql://", "postgresql://"),
        ("postgresql://ann@db:5432/shop", "postgresql://ann@db:5432/shop"),
        ("postgres://ann:hush%40:;?#@db:5432/shop", "postgres://ann@db:5432/shop"),
        ("postgresql://db/shop?password=hush", "postgresql://db/shop"),
        ("postgresql:///shop?sslpassword=hush;x&host=db", "postgresql:///shop?host=db"),
        ("postgresql://db?sslkey=a.key&password=hush", "postgresql://db?sslkey=a.key"),
        ("sc://db:443/;token=hush;use_ssl=true", "sc://db:443/;use_ssl=true"),
        ("adbc:mysql:mysql://ann:hush@db/shop", "adbc:mysql:mysql://ann@db/shop"),
        ("adbc:snowflake:ann:hush@account/shop", "adbc:snowflake:ann@account/shop"),
        ("adbc:odbc:PWD=hush;Server=db", "adbc:odbc:Server=db"),
        ("spark:local[*]", "spark:local[*]"),
        ("sqlite:ann@home/shop.db", "sqlite:ann@home/shop.db"),
    ],
)
def test_the_stored_address_has_no_secret(given, stored):
    assert describe_address(given) == stored
    assert describe_address(stored) == stored


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ann:hush@hush@db/shop",
        "postgresql://ann:hush/hush@db/shop",
        "mysql://ann:hush@db/shop",
        "host=db password=hush",
    ],
)
def test_an_address_that_cannot_be_read_is_not_repeated(url):
    with pytest.raises(InputError, match="--engine") as refusal:
        describe_address(url)
    assert "hush" not in str(refusal.value)


def test_a_drivers_message_loses_the_password_in_both_spellings():
    assert redact("bad a%21b or a!b", "postgresql://ann:a%21b@db") == "bad *** or ***"


def test_an_engine_that_can_only_be_pulled_says_so():
    with pytest.raises(InputError, match="--pull"):
        open_engine("sqlite:shop.db", None)


@pytest.mark.parametrize(
    ("library", "extra", "options"),
    [
        ("psycopg", "postgres", ["--engine", "postgresql://"]),
        ("pyspark", "spark", ["--engine", "spark:local"]),
        ("adbc_driver_sqlite", "sqlite", ["--engine", "sqlite:shop.db", "--pull"]),
    ],
)
def test_a_missing_extra_names_its_install_command(library, extra, options, tmp_path):
    script = f"import sys, sqlmine.cli; sys.modules[{library!r}] = None; sqlmine.cli.main()"
    command = [sys.executable, "-c", script, "run", "--table", "sales", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert f".[{extra}]" in done.stderr
