"""The table `items`: numbering them, and finding one by the name that a user typed."""

from collections.abc import Sequence

from sqlglot import exp

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import load_query
from sqlmine.engines.table import Relation, Table
from sqlmine.errors import InputError
from sqlmine.readers.names import suggest_name


def number_items(executor: Executor, named: exp.Query, ignore: Sequence[str]) -> Table:
    """A column's name in `ignore` ignores all of its values."""
    items = executor.materialize(load_query("transactions/items", named=named, ignored=exp.array()))
    if not ignore:
        return items
    ignored = [item for name in ignore for _, item in _find_matches(executor, items, name, True)]
    return executor.materialize(
        load_query("transactions/items", named=named, ignored=exp.convert(ignored))
    )


def find_item(executor: Executor, items: Relation, name: str) -> int:
    """The id of the item with this code, or else with this label."""
    return _find_matches(executor, items, name, match_columns=False)[0][0]


def _find_matches(
    executor: Executor, items: Relation, name: str, match_columns: bool
) -> list[tuple[int, str]]:
    matches = load_query(
        "transactions/find_item", items=items, name=name.strip(), columns=match_columns
    )
    if statistics := executor.fetch_rows(matches):
        return statistics
    nearest = executor.fetch_rows(load_query("transactions/similar_items", items=items, name=name))
    similar = [row[0] for row in nearest]
    raise InputError(f"There is no item {name!r}. {suggest_name(name, similar, 'nearest items')}")
