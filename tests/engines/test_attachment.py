"""DuckDB's lock message on Windows. The store's tests cover the real lock on POSIX."""

from pathlib import Path
from unittest.mock import Mock

import pytest

from sqlmine.engines.attachment import attach_file
from sqlmine.errors import InputError, QueryError

WINDOWS_CONFLICT = QueryError(
    'Step attach failed: IO Error: Cannot open file "C:\\shop.duckdb": Der Prozess kann nicht auf '
    "die Datei zugreifen.\r\n\nFile is already open in \nC:\\Tools\\duckdb.exe (PID 4242)"
)


def test_a_windows_lock_is_retried_until_it_is_released():
    executor = Mock(**{"execute.side_effect": [WINDOWS_CONFLICT, WINDOWS_CONFLICT, []]})
    attach_file(executor, Path("shop.duckdb"), "store", [], wait=60)
    assert executor.execute.call_count == 3


def test_a_windows_lock_names_its_holder_after_the_timeout():
    executor = Mock(**{"execute.side_effect": WINDOWS_CONFLICT})
    with pytest.raises(InputError, match=r"locked by C:\\Tools\\duckdb\.exe \(PID 4242\)"):
        attach_file(executor, Path("shop.duckdb"), "store", [], wait=0)
