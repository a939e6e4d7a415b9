"""What a run with no mining options shows, and that it shows the same every time."""

from pathlib import Path
from random import Random

import pyarrow as pa
import pytest
from agreement import cpir_rules_of, mine, oracle_data, rules_of
from oracle_negative import CpirRule, cpir_measures, known_baskets
from scipy.stats import hypergeom

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets

SAMPLE_DATA = Path(__file__).parents[2] / "sample_data"
PUBLIC_FILES = [
    "adult.data",
    "baskets1n.csv",
    "chess.dat",
    "groceries.csv",
    "markbask.txt",
    "mushroom.dat",
    "online_retail.parquet",
    "retail.dat",
    "T10I4D100K.dat",
    "vote.arff",
]
PLANTED = {
    "together": [
        {"Taco shells", "Taco spice", "Salsa", "Refried beans"},
        {"Spaghetti", "Pasta sauce"},
        {"Gin", "Tonic"},
        {"Nappies", "Baby wipes"},
        {"Strawberries", "Cream"},
        {"Burgers", "Burger buns", "Gluten-free rolls"},
        {"Cola", "Diet cola", "Crisps"},
        {"Butter", "Margarine", "Sliced bread"},
    ],
    "instead": [{"Cola", "Diet cola"}, {"Butter", "Margarine"}],
}


def findings(result, sections=("together", "instead")):
    rows = sorted(result.findings.to_pylist(), key=lambda row: row["position"])
    return [row for row in rows if row["section"] in sections]


def read_as_sqlmine_does(path):
    """Lists of items, or dicts of attributes, so that both halves share their numeric ranges."""
    with Executor() as executor:
        encoded = encode_baskets(executor, open_source(executor, path, SourceOptions.parse(), None))
        items = executor.fetch_rows(
            build_select("SELECT item_id, item, attribute, kind FROM $rows", rows=encoded.items)
        )
        baskets = executor.fetch_rows(
            build_select(
                "SELECT list_sort(items), weight FROM $rows ORDER BY ALL", rows=encoded.baskets
            )
        )
    ids = [basket for basket, weight in baskets for _ in range(weight)]
    if all(kind == "item" for *_, kind in items):
        names = {item_id: item for item_id, item, *_ in items}
        return [[names[each] for each in basket] for basket in ids]
    cells = {
        item_id: (column, item[len(column) + 1 :] if kind == "value" else kind == "flag" or None)
        for item_id, item, column, kind in items
    }
    unset = dict.fromkeys(sorted(column for column, _ in cells.values()), False)
    return [unset | dict(map(cells.get, basket)) for basket in ids]


def measure_known(data, rule):
    n = known_baskets(data, rule.antecedent | rule.consequent).bit_count()
    return cpir_measures(data, rule), n


def tables_in(data, result):
    """The 2×2 table of each finding in other data: its three counts, and its number of baskets."""
    rules = {row["rule_id"]: rule for rule, row in rules_of(result).items()}
    cpir_rules = {row["rule_id"]: rule for rule, row in cpir_rules_of(result).items()}
    for finding in findings(result):
        if finding["origin"] == "rules":
            table, n = data.measures(*rules[finding["rule_id"]][1:]), data.n
        elif finding["origin"] in ("item_pairs", "bundles"):
            sides = (frozenset(finding["items"][:1]), frozenset(finding["items"][1:]))
            table, n = measure_known(data, CpirRule(sides[0], False, sides[1], False))
        else:
            a, b = frozenset(finding["items"][:1]), frozenset(finding["items"][1:])
            rule = cpir_rules.get(finding["rule_id"], CpirRule(a, False, b, True))
            table, n = measure_known(data, rule)
        yield table["count"], table["antecedent_count"], table["consequent_count"], n


@pytest.mark.parametrize("file", PUBLIC_FILES)
def test_public_data_gives_a_short_list(public_data, file):
    itemsets = [frozenset(row["items"]) for row in findings(sqlmine.mine(public_data / file))]
    assert 5 <= len(itemsets) <= 30
    assert len(set(itemsets)) == len(itemsets)


@pytest.mark.parametrize("file", PUBLIC_FILES)
def test_findings_hold_in_the_other_half(public_data, file):
    """To hold is to show the same dependence there, significant by Fisher's test at 5%."""
    baskets = read_as_sqlmine_does(public_data / file)
    Random(1).shuffle(baskets)
    result = mine(baskets[::2])
    held = [
        hypergeom.sf(both - 1, n, left, right) <= 0.05
        for both, left, right, n in tables_in(oracle_data(baskets[1::2], {}), result)
    ]
    assert held
    assert sum(held) >= 0.8 * len(held)


def test_the_planted_patterns_lead_on_the_sample_shop():
    result = sqlmine.mine(SAMPLE_DATA / "shop.csv", item="product")
    for section, patterns in PLANTED.items():
        shown = [set(row["items"]) for row in findings(result, [section])]
        assert all(any(items <= pattern for pattern in patterns) for items in shown), shown
        assert all(any(items <= pattern for items in shown) for pattern in patterns), shown
    assert (
        sum("Salsa" in row["items"] or "Taco shells" in row["items"] for row in findings(result))
        == 1
    )
    assert not any("Carrier bag" in row["items"] for row in findings(result))
    assert [row["finding"] for row in findings(result, ["background"])] == [
        "Carrier bag is in nearly every basket",
        "Newspaper goes with store",
        "Hot cross buns goes with order_date",
    ]
    rules = {row["rule"]: row for row in result.rules.to_pylist()}
    assert rules["Easter egg → Hot cross buns"]["explained_by"] == "order_date"
    assert rules["Sandwich → Newspaper"]["explained_by"] == "store"
    assert rules["Hot cross buns, Sandwich → Newspaper"]["explained_by"] == "store"
    assert rules["Burger buns → Burgers"]["is_significant"]
    assert not any(row["is_productive"] for rule, row in rules.items() if "Carrier bag" in rule)


@pytest.mark.parametrize("file", ["markbask.txt", "baskets1n.csv"])
def test_the_three_customer_profiles_lead(public_data, file):
    leading = [set(row["items"]) for row in findings(sqlmine.mine(public_data / file))[:3]]
    profiles = [
        {"beer", "cannedveg", "frozenmeal"},
        {"confectionery", "wine"},
        {"fish", "fruitveg"},
    ]
    assert all(any(profile <= items for items in leading) for profile in profiles), leading


@pytest.mark.parametrize(
    ("file", "items", "count", "antecedent_count"),
    [
        ("varied_sizes.csv", ["lamp", "shade"], 39, 39),
        ("strong_pair_displaced.csv", ["cocoa", "scone"], 156, 229),
        ("confidence_too_high.csv", ["comb", "wax"], 343, 472),
    ],
)
def test_a_strong_pair_is_not_hidden(public_data, file, items, count, antecedent_count):
    result = sqlmine.mine(public_data.parent / "cases" / file)
    (row,) = (row for row in findings(result) if row["items"] == items)
    assert (row["count"], row["confidence"]) == (count, count / antecedent_count)


def test_sparse_items_get_the_advice_to_mine_categories(public_data):
    result = sqlmine.mine(public_data.parent / "cases" / "sparse_products.csv")
    assert not findings(result)
    assert "--category Sub-Category" in result.run["notes"][-1]


def generate_baskets(seed, add_items, count=2000):
    rng = Random(seed)
    return [
        [f"i{item}" for item in range(30) if rng.random() < 0.1] + add_items(rng)
        for _ in range(count)
    ]


def add_weak_pair(rng):
    return rng.choices([["tea", "jam"], ["tea"], ["jam"], []], [3, 7, 7, 83])[0]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"confidence": 0.6}, "Lower --confidence"),
        ({"support": 0.06}, "Lower --support, or leave it out"),
        ({"method": "substitutes"}, "Add --method boost"),
        ({"consequent": "i1"}, "Leave out --consequent"),
    ],
)
def test_a_given_option_hides_a_pair_and_is_named(options, advice):
    result = mine(generate_baskets(1, add_weak_pair), **options)
    assert not findings(result)
    assert advice in result.run["notes"][-1]


def test_a_chosen_confidence_hides_no_pair():
    result = mine(generate_baskets(1, add_weak_pair))
    assert [row["items"] for row in findings(result)] == [["jam", "tea"]]


def test_a_bundle_that_boost_pads_is_one_finding():
    def add_kit(rng):
        kit = [part for part in "abcd" if rng.random() < 0.97] if rng.random() < 0.08 else []
        return kit + ["bag"] * (rng.random() < 0.98)

    result = mine(generate_baskets(2, add_kit), confidence=0.2, method="boost")
    assert [row["finding"] for row in findings(result)] == ["a + b + c + d come together"]


def test_an_empty_summary_names_the_control_that_explains_the_links():
    rng = Random(3)
    lines = [
        {"order_id": order, "store": f"store {order % 4}", "sku": f"i{item}"}
        for order in range(4000)
        for item in range(32)
        if rng.random() < (0.1 if item > 1 else 0.2 * (order % 4 == 0))
    ]
    result = sqlmine.mine(pa.Table.from_pylist(lines))
    assert not findings(result)
    assert "explained by store" in result.run["notes"][-1]
    unadjusted = sqlmine.mine(pa.Table.from_pylist(lines), control="none")
    assert [row["items"] for row in findings(unadjusted)] == [["i0", "i1"]]


@pytest.mark.parametrize("file", ["shop.csv", "courses.csv"])
def test_the_same_rows_at_any_thread_count(file):
    views = (
        "closed_itemsets",
        "rules",
        "cpir_rules",
        "itemsets_of_interest",
        "substitutes",
        "findings",
    )
    one, many = (sqlmine.mine(SAMPLE_DATA / file, threads=threads) for threads in (1, 5))
    assert one.rules.num_rows
    for view in views:
        first, second = (sorted(map(repr, getattr(each, view).to_pylist())) for each in (one, many))
        assert first == second, view
