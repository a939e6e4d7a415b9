"""Small builders for the relations that sources are made of."""

import glob
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.sql import build_select

_serial = count(1)


def generate_unique_name(stem: str) -> str:
    """One job may hold several sources, as when it scores new baskets."""
    return f"{stem}_{next(_serial)}"


def skip_rows(rows: exp.Query, row_count: int) -> exp.Query:
    return build_select("SELECT * FROM $rows AS source_rows OFFSET $n", rows=rows, n=row_count)


def read_files(function: str, paths: Sequence[Path], **settings: object) -> exp.Table:
    """A call of one of DuckDB's file readers, which take each path as a pattern."""
    patterns = exp.convert([glob.escape(str(path)) for path in paths])
    named = [exp.var(name).eq(exp.convert(value)) for name, value in settings.items()]
    return exp.Table(this=exp.Anonymous(this=function, expressions=[patterns, *named]))


def build_column_types(types: Mapping[str, str]) -> exp.Struct:
    """The `columns` setting of a file reader."""
    fields = [
        exp.PropertyEQ(this=exp.to_identifier(name, quoted=True), expression=exp.convert(kind))
        for name, kind in types.items()
    ]
    return exp.Struct(expressions=fields)


def read_csv(path: Path, names: Sequence[str], **settings: object) -> exp.Table:
    """Read text columns with the given `settings`, and nothing sniffed."""
    defaults = {"quote": '"', "escape": '"', "header": False, "auto_detect": False}
    return read_files(
        "read_csv",
        [path],
        columns=build_column_types(dict.fromkeys(names, "VARCHAR")),
        hive_partitioning=False,
        compression="none",
        **defaults | settings,
    )
