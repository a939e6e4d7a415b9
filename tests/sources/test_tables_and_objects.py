import json

import duckdb
import pyarrow as pa
import pytest
from reading import bag, named_baskets, read, write

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import compute_fingerprint
from sqlmine.transactions.encoding import encode_baskets

TWO = bag("tea jam", "tea")


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "shop.duckdb"
    change(
        path,
        """CREATE TABLE baskets (order_id INT, item TEXT);
        INSERT INTO baskets VALUES (1, 'tea'), (1, 'jam'), (2, 'tea');
        CREATE TABLE items AS SELECT 'tea' AS item, 'drinks' AS aisle;
        CREATE SCHEMA sqlmine; CREATE TABLE sqlmine.earlier AS FROM baskets""",
    )
    return path


def change(path, sql):
    with duckdb.connect(path) as connection:
        connection.execute(sql)


def test_the_only_likely_table(shop):
    assert read(db=shop).baskets == read(shop).baskets == TWO
    change(shop, 'CREATE SCHEMA old; CREATE VIEW old."a.b; c" AS FROM shop.main.baskets LIMIT 2')
    with pytest.raises(InputError, match=r"baskets, old\.a\.b; c.*--table"):
        read(db=shop)
    assert read(db=shop, table='old."a.b; c"').baskets == bag("tea jam")
    with pytest.raises(InputError, match="Did you mean 'baskets'"):
        read(db=shop, table="basket")


@pytest.mark.parametrize(
    "query",
    [
        "select order_id, coalesce(aisle, item) as item from baskets left join items using (item);",
        "with baskets as (from baskets) select order_id, replace(item, 'tea', 'drinks') as item "
        "from baskets",
        "select order_id, if(item in (select item from main.items), 'drinks', item) as item "
        "from shop.baskets",
    ],
)
def test_a_query_sees_the_users_tables_and_not_the_scratch_tables(shop, query):
    assert read(db=shop, query=query).baskets == bag("drinks jam", "drinks")


def test_where_and_categories_see_the_users_tables(shop):
    assert read(db=shop, where="item in (select item from items)").baskets == bag("tea", "tea")
    assert read(db=shop, category_map="items").baskets == bag("drinks jam", "drinks")


@pytest.mark.parametrize(
    "query", ["drop table items", "select 1; select 2", "from gone", "selec ("]
)
def test_a_bad_query_is_refused(shop, query):
    with pytest.raises(InputError, match=r"--query|gone"):
        read(db=shop, query=query)


def test_release_frees_the_file_and_the_fingerprint_follows_the_mined_values(shop):
    def fingerprint_after(sql):
        change(shop, sql)
        source = open_source(executor, None, SourceOptions(table="baskets"), shop)
        try:
            return compute_fingerprint(executor, source)
        finally:
            source.release()

    with Executor() as executor:
        first = fingerprint_after("SELECT 1")
        reordered = "CREATE OR REPLACE TABLE baskets AS SELECT *, 1 AS x FROM baskets ORDER BY item"
        assert fingerprint_after(reordered) == first
        assert fingerprint_after("UPDATE baskets SET order_id = 2 WHERE item = 'jam'") != first


def test_the_fingerprint_sees_two_baskets_swap_items():
    def of(items):
        # With one hash of each row, these keys give both orders the same sum.
        rows = pa.table({"order_id": [49436, 49437], "item": items})
        options = SourceOptions.parse(layout="lines", basket="order_id", item="item")
        return compute_fingerprint(executor, open_source(executor, rows, options))

    with Executor() as executor:
        assert of(["tea", "jam"]) != of(["jam", "tea"])


@pytest.mark.parametrize(
    "text",
    [
        "Title\n\norder;item;qty\n1;007;1,5\n1;7;2\n2;7;1\n2;7;-1\n",
        "tea,jam\ntea\n",
        "1,tea\n1,jam\n2,tea\n",
        "id,age,paid\n" + "".join(f"{n},{n * 7 % 23},{'yn'[n % 2]}\n" for n in range(40)),
    ],
    ids=["lines", "baskets", "no header", "columns"],
)
def test_a_reopened_kept_or_loaded_source_gives_the_same_baskets(tmp_path, text):
    path = write(tmp_path, text)
    first = read(path)
    spec = json.loads(json.dumps(first.source.build_spec()))
    options = SourceOptions.parse(**spec["options"])
    with Executor() as executor:
        kept = executor.materialize(first.source.relation)
        again = [
            open_source(executor, spec["path"], options),
            open_source(executor, kept, options),
            open_source(executor, kept, SourceOptions()),
        ]
        for source in again:
            assert named_baskets(executor, encode_baskets(executor, source)) == first.baskets
        assert len({compute_fingerprint(executor, source) for source in again}) == 1
