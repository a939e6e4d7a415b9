from pathlib import Path

import pytest
from typer.testing import CliRunner

import sqlmine
from sqlmine.cli.app import app

SHOP = Path(__file__).parents[2] / "sample_data" / "shop.csv"


@pytest.fixture(scope="session")
def shop_run(tmp_path_factory):
    """A default run on the sample shop. Tests only read it."""
    db = tmp_path_factory.mktemp("analysis") / "shop.duckdb"
    return sqlmine.mine(SHOP, db=db, label="product", value="revenue")


@pytest.fixture
def run_command():
    def run(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result

    return run
