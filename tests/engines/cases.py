"""The conformance data: each case is a table, and the options that mine it."""

from dataclasses import dataclass
from random import Random

import pyarrow as pa
from mining import random_data, references

VIEWS = (
    "items",
    "closed_itemsets",
    "rules",
    "rule_items",
    "cpir_rules",
    "itemsets_of_interest",
    "substitutes",
    "findings",
)
EVERY_METHOD = ("boost", "cpir", "substitutes", "classic")
AWKWARD = [
    *("tea", "Tea", "TEA", "thé", "the", "the\u0301", "007", "7", "NULL", "お茶"),
    *("it's", 'say "hi"', "a;b --", "back\\slash", "${env:HOME}", "%s {0}", "=1+1", "{a,b}"),
]

CASED_BASKETS = [["tea", "jam"], ["Tea", "jam"], ["tea", "a,b"], ["jam"]]
CASED_ITEM_COUNTS = {"tea": 2, "Tea": 1, "jam": 3, "a,b": 1}


@dataclass(frozen=True)
class Case:
    rows: pa.Table
    options: dict
    # The number of rows that a view is known to have; None where it only must not be empty.
    expected: dict


def summarize_result(result):
    """Everything that must not depend on the engine."""
    views = {name: sorted(getattr(result, name).to_pylist(), key=repr) for name in VIEWS}
    facts = ("basket_count", "load_report", "funnel", "settings")
    return views | {name: result.run[name] for name in facts}


def as_lines(baskets, basket="order_id", item="sku"):
    return pa.Table.from_pylist(
        [{basket: 3 * key, item: name} for key, names in enumerate(baskets) for name in names]
    )


SHOP = as_lines(references.SLIDES)
SHOP_OPTIONS = {"support": 0.3, "confidence": 0.6, "negate": "none", "method": "boost"}


def paper(data):
    lines = (data() / "markbask.txt").read_text().splitlines()
    options = {"support": 0.1, "confidence": 0.8, "negate": "all", "method": "boost"}
    rule_count = (
        references.TABLE_3[0.1, 0.8, "all"][1] + references.MARKBASK_SIMPLE_RULES[0.8, "all"]
    )
    return Case(
        pa.table({"items": [line.split() for line in lines]}), options, {"rules": rule_count}
    )


def groceries(data):
    lines = (data() / "groceries.csv").read_text().splitlines()
    options = {"support": 0.01, "confidence": 0.3, "negate": "none", "split": ","}
    expected = {"closed_itemsets": 334, "rules": 123, "substitutes": 1}
    return Case(pa.table({"items": lines}), options, expected)


def slides(_):
    options = {"support": 0.3, "interest": 0.05, "cpir_length": 4, "method": "cpir"}
    return Case(SHOP, options, {"cpir_rules": 28})


def sparse_lines(_):
    """Rare items, whose bitmaps are packed; with labels, repeats, returns and a two-part key."""
    rng = Random(3)
    lines = [
        {"till": key % 3, "receipt": f"r{key // 3}", "sku": sku, "name": sku.upper(), "qty": qty}
        for key, basket in enumerate(random_data.sparse(seed=3))
        for sku in basket
        for qty in rng.choices([[1.0], [2.5, 1.0], [1.0, -1.0], [0.0], [None]], [80, 9, 4, 2, 5])[0]
    ]
    columns = {"basket": ["till", "receipt"], "item": "sku", "label": "name", "quantity": "qty"}
    options = {"min_count": 12, "confidence": 0.5, "method": EVERY_METHOD, "where": "qty <> 7"}
    return Case(pa.Table.from_pylist(lines), columns | options, {"rules": None})


def attributes(_):
    """Flags, a category and a number, each with missing values, in rows that repeat."""
    rows = random_data.attributes(seed=5, size=400, colours=("red", "Red", "blue"))
    for position, row in enumerate(rows):
        row["Age (years)"] = None if position % 11 == 0 else 20.5 + position % 15 + 9 * row["forum"]
    options = {"support": 0.12, "confidence": 0.7, "negate": "all", "method": EVERY_METHOD}
    return Case(pa.Table.from_pylist(rows), options, {"rules": None, "cpir_rules": None})


def awkward_names(_):
    rng = Random(7)
    pairs = [AWKWARD[at : at + 2] for at in range(0, len(AWKWARD), 2)]
    baskets = [[*rng.choice(pairs), f" {rng.choice(AWKWARD)}\t"] for _ in range(120)]
    columns = {"basket": 'Order "No"', "item": "it's; `the` Item"}
    options = {"min_count": 5, "confidence": 0.4, "negate": "none", "ignore": "it's"}
    # One name is ignored, NULL is a missing value, and the two encodings of thé are one item.
    return Case(as_lines(baskets, **columns), columns | options, {"items": len(AWKWARD) - 3})


CASES = {
    case.__name__: case
    for case in (paper, groceries, slides, sparse_lines, attributes, awkward_names)
}
