"""Opens a path, a glob pattern or standard input, as a database or as data files."""

from __future__ import annotations

import sys
import zlib
from contextlib import suppress
from pathlib import Path

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.readers.addresses import download_address, remove_credentials
from sqlmine.readers.database import open_database
from sqlmine.readers.formats import copy_stream, decompress_file, detect_format, open_data_files
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.paths import expand_path, is_address
from sqlmine.readers.query_files import list_query_paths
from sqlmine.readers.source import Source, translate_read_errors
from sqlmine.readers.user_sql import parse_query


def open_file(executor: Executor, name: str, options: SourceOptions) -> Source:
    if is_address(name):
        return _open_address(executor, name, options)
    description = "standard input" if name == "-" else name
    try:
        path = Path(name).expanduser()
        is_stream = name == "-" or path.is_fifo() or path.is_char_device()
        with translate_read_errors(executor, description):
            seekable = _spool_stream(executor, name) if is_stream else path
            source = _open_path(executor, seekable, description, options)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {description}: {cause}.") from error
    source.path = None if is_stream else path.absolute()
    source.rereadable = not is_stream
    return source


def list_source_files(path_or_pattern: str | Path | None, query: str | None = None) -> list[Path]:
    """Return the absolute paths of the existing files that a source path and a --query read."""
    paths = [Path(path_or_pattern).expanduser()] if path_or_pattern else []
    if query:
        # A query in another engine's dialect names no local file.
        with suppress(InputError):
            paths += list_query_paths(parse_query(query, "duckdb"))
    return sorted({file for path in paths for file in expand_path(path)})


def _open_address(executor: Executor, address: str, options: SourceOptions) -> Source:
    """An address with credentials is not stored, so its rows are kept as a stream's are."""
    public_address = remove_credentials(address)
    with translate_read_errors(executor, public_address):
        source = _open_path(executor, download_address(executor, address), public_address, options)
    source.address, source.rereadable = public_address, public_address == address
    return source


def _spool_stream(executor: Executor, name: str) -> Path:
    if name == "-":
        return copy_stream(executor, sys.stdin.buffer)
    with Path(name).open("rb") as stream:
        return copy_stream(executor, stream)


def _open_path(executor: Executor, path: Path, name: str, options: SourceOptions) -> Source:
    if len(files := expand_path(path)) == 1:
        file = decompress_file(executor, files[0])
        if detect_format(file) == "sqlite":
            raise InputError(f"{name} is a SQLite file. Give --engine sqlite:///{name} --pull.")
        if detect_format(file) == "duckdb":
            return open_database(executor, file, options)
        path = path if file == files[0] else file
    if files and (options.table or options.query):
        raise InputError(
            f"{name} is not a database, so --table and --query do not apply. Filter its rows with "
            f"--where, or name it in the query alone: --query \"select * from '{name}'\"."
        )
    return open_data_files(executor, path, name, options)
