"""The mapping from items to categories that --category-map names."""

from pathlib import Path

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query, quote_column
from sqlmine.errors import InputError
from sqlmine.readers.cells import strip_float_suffix, trim_text
from sqlmine.readers.database import open_database, open_remote
from sqlmine.readers.files import open_file
from sqlmine.readers.names import find_column
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source, translate_read_errors


def load_categories(executor: Executor, source: Source, db: Path | None) -> None:
    """Sets `source.categories`."""
    name = source.options.category_map
    assert name
    database = source.path if source.options.table or source.options.query else None
    if Path(name).is_file():
        mapping = open_file(executor, name, SourceOptions(header=True))
        source.update_options(category_map=str(mapping.path))
    elif executor.remote:
        mapping = open_remote(executor, SourceOptions(table=name))
    elif (home := database or db) and home.is_file():
        mapping = open_database(executor, home, SourceOptions(table=name))
    else:
        raise InputError(f"--category-map {name} is neither a file nor a table in --db.")

    with translate_read_errors(executor, mapping.description):
        columns = list(executor.describe_columns(mapping.relation))
        item, category = _choose_mapping_columns(columns, source.options)
        pairs = load_query(
            "inference/categories",
            rows=mapping.relation,
            item=strip_float_suffix(trim_text(quote_column(item))),
            category=trim_text(quote_column(category)),
        )
        source.categories = executor.download_table(pairs)
    release_source = source.release
    source.release = lambda: (release_source(), mapping.release())
    source.notes.append(
        f"Mining categories: {mapping.description} maps {item} to {category}. "
        "An item that it lacks keeps its own name."
    )


def _choose_mapping_columns(columns: list[str], options: SourceOptions) -> tuple[str, str]:
    if options.category:
        category = find_column("--category", options.category, columns)
    elif len(columns) == 2:
        category = columns[1]
    else:
        raise InputError(
            f"The --category-map has the columns {', '.join(columns)}. It needs an item column "
            "first, and a category column: name that one with --category."
        )
    return next((name for name in columns if name == options.item), columns[0]), category
