"""`explain` sets a rule's count beside the expected one under each control."""

import json
from dataclasses import replace

import duckdb
import pytest
from mining.planted_shop import generate_shop
from oracle_findings import Model

import sqlmine

MIN_COUNT = 30


def test_expected_counts_equal_the_oracles():
    shop = generate_shop(1, 6000)
    baskets, controls, customers = shop.to_oracle_inputs()
    oracle = Model(baskets, MIN_COUNT, controls, customers)
    options = {"min_count": MIN_COUNT, "method": "substitutes"}
    explanation = sqlmine.mine(shop.to_order_lines(), **options).explain("relaunch a", "relaunch b")
    expected = {each.control: each.expected for each in explanation.expected_counts}
    assert list(expected) == ["basket size", *controls]
    pair = oracle.index["relaunch a"], oracle.index["relaunch b"]
    assert expected == pytest.approx(
        {control: counts[pair] for control, counts in oracle.expected.items()}, rel=1e-3, abs=1e-6
    )
    assert explanation.measures["count"] == 0 < expected["store"]
    assert expected["order_date"] < expected["store"] / 5


@pytest.mark.parametrize(
    ("antecedent", "consequent", "control"),
    [("Easter egg", "Hot cross buns", "order_date"), ("Sandwich", "Newspaper", "store")],
)
def test_a_false_link_names_its_control(shop_run, antecedent, consequent, control):
    explanation = shop_run.explain(antecedent, consequent)
    count = explanation.measures["count"]
    expected = {each.control: each.expected for each in explanation.expected_counts}
    assert explanation.chance_count * 2 < count == pytest.approx(expected[control], rel=0.2)
    assert explanation.verdict == f"Not significant: it is explained by {control}."
    assert f"holds in {count} baskets; " in repr(explanation)
    assert f" given {control}" in repr(explanation)


def test_a_stored_rule_has_the_runs_assessment(shop_run, run_command):
    arguments = ("--if", "Burgers", "--then", "Burger buns", "--db", shop_run.stored.db)
    rule, *rows = json.loads(run_command("explain", *arguments, "--format", "json").stdout)
    [stored] = [r for r in shop_run.rules.to_pylist() if r["rule"] == "Burgers → Burger buns"]
    for name in ("adjusted_lift", "q_value", "explained_by", "is_productive", "is_significant"):
        assert rule[name] == stored[name]
    expected = [row["expected"] for row in rows if row["part"] == "control"]
    assert rule["count"] / max(expected) == pytest.approx(stored["adjusted_lift"])
    assert all(row["is_significant"] for row in rows if row["outcome"] == "stored")


def test_a_padded_rule_is_not_significant(shop_run):
    explanation = shop_run.explain("Burgers", ["Burger buns", "Carrier bag"])
    assert explanation.measures["is_productive"] is False
    assert "not associated with the others" in explanation.verdict


def test_a_run_in_format_1_is_traced_by_the_covering_condition_that_it_used(tmp_path):
    baskets = [["pasta", "sauce", "bag"]] * 58 + [["pasta", "sauce"]] * 2 + [["pasta", "bag"]] * 40
    baskets += [["bag"]] * 870 + [["egg"]] * 30
    db, options = tmp_path / "old.duckdb", {"negate": "none", "method": "boost"}
    result = sqlmine.mine(baskets, db=db, support="5%", confidence=0.5, **options)
    with duckdb.connect(db) as connection:
        connection.execute("delete from sqlmine_store.rules where kind = 'simple'")
    old_run = sqlmine.Result(replace(result.stored, row=result.run | {"controls": None}))
    steps = old_run.explain("pasta", "sauce").steps
    assert [(step.rule.text, step.outcome) for step in steps] == [
        ("pasta → sauce", "displaced"),
        ("pasta → bag, sauce", "stored"),
    ]
