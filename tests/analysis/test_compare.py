import json
import re
from random import Random

import pyarrow as pa
import pytest
from mining import random_data
from mining.agreement import mine
from oracle import Data, literals
from scipy.stats import fisher_exact

import sqlmine


def test_two_months_of_one_distribution_do_not_differ():
    baskets = random_data.sparse(seed=1, size=8000)
    lines = [
        {"order_id": key, "sku": sku, "month": "May" if key < 4000 else "June"}
        for key, basket in enumerate(baskets)
        for sku in basket
    ]
    result = sqlmine.mine(pa.Table.from_pylist(lines), min_count=10, confidence=0.3)
    rules = result.run["rule_count"] + result.run["cpir_rule_count"]
    assert result.compare("month", all=True).num_rows == 2 * rules > 1000
    assert result.compare("month").num_rows == 0


def test_only_the_planted_differences_between_stores_are_listed(shop_run, run_command):
    printed = run_command(
        "compare", "--by", "store", "--db", shop_run.stored.db, "--format", "json"
    )
    first, *others = json.loads(printed.stdout)
    assert (first["rule"], first["group"]) == ("Strawberries → Cream", "Station")
    assert first["confidence"] < 0.3 < 0.8 < first["confidence_elsewhere"]
    assert all("Newspaper" in row["rule"] for row in others)


def test_an_itemset_is_listed_once_and_never_by_a_mirror(shop_run):
    every = shop_run.compare("store", all=True).to_pylist()
    assert any(row["significant"] and row["rule"].startswith("¬") for row in every)
    listed = [row["rule"] for row in shop_run.compare("store").to_pylist()]
    itemsets = [frozenset(re.split(" [→⇒] |, ", re.sub("[¬()]", "", rule))) for rule in listed]
    assert len(set(itemsets)) == len(itemsets) > 0
    assert not any(re.match("¬.* ⇒ ¬", rule) for rule in listed)


@pytest.mark.parametrize(
    ("date_pattern", "by"),
    [
        ("2025-{month:02d}-15 09:30:00", "quarter(order_date)"),
        ("15/{month:02d}/2025", "quarter(order_date)"),
        ("2025-{month:02d}-15", "(substr(order_date, 6, 2)::int + 2) // 3"),
    ],
)
def test_an_expression_over_a_text_date_gives_the_groups(tmp_path, date_pattern, by):
    lines = ["order_id,item,order_date"]
    for key in range(360):
        month = key % 12 + 1
        items = ["egg", "bun"] if key % 5 == 0 else ["tea", "jam" if month <= 9 else "bun"]
        lines += [f"{key},{item},{date_pattern.format(month=month)}" for item in items]
    path = tmp_path / "lines.csv"
    path.write_text("\n".join(lines))
    result = sqlmine.mine(path, support=0.3, confidence=0.7, negate="none", method="boost")
    [row] = result.compare(by).to_pylist()
    assert (row["rule"], row["group"], row["count"]) == ("tea → jam", "4", 0)
    assert (row["antecedent_count"], row["confidence_elsewhere"]) == (72, 1)


def test_counts_and_p_values_in_every_group():
    rng, rows = Random(1), random_data.attributes(seed=3, size=400)
    for row in rows:
        row["site"] = rng.choice(["it's", "north", None])
    result = mine(rows, support=0.1, confidence=0.7, negate="all", interest=0.03)
    stored = {(False, row["rule_id"]): row for row in result.rules.to_pylist()}
    stored |= {(True, row["rule_id"]): row for row in result.cpir_rules.to_pylist()}
    data, compared = Data.from_rows(rows), result.compare("site", all=True).to_pylist()

    def compute_cover(rule, side):
        if "generators" in rule:
            return data.cover(literals(rule[side], rule[f"{side}_absent"]))
        found = data.cover(literals(rule[side]))
        found = ~found if rule[f"{side}_negated"] else found
        for item in rule["antecedent"] + rule["consequent"]:
            found &= data.known[item]
        return found

    assert {row["kind"] for row in compared} >= {"partial", "cpir"}
    assert not any("site=" in row["rule"] for row in compared)
    for row in compared:
        rule = stored[row["kind"] == "cpir", row["rule_id"]]
        group = sum(1 << index for index, each in enumerate(rows) if each["site"] == row["group"])
        x, y = compute_cover(rule, "antecedent"), compute_cover(rule, "consequent")
        table = [[(x & g & side).bit_count() for side in (y, ~y)] for g in (group, ~group)]
        assert (row["count"], row["antecedent_count"]) == (table[0][0], sum(table[0]))
        assert row["count"] + row["count_elsewhere"] == rule["count"]
        tail = fisher_exact(table, "less" if row["difference"] < 0 else "greater").pvalue
        assert row["p_value"] == pytest.approx(min(1, 2 * tail))
        assert row["p_adjusted"] == pytest.approx(min(1, row["p_value"] * len(compared)))


@pytest.mark.parametrize(
    ("by", "message"),
    [("stor", "store"), ("order_id", "coarser"), ("sku", "whole basket"), ("upper(stor)", "stor")],
)
def test_a_column_that_makes_no_groups_is_refused(shop_run, by, message):
    with pytest.raises(sqlmine.InputError, match=message):
        shop_run.compare(by)
