"""Expands a path, directory or glob pattern into files, and detects lakehouse tables."""

import glob
from collections.abc import Iterable
from pathlib import Path

from sqlmine.errors import InputError

# The metadata that marks a directory as the root of a table.
TABLE_MARKERS = {"Delta": "_delta_log", "Iceberg": "metadata/*.metadata.json", "Hudi": ".hoodie"}


def is_address(name: object) -> bool:
    return isinstance(name, str) and name.startswith(("s3://", "https://", "http://"))


def expand_path(path: Path) -> list[Path]:
    """Return the absolute paths of the data files that `path` names, which may be none."""
    if path.is_file():
        return [path.absolute()]
    if is_delta_table(path):
        return sorted(file.absolute() for file in path.rglob("*") if file.is_file())
    pattern = f"{glob.escape(str(path))}/**/*.parquet" if path.is_dir() else str(path)
    matches = map(Path, glob.glob(pattern, recursive=True))  # noqa: PTH207
    return sorted(
        file.absolute() for file in matches if file.is_file() and not _is_staged(file, path)
    )


def find_files(path: Path) -> list[Path]:
    """Like `expand_path`, but raise unless `path` names plain data files."""
    files = expand_path(path)
    if not path.is_file():
        _reject_table_files(files)
    if not files and path.is_dir():
        raise InputError(f"{path} has no Parquet file. Give a file, or a pattern like '*.csv'.")
    if not files:
        raise InputError(f"There is no file {path}. Check the path, or give --table for a table.")
    return files


def is_delta_table(path: Path) -> bool:
    return (path / TABLE_MARKERS["Delta"]).is_dir()


def _reject_table_files(files: Iterable[Path]) -> None:
    """Raise if `files` belong to a lakehouse table, whose data files include deleted rows."""
    for directory in sorted({parent for file in files for parent in file.resolve().parents}):
        for table_format, marker in TABLE_MARKERS.items():
            if any(directory.glob(marker)):
                advice = (
                    "Give that directory as the source, and select rows with --where."
                    if table_format == "Delta"
                    else "Export its current snapshot to Parquet, or mine it with --engine spark."
                )
                raise InputError(
                    f"{directory} holds a table in {table_format} format, whose Parquet files "
                    f"include deleted rows. {advice}"
                )


def _is_staged(file: Path, pattern: Path) -> bool:
    """Spark and Hive write uncommitted output under names such as `_temporary`."""
    matched = [part for part in file.parent.parts if part not in pattern.parts]
    return any(part.startswith("_") and "=" not in part for part in matched)
