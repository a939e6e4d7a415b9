"""The examples in the guides run, and print what the guides say."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import sqlmine

ROOT = Path(__file__).parents[1]
GUIDES = ["README.md", "docs/tutorial.md", "docs/boost-and-cpir.md", "docs/cookbook.md"]


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def check_console(block):
    for example in block.split("$ ")[1:]:
        command, shown = example.split("\n", 1)
        arguments = [sys.executable, "-m", *shlex.split(command)]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        printed = squeezed(done.stdout + done.stderr)
        assert [line for line in squeezed(shown) if line not in ["…", *printed]] == [], done.stdout


@pytest.mark.parametrize("guide", GUIDES)
def test_the_examples_print_what_is_shown(guide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sample_data").symlink_to(ROOT / "sample_data")
    text = (ROOT / guide).read_text(encoding="utf-8")
    blocks = re.findall(r"```(console|sql|python)\n(.*?)```", text, re.DOTALL)
    assert blocks
    for language, block in blocks:
        if language == "console":
            check_console(block)
        elif language == "sql":
            assert sqlmine.open("mining.duckdb").sql(block).num_rows, block
        else:
            exec(block, {})


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
