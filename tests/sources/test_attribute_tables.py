import random

import pyarrow as pa
import pytest
from reading import bag, frame, read, write

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets

AGES = pa.table({"age": [20 + n % 40 for n in range(200)], "member": [True, False] * 100})


@pytest.mark.parametrize(
    ("yes", "no"),
    [(True, False), (1, 0), (1.0, 0.0), ("T", "F"), ("Yes", " no"), ("y", "N"), ("WAHR", "FALSCH")],
)
def test_spellings_of_booleans(yes, no):
    assert read(frame("a b", (yes, no), (yes, yes), (no, no))).baskets == bag("a", "a b", "")


def test_letters_that_are_codes_are_not_booleans():
    found = read(frame("sex odor", ("F", "n"), ("M", "f")))
    assert found.baskets == bag("sex=F odor=n", "sex=M odor=f")


def test_unknown_is_not_absent(tmp_path):
    path = write(tmp_path, "algebra,calculus\n" + "no,\n" * 6 + "no,no\n" * 2 + "no,yes\n" * 2)
    assert read(path).baskets == bag(*[["calculus is unknown"]] * 6, "", "", "calculus", "calculus")
    assert read(path, blank="absent").baskets == bag(*[""] * 8, "calculus", "calculus")


def test_items_know_their_column_and_its_marker():
    data = frame("a colour", (True, "red"), (None, "red"), (True, "blue"))
    with Executor() as executor:
        encoded = encode_baskets(
            executor, open_source(executor, data, SourceOptions(blank="unknown")), keyed=True
        )
        assert executor.fetch_rows(
            build_select("SELECT item, attribute, kind, unknown_id FROM $rows", rows=encoded.items)
        ) == [
            ("a", "a", "flag", 3),
            ("colour=red", "colour", "value", None),
            ("a is unknown", "a", "unknown", 3),
            ("colour=blue", "colour", "value", None),
        ]
        assert executor.fetch_rows(
            build_select("SELECT basket FROM $rows", rows=encoded.baskets)
        ) == [("1",), ("2",), ("3",)]


def test_the_words_for_missing_can_be_chosen():
    data = frame("region paid", ("NA", True), ("EU", True), ("?", True))
    assert read(data).count("region is unknown") == 2
    assert "'NA'" in read(data).notes
    assert read(data, missing="?").count("region=NA") == 1


def test_numbers_are_cut_into_even_ranges():
    found = read(AGES)
    assert [found.count(r) for r in ("age<30", "30≤age<40", "40≤age<50", "age≥50")] == [50] * 4
    assert found.source.options.cut == ("age=30,40,50",)
    assert read(AGES, bins=2).count("age<40") == 100
    assert read(AGES, cut={"age": [21]}).count("age≥21") == 195
    with pytest.raises(InputError, match="--cut age=30,50"):
        read(AGES, cut="age=old")


def test_an_outlier_or_a_common_value_does_not_spoil_the_ranges():
    rng = random.Random(1)
    spend = [rng.uniform(1, 100) for _ in range(5000)] + [1e12, float("nan"), float("inf")]
    refund = [0.0] * 4900 + [rng.uniform(5, 50) for _ in range(103)]
    found = read(pa.table({"spend": spend, "refund": refund}))
    sizes = sorted(found.count(item) for item in found.labels if "spend" in item)
    assert sizes[:2] == [1, 1]
    assert all(1000 < size < 1500 for size in sizes[2:])
    assert sorted(found.count(item) for item in found.labels if "refund" in item) == [103, 4900]


def test_decimal_commas_and_thousands(tmp_path):
    amounts = [f"{n * 130.25:,.2f}" for n in range(1, 41)]
    english = "total;ok\n" + "".join(f"{amount};y\n" for amount in amounts)
    german = english.translate(str.maketrans(",.", ".,"))
    expected = read(pa.table({"total": [n * 130.25 for n in range(1, 41)], "ok": [True] * 40}))
    assert read(write(tmp_path, english)).baskets == expected.baskets
    assert read(write(tmp_path, german)).baskets == expected.baskets


def test_identifiers_are_left_out_unless_asked_for():
    rows = [(7 * n, n, f"p{n}@example.org", n % 2 == 0, n % 3) for n in range(30)]
    data = frame("card_id n email paid rating", *rows)
    found = read(data)
    assert set(found.labels) == {"paid", "rating=0", "rating=1", "rating=2"}
    assert "identifiers: card_id, n, email" in found.notes
    assert read(data, columns="email, PAID").count("email=p0@example.org", "paid") == 1


def test_a_column_with_too_many_values_is_left_out_with_a_note():
    data = pa.table({"town": [f"t{n // 5}" for n in range(6000)], "paid": [True] * 6000})
    found = read(data, layout="columns")
    assert set(found.labels) == {"paid"}
    assert "Left out town" in found.notes


def test_a_matrix_of_quantities():
    data = frame("tea jam egg", (5, 2, 0), (1, 0, 0), (0, 0, 3))
    with pytest.raises(InputError, match=r"--counts.*--no-counts"):
        read(data)
    assert read(data, counts=False).count("tea=5", "egg=0") == 1
    assert read(data, counts=True).baskets == bag("tea jam", "tea", "egg")


def test_ignoring_a_value_a_flag_or_a_whole_column():
    data = frame("a colour size", (True, "red", "S"), (None, "blue", None))
    found = read(data, ignore=["size", "colour=red", "a"])
    assert found.baskets == bag("", "colour=blue")


def test_a_wide_table_with_numbers_for_names(tmp_path):
    names = [str(5000 + n) for n in range(300)]
    rows = [",".join(str(int(n % 5 == row)) for n in range(300)) for row in range(5)]
    found = read(write(tmp_path, "\n".join([",".join(names), *rows])))
    assert found.baskets == bag(*(names[row::5] for row in range(5)))


def test_awkward_column_names_stay_text():
    data = pa.table({'a"; --': [True, False], "weight": ["it's", "<b>"], "c0": [False, True]})
    assert read(data).baskets == bag(['a"; --', "weight=it's"], ["weight=<b>", "c0"])
