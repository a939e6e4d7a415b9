import pytest
from reading import bag, frame, read, write

from sqlmine.errors import InputError
from sqlmine.readers.options import SourceOptions

TWO = bag("tea jam", "tea")


@pytest.mark.parametrize(
    "header",
    ["order_id,sku", "InvoiceNo,StockCode", "Transaction,Item", "l_orderkey,l_partkey", "id,item",
     "TID,thing", "user,movie", "ORDER NUMBER,Product Name", "student_id,course"],
)  # fmt: skip
def test_usual_names(tmp_path, header):
    assert read(write(tmp_path, f"{header}\n1,tea\n1,jam\n2,tea\n")).baskets == TWO


@pytest.mark.parametrize("text", ["1,tea\n1,jam\n2,tea\n", "1,tea,5\n1,jam,2\n2,tea,1\n2,egg,0\n"])
def test_lines_without_a_header(tmp_path, text):
    assert read(write(tmp_path, text)).baskets == TWO


def test_orders_beat_customers_and_codes_beat_names():
    data = frame("customer_id product_name order_id product_id", (1, "Tea", 1, 7), (1, "Jam", 1, 8))
    found = read(data)
    assert "--basket order_id --item product_id --label product_name" in found.notes


@pytest.mark.parametrize(
    ("columns", "advice"),
    [
        ("order_id invoice_no item", "--basket order_id or --basket invoice_no"),
        ("order_id sku product_id", "--item sku or --item product_id"),
        ("member_number date item", "--basket member_number --basket date"),
        ("order_id colour thing", "--basket order_id --item thing.*--layout columns"),
        ("kvitto butik vara", "--basket kvitto.*--layout columns"),
    ],
)
def test_two_readings_stop_the_run(columns, advice):
    rows = [(n // 3, f"x{n % 2}", f"y{n % 5}") for n in range(30)]
    with pytest.raises(InputError, match=advice):
        read(frame(columns, *rows))


@pytest.mark.parametrize(
    "text",
    [
        "Item 1,Item 2\ntea,jam\ntea\n",
        "order,item1,item2\n1,tea,jam\n2,tea,\n",
        "tea,jam,\ntea,,\n",
        "items\ntea,jam\ntea\n",
    ],
)
def test_items_spread_over_columns(tmp_path, text):
    assert read(write(tmp_path, text)).baskets == TWO


def test_lines_that_start_with_a_key(tmp_path):
    found = read(write(tmp_path, "1,tea,jam\n2,tea\n3,egg,tea,bun\n"))
    assert found.baskets == bag("tea jam", "tea", "egg tea bun")


def test_a_list_column_counts_empty_baskets_and_not_unknown_ones():
    found = read(frame("id items", (1, [7, 8, None, 7]), (2, []), (3, None)))
    assert found.baskets == bag("7 8", "")
    assert (found.report["lines_without_basket"], found.report["repeated_lines"]) == (1, 1)


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"item": "itme"}, "Did you mean 'item'"),
        ({"layout": "columns", "quantity": "qty"}, "--quantity does not apply"),
        ({"basket": "item", "item": "item"}, "Give --item"),
        ({"table": "t"}, "choose from a database"),
    ],
)
def test_options_that_do_not_fit(options, advice):
    with pytest.raises(InputError, match=advice):
        read(frame("order item qty", (1, "tea", 1)), **options)


@pytest.mark.parametrize(
    "options",
    [{"layout": "wide"}, {"bins": 1}, {"skip": -1}, {"separator": "::"}, {"split": ""},
     {"table": "a", "query": "select 1"}],
)  # fmt: skip
def test_bad_options_name_themselves(options):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        SourceOptions.parse(**options)


@pytest.mark.parametrize(
    ("name", "layout", "baskets", "items"),
    [
        ("online_retail.parquet", "lines", 20_728, 3941),
        ("groceries.csv", "baskets", 9835, 169),
        ("markbask.txt", "baskets", 1000, 15),
        ("retail.dat", "baskets", 88_162, 16_470),
        ("T10I4D100K.dat", "baskets", 100_000, 870),
        ("chess.dat", "baskets", 3196, 75),
        ("mushroom.dat", "baskets", 8124, 119),
        ("baskets1n.csv", "columns", 1000, 29),
        ("vote.arff", "columns", 435, 18),
        ("adult.data", "columns", 32_561, 117),
    ],
)
def test_public_data_needs_no_options(public_data, name, layout, baskets, items):
    found = read(public_data / name)
    assert (found.source.layout, found.report["baskets"]) == (layout, baskets)
    assert found.report["items"] == items


def test_the_table_and_the_text_of_the_same_baskets_agree(public_data):
    table, text = read(public_data / "baskets1n.csv"), read(public_data / "markbask.txt")
    assert table.count("sex=M", "beer", "frozenmeal") == text.count("Male", "beer", "frozenmeal")
    assert table.count("homeown", "fish") == text.count("Homeowner", "fish")


def test_a_key_that_never_repeats_makes_an_attribute_table():
    rows = [(n, ["maths", "art"][n % 2], "yes", f"c{n % 3}") for n in range(30)]
    found = read(frame("student_id course passed campus", *rows))
    assert found.count("course=art", "passed") == 15


def test_flags_with_the_names_of_roles():
    assert read(frame("member book", (True, False), (True, True))).baskets == bag(
        "member", "member book"
    )


def test_unnamed_columns_of_words_stop_the_run(tmp_path):
    path = write(tmp_path, "tea,jam\ntea,egg\n")
    with pytest.raises(InputError, match=r"--layout baskets.*--layout columns.*--layout lines"):
        read(path)
    assert read(path, layout="baskets").baskets == bag("tea jam", "tea egg")
    assert read(path, layout="lines").baskets == bag("jam egg")
    assert read(path, layout="columns").count("column1=tea") == 2


def test_items_named_like_a_header(tmp_path):
    assert read(write(tmp_path, "item1,item2\nitem2\n")).baskets == bag("item1 item2", "item2")


def test_a_cell_of_items_without_a_header(tmp_path):
    path = write(tmp_path, '1,"tea,jam"\n2,"tea,egg"\n')
    with pytest.raises(InputError, match="--split ','"):
        read(path)
    assert read(path, split=",").baskets == bag("tea jam", "tea egg")


def test_lists_that_pandas_printed(tmp_path):
    path = write(tmp_path, "id,items\n1,\"['tea', 'cheese, grated']\"\n2,[]\n")
    assert read(path, split=",").baskets == bag(["tea", "cheese, grated"], "")


def test_a_filter_that_leaves_one_line_of_each_basket_keeps_the_layout():
    rows = [
        (n, item, aisle, "web") for n in range(6) for item, aisle in (("tea", "a"), ("jam", "b"))
    ]
    found = read(frame("order_id product aisle channel", *rows), where="aisle = 'a'")
    assert found.baskets == bag(*["tea"] * 6)
