import csv
import runpy
from collections import defaultdict
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from mining import random_data
from mining.agreement import mine
from oracle import literals
from pyarrow import parquet

import sqlmine


def group_by_basket(table):
    found = defaultdict(list)
    for row in table.to_pylist():
        found[row["basket"]].append(row)
    return found


def test_an_item_comes_once_with_its_rule_and_unknown_items_are_reported():
    baskets = [["tea", "jam"]] * 3 + [["bun", "jam"]] * 3 + [["bun"]] + [["egg"]] * 9
    result = sqlmine.mine(baskets, min_count=2, confidence=0.7, negate="none", method="boost")
    notes = []
    jam, egg = result.score([["tea", "bun", "kiwi"]], note=notes.append).to_pylist()
    assert (jam["item"], jam["rule"], jam["confidence"], jam["rank"]) == ("jam", "tea → jam", 1, 1)
    assert (egg["item"], egg["origin"], egg["rule"]) == ("egg", "popular", None)
    assert "1 unknown item" in notes[-1] and "'kiwi'" in notes[-1]


def test_a_reason_is_a_significant_rule_before_a_more_confident_padded_one(shop_run):
    basket = [
        shop_run.describe_item(label).item for label in ("Pasta sauce", "Potatoes", "Carrier bag")
    ]
    first, *others = shop_run.score([basket]).to_pylist()
    assert first["rule"] == "Pasta sauce → Spaghetti"
    assert {row["origin"] for row in others} == {"popular"}


def test_a_rule_fires_by_any_generator():
    baskets = [["bag", "tea", "chai", "jam"]] * 8 + [["bag", "tea", "chai"]] + [["bag", "egg"]] * 20
    result = sqlmine.mine(baskets, min_count=3, confidence=0.8, negate="none", method="boost")
    for rows in group_by_basket(result.score([["tea"], ["chai"]])).values():
        assert {row["item"]: row["confidence"] for row in rows}["jam"] == pytest.approx(8 / 9)


def test_a_run_without_item_pairs_ranks_by_rules_and_popularity(tmp_path):
    db, options = tmp_path / "rules.duckdb", {"negate": "all", "method": "boost", "alpha": 1e-12}
    result = mine(random_data.dense(1), db=db, support=0.15, confidence=0.7, **options)
    with duckdb.connect(db) as connection:
        connection.execute("delete from sqlmine_store.item_pairs")
    baskets = [basket[::2] for basket in random_data.dense(2)] + [[]]
    supports = {row["item"]: row["support"] for row in result.items.to_pylist()}
    rules, scored = result.rules.to_pylist(), group_by_basket(result.score(baskets, top=4))
    for key, basket in enumerate(baskets, 1):
        basket_literals, best = literals(basket, supports.keys() - basket), defaultdict(float)
        for rule in rules:
            if any(literals(*each.values()) <= basket_literals for each in rule["generators"]):
                for item in rule["consequent"]:
                    best[item] = max(best[item], rule["confidence"])
        ranked = sorted(
            supports.keys() - basket, key=lambda x: (-max(best[x], supports[x]), -supports[x], x)
        )
        assert [(row["item"], row["origin"] == "rules") for row in scored[str(key)]] == [
            (item, best[item] > 0) for item in ranked[:4]
        ]


def test_every_value_of_a_known_attribute_is_vetoed_among_many():
    rows = random_data.with_many_values(1)
    table = pa.Table.from_pylist(rows)
    result = sqlmine.mine(table, layout="columns", basket="row_id", min_count=5, method="boost")
    scored = group_by_basket(result.score(table, top=135))
    for row in rows:
        expected = {f"{name}=v{value}" for name in "abc" if not row[name] for value in range(45)}
        if any(row[name] for name in "abc"):
            assert {each["item"] for each in scored[str(row["row_id"])]} == expected


def fit_weights(result, baskets):
    """By item: its intercept, and the weight of each partner."""
    counts = {row["item"]: row["count"] for row in result.items.to_pylist()}
    n, pair_counts, partners = len(baskets), {}, defaultdict(list)
    totals = {item: sum(len(basket) - 1 for basket in baskets if item in basket) for item in counts}
    for row in result.item_pairs.to_pylist():
        pair_counts[frozenset((row["item"], row["other_item"]))] = row["count"]
        partners[row["item"]].append(row["other_item"])

    def get_product(a, b):
        if None in (a, b):
            return counts.get(a or b, n)
        expected = min(totals[a] * totals[b] / sum(totals.values()), counts[a], counts[b])
        return counts[a] + 10 if a == b else pair_counts.get(frozenset((a, b)), expected)

    models = {}
    for item, count in counts.items():
        features = [None, *partners[item]]
        gram = np.array([[get_product(a, b) for b in features] for a in features])
        targets = np.array([get_product(item, each) for each in features])
        weights = targets / [n, *(counts[each] * len(partners[item]) for each in partners[item])]
        for _ in range(8):
            weights *= targets / (gram @ weights)
        kept = {
            x: weight for x, weight in zip(features, weights, strict=True) if x and weight >= 0.02
        }
        models[item] = max(count - sum(counts[x] * kept[x] for x in kept), 0) / n, kept
    return models


def test_scores_equal_a_numpy_model_of_the_item_pairs():
    history = [set(basket) for basket in random_data.sparse(seed=1)]
    result = sqlmine.mine([*map(list, history)], min_count=15, method="substitutes")
    models, baskets = fit_weights(result, history), random_data.sparse(seed=2, size=200)
    pairs = result.item_pairs.to_pylist()
    complements = {(row["item"], row["other_item"]) for row in pairs if row["relation"]}
    scored, origins = group_by_basket(result.score(baskets, top=6)), set()
    for key, basket in enumerate(map(set, baskets), 1):
        scores = {
            item: intercept + sum(weights[x] for x in basket & weights.keys())
            for item, (intercept, weights) in models.items()
            if item not in basket
        }
        rows, best = scored[str(key)], sorted(scores.values(), reverse=True)[:6]
        assert [row["score"] for row in rows] == pytest.approx(best, abs=1e-4)
        for row in rows:
            assert row["score"] == pytest.approx(scores[row["item"]], abs=1e-4)
            intercept, weights = models[row["item"]]
            reasons = [
                x
                for x in basket & weights.keys()
                if (row["item"], x) in complements or weights[x] >= intercept
            ]
            partner = max(reasons, key=weights.get, default=None)
            assert row["rule"] == (partner and f"{partner} → {row['item']}")
            origins.add(row["origin"])
    assert origins == {"item_pairs", "popular"}


@pytest.mark.parametrize("method", ["substitutes", "cpir", "boost"])
def test_no_cola_b_for_a_cola_a_basket(method):
    options = {"support": 0.02, "confidence": 0.6, "interest": 0.01, "negate_item": "cola b"}
    result = sqlmine.mine(random_data.with_substitutes(1), method=method, **options)
    scored = group_by_basket(result.score([["cola a"], ["i01"]], top=40))
    assert ["cola b" in {row["item"] for row in scored[key]} for key in "12"] == [False, True]


def test_a_rule_that_chance_explains_vetoes_nothing():
    baskets = [["tea"]] * 4 + [["coffee"]] * 4 + [["egg"]] * 2
    result = sqlmine.mine(baskets, support=0.3, interest=0.1, negate="none")
    assert "tea ⇒ ¬coffee" in result.cpir_rules["rule"].to_pylist()
    assert "coffee" in result.score([["tea"]])["item"].to_pylist()


def test_a_column_that_has_a_value_gets_no_other():
    rows = random_data.attributes(seed=1, size=300, colours=("red", "blue", "green"))
    scored = group_by_basket(mine(rows, support=0.1, confidence=0.6).score(top=9))
    for key, row in enumerate(rows, 1):
        colours = [each for each in scored[str(key)] if each["item"].startswith("colour")]
        assert bool(colours) == (row["colour"] is None)


def test_a_source_with_the_runs_columns_is_read_like_it():
    def lines(*pairs):
        return pa.table(dict(zip(("what", "who", "note"), zip(*pairs, strict=True), strict=True)))

    history = lines(
        ("tea", 1, "a"), ("jam", 1, "b"), ("tea", 2, "c"), ("jam", 2, "d"), ("egg", 3, "e")
    )
    result = sqlmine.mine(history, basket="who", item="what", min_count=2, negate="none")
    [row] = result.score(lines(("tea", 7, "x")), top=1).to_pylist()
    assert (row["basket"], row["item"]) == ("7", "jam")


def test_an_item_is_matched_to_the_runs_by_its_normalized_text():
    baskets = [["crème", "101"]] * 3 + [["egg"]] * 5
    result = sqlmine.mine(baskets, min_count=2, negate="none", method="boost")
    scored = result.score([["cre\u0300me"], ["101.0"]], top=1)
    assert scored["item"].to_pylist() == ["101", "crème"]


@pytest.mark.parametrize(
    ("options", "keys"),
    [
        ({"basket": "key", "fill_down": True}, ["{}", ""]),
        ({"basket": "date(key)"}, ["2025-01-0{} 09:00", "2025-01-0{} 17:00"]),
    ],
)
def test_a_derived_basket_key_is_derived_for_new_baskets_too(tmp_path, options, keys):
    lines = [
        f"{key.format(number)},{item}"
        for number, items in enumerate([("tea", "jam"), ("egg", "ham")] * 2, 1)
        for key, item in zip(keys, items, strict=True)
    ]
    history, carts = tmp_path / "history.csv", tmp_path / "carts.csv"
    history.write_text("\n".join(["key,item", *lines]))
    carts.write_text("\n".join(["key,item", *lines[:2]]))
    result = sqlmine.mine(history, item="item", min_count=2, method="substitutes", **options)
    assert result.score(carts)["item"].to_pylist() == ["egg", "ham"]


def test_files_hold_what_is_printed_and_stay_text(tmp_path, run_command):
    db, carts = tmp_path / "m.duckdb", tmp_path / "carts.csv"
    result = sqlmine.mine([["=1+1", "tea"]] * 3 + [["egg"]], db=db, min_count=2, negate="none")
    carts.write_text("order_id,item\n@a,tea\n@a,egg\nb,egg\n")
    printed = run_command("score", carts, "--db", db, "--format", "csv").stdout
    for name in ("out.csv", "out.parquet"):
        run_command("score", carts, "--db", db, "--out", tmp_path / name)
    written = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))
    header, *shown = csv.reader(printed.splitlines())
    assert [written[0], *sorted(written[1:])] == [header, *sorted(shown)]
    assert ["'@a", "1", "'=1+1"] in [row[:3] for row in written]
    in_order = [("basket", "ascending"), ("rank", "ascending")]
    saved = parquet.read_table(tmp_path / "out.parquet").sort_by(in_order)
    assert saved.to_pylist() == result.score(carts).sort_by(in_order).to_pylist()
    with pytest.raises(sqlmine.InputError, match="Write to another"):
        run_command("score", carts, "--db", db, "--out", carts)


def test_bad_options_are_refused(shop_run):
    with pytest.raises(sqlmine.InputError, match="--top"):
        shop_run.score(top=0)
    with pytest.raises(sqlmine.InputError, match="--out"):
        shop_run.score_into("recommendations")


@pytest.mark.parametrize(
    ("file", "min_rate"), [("groceries.csv", 0), ("online_retail.parquet", 0.2)]
)
def test_held_out_hit_rate(public_data, file, min_rate):
    benchmark = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "hit_rate.py")
    split = benchmark["split_baskets"](benchmark["read_baskets"](public_data / file), seed=5)
    popular_rate = benchmark["LinearPeers"](split).measure_popular()
    assert benchmark["measure_score"](split) >= max(popular_rate, min_rate) > 0
