"""Reads a source as far as its baskets, and gives them back by name."""

from collections import Counter
from dataclasses import dataclass

import pyarrow as pa

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import Source
from sqlmine.transactions.encoding import encode_baskets


@dataclass
class Read:
    source: Source
    report: dict[str, int]
    baskets: Counter
    labels: dict[str, str]

    @property
    def notes(self):
        return "\n".join(self.source.notes)

    def count(self, *items):
        return sum(n for basket, n in self.baskets.items() if set(items) <= basket)


def read(source=None, db=None, ignore=(), planner=None, **options):
    with Executor(threads=1, planner=planner) as executor:
        opened = open_source(executor, source, SourceOptions.parse(**options), db)
        encoded = encode_baskets(executor, opened, ignore)
        baskets = named_baskets(executor, encoded)
        assert encoded.basket_count == baskets.total()
        labels = dict(
            executor.fetch_rows(build_select("SELECT item, label FROM $rows", rows=encoded.items))
        )
        return Read(opened, encoded.report, baskets, labels)


def named_baskets(executor, encoded):
    names = dict(
        executor.fetch_rows(build_select("SELECT item_id, item FROM $rows", rows=encoded.items))
    )
    assert sorted(names) == list(range(1, len(names) + 1))
    baskets = Counter()
    for ids, weight in executor.fetch_rows(
        build_select("SELECT items, weight FROM $rows", rows=encoded.baskets)
    ):
        assert len(set(ids)) == len(ids)
        baskets[frozenset(names[item_id] for item_id in ids)] += weight
    return baskets


def bag(*baskets):
    """Baskets written as "tea jam", or as lists where an item has a space."""
    return Counter(frozenset(b.split() if isinstance(b, str) else b) for b in baskets)


def frame(columns, *rows):
    return pa.Table.from_pylist([dict(zip(columns.split(), row, strict=True)) for row in rows])


def write(directory, content, name="input.csv"):
    path = directory / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
