import random

import pyarrow as pa
import pytest
from reading import bag, frame, named_baskets, read, write

from sqlmine.engines.executor import Executor
from sqlmine.engines.planner import PlannerSettings
from sqlmine.engines.sql import build_select
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets
from sqlmine.transactions.items import find_item
from sqlmine.transactions.raw_lines import build_basket_items

SHOP = frame(
    "order_id sku product_name aisle quantity unit_price store",
    (1, "T1", "Tea", "drinks", 2, 1.5, "north"),
    (1, "C1", "Coffee", "drinks", 1, 4.0, "north"),
    (1, "C1", "Coffee", "drinks", -1, 4.0, "north"),
    (1, "J1", "Jam", "spreads", 1, 3.0, "north"),
    (2, "T1", "Tea", "drinks", 1, 1.5, "south"),
    (3, "T1", "tea (old)", "drinks", 1, 1.5, "south"),
    (3, "J2", "Jam", "spreads", 4, 2.0, "south"),
)


@pytest.fixture
def executor():
    with Executor(threads=1) as executor:
        yield executor


def opened(executor, data, **options):
    return open_source(executor, data, SourceOptions.parse(**options))


def test_quantities_are_not_flags():
    found = read(frame("order item qty", (1, "tea", 5), (1, "jam", 2), (2, "tea", 1)))
    assert found.baskets == bag("tea jam", "tea")


def test_a_repeated_line_counts_once_and_is_reported():
    found = read(frame("order item", (1, "tea"), (1, "tea"), (1, "jam"), (2, "tea")))
    assert found.count("tea") == 2
    assert found.report == {"lines": 4, "repeated_lines": 1, "baskets": 2, "items": 2}


def test_returns_cancel_purchases(tmp_path):
    found = read(write(tmp_path, "order,item,qty\n1,tea,2\n1,tea,−2\n1,jam,1\nC9,jam,-1\n"))
    assert found.baskets == bag("jam")
    assert (found.report["return_lines"], found.report["cancelled_lines"]) == (2, 1)
    assert "repeated_lines" not in found.report


def test_partial_and_fractional_returns():
    rows = [(1, "tea", 3.0), (1, "tea ", -1.0), (1, "egg", 0.1), (1, "egg", 0.2), (1, "egg", -0.3)]
    assert read(frame("order item qty", *rows)).baskets == bag("tea")


@pytest.mark.parametrize("space", [" ", "\t", "\u00a0"])
def test_a_return_cancels_every_spelling_of_its_product(space):
    rows = [(1, "tea", 1), (1, f"{space}tea", 1), (1, f"tea{space}", -2), (1, "jam", 1)]
    found = read(frame("order item qty", *rows, (2, f"tea{space}", 1)))
    assert found.baskets == bag("jam", "tea")
    assert found.report["cancelled_lines"] == 2


def test_each_faulty_line_is_counted_once(tmp_path):
    text = "order,item,qty\n1,tea,1\n,jam,1\nNULL,jam,1\n1, ,1\n2,,0\n2,egg,0\n 1 , bun ,\n"
    found = read(write(tmp_path, text))
    assert found.baskets == bag("tea bun")
    assert found.report == {
        "lines": 7,
        "lines_without_basket": 2,
        "lines_without_item": 2,
        "zero_quantity_lines": 1,
        "items": 2,
        "baskets": 1,
    }


def test_a_quantity_that_is_no_number_is_named(tmp_path):
    path = write(tmp_path, "order,item,qty\n1,tea,two\n1,jam,1\n")
    with pytest.raises(InputError, match=r"'two'.*--quantity none"):
        read(path)
    assert read(path, quantity="none").baskets == bag("tea jam")


def test_codes_stay_as_typed(tmp_path):
    found = read(write(tmp_path, "order,item\n01,007\n01,7\n1,1.10\n1,1.1\n1,NA\n1,na\n"))
    assert found.baskets == bag("007 7", "1.10 1.1")


def test_a_basket_in_one_cell_is_split_only_when_asked(tmp_path):
    path = write(tmp_path, 'order,item\n1,"tea,jam"\n2,"tea, egg"\n')
    with pytest.raises(InputError, match=r"Every basket has one item.*--split ','"):
        read(path)
    assert read(path, split=",").baskets == bag("tea jam", "tea egg")
    cheese = frame("order item", (1, "cheese, grated"), (1, "tea"))
    assert read(cheese).baskets == bag(["cheese, grated", "tea"])


def test_single_item_baskets_are_read_with_a_note():
    found = read([["tea"], ["jam"], ["egg"]])
    assert found.baskets == bag("tea", "jam", "egg")
    assert "Every basket has one item" in found.notes


def test_memory_follows_the_lines_and_not_the_items():
    orders = list(range(100_000))
    data = pa.table({"order": orders * 2, "sku": ["tea"] * 100_000 + [f"s{n}" for n in orders]})
    with Executor(memory="200MB", threads=1) as executor:
        report = encode_baskets(executor, opened(executor, data)).report
    assert report == {"lines": 200_000, "items": 100_001, "baskets": 100_000}


def test_batches_give_the_same_baskets():
    rng = random.Random(1)
    rows = [(f"o{rng.randrange(90)}", rng.randrange(80), rng.randint(-1, 3)) for _ in range(900)]
    net = {}
    for order, item, quantity in rows:
        net[order, item] = net.get((order, item), 0) + quantity
    baskets = {}
    for (order, item), quantity in net.items():
        if quantity > 0:
            baskets.setdefault(order, []).append(str(item))
    planner = PlannerSettings(lines_per_batch=100)
    assert read(frame("order item qty", *rows), planner=planner).baskets == bag(*baskets.values())


def test_a_key_of_several_columns():
    rows = [("1", "23", "tea"), ("12", "3", "jam"), ("1", "23", "bun"), ("1", None, "egg")]
    found = read(frame("customer day item", *rows), basket=["customer", "day"])
    assert found.baskets == bag("tea bun", "jam")


def test_a_code_shows_its_commonest_label_and_shared_labels_show_their_codes():
    assert read(SHOP).labels == {"T1": "Tea", "C1": "Coffee", "J1": "Jam (J1)", "J2": "Jam (J2)"}
    assert read(SHOP, label="none").labels["T1"] == "T1"


def test_ignoring_keeps_the_number_of_baskets():
    found = read(SHOP, ignore=["Tea"])
    assert found.baskets == bag("J1", "", "J2")
    assert "T1" not in found.labels
    with pytest.raises(InputError, match="Did you mean 'Coffee'"):
        read(SHOP, ignore=["cofee"])


def test_items_are_numbered_from_the_commonest_and_found_by_code_or_label(executor):
    items = encode_baskets(executor, opened(executor, SHOP)).items
    assert [find_item(executor, items, name) for name in ("T1", "Tea", "C1", "J2")] == [1, 1, 2, 4]


def test_a_return_cancels_its_item_and_not_its_category():
    assert read(SHOP, category="aisle").baskets == bag("drinks spreads", "drinks", "drinks spreads")


def test_categories_from_a_mapping(tmp_path):
    mapping = write(tmp_path, "sku,family\nJ1,jam\nJ2,jam\nC1,hot\n")
    assert read(SHOP, category_map=mapping).baskets == bag("T1 jam", "T1", "T1 jam")
    assert read([["J1", "J2", "x"], []], category_map=mapping).baskets == bag("jam x", "")


def test_where_compares_the_text_of_a_file_as_numbers(tmp_path):
    path = write(tmp_path, "order,item,price,city\n1,tea,10, Oslo\n1,jam,9,Oslo\n2,egg,2,Rome\n")
    assert read(path, where="price > 8 and city = 'Oslo'").baskets == bag("tea jam")
    for where, cause in [
        ("cost > 1", "cost"),
        ("price >", "not valid"),
        ("price > 99", "passes --where"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(path, where=where)


def test_lines_carry_their_value_net_of_returns(executor):
    rows = executor.fetch_rows(build_basket_items(opened(executor, SHOP, value="unit_price")))
    expected = [(1, "J1", 3.0), (1, "T1", 3.0), (2, "T1", 1.5), (3, "J2", 8.0), (3, "T1", 1.5)]
    assert sorted(rows) == expected


def test_groups_and_keys(executor):
    source = opened(executor, SHOP)
    encoded = encode_baskets(executor, source, group="STORE", keyed=True)
    rows = executor.fetch_rows(
        build_select("SELECT basket, grp FROM $rows ORDER BY basket", rows=encoded.baskets)
    )
    assert rows == [("1", "north"), ("2", "south"), ("3", "south")]
    encoded = encode_baskets(executor, source, group="store")
    assert named_baskets(executor, encoded) == bag("T1 J1", "T1", "T1 J2")
    with pytest.raises(InputError, match="different values of 'aisle'"):
        encode_baskets(executor, source, group="aisle")


def test_awkward_names_stay_text():
    items = ["'; DROP TABLE items; --", '"', "<b>", "=1+1", "a\x1b[0mb", "$rows", "é", "É", "a\\"]
    data = pa.table({'a"; --': [1] * len(items), "$item's": items})
    assert read(data, basket='a"; --', item="$item's").baskets == bag(items)
    assert read(data, basket='a"; --', item="$item's", ignore=items[:2]).baskets == bag(items[2:])


def test_whole_codes_in_a_float_column():
    assert read(frame("order item", (1, 7.0), (1, 1.5), (1, float("nan")))).baskets == bag("7 1.5")
