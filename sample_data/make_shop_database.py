"""Writes the sample shop as five tables: `python sample_data/make_shop_database.py shop.duckdb`."""

import sys
from pathlib import Path

import duckdb

SCHEMA = """
create table categories (id integer primary key, name varchar);
create table products (
    id integer primary key, name varchar, category_id integer references categories (id)
);
create table stores (id integer primary key, name varchar);
create table orders (
    id integer primary key, order_date date, store_id integer references stores (id)
);
create table order_lines (
    order_id integer references orders (id), product_id integer references products (id),
    quantity integer, revenue double
);
create temporary view numbered as select
    *,
    dense_rank() over (order by category) as category_id,
    dense_rank() over (order by sku) + 1000 as product_id,
    dense_rank() over (order by store) as store_id,
    dense_rank() over (order by order_id) as order_number
from shop;
insert into categories select distinct category_id, category from numbered;
insert into products select distinct product_id, product, category_id from numbered;
insert into stores select distinct store_id, store from numbered;
insert into orders select distinct order_number, order_date, store_id from numbered;
insert into order_lines select order_number, product_id, quantity, revenue from numbered;
"""

if __name__ == "__main__":
    with duckdb.connect(sys.argv[1]) as connection:
        connection.register("shop", connection.read_csv(Path(__file__).with_name("shop.csv")))
        connection.execute(SCHEMA)
