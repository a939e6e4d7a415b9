import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sqlmine

SHOP = Path(__file__).parents[2] / "sample_data" / "shop.csv"
AWKWARD = ["=1+1", "<img src=x onerror=alert(1)>", "a'; --\x1b[31m[bold]", "</script>{{ 7 }}"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Each test works in a directory of its own, and can see what its jobs leave behind."""
    directory = tmp_path / "scratch"
    directory.mkdir()
    (tmp_path / "work").mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    monkeypatch.chdir(tmp_path / "work")
    return directory


@pytest.fixture(scope="session")
def shop_csv():
    return SHOP


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    """A run on the sample shop. Tests only read it."""
    db = tmp_path_factory.mktemp("shop") / "shop.duckdb"
    return sqlmine.mine(SHOP, db=db, label="product", support="1%", confidence=0.5)


@pytest.fixture
def db(shop):
    """The shop's database, copied to where commands look by default."""
    return Path(shutil.copy(shop.stored.db, "mining.duckdb"))


@pytest.fixture(scope="session")
def awkward():
    """A run on names that a terminal, a spreadsheet or a browser would act on."""
    baskets = [AWKWARD[:2]] * 40 + [AWKWARD[2:]] * 40 + [["egg", f"x{i}"] for i in range(120)]
    return sqlmine.mine(baskets, name=AWKWARD[1], support=0.1, confidence=0.8, negate="none")


@pytest.fixture
def tea_csv():
    """A small file whose run is quick."""
    baskets = [["tea", "jam"]] * 7 + [["egg", "ham"]] * 3
    lines = [f"{key},{item}\n" for key, basket in enumerate(baskets) for item in basket]
    path = Path("tea.csv")
    path.write_text("order_id,item\n" + "".join(lines))
    return path


@pytest.fixture
def cli():
    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "sqlmine", *map(str, arguments)]
        process = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in process.stderr
        assert process.returncode == status, process.stderr
        return process

    return run
