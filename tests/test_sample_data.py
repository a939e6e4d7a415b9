import subprocess
import sys
from pathlib import Path

import sqlmine

SAMPLE_DATA = Path(__file__).parents[1] / "sample_data"


def test_the_script_reproduces_the_files(tmp_path):
    subprocess.run([sys.executable, SAMPLE_DATA / "generate.py", tmp_path], check=True)
    for name in ("shop.csv", "courses.csv"):
        assert (tmp_path / name).read_bytes() == (SAMPLE_DATA / name).read_bytes()


def test_the_shop_database_gives_the_findings_of_the_file(tmp_path):
    db = tmp_path / "shop.duckdb"
    subprocess.run([sys.executable, SAMPLE_DATA / "make_shop_database.py", db], check=True)
    query = "select finding, count from findings where section <> 'background'"
    assert sqlmine.mine(db=db).sql(query) == sqlmine.mine(SAMPLE_DATA / "shop.csv").sql(query)
