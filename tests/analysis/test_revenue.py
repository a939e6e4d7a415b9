import json
from random import Random

import pyarrow as pa
import pytest
from mining import random_data

import sqlmine


@pytest.mark.parametrize("kind", [None, "cpir"])
def test_revenue_is_the_value_of_a_rules_own_lines(kind):
    rng = Random(1)
    baskets = [{sku: rng.randint(1, 999) / 100 for sku in each} for each in random_data.dense(1)]
    lines = [
        {"order_id": key, "sku": sku, "takings": value}
        for key, basket in enumerate(baskets)
        for sku, value in basket.items()
    ]
    options = {"support": 0.15, "confidence": 0.7, "negate": "all", "interest": 0.05}
    result = sqlmine.mine(pa.Table.from_pylist(lines), **options)
    rules = result.find_rules(kind=kind, value="takings").to_pylist()
    assert [row["rule_id"] for row in rules] == result.find_rules(kind=kind)["rule_id"].to_pylist()
    for rule in rules:
        if kind:
            sides = [(set(rule[x]), rule[f"{x}_negated"]) for x in ("antecedent", "consequent")]
        else:
            generator = rule["generators"][0]
            sides = [({*generator["items"], *rule["consequent"]}, False)]
            sides += [({x}, True) for x in generator["items_absent"] + rule["consequent_absent"]]
        matching = [b for b in baskets if all((side <= b.keys()) != no for side, no in sides)]
        assert len(matching) == rule["count"]
        present_items = [item for side, negated in sides if not negated for item in side]
        assert rule["revenue"] == pytest.approx(
            sum(b[item] for b in matching for item in present_items)
        )


def test_returns_and_repeats_count():
    lines = [(1, "tea", 2, 4.0), (1, "tea", -1, -2.0), (1, "jam", 1, 3.0), (1, "egg", 1, 50.0)]
    lines += [(2, "tea", 1, 2.0), (2, "jam", 1, 3.0), (2, "jam", 1, 3.0), (3, "bun", 1, 9.0)]
    names = ("order_id", "sku", "quantity", "revenue")
    table = pa.Table.from_pylist([dict(zip(names, line, strict=True)) for line in lines])
    result = sqlmine.mine(table, value="revenue", min_count=2, confidence=0.9, negate="none")
    assert result.find_rules(revenue=True)["revenue"].to_pylist() == [13, 13]


def test_a_recount_finds_every_spelling_of_an_item():
    raw_values = ["crème", "crème", "cre\u0300me"]
    lines = [
        {"order_id": key, "sku": sku, "takings": 1.0}
        for key, raw_value in enumerate(raw_values)
        for sku in (raw_value, "tea")
    ]
    lines.append({"order_id": 9, "sku": "bun", "takings": 1.0})
    result = sqlmine.mine(pa.Table.from_pylist(lines), min_count=2, confidence=0.9, negate="none")
    assert result.find_rules(value="takings")["revenue"].to_pylist() == [6, 6]
    assert result.explain(["crème"], ["tea"]).measures["count"] == 3


def test_the_command_shows_filters_and_sorts(shop_run, run_command):
    listing = ("rules", "--db", shop_run.stored.db, "--sort", "revenue", "--min-revenue", 1000)
    assert "revenue" in run_command(*listing).stdout.splitlines()[0]
    revenues = [
        row["revenue"] for row in json.loads(run_command(*listing, "--format", "json").stdout)
    ]
    every = shop_run.find_rules(revenue=True)["revenue"].to_pylist()
    assert revenues == sorted((each for each in every if each >= 1000), reverse=True)
    assert 0 < len(revenues) < len(every)


def test_revenue_needs_a_column_of_numbers(shop_run):
    with pytest.raises(sqlmine.InputError, match="holds no number"):
        shop_run.find_rules(value="store")
    with pytest.raises(sqlmine.InputError, match="order lines"):
        sqlmine.mine([["tea", "jam"]] * 2).find_rules(sort="revenue")
