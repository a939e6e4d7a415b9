"""No command overwrites a run's input, and a run finds that input after its project is moved."""

import shutil
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine import InputError
from sqlmine.store.ad_hoc import run_sql
from sqlmine.store.rows import Rows

OPTIONS = {"support": 0.2, "confidence": 0.8, "negate": "none", "method": "boost"}
LINES = "order_id,item\n1,tea\n1,jam\n2,tea\n2,jam\n3,egg\n"


@pytest.fixture(scope="module")
def original_project(tmp_path_factory):
    """Five runs, each with another kind of input. The project's directory no longer exists."""
    directory = tmp_path_factory.mktemp("projects") / "original"
    for name in ("sales/a.csv", "queried.csv", "viewed.csv", "latest.csv"):
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(LINES)
    (directory / "map.csv").write_text("item,category\ntea,drink\njam,spread\n")
    (directory / "lake/year=1").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        with duckdb.connect("m.duckdb") as connection:
            connection.execute("copy (from 'queried.csv') to 'lake/year=1/a.parquet'")
            connection.execute("create view lines as from read_csv('viewed.csv')")
        sqlmine.mine("sales/**/*.csv", db="m.duckdb", category_map="map.csv", **OPTIONS)
        sqlmine.mine("lake", db="m.duckdb", **OPTIONS)
        sqlmine.mine(query="from 'queried.csv'", db="m.duckdb", **OPTIONS)
        sqlmine.mine(table="lines", db="m.duckdb", **OPTIONS)
        sqlmine.mine("latest.csv", db="m.duckdb", **OPTIONS)
    return directory.rename(directory.with_name("moved"))


@pytest.fixture
def project(original_project):
    shutil.copytree(original_project, ".", dirs_exist_ok=True)
    Path("symbolic.csv").symlink_to("sales/a.csv")
    Path("hard.csv").hardlink_to("map.csv")
    Path("database.html").hardlink_to("m.duckdb")
    Path("linked").symlink_to("sales")
    return sqlmine.open("m.duckdb")


def read_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("sales/a.csv", "holds the data of run 1"),
        ("map.csv", "holds the data of run 1"),
        ("symbolic.csv", "holds the data of run 1"),
        ("hard.csv", "holds the data of run 1"),
        ("sales/new.csv", "part of the data of run 1"),
        ("linked/new.csv", "part of the data of run 1"),
        ("lake/year=1/a.parquet", "holds the data of run 2"),
        ("lake/new.parquet", "part of the data of run 2"),
        ("queried.csv", "holds the data of run 3"),
        ("viewed.csv", "holds the data of run 4"),
        ("sales/../latest.csv", "holds the data of run 5"),
    ],
)
def test_export_refuses_the_input_of_any_run(project, path, message):
    before = read_files()
    with pytest.raises(InputError, match=message):
        project.export(path)
    assert read_files() == before


def test_export_refuses_files_behind_nested_views_and_where():
    Path("lines.csv").write_text(LINES)
    Path("kept.csv").write_text("item\ntea\njam\n")
    with duckdb.connect("m.duckdb") as connection:
        connection.execute("create view raw as from 'lines.csv'; create view lines as from raw")
    where = "item in (select item from read_csv('kept.csv', header = true))"
    result = sqlmine.mine(table="lines", where=where, db="m.duckdb", **OPTIONS)
    for name in ("lines.csv", "kept.csv"):
        with pytest.raises(InputError, match="holds the data of run 1"):
            result.export(name)


def test_other_files_are_written_and_replaced(project):
    for path in ("rules.csv", "rules.csv", "sales/rules.json", "lake/rules.csv"):
        project.export(path)
        assert "tea" in Path(path).read_text("utf-8")
    sqlmine.open("m.duckdb", 1).delete()
    project.export("map.csv")
    assert "rule_id" in Path("map.csv").read_text("utf-8")


def test_report_and_sql_refuse_an_input(project):
    before = read_files()
    with pytest.raises(InputError, match="holds the database"):
        project.report("database.html")
    for statement in ("copy (from rules) to 'map.csv'", "select 1; export database 'sales'"):
        with pytest.raises(InputError, match="holds the data"):
            run_sql(Path("m.duckdb"), statement, Rows.fetch)
    assert read_files() == before
    run_sql(Path("m.duckdb"), "copy (from rules) to 'copied.csv'", Rows.fetch)
    assert Path("copied.csv").exists()


@pytest.mark.parametrize("output", ["carts/a.csv", "carts/new.csv", "map.csv"])
def test_score_refuses_the_scored_baskets_and_the_input_of_a_run(cli, project, output):
    shutil.copytree("sales", "carts")
    before = read_files()
    process = cli("score", "carts/*.csv", "--out", output, "--db", "m.duckdb", status=2)
    assert "Write to another" in process.stderr
    assert read_files() == before


def test_a_new_database_is_not_created_inside_its_source(project):
    with pytest.raises(InputError, match="part of the source"):
        sqlmine.mine("sales/*", db="sales/new.duckdb", **OPTIONS)


@pytest.mark.parametrize(
    ("run", "antecedent", "consequent"),
    [(1, "drink", "spread"), (2, "tea", "jam"), (3, "tea", "jam")],
)
def test_a_moved_run_finds_its_files_from_any_directory(
    original_project, run, antecedent, consequent
):
    notes = []
    result = sqlmine.open(original_project / "m.duckdb", run)
    assert result.explain(antecedent, consequent, note=notes.append).measures["count"] == 2
    assert not notes


def test_a_copied_project_reads_its_own_files(project, monkeypatch):
    sqlmine.mine(db="m.duckdb", **OPTIONS)
    copy = Path(shutil.copytree(".", "../copy")).resolve()
    (copy / "latest.csv").write_text(LINES + "4,ham\n")
    assert sqlmine.mine(db=copy / "m.duckdb", **OPTIONS).run["basket_count"] == 4


def test_a_database_that_is_moved_alone_reads_the_original_files(tea_csv):
    sqlmine.mine(tea_csv, db="m.duckdb", **OPTIONS)
    moved = Path("m.duckdb").rename("../m.duckdb")
    assert sqlmine.open(moved).explain("tea", "jam").measures["count"] == 7


@pytest.mark.parametrize("command", [sqlmine.mine, sqlmine.load])
def test_two_first_writers_both_keep_their_work(tea_csv, monkeypatch, command):
    """Another process creates the database at the last moment before this one does."""
    other = sqlmine.mine([["a", "b"], ["c"]], db="other.duckdb", name="other", **OPTIONS)
    create_link = Path.hardlink_to

    def create_link_second(target, staged_file):
        shutil.copy(other.stored.db, target)
        create_link(target, staged_file)

    monkeypatch.setattr(Path, "hardlink_to", create_link_second)
    command(tea_csv, db="m.duckdb")
    result = sqlmine.open("m.duckdb")
    if command is sqlmine.mine:
        assert result.runs["basket_count"].to_pylist() == [2, 10]
    else:
        assert (result.run["name"], result.sql("from tea").num_rows) == ("other", 20)
