"""Text as other programs write it: read correctly, or refused with advice that works."""

import re
import shlex
from collections import Counter

import pandas as pd
import pytest
import xlsxwriter
from reading import bag, read, write

from sqlmine.errors import InputError

LISTS = [["tea", "jam", "bun"], ["tea"], ["jam", "tea"], ["bun", "egg"], ["egg", "tea"]]
LINES = [(order, item) for order, items in enumerate(LISTS, 500) for item in items]
BASKETS = bag(*LISTS)


def format_lists(template="{}", separator=",", item="{}"):
    rows = (separator.join(map(item.format, items)) for items in LISTS)
    return "".join(template.format(row, n) + "\n" for n, row in enumerate(rows, 1))


def read_with_advice(path):
    """Follows the first options that the refusal names."""
    with pytest.raises(InputError) as refusal:
        read(path)
    words = shlex.split(re.search(r"Give (--.*?) if", str(refusal.value))[1])
    options = {flag[2:]: value for flag, value in zip(words[::2], words[1::2], strict=True)}
    return read(path, **{name: int(v) if name == "skip" else v for name, v in options.items()})


@pytest.fixture
def cases(public_data):
    return public_data.parent / "cases"


@pytest.mark.parametrize(
    ("name", "items"),
    [
        ("gbk.csv", ("李子", "甘蓝")),
        ("pandas_ragged.csv", ("plum", "kale")),
        ("braces.csv", ("plum", "kale")),
        ("orange_quantities.basket", ("plum", "kale")),
    ],
)
def test_case_files_give_the_reference_counts(cases, name, items):
    found = read(cases / name)
    assert (found.baskets.total(), len(found.labels)) == (200, 8)
    assert [found.count(items[0]), found.count(items[1]), found.count(*items)] == [57, 56, 44]


def test_small_case_files(cases):
    assert read(cases / "merged_key.xlsx").baskets == bag("tea jam", "tea bun")
    assert read(cases / "units_lines.csv").baskets == bag("tea jam", "tea bun", "tea")
    assert read_with_advice(cases / "title_baskets.txt").baskets.total() == 5
    expected = bag("plum kale", "plum kale soy", "kale soy", "plum kale")
    assert read(cases / "spmf_names.txt").baskets == expected
    found = read(cases / "inline_comment.arff")
    assert (found.baskets.total(), found.count("spend=big")) == (4, 2)
    with pytest.raises(InputError, match=r"Line 3 .* line 7"):
        read(cases / "inch_lead.csv")
    assert read(cases / "checkmarks.csv").baskets.total() == 3000


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "чай молоко хлеб сыр"),
        ("cp1250", "mléko čaj chléb řepa"),
        ("cp1250", "masło żurek chleb śledź"),
        ("cp1253", "γάλα ψωμί τυρί τσάι"),
        ("gbk", "牛奶 面包 鸡蛋 苹果"),
        ("shift_jis", "りんご 牛乳 パン お茶"),
        ("cp949", "우유 빵 계란 사과"),
    ],
)
def test_legacy_encodings_are_decoded_and_reported(tmp_path, encoding, words):
    items = words.split()
    text = "order,item\n" + "".join(f"{n // 4},{items[n % 4]}\n" for n in range(40))
    found = read(write(tmp_path, text.encode(encoding)))
    assert found.baskets == {frozenset(items): 10}
    assert re.match(f"Decoded as .*'({'|'.join(items)})'.*--encoding", found.notes)


@pytest.mark.parametrize("padding", [0, 200_000])
@pytest.mark.parametrize(
    "rows", ['2,"Best tea,1\n3,pizza 12",1\n', '2,"Best tea,1\n\n2,jam,1\n3,pizza 12",1\n']
)
def test_a_stray_quote_is_refused_with_its_line(tmp_path, padding, rows):
    text = "order,item,qty\n" + "1,tea,1\n" * padding + rows + "4,tea,1\n" * 5
    with pytest.raises(InputError, match=f"Line {padding + 2} .*opens a quote"):
        read(write(tmp_path, text))


def test_a_late_line_break_in_a_listed_item_is_refused(tmp_path):
    with pytest.raises(InputError, match="Line 501 "):
        read(write(tmp_path, format_lists() * 100 + 'tea,"jam\nbun"\n'))


def test_multiline_values_and_inch_marks_are_kept(tmp_path):
    text = 'order,item\n1,"Gift card\nOslo, Norway"\n1,pizza 12"\n2,pizza 12"\n'
    assert read(write(tmp_path, text)).count('pizza 12"') == 2


@pytest.mark.parametrize(
    "title", ["March sales\n", "Groceries\n", "Weekly baskets, March 2025\nStore 12\n"]
)
@pytest.mark.parametrize("separator", ",;\t")
def test_a_title_above_lists_is_refused(tmp_path, title, separator):
    path = write(tmp_path, title + format_lists(separator=separator))
    assert read_with_advice(path).baskets == BASKETS
    assert read(path, skip=0).baskets.total() == 5 + title.count("\n")


def test_a_first_basket_whose_item_recurs_after_the_sample_is_no_title(tmp_path):
    text = "whole milk\n" + format_lists() * 200 + 'tea,"whole milk"\n'
    assert read(write(tmp_path, text)).count("whole milk") == 2


@pytest.mark.parametrize("footer", ["(5 rows)", "Total: 5 baskets"])
def test_a_row_count_below_lists_is_no_basket(tmp_path, footer):
    assert read(write(tmp_path, format_lists() + footer)).baskets == BASKETS


def test_a_title_above_numeric_codes_is_refused(tmp_path):
    path = write(tmp_path, "Week 3\n1 2 3\n1 3\n2\n2 3\n", "input.dat")
    assert read_with_advice(path).baskets == bag("1 2 3", "1 3", "2", "2 3")


@pytest.mark.parametrize("repeats", [1, 200])
def test_a_remark_below_lists_is_refused(tmp_path, repeats):
    path = write(tmp_path, format_lists() * repeats + "Joe's export, 2 March\n")
    assert read_with_advice(path).baskets == bag(*LISTS * repeats)


@pytest.mark.parametrize(
    ("first", "last", "items"),
    [
        ("whole milk\n", "whole milk,jam\n", ["whole milk", "jam"]),
        ("tea\n", "tea;jam\n", ["tea", "jam"]),
        ("100\n", "100 7\n", ["100", "7"]),
    ],
)
def test_a_separator_that_first_occurs_after_the_sample_is_refused(tmp_path, first, last, items):
    found = read_with_advice(write(tmp_path, first * 40_000 + last, "input.txt"))
    assert found.baskets == bag(*[items[:1]] * 40_000, items)


@pytest.mark.parametrize(
    "part",
    [
        "\ufefforder,item\n{0},tea\n{0},jam\n",
        '\ufeff"order","item"\n{0},tea\n{0},jam\n',
        "order, item\n{0}, tea\n{0}, jam\n",
        "# store {0}\nitems\ntea,jam\n",
    ],
)
def test_concatenated_files(tmp_path, part):
    path = write(tmp_path, "".join(map(part.format, range(3))))
    layout = "baskets" if "items" in part else None
    assert read(path, layout=layout).baskets == bag(*["tea jam"] * 3)


def test_lists_that_are_longer_than_their_header(tmp_path):
    path = write(tmp_path, "Item 1,Item 2\n" + format_lists())
    with pytest.raises(InputError, match="--layout baskets"):
        read(path)
    assert read(path, layout="baskets").baskets == BASKETS


def test_subtotal_rows_are_refused(tmp_path):
    path = write(tmp_path, "city,a,b\n" + "Oslo,1,0\nBern,0,1\nTotal,1,1\n" * 3)
    assert read_with_advice(path).baskets == bag(*["city=Oslo a", "city=Bern b"] * 3)


def test_units_rows(tmp_path):
    def write_table(units, template):
        rows = "".join(template.format(*line) for line in LINES)
        return write(tmp_path, f"order,item,price\n{units}\n{rows}")

    for units in ("no.,name,EUR", ",,EUR", "#,text,€/kg", "-----,----,--"):
        assert read(write_table(units, "{},{},2\n")).baskets == BASKETS
    ambiguous = write_table("code,name,EUR", "A{},{},2\n")
    assert read_with_advice(ambiguous).baskets == BASKETS
    assert read(ambiguous, skip=0).baskets == BASKETS + bag("name")


def test_words_in_numeric_columns_that_recur_after_the_sample_are_data(tmp_path):
    text = "city,age,size\nRome,none,none\n" + "Oslo,1,2\n" * 500 + "Oslo,none,2\n"
    assert read(write(tmp_path, text)).count("city=Rome") == 1


@pytest.mark.parametrize("index", [False, True])
def test_lists_written_by_pandas(tmp_path, index):
    text = pd.DataFrame(map(pd.Series, [*LISTS, []])).to_csv(index=index)
    if not index:
        assert read(write(tmp_path, text)).baskets == BASKETS + bag("")
    assert (
        read(write(tmp_path, pd.DataFrame(map(pd.Series, LISTS)).to_csv(index=index))).baskets
        == BASKETS
    )


def test_a_numeric_table_under_column_numbers(tmp_path):
    assert read(write(tmp_path, "0,1,2\n1,0,1\n0,0,1\n")).baskets == bag("0 2", "2")
    path = write(tmp_path, "0,1,2\n5,7,9\n7,2,9\n")
    with pytest.raises(InputError, match="--header or --no-header"):
        read(path)
    assert read(path, header=True, layout="baskets").baskets == bag("5 7 9", "7 2 9")
    assert read(path, header=False, layout="baskets").baskets.total() == 3


@pytest.mark.parametrize("columns", [("order", "item"), ("id", "vara")])
def test_index_columns_written_by_pandas_and_r(tmp_path, columns):
    frame = pd.DataFrame(LINES, columns=columns, index=range(7, 7 + 3 * len(LINES), 3))
    saved_twice = pd.read_csv(write(tmp_path, frame.to_csv()))
    two_levels = frame.set_index([frame.index, frame.index * 2])
    for text in (frame.to_csv(), saved_twice.to_csv(), two_levels.to_csv(), frame.to_csv()[1:]):
        assert read(write(tmp_path, text)).baskets == BASKETS


def test_a_row_index_is_no_attribute_but_a_repeated_index_is_a_key(tmp_path):
    frame = pd.DataFrame({"city": ["Oslo", "Bern"] * 15, "paid": "yes"}, index=range(0, 90, 3))
    assert set(read(write(tmp_path, frame.to_csv())).labels) == {"city=Oslo", "city=Bern", "paid"}
    exploded = pd.Series(LISTS, name="item").explode()
    assert read(write(tmp_path, exploded.to_csv())).baskets == BASKETS


@pytest.mark.parametrize(
    "text",
    [
        format_lists("{{{}}}"),
        format_lists('"{{{}}}"'),
        "items\n" + format_lists("{{{}}}"),
        '"items"\n' + format_lists('"{{{}}}"'),
        '"","items","transactionID"\n' + format_lists('"{1}","{{{0}}}","{1}"'),
        '"items" "transactionID"\n' + format_lists('"{1}" "{{{0}}}" "{1}"'),
        "id,bought\n" + format_lists('{1},"{{{0}}}"', ", ", "'{}'"),
        format_lists('{1},"{{{0}}}"'),
        format_lists(separator=" ", item='"{}"'),
        "    items\n" + format_lists("[{1}] {{{0}}}"),
        format_lists("[{}]", ", ", "'{}'"),
        format_lists("{1}: {0}", ", "),
        "".join(f'"{order}" "{item}"\n' for order, item in LINES),
    ],
)
def test_lists_printed_by_arules_and_python(tmp_path, text):
    assert read(write(tmp_path, text, "input.txt")).baskets == BASKETS


def test_intervals_and_empty_sets_in_braces(tmp_path):
    text = 'items,transactionID\n"{age=[13,30),chef\'s tea}",1\n"{}",2\n'
    expected = bag(["age=[13,30)", "chef's tea"], "")
    assert read(write(tmp_path, text)).baskets == expected
    assert read(write(tmp_path, text), split=",").baskets == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (format_lists("{{{}}}") * 100 + "tea,jam\n", "add them around tea,jam"),
        (format_lists("{1},{{{0}}}"), "unquoted braces"),
        ("".join(f"{n},tea{',jam' * (n % 2)}\n" for n in range(500)) + "bun,tea\n", "with bun"),
        ("1 2 -1 3 -1 -2\n1 -1 -2\n", "sequence database"),
    ],
    ids=lambda value: value[-20:],
)
def test_rows_that_contradict_the_format_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("% a comment\n1 2\n#3 4\n2 3\n", ["1 2", "2 3"]),
        ("1 2:30:10 20\n2 3:9:4 5\n", ["1 2", "2 3"]),
        ("@ITEM=1=a=b, c\n1 2\n@ITEM=3=z\n2 3\n", [["a=b, c", "2"], "2 z"]),
        ("1 2\n@ITEM=1=a\n@ITEM=2=a\n", [["a (1)", "a (2)"]]),
    ],
)
def test_spmf(tmp_path, text, expected):
    assert read(write(tmp_path, text, "input.txt")).baskets == bag(*expected)


def test_orange_baskets(tmp_path):
    text = 'tea=2, jam, "cheese, grated"=0.5\ntea=10, bun=0\n'
    found = read(write(tmp_path, text, "input.basket"))
    assert found.baskets == bag(["tea", "jam", "cheese, grated"], "tea")
    unnamed = write(tmp_path, "tea=2,jam=1\njam=2\ntea=1\n")
    with pytest.raises(InputError, match=r"\*\.basket.*--layout baskets"):
        read(unnamed)
    assert read(unnamed, layout="baskets").count("tea=2") == 1


@pytest.mark.parametrize(
    ("types", "flags", "extra"),
    [
        ("d\tyes no\tc", "\tclass\ti", []),
        ("discrete\td\tc", "", ["size=7"]),
        ("d\td\tc", "\t\t", ["size=7"]),
    ],
)
def test_orange_three_line_header(tmp_path, types, flags, extra):
    text = f"city\tpaid\tsize\n{types}\n{flags}\n" + "Oslo\tyes\t7\nBern\tno\t7\n" * 2
    found = read(write(tmp_path, text, "input.tab"))
    assert found.count("city=Oslo", "paid", *extra) == found.count("city=Bern", *extra) == 2
    assert found.baskets.total() == 4
    assert bool(extra) == any("size" in item for item in found.labels)


def test_orange_weights_are_refused(tmp_path):
    path = write(tmp_path, "city\tpaid\tn\nd\td\tc\n\t\tw\nOslo\tyes\t3\nBern\tno\t1\n", "a.tab")
    with pytest.raises(InputError, match="--columns city,paid"):
        read(path)
    assert read(path, columns="city,paid").baskets == bag("city=Oslo paid", "city=Bern")


def test_arff_with_comments_dates_and_weights(tmp_path):
    head = (
        "@relation\tmy data % note\n@attribute\toffer {'5%',none} % it's a note\n"
        '@attribute day DATE "yyyy-MM-dd"\n@attribute paid{no,yes}\n@data % rows\n'
    )
    rows = "'5%',2025-01-02,yes,{3} % three\nnone,'2025-01-03',no\n{1 2025-01-03, 2 yes}, {2}\n"
    assert read(write(tmp_path, head + rows, "input.arff")).baskets == Counter(
        {
            frozenset({"offer=5%", "day=2025-01-02", "paid"}): 3,
            frozenset({"offer=none", "day=2025-01-03"}): 1,
            frozenset({"offer=5%", "day=2025-01-03", "paid"}): 2,
        }
    )
    with pytest.raises(InputError, match=r"Line 6 .*weight 0.5"):
        read(write(tmp_path, head + "none,?,no,{0.5}\n", "input.arff"))
    with pytest.raises(InputError, match=r"weights .* add up"):
        read(write(tmp_path, head + "none,?,no,{1e12}\n", "input.arff"))


def test_merged_cells_apply_to_each_of_their_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "input.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.merge_range(1, 2, 1, 3, "Sales in March")
        sheet.write_row(2, 2, ["order", "item"])
        row = 3
        for order, items in enumerate(LISTS):
            if len(items) > 1:
                sheet.merge_range(row, 2, row + len(items) - 1, 2, "")
            sheet.write(row, 2, 10**15 + order)
            sheet.write_column(row, 3, items)
            row += len(items)
    assert read(tmp_path / "input.xlsx").baskets == BASKETS
