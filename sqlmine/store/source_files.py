"""The files that a run read: recorded with it, and found again after its directory is moved."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlglot import exp

from sqlmine.errors import InputError
from sqlmine.readers.paths import expand_path, is_address
from sqlmine.readers.query_files import list_query_paths
from sqlmine.readers.user_sql import parse_query

Spec = dict[str, Any]


def record_locations(spec: Spec, db: Path | None) -> Spec:
    """Add the directory of `db`, and the absolute path of each file that the query names."""
    query = None if "engine" in spec else spec["options"].get("query")
    query_files = {str(path): str(path.absolute()) for path in find_query_paths(query)}
    return spec | {"db_directory": db and str(db.absolute().parent), "query_files": query_files}


def relocate_spec(spec: Spec, db: Path) -> Spec:
    """Return `spec` with the paths that are valid now, for this `db` and working directory."""

    def relocate(path: str) -> str:
        if is_address(path):
            return path
        return str(_relocate_path(Path(path), spec.get("db_directory"), db.absolute().parent))

    options = dict(spec["options"])
    if Path(options.get("category_map", "")).is_absolute():
        options["category_map"] = relocate(options["category_map"])
    if joins := options.get("join"):
        options["join"] = [relocate(each) if Path(each).is_absolute() else each for each in joins]
    query_files = {name: relocate(path) for name, path in spec.get("query_files", {}).items()}
    if moved := {
        name: path for name, path in query_files.items() if Path(name).absolute() != Path(path)
    }:
        options["query"] = _replace_query_paths(options["query"], moved)
    path = spec["path"] and relocate(spec["path"])
    return spec | {"path": path, "options": options, "query_files": query_files}


def list_spec_paths(spec: Spec) -> list[Path]:
    """Return the files, directories and glob patterns that `spec` reads."""
    options = spec["options"]
    names = [spec["path"], options.get("category_map"), *spec.get("query_files", {}).values()]
    names += [name for name in options.get("join", ()) if Path(name).is_absolute()]
    paths = [Path(name).expanduser() for name in names if name and not is_address(name)]
    return paths if "query_files" in spec else paths + find_query_paths(options.get("query"))


def find_query_paths(query: str | None) -> list[Path]:
    """A query that DuckDB's dialect cannot parse names no local file."""
    with suppress(InputError):
        paths = list_query_paths(parse_query(query, "duckdb")) if query else []
        return [path for path in paths if expand_path(path)]
    return []


def _relocate_path(path: Path, old_directory: str | None, new_directory: Path) -> Path:
    if old_directory is None or Path(old_directory) == new_directory:
        return path
    try:
        relative = Path(os.path.relpath(path, old_directory))
    except ValueError:  # On another Windows drive.
        return path
    moved = Path(os.path.normpath(new_directory / relative))
    # A copied project reads its own data. A file outside the database's directory may have stayed.
    candidates = (path, moved) if os.pardir in relative.parts else (moved, path)
    return next((each for each in candidates if expand_path(each)), path)


def _replace_query_paths(query: str, new_paths: dict[str, str]) -> str:
    tree = parse_query(query, "duckdb")
    for table in tree.find_all(exp.Table):
        for node in table.this.find_all(exp.Identifier, exp.Literal):
            node.set("this", new_paths.get(str(Path(node.name).expanduser()), node.name))
    return tree.sql("duckdb")
