"""One set of baskets gives the same counts in every file format and Python form."""

import gzip
import json
import random
from collections import Counter

import deltalake
import numpy as np
import pandas as pd
import pytest
from reading import bag, read, write
from scipy import sparse

ITEMS = ["tea", "crème", "whole milk", "jam", "bun", "egg", "rye", "figs"]


def generate_baskets(seed):
    generator = random.Random(seed)
    count = generator.choice([30, 600])
    return [generator.sample(ITEMS, generator.randint(1, 5)) for _ in range(count)]


def build_lines(baskets):
    rows = [(order, item) for order, basket in enumerate(baskets) for item in basket]
    return pd.DataFrame(rows, columns=["order_id", "item"])


def build_padded(baskets):
    return pd.DataFrame([dict(enumerate(basket)) for basket in baskets])


def build_one_hot(baskets):
    return pd.DataFrame([[item in basket for item in ITEMS] for basket in baskets], columns=ITEMS)


def join_lines(baskets, template="{}", separator=",", format_item=str):
    return "".join(template.format(separator.join(map(format_item, b))) + "\n" for b in baskets)


def format_spmf(baskets):
    names = "".join(f"@ITEM={code}={item}\n" for code, item in enumerate(ITEMS))
    return names + join_lines(baskets, separator=" ", format_item=lambda i: str(ITEMS.index(i)))


def format_arff(baskets):
    attributes = "".join(f"@attribute '{item}' {{0,1}} % a product\n" for item in ITEMS)
    rows = join_lines(baskets, "{{{}}}", format_item=lambda item: f"{ITEMS.index(item)} 1")
    return f"@relation r\n{attributes}@data\n{rows}"


def format_orange_table(baskets):
    header, rows = build_one_hot(baskets).to_csv(sep="\t", index=False).split("\n", 1)
    return "\n".join([header, "\t".join("d" * len(ITEMS)), "", rows])


TEXT_FORMS = {
    "lines.csv": lambda b: build_lines(b).to_csv(index=False),
    "indexed.csv": lambda b: build_lines(b).to_csv(sep=";"),
    "utf16.tsv": lambda b: build_lines(b).to_csv(sep="\t").encode("utf-16"),
    "lines.csv.gz": lambda b: gzip.compress(build_lines(b).to_csv().encode("cp1252")),
    "lines.json": lambda b: build_lines(b).to_json(orient="records"),
    "lists.jsonl": lambda b: "\n".join(map(json.dumps, b)),
    "lists.txt": join_lines,
    "padded.csv": lambda b: build_padded(b).to_csv(index=False),
    "padded_indexed.csv": lambda b: build_padded(b).to_csv(),
    "arules.csv": lambda b: "items\n" + join_lines(b, '"{{{}}}"'),
    "one_hot.csv": lambda b: build_one_hot(b).to_csv(),
    "checkmarks.csv": lambda b: build_one_hot(b).map(lambda c: "x" * c).to_csv(index=False),
    "spmf.txt": format_spmf,
    "sparse.arff": format_arff,
    "orange.basket": lambda b: join_lines(b, separator=", ", format_item="{}=2".format),
    "orange.tab": format_orange_table,
}
BINARY_FORMS = {
    "lines.parquet": lambda lines, path: lines.to_parquet(path),
    "lines.xlsx": lambda lines, path: lines.to_excel(path, engine="xlsxwriter"),
    "merged.xlsx": lambda lines, path: (
        lines.assign(qty=1).set_index(["order_id", "item"]).to_excel(path, engine="xlsxwriter")
    ),
    "delta": lambda lines, path: deltalake.write_deltalake(path, lines),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("form", [*TEXT_FORMS, *BINARY_FORMS])
def test_every_file_form_gives_the_same_baskets(tmp_path, form, seed):
    baskets = generate_baskets(seed)
    if form in TEXT_FORMS:
        write(tmp_path, TEXT_FORMS[form](baskets), form)
    else:
        BINARY_FORMS[form](build_lines(baskets), tmp_path / form)
    blank = "absent" if form == "checkmarks.csv" else None
    assert read(tmp_path / form, blank=blank).baskets == bag(*baskets)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_matrix])
def test_a_matrix_gives_the_same_baskets(convert):
    baskets = generate_baskets(0)
    found = read(convert(build_one_hot(baskets).to_numpy())).baskets
    named = {frozenset(ITEMS[int(index)] for index in basket): n for basket, n in found.items()}
    assert Counter(named) == bag(*baskets)


@pytest.mark.parametrize(
    ("name", "basket_count", "item_count", "entry_count"),
    [
        ("T10I4D100K.dat", 100_000, 870, 1_010_228),
        # Less the four ranges of column5, which column4 determines.
        ("adult.data", 32_561, 124 - 4, 488_415 - 32_561),
        ("baskets1n.csv", 1000, 29, 8294),
        ("chess.dat", 3196, 75, 118_252),
        ("groceries.csv", 9835, 169, 43_367),
        ("markbask.txt", 1000, 15, 4800),
        ("mushroom.dat", 8124, 119, 186_852),
        ("online_retail.parquet", 20_728, 3941, 520_750),
        ("retail.dat", 88_162, 16_470, 908_576),
        ("vote.arff", 435, 34, 4248),
    ],
)
def test_public_data_has_the_counts_of_the_first_release(
    public_data, name, basket_count, item_count, entry_count
):
    baskets = read(public_data / name).baskets
    assert (baskets.total(), len(set().union(*baskets))) == (basket_count, item_count)
    assert sum(len(basket) * count for basket, count in baskets.items()) == entry_count
