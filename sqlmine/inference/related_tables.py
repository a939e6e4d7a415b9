"""Finds the tables and files that order lines can be joined to, and the keys that link them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from sqlglot import exp

from sqlmine.engines.base import is_native, parse_table
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, select_all
from sqlmine.errors import InputError
from sqlmine.readers.database import open_database
from sqlmine.readers.files import open_file
from sqlmine.readers.names import get_entity_name, has_any_role, is_shared_key
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source, translate_read_errors


@dataclass
class RelatedTable:
    executor: Executor
    # The prefix of its columns.
    name: str
    rows: exp.Query
    # None for a file.
    table: exp.Table | None = None
    # Whether --join names it.
    is_given: bool = False
    # The name of the table of order lines.
    lines_name: str = ""

    @cached_property
    def types(self) -> dict[str, exp.DataType]:
        """Empty for a broken view, or a table that cannot be read, unless --join names it."""
        try:
            with translate_read_errors(self.executor, self.name):
                return self.executor.describe_columns(self.rows)
        except InputError:
            if self.is_given:
                raise
            return {}

    @cached_property
    def foreign_keys(self) -> dict[tuple[str, ...], tuple[str, tuple[str, ...]]]:
        """By the columns of each declared foreign key, the table and columns that it refers to."""
        table = self.table
        if table is None:
            return {}
        if self.executor.remote and is_native(table):
            rows = self.executor.remote.list_foreign_keys(table)
        else:
            names = {"database": table.catalog, "schema": table.db, "name": table.name}
            rows = self.executor.fetch_rows(load_query("readers/foreign_keys", **names))
        declared: dict[tuple[str, ...], tuple[str, tuple[str, ...]]] = {}
        for (_, schema, target), key_rows in groupby(rows, itemgetter(0, 1, 2)):
            *_, columns, keys = zip(*key_rows, strict=True)
            declared.setdefault(columns, (f"{schema}.{target}", keys))
        return declared

    def has_qualified_name(self, name: str) -> bool:
        return bool(self.table and f"{self.table.db}.{self.table.name}".lower() == name.lower())

    def match_keys(self, columns: Collection[str]) -> dict[str, str]:
        """Those of another table's `columns` that refer to this one by name, each with its key.

        Those that are named after this table come first, then those with a role, then any key.
        """
        named = {column: key for column in columns if (key := self._match_entity_key(column))}
        if named or not self.is_given:
            return named
        shared = self.match_names(n for n in columns if is_shared_key(n) or has_any_role(n, "item"))
        roles = ("item", "order", "store", "person")
        return {name: key for name, key in shared.items() if has_any_role(name, *roles)} or shared

    def match_names(self, columns: Iterable[str]) -> dict[str, str]:
        """Those of `columns` that this table has too, each with its spelling here."""
        return {column: key for column in columns if (key := self._find_column(column))}

    def is_named_in(self, column: str) -> bool:
        return self._find_key_suffix(column) is not None

    @cached_property
    def _entities(self) -> list[str]:
        """What a row is. `stg_products` beside `stg_order_lines` also gives `product`."""
        words, lines_words = self.name.lower().split("_"), self.lines_name.lower().split("_")
        if len(words) > 1 and words[0] == lines_words[0]:
            words = words[1:-1] if len(words) > 2 and words[-1] == lines_words[-1] else words[1:]
        return [get_entity_name(name) for name in (self.name, "_".join(words))]

    def _find_key_suffix(self, column: str) -> str | None:
        pattern = rf"(?:{'|'.join(self._entities)})(id|key|code|no|nr|number|sk)"
        match = re.fullmatch(pattern, _squash_name(column))
        # Each table has an `id` of its own, also one whose name gives no entity.
        return match[1] if match and match.start(1) else None

    def _match_entity_key(self, column: str) -> str | None:
        if suffix := self._find_key_suffix(column):
            return self._find_column(column) or self._find_column(suffix)
        is_item_key = has_any_role(column, "item") and has_any_role(self._entities[0], "item")
        return self._find_column(column) if is_item_key else None

    def _find_column(self, name: str) -> str | None:
        return next((each for each in self.types if _squash_name(each) == _squash_name(name)), None)


def _squash_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def list_related_tables(executor: Executor, source: Source, db: Path | None) -> list[RelatedTable]:
    """Those that --join names come first, and then the other tables of the source's database."""
    given = [_open_given(executor, source, name, db) for name in source.options.join]
    source.update_options(join=tuple(recorded_name for _, recorded_name in given))
    related = [table for table, _ in given]
    if source.table is not None:
        tables = source.database_tables or executor.engine.list_user_tables()
        related += [
            RelatedTable(executor, each.name, select_all(each), each, lines_name=source.table.name)
            for each in tables
        ]
    return related


def _open_given(
    executor: Executor, source: Source, name: str, db: Path | None
) -> tuple[RelatedTable, str]:
    """Also returns the name to record, which for a file is its absolute path."""
    is_remote = not source.is_local
    if Path(name).expanduser().is_file():
        opened = open_file(executor, name, SourceOptions(header=True))
        rows = select_all(executor.upload_table(opened.relation)) if is_remote else opened.relation
        prefix = Path(name).name.split(".")[0]
        return RelatedTable(executor, prefix, rows, is_given=True), str(opened.path)
    if is_remote:
        table = parse_table(name, executor.engine.dialect, "--join")
        return RelatedTable(executor, table.name, select_all(table), table, is_given=True), name
    database = (source.path if source.options.table or source.options.query else None) or db
    if not (database and database.is_file()):
        raise InputError(f"--join {name} is neither a file nor a table in --db.")
    opened = open_database(executor, database, SourceOptions(table=name))
    release_source = source.release
    source.release = lambda: (release_source(), opened.release())
    assert opened.table
    return RelatedTable(executor, opened.table.name, opened.relation, opened.table, True), name
