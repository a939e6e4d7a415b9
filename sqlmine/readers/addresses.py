"""Sources at s3:// and https:// addresses, which are downloaded and then read as files."""

import glob
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from sqlmine.engines.executor import Executor
from sqlmine.engines.extras import require_extra
from sqlmine.errors import InputError
from sqlmine.readers.decoding import create_scratch_path


def download_address(executor: Executor, address: str) -> Path:
    """Copies a file, or those of an S3 prefix or pattern, into the scratch directory."""
    parts = urlsplit(address)
    directory = create_scratch_path(executor, "")
    directory.mkdir()
    target = directory / (PurePosixPath(unquote(parts.path)).name.strip(".") or "download")
    if parts.scheme == "s3":
        from pyarrow import ArrowException, fs

        from sqlmine.readers.s3 import download_matches

        try:
            filesystem, path = fs.FileSystem.from_uri(address)
            kind = filesystem.get_file_info(path).type
            is_pattern = kind == fs.FileType.NotFound and glob.has_magic(path)
            if is_pattern or kind == fs.FileType.Directory:
                return download_matches(filesystem, path, directory)
            fs.copy_files(path, str(target), source_filesystem=filesystem)
        except (OSError, ArrowException) as error:
            raise _build_error(address, error) from None
        return target
    with require_extra("https"):
        from aiohttp import ClientError
        from fsspec.implementations.http import HTTPFileSystem
    try:
        HTTPFileSystem(skip_instance_cache=True, encoded="%" in address).get_file(
            address, str(target)
        )
    except (OSError, ClientError, ValueError) as error:
        raise _build_error(address, error) from None
    return target


def remove_credentials(address: str) -> str:
    """A signed HTTP address has its secret in the query, where S3 has only settings."""
    parts = urlsplit(address)
    query = parts.query if parts.scheme == "s3" else ""
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query=query, fragment="").geturl()


def _build_error(address: str, error: Exception) -> InputError:
    """The library's own message can quote the address, so only its kind and status are shown."""
    cause = " ".join(map(str, filter(None, (type(error).__name__, getattr(error, "status", None)))))
    return InputError(
        f"Cannot download {remove_credentials(address)}: {cause}. Check the address, the "
        "credentials and the server's certificate."
    )
