"""A job's private directory for spilled and converted data."""

import os
import re
import shutil
import socket
import tempfile
import weakref
from pathlib import Path

from sqlmine.errors import InputError

# /tmp is often held in memory, where spilling would defeat --memory.
_ON_DISK = Path("/var/tmp")
# A process id means something only on its own host, and directories can be shared.
_PREFIX = f".sqlmine-{socket.gethostname()}-"


class ScratchDirectory:
    """Readable by its owner alone. If the process is killed, the next job removes it."""

    def __init__(self, parent: Path | None = None) -> None:
        parent_directory = parent or _get_default_parent()
        try:
            self.path = Path(
                tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-", dir=parent_directory)
            )
        except OSError as error:
            fix = (
                "Choose another directory."
                if parent
                else "Set TMPDIR to a directory with free space."
            )
            raise InputError(
                f"Cannot write in {parent_directory}: {error.strerror}. {fix}"
            ) from error
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)
        remove_stale_directories(parent_directory)


def _get_default_parent() -> Path:
    if chosen := os.environ.get("TMPDIR"):
        return Path(chosen).absolute()
    return _ON_DISK if os.access(_ON_DISK, os.W_OK) else Path(tempfile.gettempdir())


def remove_stale_directories(parent: Path) -> None:
    """Removes the scratch directories of dead processes."""
    for directory in parent.glob(".sqlmine-*"):
        owner = re.fullmatch(re.escape(_PREFIX) + r"(\d{1,9})-\w+", directory.name)
        if owner and not _is_running(int(owner[1])):
            shutil.rmtree(directory, ignore_errors=True)


def _is_running(process_id: int) -> bool:
    """Windows has no signal 0, so there every process counts as running."""
    try:
        if os.name == "posix":
            os.kill(process_id, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True
