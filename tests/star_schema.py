"""A seeded shop of five tables, and the join that a person would write for it."""

from collections import Counter
from datetime import date, timedelta
from random import Random

import pyarrow as pa

FLAT_QUERY = """
select order_id, product_id, products.name as product_name, order_date, store_id, city
from order_lines
left join products on products.id = product_id
left join orders on orders.id = order_id
left join stores on stores.id = store_id
"""
KEYS = {
    "products": {"category_id": "categories"},
    "orders": {"store_id": "stores"},
    "order_lines": {"order_id": "orders", "product_id": "products"},
}
# After it, only the declared key links till_lines to receipts.
COMPOSITE_KEY_SCRIPT = """
create table receipts (day date, seq bigint, site bigint, primary key (seq, site));
insert into receipts select order_date, order_no, store_id from orders;
create table till_lines (
    store_id bigint, order_no bigint, product_id bigint,
    foreign key (order_no, store_id) references receipts (seq, site)
);
insert into till_lines select * from order_lines;
drop table orders;
drop table order_lines
"""
_COMPARED_COLUMNS = ["rule", "count", "is_significant"]


def make_tables(order_count=1200):
    """Tea goes with Jam. Map and Kite only share a store, and Sled and Gloves a season."""
    rng = Random(1)
    names = ["Tea", "Jam", "Map", "Kite", "Sled", "Gloves", *(f"Filler {n}" for n in range(24))]
    orders, lines = [], []
    for order_id in range(1, order_count + 1):
        day, store_id = date(2025, 1, 1) + timedelta(rng.randrange(360)), rng.randrange(1, 4)
        orders.append({"id": order_id, "order_date": day, "store_id": store_id})
        basket = rng.sample(range(6, 30), rng.randint(2, 5))
        basket += [0, 1] if rng.random() < 0.15 else []
        basket += [index for index in (2, 3) if store_id == 1 and rng.random() < 0.6]
        basket += [index for index in (4, 5) if day.month <= 3 and rng.random() < 0.6]
        lines += [{"order_id": order_id, "product_id": 100 + index} for index in basket]
    products = [{"id": 100 + i, "name": name, "category_id": i % 3} for i, name in enumerate(names)]
    return {
        "categories": pa.table({"id": [0, 1, 2], "name": ["Food", "Toys", "Home"]}),
        "products": pa.Table.from_pylist(products),
        "stores": pa.table({"id": [1, 2, 3], "city": ["Oslo", "Rome", "Rome"]}),
        "orders": pa.Table.from_pylist(orders),
        "order_lines": pa.Table.from_pylist(lines),
    }


def restart_order_numbers(tables):
    """The same shop, where an order is known by its store and its number in that store."""
    orders, last_numbers = {}, Counter()
    for row in tables["orders"].to_pylist():
        last_numbers[row["store_id"]] += 1
        orders[row.pop("id")] = row | {"order_no": last_numbers[row["store_id"]]}
    lines = [
        {name: orders[row["order_id"]][name] for name in ("store_id", "order_no")}
        | {"product_id": row["product_id"]}
        for row in tables["order_lines"].to_pylist()
    ]
    changed = {"orders": list(orders.values()), "order_lines": lines}
    return tables | {name: pa.Table.from_pylist(rows) for name, rows in changed.items()}


def summarize(result):
    rules = result.rules.select([*_COMPARED_COLUMNS, "adjusted_lift"]).to_pylist()
    rounded = [row | {"adjusted_lift": round(row["adjusted_lift"] or 0, 6)} for row in rules]
    return sorted(tuple(row.values()) for row in rounded), result.items["label"].to_pylist()
