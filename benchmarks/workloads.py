"""Seeded synthetic workloads: `python -m benchmarks.workloads NAME BASKETS FILE`.

`one_hot_retail` takes the path of online_retail.parquet instead of BASKETS.
"""

import sys
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pyarrow as pa

CHUNK = 500_000


def shop(path: Path, baskets: int, skus: int = 5000, seed: int = 1, appended: int = 0) -> None:
    """Order lines: Zipf SKUs, about 10 lines a basket, 300 kits, repeats, ids with gaps."""
    rng = np.random.default_rng(seed)
    popularity = 1 / np.arange(1, skus + 1)
    popularity /= popularity.sum()
    names = pa.array([f"SKU-{code:06d}" for code in rng.permutation(skus)])
    kit_sizes = rng.integers(2, 7, 300)
    kits = rng.integers(50, skus, (300, 6))
    with duckdb.connect(path) as db:
        db.execute("create table order_lines (order_id bigint, sku varchar)")
        # The appended baskets are drawn last, so that they leave the others unchanged.
        for start, end in pairwise(
            sorted({*range(0, baskets, CHUNK), baskets, baskets + appended})
        ):
            orders = np.arange(start, end)
            loose = np.repeat(orders, 1 + rng.poisson(7.2, len(orders)))
            buyers = orders[rng.random(len(orders)) < 0.5]
            bought = rng.integers(0, 300, len(buyers))
            taken = (np.arange(6) < kit_sizes[bought, None]) & (rng.random((len(buyers), 6)) < 0.9)
            order = np.concatenate([loose, np.repeat(buyers, taken.sum(axis=1))])
            sku = np.concatenate([rng.choice(skus, len(loose), p=popularity), kits[bought][taken]])
            by_order = np.argsort(order, kind="stable")
            ids = 1_000_000 + order * 3 + order % 2
            lines = pa.table({"order_id": ids[by_order], "sku": names.take(sku[by_order])})
            db.from_arrow(lines).insert_into("order_lines")


def flags(path: Path, rows: int, columns: int = 16, seed: int = 1) -> None:
    """Boolean columns drawn from six latent profiles."""
    rng = np.random.default_rng(seed)
    profiles = rng.beta(0.6, 1.4, (6, columns)).clip(0.05, 0.95)
    with duckdb.connect(path) as db:
        for start in range(0, rows, CHUNK):
            size = min(CHUNK, rows - start)
            drawn = rng.random((size, columns)) < profiles[rng.integers(0, 6, size)]
            chunk = db.from_arrow(pa.table({f"f{i:02d}": drawn[:, i] for i in range(columns)}))
            (chunk.insert_into if start else chunk.create)("flags")


def rewrite(path: Path, table: str, query: str) -> None:
    with duckdb.connect(path) as db:
        db.execute(f"create or replace table {table} as {query}")


def appended_shop(path: Path, baskets: int) -> None:
    """The shop, and 1% more baskets with larger keys."""
    shop(path, baskets, appended=baskets // 100)


def priced_shop(path: Path, baskets: int) -> None:
    """The shop, with a price for each item and a store for each order."""
    shop(path, baskets)
    rewrite(
        path,
        "order_lines",
        """select *, hash(sku) % 2000 / 100 as price, 'store ' || order_id % 5 as store
        from order_lines""",
    )


def shuffled(path: Path, baskets: int) -> None:
    """The shop in no order, with text keys and a store for each order."""
    shop(path, baskets)
    rewrite(
        path,
        "order_lines",
        """select md5(order_id::varchar) as order_id, sku, 'store ' || order_id % 5 as store
        from order_lines order by hash(rowid)""",
    )


def many_items(path: Path, baskets: int) -> None:
    shop(path, baskets, skus=100_000)


def giants(path: Path, baskets: int) -> None:
    """The shop, and twenty baskets of 2,000 items."""
    shop(path, baskets)
    rewrite(
        path,
        "order_lines",
        """from order_lines union all
        select giant, sku from range(20) t(giant), (select distinct sku from order_lines)
        qualify row_number() over (partition by giant order by hash(giant, sku)) <= 2000""",
    )


def till_export(path: Path, baskets: int) -> None:
    """The shop in seven columns, with text keys, names, quantities and a return in 200 lines."""
    shop(path, baskets)
    rewrite(
        path,
        "order_lines",
        """select 'INV' || order_id as invoice, date '2026-01-01' + (order_id // 10000)::int as day,
            sku, 'Product ' || sku as description,
            if(hash(rowid) % 200 = 0, -1, 1 + (hash(rowid) % 3)::int) as quantity,
            hash(sku) % 2000 / 100 as price, 'store ' || order_id % 5 as store
        from order_lines""",
    )


def star(path: Path, baskets: int) -> None:
    """The shop as five tables with integer keys, a date, a store and a customer."""
    shop(path, baskets)
    with duckdb.connect(path) as db:
        db.execute(
            """create table categories as
                select range as id, 'Category ' || range as name from range(40);
            create table stores as select range as id, 'Store ' || range as name from range(5);
            create table products as select sku[5:]::int as id, 'Product ' || sku as name,
                sku[5:]::int % 40 as category_id from order_lines group by sku;
            create table orders as select order_id as id,
                date '2026-01-01' + (order_id // 10000)::int as order_date,
                (hash(order_id) % 5)::int as store_id,
                (hash(order_id, 1) % 100000)::int as customer_id
            from order_lines group by order_id order by order_id"""
        )
    rewrite(path, "order_lines", "select order_id, sku[5:]::int as product_id from order_lines")


def flat_star(path: Path, baskets: int) -> None:
    """The star schema, joined into one table."""
    star(path, baskets)
    rewrite(
        path,
        "order_lines",
        """select order_id, product_id, name as product_name, order_date, store_id, customer_id
        from order_lines join orders on orders.id = order_id
        join products on products.id = product_id order by order_id""",
    )
    with duckdb.connect(path) as db:
        db.execute(
            "drop table orders; drop table products; drop table stores; drop table categories"
        )


def distinct_flags(path: Path, rows: int) -> None:
    """Forty columns, and no row twice."""
    flags(path, rows, columns=40)
    rewrite(path, "flags", "select distinct * from flags order by hash(flags)")


def survey(path: Path, rows: int, seed: int = 1) -> None:
    """Twenty answers of two to eight levels with 3% blanks, two numbers and an outcome."""
    rng = np.random.default_rng(seed)
    segments = rng.integers(0, 8, rows)
    columns = {
        "region": pa.array(["north", "south", "east", "west"]).take(rng.integers(0, 4, rows)),
        "age": (18 + 4 * segments + rng.gamma(3, 5, rows)).astype(int),
        "income": rng.lognormal(10 + segments / 10, 0.5).round(2),
    }
    for index, level_count in enumerate(rng.integers(2, 9, 20)):
        cumulative = rng.dirichlet(np.full(level_count, 0.6), 8).cumsum(axis=1)[:, :-1]
        levels = (rng.random((rows, 1)) > cumulative[segments]).sum(axis=1)
        answers = pa.array([f"answer {level}" for level in range(level_count)])
        columns[f"q{index:02d}"] = answers.take(pa.array(levels, mask=rng.random(rows) < 0.03))
    columns["churned"] = rng.random(rows) < np.where(segments < 2, 0.7, 0.05)
    with duckdb.connect(path) as db:
        db.from_arrow(pa.table(columns)).create("survey")


def page_views(path: Path, sessions: int, seed: int = 1) -> None:
    """Interleaved sessions of log-normal length, each mostly in one of 40 sections of a site."""
    rng = np.random.default_rng(seed)
    session = np.repeat(np.arange(sessions), np.ceil(rng.lognormal(1.6, 0.9, sessions)).astype(int))
    is_on_topic = rng.random(len(session)) < 0.7
    section = np.where(
        is_on_topic, rng.zipf(1.3, sessions)[session], rng.integers(0, 40, len(session))
    )
    views = {
        "session": session,
        "seconds": session * 30 + rng.integers(0, 1800, len(session)),
        "section": section % 40,
        "page": rng.zipf(1.2, len(session)) % 500,
    }
    query = """select md5(session::varchar)::uuid::varchar as session_id,
        timestamp '2026-01-01' + to_seconds(seconds) as viewed_at,
        '/section-' || section || '/page-' || page as page,
        ['phone', 'tablet', 'desktop'][1 + session % 3] as device
    from views order by seconds"""
    with duckdb.connect(path) as db:
        db.from_arrow(pa.table(views)).query("views", query).create("page_views")


GENERATORS = {
    generator.__name__: generator
    for generator in (
        *(shop, appended_shop, priced_shop, shuffled, many_items, giants, till_export),
        *(star, flat_star, flags, distinct_flags, survey, page_views),
    )
}


def write(name: str, baskets: int, path: Path) -> None:
    """As a DuckDB, CSV or Parquet file, which appears only when it is whole."""
    with TemporaryDirectory(dir=path.parent) as directory:
        draft = Path(directory, "draft.duckdb")
        GENERATORS[name](draft, baskets)
        if path.suffix != ".duckdb":
            with duckdb.connect(draft) as db:
                [(table,)] = db.execute("show tables").fetchall()
                draft = draft.with_suffix(path.suffix)
                db.execute(f"copy {table} to $path", {"path": str(draft)})
        draft.rename(path)


def write_one_hot_retail(source: Path, path: Path) -> None:
    """A row for each invoice and a column of 0 and 1 for each stock code, as pandas saves it."""
    import pandas as pd

    lines = pd.read_parquet(source).query("Quantity > 0")
    counts = lines.groupby(["InvoiceNo", "StockCode"]).size().unstack(fill_value=0)
    cells = (counts > 0).astype("int8")
    with TemporaryDirectory(dir=path.parent) as directory:
        draft = Path(directory, path.name)
        (cells.to_csv if path.suffix == ".csv" else cells.to_parquet)(draft)
        draft.rename(path)


if __name__ == "__main__":
    workload, argument, file = sys.argv[1:]
    if workload == "one_hot_retail":
        write_one_hot_retail(Path(argument), Path(file))
    else:
        write(workload, int(argument), Path(file))
