"""Each data set is mined once, and each browser is started once."""

import os
import subprocess
import sys
import zipfile

import pytest
from browsers import LAUNCHERS, Page
from reports import IMAGE, ROOT, SHOP_CSV, generate_order_lines, write_report

import sqlmine

FORMAT_1_COMMIT = "2e29e9b"


@pytest.fixture(scope="session", params=LAUNCHERS)
def browser_name(request):
    return request.param


@pytest.fixture(scope="session")
def shared_page(browser_name, tmp_path_factory):
    page = Page(browser_name, tmp_path_factory.mktemp("downloads"))
    yield page
    page.driver.quit()


@pytest.fixture
def page(shared_page):
    """Any script error or network request fails the test."""
    yield shared_page
    shared_page.clear_document()


@pytest.fixture(scope="session")
def build_report(tmp_path_factory):
    def mine_and_write(source, **options):
        directory = tmp_path_factory.mktemp("report")
        return write_report(sqlmine.mine(source, db=directory / "run.duckdb", **options), directory)

    return mine_and_write


@pytest.fixture(scope="session")
def shop_report(build_report):
    return build_report(SHOP_CSV, label="product", value="revenue")


@pytest.fixture(scope="session")
def markup_report(build_report):
    columns = {"basket": "order_id", "item": "sku", "label": "product", "date": "order_date"}
    return build_report(generate_order_lines(), name=IMAGE, support="3%", **columns)


@pytest.fixture(scope="session")
def retail_report(build_report, public_data):
    return build_report(public_data / "online_retail.parquet", value="UnitPrice")


@pytest.fixture(scope="session")
def vote_report(build_report, public_data):
    return build_report(public_data / "vote.arff")


@pytest.fixture(scope="session")
def format_1_report(tmp_path_factory):
    """The sample shop, as the first release stores it."""
    directory = tmp_path_factory.mktemp("format_1")
    archive = ["git", "archive", "-o", directory / "release.zip", FORMAT_1_COMMIT]
    subprocess.run([*archive, "sqlmine", "queries"], cwd=ROOT, check=True)
    zipfile.ZipFile(directory / "release.zip").extractall(directory)
    command = [sys.executable, "-m", "sqlmine", "run", SHOP_CSV, "--label", "product"]
    subprocess.run(command, cwd=directory, env=os.environ | {"PYTHONPATH": ""}, check=True)
    return write_report(sqlmine.open(directory / "mining.duckdb"), directory)
