"""Writes a run's tables to files."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.scratch import ScratchDirectory
from sqlmine.engines.sql import build_expression, build_select, load_query, quote_column
from sqlmine.errors import InputError, SqlmineError
from sqlmine.store.connection import is_open, open_catalog
from sqlmine.store.database import attach_database
from sqlmine.store.overwrite_guard import check_not_input, check_output_path
from sqlmine.store.rows import FORMULA, Rows, write_json
from sqlmine.store.schema import VIEWS
from sqlmine.store.source_files import list_spec_paths
from sqlmine.store.stored_run import StoredRun

SUFFIXES = (".csv", ".json", ".parquet")
_ESCAPE_FORMULA = r"regexp_replace($cell, $formula, '''\1')"


def export(run: StoredRun, path: Path, view: str, labels: bool) -> None:
    rows = select_export(run, view, labels)
    with (
        stage_output_file(run, path, SUFFIXES) as staged_file,
        Executor() as executor,
        run.attach(executor),
    ):
        match path.suffix.lower():
            case ".parquet":
                executor.write_file(rows, staged_file, format="parquet")
            case ".json":
                with staged_file.open("w", encoding="utf-8") as out:
                    write_json(Rows.fetch(executor, rows), out)
            case _:
                cells = select_csv_cells(executor, rows, byte_order_mark=True)
                executor.write_file(cells, staged_file, format="csv", new_line=r"\r\n")


def select_csv_cells(
    executor: Executor, rows: exp.Query, *, byte_order_mark: bool = False
) -> exp.Query:
    """Return `rows` with lists as JSON, and with no text that a spreadsheet would evaluate.

    Without a byte order mark, Excel misreads the arrow in every rule.
    """
    cells = []
    for index, (name, kind) in enumerate(executor.describe_columns(rows).items()):
        cell: exp.Expr = quote_column(name)
        if kind.is_type("ARRAY", "STRUCT", "MAP"):
            cell = build_expression("to_json($cell)", cell=cell)
        elif kind.is_type(*exp.DataType.TEXT_TYPES):
            cell = build_expression(_ESCAPE_FORMULA, cell=cell, formula=f"^({FORMULA.pattern})")
        prefix = "\ufeff" if byte_order_mark and index == 0 else ""
        cells.append(cell.as_(prefix + name, quoted=True))
    return build_select("SELECT $cells FROM $view_rows", cells=cells, view_rows=rows)


def select_export(run: StoredRun, view: str, labels: bool) -> exp.Query:
    if view == "mlxtend":
        n = run.row["basket_count"]
        return load_query(
            "store/mlxtend", rules=run.select_view("rules"), n=n, use_labels=bool(labels)
        )
    if view not in VIEWS:
        raise InputError(f"--view {view} is unknown. Choose from: {', '.join(VIEWS)}, mlxtend.")
    return run.select_view(view)


@contextmanager
def stage_output_file(
    run: StoredRun,
    path: Path,
    suffixes: tuple[str, ...],
    source: object = None,
    options: Mapping[str, Any] | None = None,
) -> Iterator[Path]:
    """Yield a staged file, which replaces `path` once it is complete.

    `source` and `options` name what the command reads besides the run.
    """
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell what to write to {path}. End it in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"{path} is a directory. Name a file.")
    source_path = source if isinstance(source, str | PathLike) else None
    input_paths = list_spec_paths({"path": source_path, "options": options or {}})
    check_not_input(path, input_paths, "the baskets to score")
    db = run.connection_file or run.db
    with Executor() as executor, ExitStack() as stack:
        if run.connection and is_open(run.connection):
            catalog = stack.enter_context(open_catalog(run.connection))
        else:
            catalog = stack.enter_context(attach_database(executor, db))
        check_output_path(catalog, db, path)
    staging = ScratchDirectory(path.parent)
    try:
        staged_file = staging.path / "staged"
        yield staged_file
        staged_file.replace(path)
    except OSError as error:
        raise SqlmineError(f"Could not write {path}: {error.strerror or error}.") from error
    finally:
        staging.remove()
