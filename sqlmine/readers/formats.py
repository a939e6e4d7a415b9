"""Detects the format of data files, and calls its reader."""

from __future__ import annotations

import gzip
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import quote_column, select_all, union_all
from sqlmine.errors import InputError
from sqlmine.readers.arff_files import open_arff
from sqlmine.readers.decoding import create_scratch_path, decode_file
from sqlmine.readers.delimited import open_delimited
from sqlmine.readers.delta import read_delta
from sqlmine.readers.json_files import read_json
from sqlmine.readers.nonzero_cells import offer_relation_scan
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.orange import open_orange_baskets
from sqlmine.readers.paths import find_files, is_delta_table
from sqlmine.readers.relations import read_files
from sqlmine.readers.source import Source
from sqlmine.readers.spmf import is_spmf, open_spmf
from sqlmine.readers.spreadsheets import open_spreadsheet

_SIGNATURES = {
    "parquet": (0, b"PAR1"),
    "duckdb": (8, b"DUCK"),
    "sqlite": (0, b"SQLite format 3"),
    "gzip": (0, b"\x1f\x8b"),
    "xlsx": (0, b"PK\x03\x04"),
    "xls": (0, b"\xd0\xcf\x11\xe0"),
}


def open_data_files(executor: Executor, path: Path, name: str, options: SourceOptions) -> Source:
    """Open a file, directory or glob pattern as one relation."""
    if is_delta_table(path):
        return Source(name, read_delta(executor, path), options)
    originals = find_files(path)
    files = [decompress_file(executor, file) for file in originals]
    if detect_format(files[0]) == "parquet":
        several = len(files) > 1 or path.is_dir()
        rows = read_files("read_parquet", files, union_by_name=several, hive_partitioning=several)
        relation = select_all(rows)
        return Source(name, relation, options, nonzero_scan=offer_relation_scan(relation))
    if len(files) == 1:
        return _open_single_file(executor, files[0], name, options)
    parts = [
        _open_single_file(executor, file, str(original), options)
        for file, original in zip(files, originals, strict=True)
    ]
    # Each file has its own dialect, so none is recorded in the options.
    return Source(
        name,
        _concatenate_parts(executor, parts),
        options,
        is_text_file=parts[0].is_text_file,
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def detect_format(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(16)
    matches = (
        name for name, (offset, magic) in _SIGNATURES.items() if head.startswith(magic, offset)
    )
    return next(matches, "text")


def decompress_file(executor: Executor, path: Path) -> Path:
    if detect_format(path) != "gzip":
        return path
    with gzip.open(path) as stream:
        return copy_stream(executor, stream, Path(path.stem).suffix)


def copy_stream(executor: Executor, stream: IO[bytes] | gzip.GzipFile, suffix: str = "") -> Path:
    path = create_scratch_path(executor, suffix)
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return path


def _open_single_file(executor: Executor, path: Path, name: str, options: SourceOptions) -> Source:
    file_format = detect_format(path)
    if file_format in ("xlsx", "xls"):
        return open_spreadsheet(executor, path, name, options)
    if file_format != "text":
        raise InputError(f"{name} is a {file_format} file. Give it alone, as the source.")
    text, notes = decode_file(executor, path, name, options.encoding)
    start, suffix = text.head.lstrip(), path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\{"(\\.|[^"])*"\s*:|\[["{]', start):
        source = Source(name, read_json(executor, text.path), options)
    elif suffix == ".arff" or re.search(r"(?im)^\s*@relation\s", start):
        source = open_arff(executor, text.path, name, options)
    elif suffix in (".basket", ".bsk"):
        source = open_orange_baskets(text.path, name, options)
    elif is_spmf(text):
        source = open_spmf(executor, text, name, options)
    else:
        source = open_delimited(text, name, options)
    source.notes[:0] = notes
    return source


def _concatenate_parts(executor: Executor, parts: Sequence[Source]) -> exp.Query:
    """Return the rows of all `parts`, with columns matched by name."""
    names = list(executor.describe_columns(parts[0].relation))
    for part in parts[1:]:
        columns = executor.describe_columns(part.relation)
        if set(map(str.lower, columns)) != set(map(str.lower, names)):
            raise InputError(
                f"{part.description} and {parts[0].description} have different columns. "
                "Narrow the pattern."
            )
    selected = [
        exp.select(*map(quote_column, names)).from_(part.relation.subquery("part"))
        for part in parts
    ]
    return select_all(union_all(selected))
