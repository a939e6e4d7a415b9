"""A seeded shop that changes, and a comparison of reused counts with a full count."""

import json
import random
import re
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from unittest.mock import patch

import duckdb
import pyarrow as pa
import pytest

import sqlmine
from sqlmine.engines.duckdb_engine import DuckDBEngine
from sqlmine.engines.planner import PlannerSettings
from sqlmine.store.schema import TABLES

# Few items then have bitmaps over all baskets, and any lacking count reads only some baskets.
SPARSE_PLANNER = PlannerSettings(
    bitmask_size=3, words_per_line=0.35, max_partial_cost=100, max_unshared_rows=50
)
UNCHANGED, APPENDED, RECOUNTED = "source is unchanged", "new basket", "Counted every basket"


class Shop:
    """Order lines with kits, two brands that exclude each other, returns and blank cells."""

    def __init__(self, seed, basket_count=700):
        self.random = random.Random(seed)
        self.popularity = {f"item {number}": 0.5 / (number + 1) ** 0.8 for number in range(28)}
        self.lines, self.basket_count = [], 0
        self.append_baskets(basket_count)

    def append_baskets(self, basket_count):
        draw = self.random.random
        for _ in range(basket_count):
            self.basket_count += 1
            customer = self.random.randrange(60)
            items = [item for item, share in self.popularity.items() if draw() < share]
            for kit in "ab":
                items += [f"kit {kit}{part}" for part in range(3) if draw() < 0.9] * (draw() < 0.12)
            items += [f"brand {customer % 2}"] * (draw() < 0.6)
            basket = {
                "order_id": self.basket_count,
                "order_date": date(2025, 1, 1) + timedelta(self.basket_count // 12),
                "store": self.random.choice(["north", "south", "east", None]),
                "customer_id": customer or None,
            }
            self.lines += [basket | {"product": item, "quantity": 1} for item in items]
            if items and draw() < 0.03:
                self.lines.append(basket | {"product": items[0], "quantity": -1})

    def add_item(self):
        self.popularity[f"item {len(self.popularity)}"] = self.random.choice([0.05, 0.9])
        self.append_baskets(60)

    def shift_popularity(self):
        shares = list(self.popularity.values())
        self.random.shuffle(shares)
        self.popularity = dict(zip(self.popularity, shares, strict=True))
        self.append_baskets(120)

    def edit_line(self):
        column, value = self.random.choice([("product", "other"), ("store", "west")])
        line = self.random.choice([line for line in self.lines if line[column] != value])
        line[column] = value

    def delete_line(self):
        self.lines.pop(self.random.randrange(len(self.lines)))

    def add_late_line(self):
        self.lines.append(self.random.choice(self.lines) | {"product": "late"})
        self.append_baskets(10)

    def to_arrow(self):
        return pa.Table.from_pylist(self.lines)


@dataclass(frozen=True)
class CheckedRun:
    # The note on the cache, or "".
    note: str
    # The query file of each local statement.
    steps: list[str]


@contextmanager
def record_statements():
    """(step, sql) pairs. With show_sql, queries would be parsed instead of spliced."""
    statements, run_step = [], DuckDBEngine._run_step

    def record_statement(engine, sql, step):
        statements.append((step, sql))
        return run_step(engine, sql, step)

    with patch.object(DuckDBEngine, "_run_step", record_statement):
        yield statements


def mine_and_compare(source, db, **options):
    """Runs with the cache, and asserts that `cache=False` stores the same rows in every table."""
    with record_statements() as statements:
        cached = sqlmine.mine(source, db=db, **options)
    counted = sqlmine.mine(source, db=db, cache=False, **options)
    actual, expected = read_tables(db, cached.stored.run_id), read_tables(db, counted.stored.run_id)
    notes = [note for note in actual["runs"][0]["notes"] if re.search(r"\brun \d", note)]
    actual["runs"][0]["notes"] = [each for each in actual["runs"][0]["notes"] if each not in notes]
    for name in TABLES:
        assert len(actual[name]) == len(expected[name]), name
        for row, expected_row in zip(actual[name], expected[name], strict=True):
            differences = {
                column: (value, expected_row[column])
                for column, value in row.items()
                if value != approximate_floats(expected_row[column])
            }
            assert not differences, f"{name}: {differences}"
    counted.delete()
    return CheckedRun("".join(notes), [step for step, _ in statements])


def read_tables(db, run_id):
    query = "select to_json(t) from sqlmine_store.{} t where run_id = {} order by t"
    tables = {}
    with db.cursor() if hasattr(db, "cursor") else duckdb.connect(db, read_only=True) as store:
        for name in TABLES:
            rows = [json.loads(row) for (row,) in store.sql(query.format(name, run_id)).fetchall()]
            tables[name] = [
                row | dict.fromkeys(("run_id", "timings", "finished_at")) for row in rows
            ]
    return tables


def approximate_floats(value):
    """Threads add floats in any order."""
    if isinstance(value, dict):
        return {key: approximate_floats(each) for key, each in value.items()}
    if isinstance(value, list):
        return [approximate_floats(each) for each in value]
    return pytest.approx(value, rel=1e-9, nan_ok=True) if isinstance(value, float) else value
