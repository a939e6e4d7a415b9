"""Finds the ones of a delimited file whose columns, after the first few, are zeros and ones.

Such cells have a fixed width, so they need no parser. A file with any irregular line or cell is
left to DuckDB, which reads it or reports the fault.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.readers.csv_dialect import CsvDialect
from sqlmine.readers.decoding import create_scratch_path, read_blocks
from sqlmine.readers.nonzero_cells import MAX_DENSITY, ColumnTypes, NonzeroCells
from sqlmine.readers.relations import read_csv

if TYPE_CHECKING:
    import pyarrow as pa

# False and true, as pandas, R and DuckDB write them.
_SPELLINGS = (("0", "1"), ("0.0", "1.0"), ("False", "True"), ("FALSE", "TRUE"), ("false", "true"))
# A longer spelling is replaced by a byte that UTF-8 text cannot hold.
_MARKERS = b"\xfe", b"\xff"
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class DelimitedTable:
    path: Path
    dialect: CsvDialect
    # The number of lines above the data.
    skip: int
    names: Sequence[str]
    # The cells of the source, by the names of the columns that they read.
    selected: dict[str, exp.Expr]

    def scan_nonzero_cells(self, executor: Executor, types: ColumnTypes) -> NonzeroCells:
        import pyarrow as pa
        import pyarrow.compute as pc

        leading_count, spelling = self._find_flag_columns()
        flag_names, separator = self.names[leading_count:], self.dialect.separator.encode()
        if len(flag_names) <= max(leading_count, 1) or len(separator) > 1 or self.dialect.footers:
            return NonzeroCells()
        field = rb'(?:"(?:[^"\n]|"")*+"|[^%b"\n]*+)%b' % ((re.escape(separator),) * 2)
        line_start = re.compile(rb"\n((?:%b){%d})" % (field, leading_count))
        copy = create_scratch_path(executor, ".csv")
        positions, cell_count, one_count = [], 0, 0
        with copy.open("wb") as file:
            for block in self._read_data_blocks():
                _, *parts = line_start.split(b"\n" + block)
                ones = _find_ones(parts[1::2], len(flag_names), separator, spelling)
                if ones is None or len(parts) != 2 * (block.count(b"\n") + 1):
                    return NonzeroCells()
                positions.append(pc.add(ones.cast(pa.int64()), cell_count))
                cell_count += len(parts) // 2 * len(flag_names)
                one_count += len(ones)
                if one_count > MAX_DENSITY * max(cell_count, 16 * _BLOCK_BYTES):
                    return NonzeroCells()
                # The extra field keeps a row whose other fields are blank.
                file.write(b"0\n".join(parts[::2]) + b"0\n")
        if one_count >= MAX_DENSITY * cell_count:
            return NonzeroCells()
        by_column = _split_by_column(pa.concat_arrays(positions), len(flag_names))
        others = [name for name in self.names[:leading_count] if name in self.selected]
        rows = read_csv(copy, self.names[: leading_count + 1], delim=self.dialect.separator)
        cells = [self.selected[name] for name in (*others, flag_names[0])]
        return NonzeroCells(
            {name: ones for name, ones in zip(flag_names, by_column, strict=True) if name in types},
            build_select("SELECT $cells FROM $rows", cells=cells, rows=rows),
            frozenset(others),
        )

    def _find_flag_columns(self) -> tuple[int, tuple[str, str]]:
        """The index of the first of the last columns that hold one spelling in the sample."""
        body = self.dialect.body

        def count_leading_columns(spelling: tuple[str, str]) -> int:
            return max(
                next((i + 1 for i in reversed(range(len(row))) if row[i] not in spelling), 0)
                for row in body or [[]]
            )

        return min((count_leading_columns(spelling), spelling) for spelling in _SPELLINGS)

    def _read_data_blocks(self) -> Iterator[bytes]:
        """Whole lines, without the line ends that close a block."""
        remaining_skip = self.skip
        for block in read_blocks(self.path, _BLOCK_BYTES):
            *skipped, data = block.split(b"\n", remaining_skip)
            remaining_skip -= len(skipped)
            if data := (data.replace(b"\r\n", b"\n") if b"\r" in data else data).rstrip(b"\n"):
                yield data


def _find_ones(
    lines: list[bytes], width: int, separator: bytes, spelling: tuple[str, str]
) -> pa.Array | None:
    """The row-major positions of the true cells; None unless each line has `width` flags."""
    import pyarrow as pa
    import pyarrow.compute as pc

    text = b"\n".join([*lines, b""])
    false, true = (word.encode() for word in spelling)
    if len(false) > 1:
        text = text.replace(false, _MARKERS[0]).replace(true, _MARKERS[1])
        false, true = _MARKERS
    if len(text) != 2 * width * len(lines):
        return None
    if text.replace(true, false) != (separator.join([false] * width) + b"\n") * len(lines):
        return None
    characters = pa.Array.from_buffers(pa.uint8(), len(text), [None, pa.py_buffer(text)])
    return pc.divide(pc.indices_nonzero(pc.equal(characters, pa.scalar(true[0], pa.uint8()))), 2)


def _split_by_column(positions: pa.Array, width: int) -> list[Any]:
    """For each of `width` columns, the row indices of its row-major `positions`."""
    import pyarrow.compute as pc

    rows = pc.divide(positions, width)
    columns = pc.subtract(positions, pc.multiply(rows, width))
    rows = rows.take(pc.sort_indices(columns))
    counts = dict(
        zip(*(each.to_pylist() for each in pc.value_counts(columns).flatten()), strict=True)
    )
    lengths = [counts.get(column, 0) for column in range(width)]
    return list(map(rows.slice, accumulate(lengths, initial=0), lengths))
