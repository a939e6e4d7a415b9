"""Order lines are joined to the tables that describe them, without a change in their number."""

import duckdb
import pytest
from pyarrow import csv
from star_schema import (
    COMPOSITE_KEY_SCRIPT,
    FLAT_QUERY,
    KEYS,
    make_tables,
    restart_order_numbers,
    summarize,
)

import sqlmine
from sqlmine import InputError

TABLES = make_tables()
OPTIONS = {"support": 0.03, "confidence": 0.4}


def write_database(path, has_keys=False, script="select 1", tables=TABLES):
    with duckdb.connect(path) as connection:
        for name, rows in tables.items():
            source = connection.from_arrow(rows)
            columns = [
                f"{column} {kind}"
                for column, kind in zip(source.columns, source.types, strict=True)
            ]
            if has_keys:
                columns += ["primary key (id)"] if "id" in source.columns else []
                links = KEYS.get(name, {}).items()
                columns += [f"foreign key ({key}) references {table} (id)" for key, table in links]
            connection.execute(f"create table {name} ({', '.join(columns)})")
            source.insert_into(name)
        connection.execute(script)
    return path


def get_counts(result):
    return dict(zip(*(result.items[name].to_pylist() for name in ("label", "count")), strict=True))


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    path = write_database(tmp_path_factory.mktemp("flat") / "shop.duckdb")
    return sqlmine.mine(path, query=FLAT_QUERY, **OPTIONS)


@pytest.mark.parametrize("has_keys", [True, False], ids=["declared keys", "names"])
def test_a_star_schema_equals_its_join(tmp_path, flat, has_keys):
    result = sqlmine.mine(db=write_database(tmp_path / "shop.duckdb", has_keys), **OPTIONS)
    assert summarize(result) == summarize(flat)
    assert result.run["controls"] == [
        "basket size",
        "orders.order_date",
        "orders.store_id",
        "stores.city",
    ]
    assert "categories.id = products.category_id" in " ".join(result.run["notes"])
    together = result.sql("select finding from findings where section = 'together'")
    assert together["finding"].to_pylist() == ["Jam + Tea come together"]


def test_a_declared_key_needs_no_matching_name(tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as connection:
        connection.execute(
            "create table catalogue (code int primary key, title text);"
            "create table lines (order_id int, sku int references catalogue (code));"
            "insert into catalogue values (1, 'Tea'), (2, 'Jam');"
            "insert into lines values (1, 1), (1, 2), (2, 1)"
        )
    assert get_counts(sqlmine.mine(db=tmp_path / "shop.duckdb")) == {"Tea": 2, "Jam": 1}


@pytest.mark.parametrize(
    ("script", "date"),
    [("select 1", "orders.order_date"), (COMPOSITE_KEY_SCRIPT, "receipts.day")],
    ids=["names", "declared key"],
)
def test_a_key_of_several_columns_is_followed(tmp_path, flat, script, date):
    tables = restart_order_numbers(TABLES)
    db = write_database(tmp_path / "shop.duckdb", script=script, tables=tables)
    result = sqlmine.mine(db=db, **OPTIONS)
    assert date in result.run["controls"]
    assert summarize(result) == summarize(flat)
    assert not result.explain("Tea", "Jam").source_changed


@pytest.mark.parametrize("column", ["index", "row_id", "Row", "id", "load_no"])
@pytest.mark.parametrize("name", ["products", "names"])
def test_files_are_not_joined_on_their_row_numbers(tmp_path, flat, name, column):
    products = TABLES["products"].rename_columns({"id": "product_id"})
    for stem, rows in {"lines": TABLES["order_lines"], name: products}.items():
        csv.write_csv(rows.add_column(0, column, [range(len(rows))]), tmp_path / f"{stem}.csv")
    result = sqlmine.mine(tmp_path / "lines.csv", join=tmp_path / f"{name}.csv", **OPTIONS)
    assert get_counts(result) == get_counts(flat)


def test_options_and_commands_take_joined_columns(tmp_path):
    db = write_database(
        tmp_path / "shop.duckdb", script="alter table products add price int default 2"
    )
    city_filter = "stores.city = 'Rome' and order_lines.product_id > 0"
    result = sqlmine.mine(
        db=db, where=city_filter, value="products.price", control="stores.id", **OPTIONS
    )
    store_ids = TABLES["orders"]["store_id"].to_pylist()
    assert result.run["basket_count"] == len(store_ids) - store_ids.count(1)
    [bundle] = result.find_bundles("Tea").to_pylist()
    assert bundle["revenue"] == 4 * bundle["count"]
    assert not result.explain("Tea", "Jam").source_changed
    assert set(result.compare("stores.id", all=True)["group"].to_pylist()) == {"2", "3"}
    assert result.compare("quarter(orders.order_date)", all=True).num_rows
    by_category = sqlmine.mine(db=db, table="order_lines", category="categories.name")
    assert set(get_counts(by_category)) == {"Food", "Toys", "Home"}


def test_a_join_never_drops_or_multiplies_a_line(tmp_path, flat):
    script = "delete from products where name = 'Jam'; insert into orders from orders limit 5"
    result = sqlmine.mine(db=write_database(tmp_path / "shop.duckdb", script=script), **OPTIONS)
    expected = get_counts(flat)
    expected["101"] = expected.pop("Jam")
    assert get_counts(result) == expected
    assert result.run["load_report"]["lines"] == TABLES["order_lines"].num_rows
    assert "orders.id" not in " ".join(result.run["notes"])
    assert "gives no other name: 1 of 30 items, such as '101'." in " ".join(result.run["notes"])


@pytest.mark.parametrize(
    "script",
    [
        "create table items as select id as product_id, 'old' as name from products",
        "alter table order_lines alter product_id type text using '000' || product_id",
        "alter table products alter id type text using '0' || id",
        "alter table orders rename to OrderHeader",
        ";".join(f"alter table {name} rename to stg_{name}" for name in TABLES),
        ";".join(f"alter table {name} rename to web_{name}_dataset" for name in TABLES),
    ],
    ids=["similar table", "padded lines", "padded products", "header", "prefix", "suffix"],
)
def test_a_variant_of_the_schema_gives_the_same_rules(tmp_path, flat, script):
    result = sqlmine.mine(db=write_database(tmp_path / "shop.duckdb", script=script), **OPTIONS)
    assert summarize(result) == summarize(flat)
    assert "Shown by code" not in " ".join(result.run["notes"])


def test_a_broken_view_is_not_joined(tmp_path):
    script = (
        "create table gone (id int); drop table stores;"
        "create view stores as from gone; drop table gone"
    )
    result = sqlmine.mine(db=write_database(tmp_path / "shop.duckdb", script=script), **OPTIONS)
    assert result.run["controls"] == ["basket size", "orders.order_date", "orders.store_id"]


def test_join_none_mines_the_table_alone(tmp_path):
    db = write_database(tmp_path / "shop.duckdb")
    sqlmine.mine(db=db, **OPTIONS)
    result = sqlmine.mine(db=db, join="none", **OPTIONS)
    assert "100" in get_counts(result)
    assert not result.explain("100", "101").source_changed


def test_files_are_joined_and_protected(tmp_path, flat):
    for name, rows in TABLES.items():
        csv.write_csv(rows, tmp_path / f"{name}.csv")
    joins = [tmp_path / f"{name}.csv" for name in ("products", "orders", "stores")]
    result = sqlmine.mine(
        tmp_path / "order_lines.csv", db=tmp_path / "r.duckdb", join=joins, **OPTIONS
    )
    assert summarize(result) == summarize(flat)
    assert not result.explain("Tea", "Jam").source_changed
    with pytest.raises(InputError, match="holds the data of run 1"):
        result.export(joins[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("product_id,name\n100,Tea\n100,Chai\n", "'100' on several rows of 'product_id'"),
        ("colour,name\nred,Tea\n", "shares no key"),
    ],
)
def test_a_file_that_cannot_be_joined_is_refused(tmp_path, text, message):
    (tmp_path / "names.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        sqlmine.mine(TABLES["order_lines"], join=tmp_path / "names.csv")
