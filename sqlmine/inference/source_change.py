"""Detects a source that changed during a run, on an engine that has no snapshot."""

from dataclasses import replace

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError, QueryError
from sqlmine.readers.source import Source, compute_fingerprint


def note_source_change(executor: Executor, source: Source, mined_fingerprint: str) -> None:
    """Adds a note if the source now differs from the copy that was mined."""
    if executor.engine.capabilities.has_snapshot:
        return
    try:
        if compute_fingerprint(executor, replace(source, parsed_rows=None)) == mined_fingerprint:
            return
        change = "changed"
    except (InputError, QueryError):  # An overwrite deletes the files that Spark had listed.
        change = "became unreadable"
    source.notes.append(
        f"The source {change} during the run. All counts are of the rows read at the start."
    )
