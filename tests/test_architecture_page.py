import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["docs/architecture.md", "CONTRIBUTING.md"])
def test_every_named_query_and_test_file_exists(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    paths = re.findall(r"\b(?:queries|tests)/[\w/]+\.(?:sql|py)", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).is_file()] == []
