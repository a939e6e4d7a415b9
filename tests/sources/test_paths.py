import sys

import deltalake
import duckdb
import pyarrow.parquet as pq
import pytest
from reading import bag, frame, read, write

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.readers.database import open_database
from sqlmine.readers.files import list_source_files
from sqlmine.readers.options import SourceOptions


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.csv", "b.csv", "d/_k=1/p.parquet", "d/_temporary/0/p.parquet", "d/_SUCCESS"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize(
    ("path", "query", "expected"),
    [
        ("a.csv", None, ["a.csv"]),
        ("*.csv", None, ["a.csv", "b.csv"]),
        ("d", None, ["d/_k=1/p.parquet"]),
        ("d/**/*.parquet", None, ["d/_k=1/p.parquet"]),
        ("absent.csv", None, []),
        (None, "select * from 'a.csv' join orders using (id) where x = 'b.csv'", ["a.csv"]),
        (None, "from read_csv(['a.csv', 'b.*'], delim = '.')", ["a.csv", "b.csv"]),
        ("a.csv", "from (from read_parquet('d/*=1/*'))", ["a.csv", "d/_k=1/p.parquet"]),
        (None, "select (", []),
    ],
)
def test_list_source_files(files, path, query, expected):
    assert list_source_files(path, query) == [files / name for name in expected]


LINES = frame("order item day", (1, "tea", 1), (1, "jam", 1), (2, "tea", 2), (2, "bun", 2))
BASKETS = bag("tea jam", "tea bun")


def write_parquet(path, rows=LINES):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(rows, path)
    return path


def test_uncommitted_parquet_files_are_skipped(tmp_path):
    write_parquet(tmp_path / "_sales/part.parquet")
    stale = frame("order item day", (3, "egg", 1))
    for directory in ("_temporary/0", ".spark-staging-1", "day=1/_temporary"):
        write_parquet(tmp_path / "_sales" / directory / "part.parquet", stale)
    assert read(tmp_path / "_sales").baskets == BASKETS
    assert read(tmp_path / "_sales/**/*.parquet").baskets == BASKETS


@pytest.mark.parametrize("partition_by", [None, ["day"]])
def test_a_delta_table_is_read_without_its_deleted_rows(tmp_path, partition_by):
    table = tmp_path / "sales"
    deltalake.write_deltalake(table, LINES, partition_by=partition_by)
    deltalake.DeltaTable(table).delete("item = 'jam'")
    assert read(table).baskets == bag("tea", "tea bun")
    assert read(table, where="day = 1").baskets == bag("tea")
    assert any("_delta_log" in file.parts for file in list_source_files(table))
    for source in (tmp_path, table / "**/*.parquet"):
        with pytest.raises(InputError, match=r"sales holds a table in Delta format"):
            read(source)


def test_delta_needs_its_extra(tmp_path, monkeypatch):
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(InputError, match="Cannot read the Delta table"):
        read(tmp_path)
    monkeypatch.setitem(sys.modules, "deltalake", None)
    with pytest.raises(InputError, match=r"\[delta\]"):
        read(tmp_path)


@pytest.mark.parametrize(
    ("name", "marker"), [("Iceberg", "metadata/v1.metadata.json"), ("Hudi", ".hoodie/x")]
)
def test_iceberg_and_hudi_are_refused_by_name(tmp_path, name, marker):
    write_parquet(tmp_path / "data/part.parquet")
    (tmp_path / marker).parent.mkdir()
    (tmp_path / marker).touch()
    for source in (tmp_path, tmp_path / "data", tmp_path / "data/*.parquet"):
        with pytest.raises(InputError, match=name):
            read(source)


@pytest.fixture
def database(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        connection.execute("""CREATE TABLE "in/stock" AS SELECT 'tea' AS item""")
    return tmp_path / "shop.duckdb"


@pytest.mark.parametrize(
    "query",
    [
        "select * from '{}/sales.parquet'",
        "select sales.order, sales.item from '{}/sales.parquet' join range(1) on true",
        "from read_parquet('{}/sales.parquet')",
        """with lines as (from '{}/sales.csv' as s) from lines where day > 0""",
        "select a.* from '{0}/sales.csv' a, '{0}/sales.parquet' b where a.item = b.item",
    ],
)
def test_a_query_reads_files(tmp_path, database, query):
    write_parquet(tmp_path / "sales.parquet")
    write(tmp_path, "Sales\n\norder;item;day\n1;tea;1\n1;jam;1\n2;tea;2\n2;bun;2\n", "sales.csv")
    assert read(db=database, query=query.format(tmp_path)).baskets == BASKETS


def test_a_query_joins_a_file_with_a_table(tmp_path, database):
    path = write_parquet(tmp_path / "sales.parquet")
    query = f"""from '{path}' join "in/stock" using (item)"""
    assert read(db=database, query=query).baskets == bag("tea", "tea")


def test_a_query_on_text_has_typed_columns_and_keeps_codes(tmp_path, database):
    rows = "1,1.10,007,2.5,2025-01-02\n1,1.1,7,10,2025-01-03\n2,1.1,7,1,2024-01-02\n"
    path = write(tmp_path, "order_id,sku,size,price,day\n" + rows)
    query = f"select order_id, {{}} as item from '{path}' where price > 2 and year(day) = 2025"
    assert read(db=database, query=query.format("sku")).baskets == bag("1.10 1.1")
    assert read(db=database, query=query.format("size")).baskets == bag("007 7")


@pytest.mark.parametrize("name", [None, "absent.duckdb"])
def test_a_query_on_files_needs_no_database(tmp_path, name):
    path, database = write_parquet(tmp_path / "sales.parquet"), name and tmp_path / name
    with Executor() as executor:
        source = open_database(executor, database, SourceOptions(query=f"from '{path}'"))
        assert executor.fetch_arrow(source.relation).to_pylist() == LINES.to_pylist()
        with pytest.raises(InputError, match="no file or table '/absent/"):
            open_database(executor, database, SourceOptions(query="from '/absent/sales.parquet'"))
