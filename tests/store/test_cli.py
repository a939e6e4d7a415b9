import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

SQLMINE = [sys.executable, "-m", "sqlmine"]
SLOW_IMPORTS = {"pyarrow", "pandas", "numpy", "jinja2", "plotly"}


def list_imports(cli, *arguments):
    report = cli(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    return {line.split("|")[-1].strip() for line in report.splitlines()}


def test_the_summary_fits_a_screen_and_repeats_the_run(cli, shop_csv):
    first = cli("run", shop_csv, "--label", "product", "--db", "my shop.duckdb")
    lines = first.stdout.splitlines()
    assert len(lines) <= 45
    for words in ("Goes together", "Instead of", "Background", "Tonic", "Diet cola", "closed sets"):
        assert words in first.stdout
    assert "Load report" in first.stderr
    assert cli("summary", "--db", "my shop.duckdb").stdout == first.stdout

    command = lines[-1].removeprefix("Repeat  sqlmine")
    again = subprocess.check_output(f"{' '.join(SQLMINE)} {command}", shell=True, encoding="utf-8")
    assert again.splitlines()[1:] == lines[1:]


def test_standard_input_show_sql_and_json(cli, tea_csv):
    process = cli("run", "-", "--show-sql", "--format", "json", input=tea_csv.read_text())
    assert isinstance(json.loads(process.stdout), list)
    assert "SELECT" in process.stderr


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        (["run", "tea.csv", "--support", "10"], "--min-count 10"),
        (["run", "missing.csv"], "missing.csv"),
        (["run", "tea.csv", "--threads", "many"], "--threads"),
        (["rules"], "sqlmine run"),
        (["sql", "select 1"], "sqlmine run"),
        (["load", "-"], "--table"),
    ],
)
def test_bad_input_exits_2_and_creates_nothing(cli, tea_csv, arguments, fix):
    assert fix in cli(*arguments, status=2).stderr
    assert list(Path().iterdir()) == [tea_csv]


def test_sql_is_read_only_by_default(cli, db):
    before = db.read_bytes()
    for statement in ("create table t as select 1", "drop view sqlmine.rules"):
        assert "--write" in cli("sql", statement, status=2).stderr
    assert "nowhere" in cli("sql", "from nowhere", status=2).stderr
    assert db.read_bytes() == before
    cli("sql", "--write", "create table t as select 7 as a")
    assert cli("sql", "from t", "--format", "csv").stdout == "a\n7\n"


def test_json_is_valid_whatever_the_values(cli, db):
    text = "select 'inf'::double a, ['nan'::double] a, 1.5 b, date '2020-01-02' c, {'k': null} d"
    out = cli("sql", text, "--format", "json").stdout
    assert json.loads(out, parse_constant=pytest.fail) == [
        {"a": "Infinity", "a_1": ["NaN"], "b": 1.5, "c": "2020-01-02", "d": {"k": None}}
    ]


def test_csv_holds_no_formula(cli, db):
    text = """select '=1' as "+a", ' @x' b, -1 c, '-2' d, 'a=b' e, ['=1'] f"""
    rows = list(csv.reader(io.StringIO(cli("sql", text, "--format", "csv").stdout)))
    assert rows == [["'+a", *"bcdef"], ["'=1", "' @x", "-1", "'-2", "a=b", '["=1"]']]


@pytest.mark.parametrize("command", ["summary", "rules"])
def test_names_stay_text_in_a_terminal(cli, awkward, command):
    out = cli(command, "--db", awkward.stored.db).stdout
    assert r"a'; --\x1b[31m[bold]" in out
    assert "\x1b" not in out


def test_rules_are_limited_only_in_a_table(cli, db, shop):
    assert len(json.loads(cli("rules", "--format", "json").stdout)) == shop.rules.num_rows
    process = cli("rules", "--limit", 3)
    assert len(process.stdout.splitlines()) == 2 + 3
    assert "more than 3 rows" in process.stderr
    assert "more than 2 rows" in cli("sql", "from range(1e15::bigint);", "--limit", 2).stderr


def test_substitutes_of_one_item(cli, db):
    out = cli("substitutes", "Cola").stdout
    assert "Diet cola" in out
    assert "Crisps" in out
    assert "Margarine" not in out
    assert "Butter" in cli("substitutes", "Buter", status=2).stderr


@pytest.mark.parametrize("format", ["table", "csv"])
def test_a_closed_pipe_is_quiet(db, format):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*SQLMINE, "sql", "from range(900)", "--format", format]
    process = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (process.returncode, process.stderr) == (0, b"")


def test_ctrl_c_exits_130(shop_csv, scratch):
    command = [*SQLMINE, "run", shop_csv, "--show-sql"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as run:
        run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == 130
    assert not [*Path().iterdir(), *scratch.iterdir()]


def test_a_terminal_shows_progress(tea_csv):
    screen, terminal = pty.openpty()
    subprocess.run([*SQLMINE, "run", tea_csv], stdout=subprocess.PIPE, stderr=terminal, check=True)
    assert os.read(screen, 4096).count(b"\r\x1b[K") > 1
    os.close(screen)
    os.close(terminal)


def test_commands_import_only_what_they_use(cli, tea_csv):
    assert not list_imports(cli, "--help") & {"duckdb", "sqlglot", *SLOW_IMPORTS}
    assert not list_imports(cli, "run", tea_csv) & {"rich", *SLOW_IMPORTS}
    assert not list_imports(cli, "rules") & {"sqlmine.readers.files", *SLOW_IMPORTS}
