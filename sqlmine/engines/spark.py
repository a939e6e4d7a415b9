"""Spark: intermediate tables are checkpoints held by the executors, under temporary views."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from sqlglot import exp

from sqlmine.engines import spark_types
from sqlmine.engines.base import holds_native, mark_native
from sqlmine.engines.dialects import spark
from sqlmine.engines.remote import OWNERSHIP_MARK, RemoteEngine
from sqlmine.engines.spark_session import (
    apply_settings,
    get_root_cause,
    is_connection_error,
    open_session,
    tag_thread_jobs,
)
from sqlmine.engines.sql import get_step_name
from sqlmine.engines.statement_queue import StatementQueue
from sqlmine.errors import InputError, LimitError, QueryError, SqlmineError

if TYPE_CHECKING:
    from sqlmine.engines.registry import Address

T = TypeVar("T")

# A row of a bitmap table is one bitmap's words for one block of baskets.
BLOCK, BITMAP_ID, FIRST_WORD = "block", "bitmap_id", "word_0"
# Keyed by two INTs, a hash table grows with its rows. With wider keys it starts at a sixteenth of
# the task's memory, and a level has one for each item of its sets.
_INT_LIMIT = 2**31


class SparkEngine(RemoteEngine):
    dialect = "spark"

    def __init__(self, address: Address, show_sql: Callable[[str], None] | None) -> None:
        super().__init__(show_sql)
        # Spark frees a checkpoint once its view is dropped and its DataFrame is garbage collected.
        self._views: dict[str, DataFrame] = {}
        self._is_disconnected = False
        self._cancel_jobs: Callable[[], object] = lambda: None
        with ExitStack() as resources:
            self._worker = resources.enter_context(closing(StatementQueue(self._interrupt)))
            self.session = resources.enter_context(open_session(address, self._worker.run))
            tag_jobs = partial(tag_thread_jobs, self.session, self.prefix)
            self._cancel_jobs = self._run("settings", tag_jobs)
            self.render_dialect = f"spark, version={self.session.version[:3]}"
            self._resources = resources.pop_all()

    def rewrite_node(self, node: exp.Expr) -> exp.Expr:
        return spark.rewrite(node)

    def render_sql(self, tree: exp.Expr) -> str:
        return super().render_sql(spark.restore_functions(tree))

    def convert_columns(self, rows: exp.Query) -> list[exp.Expr]:
        return spark_types.convert_columns(rows, self._fetch_types(rows), self.fetch_arrow)

    def register_frame(self, frame: DataFrame) -> exp.Table:
        name = f"frame_{len(self._views)}"
        self._run("source", lambda: self._create_view(name, frame))
        return mark_native(exp.table_(self.prefix + name))

    def create_table(self, name: str, query: exp.Query) -> None:
        def create_checkpoint() -> None:
            # A checkpoint also truncates the plan's lineage, which would grow with each level.
            rows = self._build_frame(query)
            if {BLOCK, FIRST_WORD} <= set(rows.columns) and not holds_native(query):
                # Hashed within their partitions, bitmaps let the longer side of a join stream.
                rows = self._partition_by_block(rows).hint("shuffle_hash")
            else:
                rows = self._checkpoint_frame(rows)
            self._create_view(name, rows)

        self._run(get_step_name(query), create_checkpoint)

    def insert_rows(self, name: str, query: exp.Query) -> None:
        """Stores the whole table again, so that it has one partitioning."""
        union = exp.select("*").from_(name).union(query.subquery(), distinct=False)
        union.meta["step"] = get_step_name(query)
        self.create_table(name, union)

    def drop_table(self, name: str) -> None:
        if name in self._views:
            self._run(name, lambda: self.session.catalog.dropTempView(self.prefix + name))
            del self._views[name]

    def describe_columns(self, query: exp.Query) -> dict[str, exp.DataType]:
        return {name: spark_types.parse_type(kind) for name, kind in self._fetch_types(query)}

    def fetch_arrow(self, query: exp.Query) -> pa.Table:
        step = get_step_name(query)
        return self._run(step, lambda: spark_types.convert_to_arrow(self._build_frame(query)))

    def upload_table(self, name: str, rows: pa.Table) -> None:
        if BITMAP_ID in rows.column_names and (pc.max(rows[BITMAP_ID]).as_py() or 0) < _INT_LIMIT:
            narrow = rows[BITMAP_ID].cast(pa.int32())
            rows = rows.set_column(rows.column_names.index(BITMAP_ID), BITMAP_ID, narrow)
        upload = partial(spark_types.convert_to_frame, self.session, rows)
        self._run(name, lambda: self._create_view(name, upload().hint("broadcast")))

    def list_user_tables(self) -> list[exp.Table]:
        listed = self._run("tables", lambda: self.session.sql("SHOW TABLES").collect())
        return [
            mark_native(exp.table_(name, schema or None, quoted=True))
            for schema, name, *_ in listed
            if not name.startswith(self.prefix)
        ]

    def get_table_comment(self, table: exp.Table) -> str | None:
        def work() -> str | None:
            catalog, name = self.session.catalog, table.sql(self.dialect)
            return catalog.getTable(name).description or "" if catalog.tableExists(name) else None

        return self._run("write", work)

    def replace_tables(self, tables: Mapping[exp.Table, exp.Query]) -> None:
        staged = {target: self._get_staging_name(target) for target in tables}
        mark = exp.convert(OWNERSHIP_MARK).sql(self.dialect)
        using = self._run("write", self._build_using_clause)
        try:
            for schema in {_get_schema_name(target) for target in tables if target.db}:
                self._execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
            for target, rows in tables.items():
                self._execute(
                    f"CREATE TABLE {staged[target]} {using} COMMENT {mark} "
                    f"AS {self.render_sql(rows)}"
                )
            self.check_writable(tables)
            # With no transaction over several tables, all the old are dropped before any rename.
            self._execute(
                *(f"DROP TABLE IF EXISTS {target.sql(self.dialect)}" for target in tables),
                *(f"ALTER TABLE {staged[t]} RENAME TO {t.sql(self.dialect)}" for t in tables),
            )
        except BaseException:
            with suppress(SqlmineError):
                self._execute(*(f"DROP TABLE IF EXISTS {name}" for name in staged.values()))
            raise

    def close(self) -> None:
        with self._resources, suppress(SqlmineError):
            while self._views and not self._is_disconnected:
                self.drop_table(next(iter(self._views)))

    def _interrupt(self) -> None:
        with suppress(Exception):  # A statement ends by itself if the server is unreachable.
            self._cancel_jobs()

    def _fetch_types(self, query: exp.Query) -> list[tuple[str, str]]:
        return self._run(get_step_name(query), lambda: self._build_frame(query).dtypes)

    def _build_frame(self, query: exp.Query) -> DataFrame:
        sql = self.render_sql(query)
        self.log_statement(sql, get_step_name(query))
        return self.session.sql(sql)

    def _checkpoint_frame(self, frame: DataFrame) -> DataFrame:
        checkpoint = frame.localCheckpoint()
        if checkpoint.sparkSession is self.session:
            return checkpoint
        # Spark Connect returns it bound to the default session, whichever session holds it.
        return self.session.sql("SELECT * FROM {checkpoint}", checkpoint=checkpoint)

    def _partition_by_block(self, rows: DataFrame) -> DataFrame:
        """In as many partitions as Spark chose for their size, so that no level shuffles them."""
        # Widened first: a checkpoint loses its partitioning if the cast below is optimized away.
        rows = self._checkpoint_frame(rows.withColumn(BLOCK, rows[BLOCK].cast("long")))
        partition_ids = rows.selectExpr("spark_partition_id() AS id", BLOCK)
        [(last_partition, last_block)] = partition_ids.groupBy().max().collect()
        if (last_block or 0) < _INT_LIMIT:
            rows = rows.withColumn(BLOCK, rows[BLOCK].cast("int"))
        # Spark would shuffle a lone partition before each join.
        partitions = max((last_partition or 0) + 1, 2)
        # The checkpoint of an adaptive plan forgets how it is partitioned.
        with apply_settings(self.session, {"spark.sql.adaptive.enabled": "false"}):
            return self._checkpoint_frame(rows.repartition(partitions, BLOCK))

    def _create_view(self, name: str, frame: DataFrame) -> None:
        frame.createOrReplaceTempView(self.prefix + name)
        self._views[name] = frame

    def _build_using_clause(self) -> str:
        """Spark 3.5 would create a Hive table. A server that hides the setting has a default."""
        with suppress(AnalysisException):
            return f"USING {self.session.conf.get('spark.sql.sources.default')}"
        return ""

    def _get_staging_name(self, target: exp.Table) -> str:
        staged = target.copy()
        staged.set("this", exp.to_identifier(self.prefix + target.name, quoted=True))
        return staged.sql(self.dialect)

    def _execute(self, *statements: str) -> None:
        """As one task, so that Ctrl-C cannot separate the statements."""

        def work() -> None:
            for sql in statements:
                self.log_statement(sql, "write")
                self.session.sql(sql)

        self._run("write", work)

    def _run(self, step: str, work: Callable[[], T]) -> T:
        try:
            return self._worker.run(work)
        except AnalysisException as error:
            raise InputError(f"Spark refused step {step}: {get_root_cause(error)}") from error
        except Exception as error:  # Py4J, gRPC and PySpark share no narrower class.
            if is_connection_error(error):
                self._is_disconnected = True
                raise QueryError(
                    f"The connection to Spark was lost at step {step}: {get_root_cause(error)}"
                ) from error
            if "NO_ACTIVE_OR_DEFAULT_SESSION" in str(error):
                raise InputError(
                    "Spark Connect needs a default session to create a checkpoint. Create yours "
                    "with SparkSession.builder, or give engine='sc://HOST:PORT'."
                ) from error
            if "OutOfMemoryError" in get_root_cause(error):
                raise LimitError(
                    f"Step {step} ran out of memory on Spark. Give Spark more, or raise "
                    "spark.sql.shuffle.partitions, or --support to shrink the search."
                ) from error
            raise QueryError(f"Step {step} failed on Spark: {get_root_cause(error)}") from error


def _get_schema_name(target: exp.Table) -> str:
    return ".".join(part.sql("spark") for part in target.parts[:-1])
