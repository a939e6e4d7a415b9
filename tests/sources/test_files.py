import gzip
import io
import json
import subprocess
import sys
from itertools import permutations

import pyarrow.parquet as pq
import pytest
import xlsxwriter
from reading import bag, frame, read, write

from sqlmine.errors import InputError

SAMPLES = {
    "lines": (
        "order,item,qty\n1,tea,1\n1,crème,2\n2,tea,1\n3,whole milk,1\n3,tea,4\n",
        bag("tea crème", "tea", ["whole milk", "tea"]),
    ),
    "baskets": (
        "tea,crème\ntea\ntea,crème,whole milk\n",
        bag("tea crème", "tea", ["tea", "crème", "whole milk"]),
    ),
    "columns": (
        "paid,city,new\nyes,Málaga,no\nno,Oslo,no\nyes,Oslo,yes\n",
        bag("paid city=Málaga", "city=Oslo", "paid city=Oslo new"),
    ),
}
VARIANTS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "declared separator": lambda text: "sep=;\n" + text.replace(",", ";"),
    "quoted": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"')[:-1],
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 2),
    "no last line end": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n,,\n  \n"),
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "trailing separators": lambda text: text.replace("\n", ",\n"),
    "title": lambda text: "Sales, March\n\n" + text,
    "comment": lambda text: "# exported on Monday\n" + text,
    "markdown fence": lambda text: f"```csv\n{text}```\n",
}
ROWS = [("order", "item"), (1, "tea"), (1, "007"), (2, "tea"), (2, 7)]
BASKETS = bag("tea 007", "tea 7")


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("layout", SAMPLES)
def test_a_variant_gives_the_clean_baskets(tmp_path, layout, variant):
    text, baskets = SAMPLES[layout]
    assert read(write(tmp_path, VARIANTS[variant](text))).baskets == baskets


def test_ragged_rows(tmp_path):
    found = read(write(tmp_path, "tea,jam\ntea\ntea,jam,egg\n"))
    assert found.baskets == bag("tea jam", "tea", "tea jam egg")
    assert set(found.labels) == {"tea", "jam", "egg"}


def test_quotes_in_a_list_of_items(tmp_path):
    found = read(write(tmp_path, 'tea,"cheese, grated"\ntea\n"a ""b""",12" pizza,tea\n'))
    assert found.baskets == bag(["tea", "cheese, grated"], "tea", ['a "b"', '12" pizza', "tea"])


def test_fimi_text(tmp_path):
    found = read(write(tmp_path, "1 2  3 \n\n02\t3\n1 3\n", "input.dat"))
    assert found.baskets == bag("1 2 3", "02 3", "1 3")


def test_a_quoted_line_break_and_a_repeated_header(tmp_path):
    text = 'order,item,note\n1,tea,"a\nb"\norder,item,note\n1,jam,\n'
    assert read(write(tmp_path, text)).baskets == bag("tea jam")


def test_options_override_what_is_inferred(tmp_path):
    path = write(tmp_path, "x\ny\na:b\n1:чай\n1:jam\n".encode("koi8-r"))
    options = {"encoding": "koi8-r", "separator": ":", "skip": 2, "basket": "a", "item": "b"}
    assert read(path, **options).baskets == bag("чай jam")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        (b"order,item\n", "no rows"),
        (b"order,item\n1,tea\n1,cheese, grated\n2,jam\n", "Line: 3.*Quote any value"),
        (b'order,item\n1,tea\n1,"jam\n2,jam\n', "Close the quote"),
        ("order,item\n1,thé\n".encode() + b"1,tea\n" * 200_000 + b"2,caf\xe9\n", "--encoding"),
        (gzip.compress(b"order,item\n1,tea\n")[:-9], "Cannot read"),
        (b"PAR1 cut short", "Cannot read"),
        (b"PK\x03\x04 cut short", "as a spreadsheet"),
        (b'{"order": 1, "item": "tea"}\n{"order": ', "Cannot read"),
        (b"@relation r\n@attribute a {x}\n@data\ny\n", "as ARFF"),
        (bytes(range(256)) * 4, "not .*text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path, content))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read(tmp_path / "absent.csv")


def test_json_lines_with_items_of_mixed_types(tmp_path):
    records = "\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:])
    assert read(write(tmp_path, records, "input.jsonl")).baskets == BASKETS
    assert read(write(tmp_path, '["tea", "007"]\n["tea", 7]\n', "input.jsonl")).baskets == BASKETS


def test_a_spreadsheet_with_a_title_and_several_sheets(tmp_path):
    def book(*titles):
        with xlsxwriter.Workbook(tmp_path / "input.xlsx") as workbook:
            workbook.add_worksheet("About").write(0, 0, "Notes")
            for title in titles:
                sheet = workbook.add_worksheet(title)
                for at, row in enumerate([("Sales",), (), *ROWS]):
                    sheet.write_row(at + 1, 1, row)
        return tmp_path / "input.xlsx"

    assert read(book("March")).baskets == BASKETS
    assert read(book("March", "April"), sheet="April").baskets == BASKETS
    with pytest.raises(InputError, match=r"March, April.*--sheet"):
        read(book("March", "April"))


def test_dense_and_sparse_arff(tmp_path):
    head = "% a note\n@RELATION r\n@attribute 'a b' {no,yes}\n@attribute c {'x, y',z}\n@data\n"
    found = read(write(tmp_path, head + "yes,'x, y'\n?,z\n{1 z}\n", "input.arff"))
    assert found.baskets == bag(["a b", "c=x, y"], ["a b is unknown", "c=z"], "c=z")


def test_patterns_match_columns_by_name(tmp_path):
    pq.write_table(frame("order item", (1, "tea"), (1, "007")), tmp_path / "a.parquet")
    pq.write_table(frame("item order", ("tea", 2), ("7", 2)), tmp_path / "b[1].parquet")
    write(tmp_path, "order,item\n1,tea\n1,007\n", "a.csv")
    write(tmp_path, "Item;Order\ntea;2\n7;2\n", "b.csv")
    for source in (tmp_path / "*.parquet", tmp_path, tmp_path / "*.csv"):
        assert read(source).baskets == BASKETS
    assert read(tmp_path / "b[1].parquet").baskets == bag("tea 7")
    write(tmp_path, "order,sku\n3,tea\n", "c.csv")
    with pytest.raises(InputError, match="different columns"):
        read(tmp_path / "*.csv")


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"tea 007\ntea 7\n")))
    found = read("-")
    assert found.baskets == BASKETS
    assert not found.source.rereadable


def test_reading_text_imports_no_array_library(tmp_path):
    paths = [write(tmp_path, text, f"{layout}.csv") for layout, (text, _) in SAMPLES.items()]
    script = """
import sys
from sqlmine.transactions.encoding import encode_baskets
from sqlmine.engines.executor import Executor
from sqlmine.readers.options import SourceOptions
from sqlmine.inference.opening import open_source
with Executor() as executor:
    for path in sys.argv[1:]:
        encode_baskets(executor, open_source(executor, path, SourceOptions()))
print(sorted({"numpy", "pandas", "pyarrow"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script, *paths], text=True) == "[]\n"


@pytest.mark.parametrize("footer", ["Total,2,1\n", "\nExported by the till\n", "  \n"])
@pytest.mark.parametrize("rows", [3, 30_000])
def test_a_footer_is_no_basket(tmp_path, footer, rows):
    found = read(write(tmp_path, "city,a,b\n" + "Oslo,1,0\n" * rows + footer))
    assert found.baskets == {frozenset({"city=Oslo", "a"}): rows}


def test_units_under_the_header_are_no_basket(tmp_path):
    found = read(write(tmp_path, "city,size\n,(kg)\n" + "Oslo,1\nBern,2\n" * 2))
    assert found.baskets == bag(*["city=Oslo size=1", "city=Bern size=2"] * 2)
    bracketed = read(write(tmp_path, "city,size\n" + "(none),[1-2]\nBern,[3-4]\n" * 2))
    assert bracketed.count("city=(none)") == 2


@pytest.mark.parametrize("lookalike", ["cre\u0300me pot", "crème\u00a0pot", "crème  pot"])
@pytest.mark.parametrize(
    ("text", "item"),
    [
        ("order,item\n1,{0}\n1,tea\n2,{1}\n3,{1}\n", "{}"),
        ("{0},tea\n{1}\n{1}\n", "{}"),
        ("dish,paid\n{0},yes\n{1},no\n{1},yes\n", "dish={}"),
    ],
)
def test_spellings_that_look_the_same_are_one_item(tmp_path, text, item, lookalike):
    for rare, usual in permutations((lookalike, "crème pot")):
        assert read(write(tmp_path, text.format(rare, usual))).count(item.format(usual)) == 3


def test_items_that_differ_slightly_stay_apart_with_a_note(tmp_path):
    found = read(write(tmp_path, "order,item\n1,Tea\n1,jam\n2,tea\n"))
    assert found.baskets == bag("Tea jam", "tea")
    assert "'Tea' and 'tea'" in found.notes
    table = write(tmp_path, "city,paid\nOslo,yes\nOslo.,no\nOslo,no\n")
    assert "'city=Oslo' and 'city=Oslo.'" in read(table).notes


def test_json_text_is_never_a_date(tmp_path):
    text = '{"order": 1, "item": "10-11-12"}\n{"order": 1, "item": "10-11-13"}\n'
    assert read(write(tmp_path, text, "input.jsonl")).baskets == bag("10-11-12 10-11-13")


def test_group_titles_above_the_header_and_short_rows_below(tmp_path):
    text = "Who,,Bought,\ncity,kind,tea,jam\n" + "Oslo,shop,1,0\n" * 3
    assert read(write(tmp_path, text)).count("city=Oslo", "tea") == 3
    assert read(write(tmp_path, "tea,jam\n1,1\n1\n0\n")).count("jam is unknown") == 2


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
@pytest.mark.parametrize("item", ["£5 voucher", "café", "chef’s tea"])
# The character is in the first block that is read, or in a later one.
@pytest.mark.parametrize("padding", [10_920, 200_000])
def test_the_first_accent_may_come_late(tmp_path, encoding, item, padding):
    text = "order,item\n" + "1,tea\n" * padding + f"222,{item}\n" + "3,tea\n" * 50_000
    assert read(write(tmp_path, text.encode(encoding))).baskets == bag("tea", [item], "tea")
