"""A client of each engine, which loads tables and lists what sqlmine left."""

import os
import signal
import threading
import time
from collections import Counter
from contextlib import contextmanager

import pytest

from sqlmine.engines.sql import build_select
from sqlmine.inference.access import Request, open_access
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets


class PostgresSite:
    def __init__(self, server, database="postgres"):
        self.engine = server.url(database=database)

    def sql(self, text):
        import psycopg

        with psycopg.connect(self.engine, autocommit=True, client_encoding="utf8") as connection:
            cursor = connection.execute(text)
            return cursor.fetchall() if cursor.description else None

    def read(self, name, columns="*"):
        return self.sql(f"select {columns} from {name}")

    def load(self, name, rows):
        from adbc_driver_postgresql import dbapi

        with dbapi.connect(self.engine, autocommit=True) as connection, connection.cursor() as c:
            c.adbc_ingest(name, rows, mode="replace")

    def contents(self):
        return set(self.sql("select oid::regclass::text from pg_class where relkind in ('r', 'v')"))

    def is_busy(self):
        return bool(
            self.sql(
                "select pid from pg_stat_activity where state = 'active' "
                "and backend_type = 'client backend' and pid <> pg_backend_pid()"
            )
        )


class SparkSite:
    def __init__(self, session, engine):
        self.session, self.engine = session, engine

    def sql(self, text):
        return [tuple(row) for row in self.session.sql(text).collect()]

    def read(self, name, columns="*"):
        self.session.catalog.refreshTable(name)  # Another session may have written it.
        return self.sql(f"select {columns} from {name}")

    def load(self, name, rows):
        self.session.createDataFrame(rows).write.mode("overwrite").saveAsTable(name)

    def contents(self):
        schemas = [schema for (schema,) in self.sql("show schemas")]
        return {row[:2] for schema in schemas for row in self.sql(f"show tables in `{schema}`")}

    def is_busy(self):
        return bool(self.session.sparkContext.statusTracker().getActiveJobsIds())


def count_items(executor, site, query, pull=False):
    """The baskets that hold each item, with inferred options and without mining."""
    request = Request(None, SourceOptions(query=query), site.engine, pull)
    with open_access(executor, request, None) as access:
        encoded = encode_baskets(executor, access.source)
        names = dict(
            executor.fetch_rows(build_select("SELECT item_id, item FROM $t", t=encoded.items))
        )
        baskets = executor.fetch_rows(
            build_select("SELECT items, weight FROM $t", t=encoded.baskets)
        )
    return Counter(names[item] for items, weight in baskets for item in items * weight)


@contextmanager
def ctrl_c_once_busy(site):
    """For a query that would take a minute or more."""

    def send_interrupt():
        while not done.wait(0.5):
            if site.is_busy():
                return os.kill(os.getpid(), signal.SIGINT)

    done, deadline = threading.Event(), time.monotonic() + 50
    # PySpark installs a handler that cancels every job, which would hide whether sqlmine does.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=send_interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        done.set()
        signal.signal(signal.SIGINT, handler)
    while site.is_busy() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert time.monotonic() < deadline, "the query was left to run"
