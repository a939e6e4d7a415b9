"""Refuses an output path that would replace, or add to, the input of a stored run."""

import glob
import json
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from sqlglot import exp, parse_one
from sqlglot.errors import SqlglotError

from sqlmine.engines.sql import load_query
from sqlmine.errors import InputError
from sqlmine.readers.paths import expand_path, is_delta_table
from sqlmine.readers.query_files import list_query_paths
from sqlmine.store.database import Catalog
from sqlmine.store.schema import StoreReader
from sqlmine.store.source_files import list_spec_paths, relocate_spec
from sqlmine.store.state import read_state


def check_output_path(catalog: Catalog, db: Path, output_path: Path) -> None:
    """Raise InputError if `output_path` is `db`, or if any run in `db` reads it."""
    check_not_input(output_path, [db], "the database of the runs")
    state = read_state(catalog)
    if not state or not state.last_run_id:
        return
    runs = catalog.execute(StoreReader(catalog.name).load_query("store/source_specs", {}))
    view_rows = catalog.execute(load_query("store/user_views", database=catalog.name))
    views: dict[str, str] = dict(view_rows)
    checked: set[Path] = set()
    for run_id, spec_json in runs:
        spec = json.loads(spec_json)
        paths = {*list_spec_paths(spec), *list_spec_paths(relocate_spec(spec, db))}
        paths.update(_list_indirect_paths(spec["options"], views))
        check_not_input(output_path, paths - checked, f"the data of run {run_id}")
        checked |= paths


def check_not_input(output_path: Path, input_paths: Iterable[Path], description: str) -> None:
    """Each of `input_paths` is a file, a directory or a glob pattern."""
    for input_path in input_paths:
        if output_path.exists() and any(
            output_path.samefile(location)
            for file in expand_path(input_path)
            for location in (file, *file.resolve().parents)
        ):
            raise InputError(f"{output_path} holds {description}. Write to another file.")
        if _would_match(input_path, output_path):
            raise InputError(
                f"{output_path} would become part of {description}, {input_path}. "
                "Write to another directory."
            )


def _would_match(input_path: Path, new_file: Path) -> bool:
    directory = new_file.parent.resolve()
    if input_path.is_dir():
        is_data_file = new_file.suffix == ".parquet" or is_delta_table(input_path)
        return is_data_file and directory.is_relative_to(input_path.resolve())
    if input_path.is_file() or not fnmatch(new_file.name, input_path.name):
        return False
    pattern = input_path if input_path.name == "**" else input_path.parent
    matches = glob.glob(f"{pattern}/", recursive=True)  # noqa: PTH207
    return any(Path(match).resolve() == directory for match in matches)


def _list_indirect_paths(options: dict[str, Any], views: dict[str, str]) -> Iterator[Path]:
    """The files that --where names, and those behind each view that the run reads, at any depth."""
    where = options.get("where") and f"SELECT 1 WHERE {options['where']}"
    texts = [text for text in (options.get("query"), where) if text]
    names = {options.get("table"), options.get("category_map"), *options.get("join", ())}
    unread = dict(views)
    while texts := texts + [unread.pop(name) for name in unread.keys() & names]:
        try:
            query = parse_one(texts.pop(), read="duckdb").find(exp.Query)
        except SqlglotError:
            continue
        if query:
            yield from filter(expand_path, list_query_paths(query))
            read = {table.name.lower() for table in query.find_all(exp.Table)}
            names = {name for name in unread if name.rpartition(".")[2].lower() in read}
