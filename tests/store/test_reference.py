"""The reference pages name every command, option and column."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
import typer

from sqlmine.cli.app import app
from sqlmine.readers.options import SourceOptions
from sqlmine.settings import Settings
from sqlmine.store.listings import RuleFilter
from sqlmine.store.schema import TABLES, VIEWS

ROOT = Path(__file__).parents[2]
COMMANDS = typer.main.get_command(app).commands


def sections(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return dict(part.split("\n", 1) for part in text.split("\n## ")[1:])


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_options_are_documented(name):
    pages = sections("commands.md")
    documented = set(re.findall(r"`(--[\w-]+)", pages[name] + pages["Shared options"]))
    names = [each for p in COMMANDS[name].params for each in (*p.opts, *p.secondary_opts)]
    assert {each for each in names if each.startswith("--")} <= documented
    assert f"sqlmine {name}" in COMMANDS[name].help


@pytest.mark.parametrize(
    ("name", "options"), [("run", Settings), ("run", SourceOptions), ("rules", RuleFilter)]
)
def test_every_keyword_is_an_option(name, options):
    assert {field.name for field in fields(options)} <= {p.name for p in COMMANDS[name].params}


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_and_its_columns_are_documented(shop, view):
    documented = re.findall(r"^\| `(\w+)` \| (.+?) \|", sections("tables.md")[view], re.MULTILINE)
    described = shop.sql(f"describe sqlmine.{view}").to_pylist()
    assert documented == [(row["column_name"], row["column_type"]) for row in described]


def test_the_stored_tables_are_documented():
    assert set(TABLES) <= set(re.findall(r"`(\w+)`", sections("tables.md")["Earlier runs"]))


def test_the_examples_run(cli):
    Path("sample_data").symlink_to(ROOT / "sample_data")
    examples = re.findall(r"^    sqlmine (.+)", "".join(sections("commands.md").values()), re.M)
    assert {example.split()[0] for example in examples} == set(COMMANDS)
    for example in examples:
        cli(*shlex.split(example))
