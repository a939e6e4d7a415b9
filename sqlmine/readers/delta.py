"""The current snapshot of a Delta table."""

from pathlib import Path

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.errors import InputError
from sqlmine.readers.decoding import create_scratch_path
from sqlmine.readers.relations import read_files


def read_delta(executor: Executor, directory: Path) -> exp.Query:
    """Stream the snapshot into one Parquet file, which a run can scan several times."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        from deltalake import DeltaTable
        from deltalake.exceptions import DeltaError
    except ImportError as error:
        raise InputError(
            f"{directory} is a Delta table, which needs sqlmine's `delta` extra. "
            'In sqlmine\'s directory, run: pip install ".[delta]"'
        ) from error
    copy = create_scratch_path(executor, ".parquet")
    try:
        batches = pa.RecordBatchReader.from_stream(DeltaTable(directory).scan())
        with pq.ParquetWriter(copy, batches.schema, store_schema=False) as writer:
            for batch in batches:
                writer.write_batch(batch)
    except (DeltaError, pa.ArrowException) as error:
        raise InputError(
            f"Cannot read the Delta table {directory}: {error}. Export its snapshot to Parquet."
        ) from error
    return select_all(read_files("read_parquet", [copy], hive_partitioning=False))
