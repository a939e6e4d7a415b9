"""Inferred roles and values are validated: a source is read rightly, or refused with a remedy."""

import random
import re
import shlex
from collections import Counter
from datetime import date, timedelta

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import bag, frame, read, write

from sqlmine.engines.executor import Executor
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import compute_fingerprint, matches_fingerprint
from sqlmine.transactions.raw_lines import build_basket_items

CODES = [str(code) for code in range(101, 113)]
SWITCHES = ("fill-down", "counts")


def read_following_advice(source):
    """Reads `source`. If it is refused, reads it with the first options that the message gives."""
    try:
        return read(source)
    except InputError as error:
        advice = re.search(r"[Gg]ive (--.*?)(?: if | for | to | \(or|\. |\.$)", str(error))[1]
    words, options = iter(shlex.split(advice)), {}
    for word in words:
        name = word.removeprefix("--")
        value = name in SWITCHES or next(words)
        options[name.replace("-", "_")] = (
            [*options.get(name, ()), value] if name == "basket" else value
        )
    return read(source, **options)


@pytest.fixture
def cases(public_data):
    return public_data.parent / "cases"


@pytest.mark.parametrize(
    "fault", ["line_numbers", "receipts_per_store", "na_padding", "key_on_first_line"]
)
def test_faulty_exports_equal_the_clean_file(cases, fault):
    result = read_following_advice(cases / f"tea_jam_{fault}.csv")
    assert result.baskets == read(cases / "tea_jam.csv").baskets
    assert (result.baskets.total(), result.count("tea", "jam")) == (2000, 275)


def test_float_codes_equal_integer_codes(cases):
    result = read(cases / "tea_jam_float_codes.csv")
    assert len(result.labels) == 42
    assert all(map(str.isdecimal, result.labels))


@pytest.mark.parametrize(
    "name", ["key_spans_dates", "braces", "pivot_blanks", "multi_select", "no_item_column"]
)
def test_advice_gives_the_base_counts(cases, name):
    result = read_following_advice(cases / f"{name}.csv")
    assert (result.baskets.total(), len(result.labels)) == (200, 8)
    assert [result.count("plum"), result.count("kale"), result.count("plum", "kale")] == [
        57,
        56,
        44,
    ]


def test_blank_checkmarks_are_absences(cases):
    result = read(cases / "checkmarks.csv")
    assert result.baskets == read(cases / "checkmarks_as_digits.csv").baskets
    assert result.baskets.total() == 3000


def test_numbered_code_columns_are_not_cut_into_ranges(cases):
    assert read_following_advice(cases / "dx_columns.csv").count("7011", "7022") == 44


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("excel_sci_keys", r"rounded the basket key '1.23457E\+11'"),
        ("flag_one_typo", "'tea' holds '2' in data row 13.*--missing 2"),
        ("passengers", "--item (?!PassengerId|Ticket).*--layout columns"),
    ],
)
def test_refusals_name_the_cause(cases, name, message):
    with pytest.raises(InputError, match=message):
        read(cases / f"{name}.csv")


def test_a_stray_flag_can_be_unknown_or_a_category(cases):
    path = cases / "flag_one_typo.csv"
    assert read(path, missing="2").count("tea is unknown") == 1
    assert read(path, columns="tea,jam,bun").count("tea=2") == 1


def test_numbers_are_read_by_the_whole_column(cases):
    assert read(cases / "attr_de_thousands.csv", cut="income=1000").count("income≥1000") == 8
    late = read(cases / "late_decimal.csv", cut="weight=20.5,20.6")
    assert late.count("20.5≤weight<20.6") > 0 == late.count("weight≥20.6")


def test_a_lone_letter_is_a_value(cases):
    assert set(read(cases / "attr_sex_f.csv").labels) == {"sex=F", "size", "state=ON"}
    assert read(frame("a b", ("F", "T"), ("F", "F"))).baskets == bag("b", "")


def test_a_placeholder_is_mined_with_a_note(cases):
    result = read(cases / "none_item.csv")
    assert result.count("NONE") == 20
    assert "--ignore NONE" in result.notes


def build_lines(baskets, columns, build_row):
    rows = [
        build_row(order, line, item)
        for order, basket in enumerate(baskets)
        for line, item in enumerate(basket)
    ]
    return pd.DataFrame(rows, columns=columns.split())


def build_spread(baskets, prefix, dtype=None):
    return (
        pd.DataFrame([dict(enumerate(basket)) for basket in baskets])
        .astype(dtype or "object")
        .rename(columns=lambda n: f"{prefix}{n + 1}")
    )


def build_pivot(baskets, cell, blank):
    rows = [[cell(basket) if code in basket else blank for code in CODES] for basket in baskets]
    return pd.DataFrame(rows, columns=CODES).rename_axis("order_id").reset_index()


def format_day(order, line):
    return f"{date(2024, 1, 1) + timedelta(order // 10):%d.%m.%Y} 10:{line:02}"


FORMS = {
    "lines": lambda b: build_lines(b, "order_id sku", lambda o, n, i: (o, i)),
    "shuffled": lambda b: FORMS["lines"](b).sample(frac=1, random_state=0),
    "line_numbers": lambda b: build_lines(
        b, "order_id item_no thing", lambda o, n, i: (o, n + 1, i)
    ),
    "line_numbers_by_ten": lambda b: build_lines(
        b, "order_id item_no sku", lambda o, n, i: (o, 10 * n + 10, i)
    ),
    "restart_by_store": lambda b: build_lines(
        b, "store receipt_no sku", lambda o, n, i: (o % 3, o // 3, i)
    ),
    "restart_by_day": lambda b: build_lines(
        b, "sold_time receipt_no sku", lambda o, n, i: (format_day(o, n), o % 10, i)
    ),
    "restart_by_customer": lambda b: build_lines(
        b, "customer_id order_no sku", lambda o, n, i: (o // 3, o % 3, i)
    ),
    "key_on_first_line": lambda b: build_lines(
        b, "order_id sku", lambda o, n, i: (None if n else o, i)
    ),
    "float_keys_and_codes": lambda b: build_lines(
        b, "order_id sku", lambda o, n, i: (f"{o}.0", f"{i}.0") if n % 2 else (str(o), i)
    ),
    "missing_words": lambda b: FORMS["lines"]([[*basket, "N/A", "null"] for basket in b]),
    "padded": lambda b: build_spread(b, "Item ").fillna("NA"),
    "padded_floats": lambda b: build_spread(b, "Item ", float).astype({"Item 1": int}),
    "numbered_codes": lambda b: build_spread(b, "DX"),
    "joined": lambda b: pd.DataFrame({"order_id": range(len(b)), "items": map("|".join, b)}),
    "braced": lambda b: pd.DataFrame({"items": ["{" + ",".join(each) + "}" for each in b]}),
    "multiple_choice": lambda b: pd.DataFrame(
        {"region": "north", "age": "old", "bought": [";".join(each) for each in b]}
    ),
    "checkmarks": lambda b: build_pivot(b, lambda _: "x", None),
    "quantities": lambda b: build_pivot(b, len, 0),
    "quantities_or_blank": lambda b: build_pivot(b, len, None),
}


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_baskets(tmp_path, form, suffix):
    generator = random.Random(f"{form} {suffix}")
    baskets = [generator.sample(CODES, generator.randint(1, 5)) for _ in range(150)]
    path = tmp_path / f"input.{suffix}"
    getattr(FORMS[form](baskets), f"to_{suffix}")(path, index=False)
    assert read_following_advice(path).baskets == bag(*baskets)


def test_a_given_role_stands():
    restarting = FORMS["restart_by_store"]([["a", "b"]] * 30)
    assert read(restarting, basket="receipt_no").baskets.total() == 10
    numbered = FORMS["line_numbers"]([["a", "b"]] * 30)
    assert read(numbered, item="item_no").count("1", "2") == 30


def test_keys_that_restart_late_in_a_large_source_are_refused():
    orders = [order for order in range(40_000) for _ in range(2)]
    table = {"store": [n // 30_000 for n in orders], "receipt_no": [n % 30_000 for n in orders]}
    with pytest.raises(InputError, match="--basket store --basket receipt_no"):
        read(pa.table(table | {"sku": ["tea", "jam"] * 40_000}))


def test_a_code_must_determine_its_label():
    rows = [(n // 2, f"c{n % 2}", f"p{n % 7}") for n in range(70)]
    assert len(read_following_advice(frame("order_id item_code product", *rows)).labels) == 7


def test_a_stray_value_or_a_range_makes_no_key():
    rows = [(f"c{n % 4}", n % 3, n % 2 if n else 7, n % 5) for n in range(40)]
    assert read(frame("city paid member size", *rows)).source.layout == "columns"
    rows = [(f"({n % 4}0, {n % 4 + 1}0]", f"2025-0{n % 3 + 1}") for n in range(40)]
    assert read(frame("age month", *rows)).source.layout == "columns"


def test_missing_words_can_be_overridden():
    data = frame("order item", (1, "NA"), (1, "tea"), (1, "none given"), (2, "?"))
    assert read(data).baskets == bag(["tea", "none given"])
    assert read(data, missing="None given").baskets == bag("NA tea", "?")


def test_analysis_reads_lines_as_a_run_does(tmp_path):
    path = write(tmp_path, "order,item\n1,tea\n,NA\n,jam\n2.0,bun\n")
    with Executor(threads=1) as executor:
        source = open_source(executor, path, SourceOptions.parse(basket="order", fill_down=True))
        rows = executor.fetch_rows(build_basket_items(source))
    assert sorted(row[:2] for row in rows) == [("1", "jam"), ("1", "tea"), ("2", "bun")]


def test_a_float_suffix_is_dropped_only_where_both_forms_occur(tmp_path):
    path = write(tmp_path, "order,item\n1,1.0\n1,1.1\n1,1.10\n")
    assert read(path).baskets == bag("1.0 1.1 1.10")
    path = write(tmp_path, "order,item,qty\n1,7,1\n1,7.0,-1\n1,8.0,1\n1,1.10,1\n2,7.0,1\n")
    assert read(path).baskets == bag("8 1.10", "7")
    assert read(frame("zone paid", ("7", True), ("7.0", True))).count("zone=7") == 2


def test_nan_among_parquet_codes_is_missing(tmp_path):
    path, nan = tmp_path / "input.parquet", float("nan")
    pq.write_table(pa.table({"order": [1.0, 1.0, 1.0, nan], "sku": [7.0, nan, 8.0, 9.0]}), path)
    assert read(path).baskets == bag("7 8")
    assert read(pa.table({"items": [[7.0, nan, 8.5]]})).baskets == bag("7 8.5")


def test_an_ambiguous_number_is_refused(tmp_path):
    path = write(tmp_path, "paid;total\n" + "".join(f"y;{n}.250\n" for n in range(1, 21)))
    with pytest.raises(InputError, match=r"'total'.*--decimal '.'.*--decimal ','"):
        read(path)
    assert read(path, decimal=",", cut="total=10000").count("total<10000") == 9


PRICED = """order;item;price;cost;sold_on;due
1;tea;2,50;10;31.01.2024 18:30;2024-02-01
2;jam;12;9,5;01.02.2024 09:00;2024-01-15
3;bun;1.200;7;15.12.2023 23:59;2023-12-20
"""


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("price > 5", "jam bun"),
        ("price > 100", "bun"),
        ("price < '10'", "tea"),
        ("price > cost", "jam bun"),
        ("coalesce(price, 0) - cost between 2 and 3", "jam"),
        ("sold_on >= '2024-01-01'", "tea jam"),
        ("sold_on < date '2024-01-31' + interval 19 hour", "tea bun"),
        ("sold_on between '20.12.2023' and '2024-01-31 19:00'", "tea"),
        ("sold_on > due", "jam"),
        ("year(sold_on) = 2023", "bun"),
        ("due - sold_on > 2", "bun"),
        ("due >= '2024-02'", "tea"),
        ("item > 'k' or item in ('bun')", "tea bun"),
    ],
)
def test_where_compares_numbers_and_dates(tmp_path, where, expected):
    result = read(write(tmp_path, PRICED), where=where, layout="lines")
    assert result.baskets == Counter(frozenset([item]) for item in expected.split())


def test_where_refuses_ambiguous_dates(tmp_path):
    path = write(tmp_path, "order,item,day\n1,tea,01/02/2024\n2,jam,02/01/2024\n")
    with pytest.raises(InputError, match="--date-format m-d-y or --date-format d-m-y"):
        read(path, where="day < '2024-02-01'")
    assert read(path, where="day < '2024-02-01'", date_format="d-m-y").baskets == bag("jam")


def test_where_refuses_to_order_unparsed_dates(tmp_path):
    path = write(tmp_path, "order,item,day\n1,tea,9 Jan 2024\n2,jam,10 Jan 2024\n")
    with pytest.raises(InputError, match="strptime"):
        read(path, where="day > '2024-01-09'")
    assert read(path, where="strptime(day, '%d %b %Y') > '2024-01-09'").baskets == bag("jam")


def test_the_fingerprint_covers_the_category_map(tmp_path):
    path = write(tmp_path, "order,item\n1,tea\n1,jam\n")
    with Executor(threads=1) as executor:

        def open_with(category):
            mapping = write(tmp_path, f"item,kind\ntea,{category}\n", f"{category}.csv")
            return open_source(executor, path, SourceOptions.parse(category_map=mapping))

        stored = compute_fingerprint(executor, open_with("drink"))
        assert matches_fingerprint(executor, open_with("drink"), stored)
        assert not matches_fingerprint(executor, open_with("leaf"), stored)
        # Format 1 stored the checksum of the lines alone.
        lines_only = compute_fingerprint(executor, open_source(executor, path, SourceOptions()))
        assert matches_fingerprint(executor, open_with("drink"), lines_only)
