"""Adjusted statistics equal the NumPy oracle's, and separate planted links from planted decoys."""

from contextlib import contextmanager

import numpy as np
import pytest
from agreement import substitutes_of
from oracle_findings import Model
from planted_shop import generate_shop

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, load_query
from sqlmine.findings.naming import name_rules
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.rules.search import count_items
from sqlmine.settings import Settings
from sqlmine.statistics.expectations import compute_expectations, fit_model_to_baskets
from sqlmine.statistics.model import fit_null_model
from sqlmine.statistics.significance import add_fisher_test, assess_associations
from sqlmine.transactions.encoding import encode_baskets

MIN_COUNT = 30
ALPHA = 0.05


def approx(value):
    return pytest.approx(value, rel=1e-3, abs=1e-250)


def generate_shop_with_kit(basket_count, item_count=None):
    """Adds a three-item kit, a seasonal one, and a near-universal item."""
    shop, rng = generate_shop(1, basket_count), np.random.default_rng(1)
    shop.items = dict(list(shop.items.items())[-(item_count or len(shop.items)) :])
    has_kit = rng.random(basket_count) < 0.04
    for part in "abc":
        shop.items[f"kit {part}"] = has_kit & (rng.random(basket_count) < 0.9)
        shop.items[f"summer {part}"] = (shop.days < 28) & (rng.random(basket_count) < 0.45)
    shop.items["bag"] = rng.random(basket_count) < 0.9
    return shop


def create_oracle(shop):
    baskets, controls, customers = shop.to_oracle_inputs()
    return Model(baskets, MIN_COUNT, controls, customers)


@contextmanager
def encode_source(source, **options):
    with Executor() as executor:
        opened = open_source(executor, source, SourceOptions.parse(**options), None)
        yield executor, encode_baskets(executor, opened, bitmask_size=executor.planner.bitmask_size)


def find_significant_pairs(source, settings, **options):
    """As {(a, b, is_positive): (adjusted_expected, q_value)}, frequent or not."""
    with encode_source(source, **options) as (executor, baskets):
        context = count_items(executor, baskets, Settings.parse(**settings), lambda _: None)
        model = fit_null_model(context.counter, baskets.context, context.budget.min_count)
        no_rules = add_fisher_test(context, load_query("rules/no_rules"))
        no_sets = build_select("SELECT [1] AS literals LIMIT 0")
        rules = name_rules(executor, baskets.items, no_rules, no_sets).rules
        rows = executor.fetch_rows(
            build_select(
                "SELECT a.item, b.item, is_positive, adjusted_expected, q_value FROM $pairs "
                "JOIN $items AS a ON a.item_id = item_a JOIN $items AS b ON b.item_id = item_b "
                "WHERE passes_controls",
                pairs=assess_associations(context, model, rules).pairs,
                items=baskets.items,
            )
        )
    return {(*sorted(row[:2]), row[2]): row[3:] for row in rows}


def list_literals(side, name="items"):
    return [*side[name], *(("not", item) for item in side[f"{name}_absent"])]


@pytest.mark.parametrize("item_count", [None, 16], ids=["size is a control", "few items"])
def test_pairs_and_substitutes_equal_the_oracle(item_count):
    shop = generate_shop_with_kit(8000, item_count)
    oracle, lines = create_oracle(shop), shop.to_order_lines()
    expected = {
        (*pair, is_positive): approx((association.adjusted_expected, association.q_value))
        for is_positive, pairs in ((True, oracle.positive), (False, oracle.negative))
        for pair, association in pairs.items()
    }
    assert {is_positive for *_, is_positive in expected} == {True, False}
    assert find_significant_pairs(lines, {"min_count": MIN_COUNT}) == expected

    stored = substitutes_of(sqlmine.mine(lines, min_count=MIN_COUNT, method="substitutes"))
    substitutes = oracle.find_substitutes()
    assert stored.keys() == substitutes.keys()
    for pair, association in substitutes.items():
        row = stored[pair]
        assert row["adjusted_lift"] == approx(association.count / association.adjusted_expected)
        assert row["expected_by_size"] == approx(association.expected[oracle.baseline])
        assert row["q_value"] == approx(association.q_value)
        assert row["similarity"] == pytest.approx(oracle.get_similarity(pair), abs=1e-4)


@pytest.mark.parametrize(
    ("basket_count", "item_count", "options"),
    [
        (8000, None, {"confidence": 0.4, "max_length": 4}),
        (8000, 30, {"negate_item": ["relaunch a", "kit a"], "confidence": 0.45, "max_length": 3}),
        (8000, 16, {"negate_item": ["relaunch a"], "confidence": 0.45, "max_length": 3}),
        (12_000, 30, {"confidence": 0.4, "max_length": 4}),
    ],
    ids=["counted", "negations", "few items", "bounded"],
)
def test_longer_rules_equal_the_oracle(basket_count, item_count, options):
    shop = generate_shop_with_kit(basket_count, item_count)
    oracle = create_oracle(shop)
    options = {"method": "classic", "negate": "none", "min_count": MIN_COUNT} | options
    outcomes = set()
    rules = sqlmine.mine(shop.to_order_lines(), **options).rules.to_pylist()
    rules = [row for row in rules if row["p_adjusted"] <= ALPHA]
    for row in rules[:50] + rules[50 :: len(rules) // 200 + 1]:
        x, y = list_literals(row["generators"][0]), list_literals(row, "consequent")
        if len(x + y) < 3:
            continue
        association, is_productive = oracle.test_sides(x, y), oracle.is_productive(x + y)
        passes = association.q_value <= ALPHA
        assert (row["q_value"] <= ALPHA) == passes, row["rule"]
        assert row["is_productive"] == is_productive, row["rule"]
        assert row["is_significant"] == (passes and is_productive), row["rule"]
        if passes and basket_count <= 10_000:
            assert row["q_value"] == approx(association.q_value), row["rule"]
            excess = association.count - association.adjusted_expected
            assert abs(row["count"] - row["count"] / row["adjusted_lift"]) == approx(abs(excess))
        if row["explained_by"]:
            assert not passes
            assert association.p_values[row["explained_by"]] > association.q_value * 1e-9
        outcomes.add((row["is_significant"], row["explained_by"]))
    assert {(True, None), (False, None), (False, "order_date")} <= outcomes


def test_the_expected_counts_of_any_rule_equal_the_oracle():
    shop = generate_shop_with_kit(8000)
    oracle = create_oracle(shop)
    with encode_source(shop.to_order_lines()) as (executor, baskets):
        model = fit_model_to_baskets(executor, baskets, MIN_COUNT)
        names = build_select("SELECT item, 2 * item_id FROM $items", items=baskets.items)
        literals = dict(executor.fetch_rows(names))

        def compute_by_control(x, y):
            return {each.control: each.expected for each in compute_expectations(model, x, y)}

        a, b, c = (literals[f"summer {part}"] for part in "abc")
        cell = oracle.index["summer a"], oracle.index["summer b"]
        pair = {name: expected[cell] for name, expected in oracle.expected.items()}
        assert compute_by_control([a], [b]) == approx(pair)
        absence = {name: oracle.counts[cell[0]] - expected for name, expected in pair.items()}
        assert compute_by_control([a], [b + 1]) == approx(absence)
        triple = oracle.test_sides(["summer a", "summer b"], ["summer c"])
        assert compute_by_control([a, b], [c]) == approx(triple.expected)


def test_a_planted_shop_gives_its_real_links_and_no_decoys():
    real_count = found_count = reported_count = false_count = 0
    for seed in range(10):
        shop = generate_shop(seed)
        result = sqlmine.mine(shop.to_order_lines(), top=100)
        substitutes = set(substitutes_of(result))
        shown = {tuple(row["items"]) for row in result.findings.to_pylist()}
        assert not shown & shop.decoys
        real_count += len(shop.substitutes | shop.complements)
        found_count += len(substitutes & shop.substitutes | shown & shop.complements)
        reported_count += len(substitutes)
        false_count += len(substitutes - shop.substitutes)
        assert len(substitutes & shop.substitutes) >= 0.8 * len(shop.substitutes)
    assert found_count >= 0.8 * real_count
    assert false_count <= 0.05 * reported_count


def test_groceries_keep_28_positive_pairs(public_data):
    pairs = find_significant_pairs(public_data / "groceries.csv", {"support": 0.01})
    assert sum(is_positive for *_, is_positive in pairs) == 28
    assert ("ham", "white bread", True) in pairs


def test_online_retail_has_no_substitute_and_names_its_fees_once(public_data):
    result = sqlmine.mine(public_data / "online_retail.parquet", support="0.7%")
    assert not result.substitutes.num_rows
    lines = [row["finding"] for row in result.findings.to_pylist()]
    assert [line for line in lines if "POSTAGE" in line] == [
        "POSTAGE goes with Country",
        "DOTCOM POSTAGE goes with a missing CustomerID",
    ]


def test_one_month_of_online_retail_keeps_the_alarm_clocks(public_data):
    path, december = public_data / "online_retail.parquet", "InvoiceDate < '2011-01-01'"
    assert len(find_significant_pairs(path, {"support": 0.02}, where=december)) == 70
    result = sqlmine.mine(path, support="2%", where=december)
    lines = [row["finding"] for row in result.findings.to_pylist()]
    assert any("CLOCK BAKELIKE RED" in line and "CLOCK BAKELIKE GREEN" in line for line in lines)
