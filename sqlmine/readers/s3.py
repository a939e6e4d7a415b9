"""Downloads the files that an S3 prefix or pattern names, by the rules of local paths."""

import glob
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath

from pyarrow import fs

from sqlmine.errors import InputError
from sqlmine.readers.paths import TABLE_MARKERS, expand_path, find_files, is_delta_table


def download_matches(filesystem: fs.FileSystem, path: str, directory: Path) -> Path:
    """Returns `path` as a local one. Files that it does not name are left there empty."""
    directory = directory.resolve()
    for key in _list_keys(filesystem, path):
        # A key is any text, and `..` would leave the directory.
        if (file := (directory / key).resolve()).is_relative_to(directory):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
    target = directory / path
    try:
        files = expand_path(target) if is_delta_table(target) else find_files(target)
    except InputError as error:
        raise InputError(str(error).replace(f"{directory}{os.sep}", "s3://")) from None

    def download_file(file: Path) -> None:
        key = file.relative_to(directory).as_posix()
        fs.copy_files(key, str(file), source_filesystem=filesystem, use_threads=False)

    threads = ThreadPoolExecutor()
    try:
        list(threads.map(download_file, files))
    finally:
        threads.shutdown(cancel_futures=True)
    return target


def _list_keys(filesystem: fs.FileSystem, path: str) -> list[str]:
    """The files below the first wildcard, and the metadata of any table that contains them."""
    parts = takewhile(lambda part: not glob.has_magic(part), PurePosixPath(path).parts)
    prefix = PurePosixPath(*parts)
    entries = filesystem.get_file_info(fs.FileSelector(str(prefix), recursive=True))
    for parent in prefix.parents[:-1]:
        for marker in TABLE_MARKERS.values():
            # Credentials may be limited to the prefix.
            with suppress(OSError):
                metadata_path = parent / marker.split("/")[0]
                entries += filesystem.get_file_info(fs.FileSelector(str(metadata_path)))
    return [entry.path for entry in entries if entry.is_file]
