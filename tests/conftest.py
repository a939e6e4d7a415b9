import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The directory of public data sets, which the project may not carry."""
    directory = os.environ.get("SQLMINE_TEST_DATA")
    if not directory:
        pytest.skip("set SQLMINE_TEST_DATA to the directory of public data sets")
    return Path(directory).resolve()
