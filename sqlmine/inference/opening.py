"""From whatever names the input to a Source."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import select_all
from sqlmine.engines.table import Relation
from sqlmine.inference.basket_key import add_day_columns, fill_down_keys
from sqlmine.inference.categories import load_categories
from sqlmine.inference.joins import join_related_tables
from sqlmine.inference.roles import check_columns, infer_layout
from sqlmine.inference.row_filter import parse_row_expression
from sqlmine.readers.database import open_database, open_remote
from sqlmine.readers.files import open_file
from sqlmine.readers.nonzero_cells import offer_relation_scan
from sqlmine.readers.objects import open_object
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source, translate_read_errors


def open_source(
    executor: Executor,
    source: object,
    options: SourceOptions,
    db: Path | None = None,
    infer: bool = True,
) -> Source:
    """Without `infer`, only the rows are opened, and their layout may be unknown."""
    opened = _open_rows(executor, source, options, db)
    # A file or an object is prepared in DuckDB, which keeps the order of its rows.
    needs_upload = executor.remote is not None and not isinstance(source, Relation | None)
    opened.is_local = executor.remote is None
    is_local = opened.is_local or needs_upload
    with translate_read_errors(executor, opened.description):
        opened.types = executor.describe_columns(opened.relation)
        if options.fill_down:
            fill_down_keys(opened, is_local)
    if infer or options.join:
        opened.is_local = is_local
        join_related_tables(executor, opened, db)
        opened.is_local = executor.remote is None
    with translate_read_errors(executor, opened.description):
        if add_day_columns(opened):
            opened.types = executor.describe_columns(opened.relation)
    # A text file has no types on the engine either, so its --where runs before the upload.
    filters_locally = opened.is_local or (needs_upload and opened.is_text_file)
    if options.where and filters_locally:
        opened.condition = parse_row_expression(executor, opened, "--where", options.where, True)
    if needs_upload:
        with translate_read_errors(executor, opened.description):
            opened.relation = select_all(executor.upload_table(opened.rows))
            opened.item_tables = {n: replace(t, key=None) for n, t in opened.item_tables.items()}
            opened.condition, opened.types = None, executor.describe_columns(opened.relation)
    if options.where and not filters_locally:
        opened.condition = parse_row_expression(executor, opened, "--where", options.where)
    if executor.remote:
        # --where must see the original types, so it is applied first.
        opened.relation, opened.condition = executor.normalize_columns(opened.rows), None
        opened.types = executor.describe_columns(opened.relation)
    if options.category_map:
        load_categories(executor, opened, db)
    with translate_read_errors(executor, opened.description):
        check_columns(opened)
        if infer:
            infer_layout(executor, opened)
    return opened


def _open_rows(
    executor: Executor, source: object, options: SourceOptions, db: Path | None
) -> Source:
    if isinstance(source, Relation):
        description = f"table {source.name}" if isinstance(source, exp.Table) else "a query"
        rows = select_all(source)
        scan = None if isinstance(source, exp.Query) else offer_relation_scan(rows)
        return Source(description, rows, options, rereadable=False, nonzero_scan=scan)
    if source is None and executor.remote:
        return open_remote(executor, options)
    if source is None:
        return open_database(executor, db, options)
    if isinstance(source, str | os.PathLike):
        return open_file(executor, os.fspath(source), options)
    return open_object(executor, source, options)
