import json
from dataclasses import replace

import pytest
from mining import random_data

import sqlmine


def list_labels(records):
    return [record["label"] for record in records]


def test_an_item_has_complements_and_substitutes(shop_run, run_command):
    profile = shop_run.describe_item("Cola")
    assert list_labels(profile.complements) == ["Crisps"]
    assert list_labels(profile.substitutes) == ["Diet cola"]
    arguments = ("item", profile.item, "--db", shop_run.stored.db)
    assert run_command(*arguments).stdout == f"{profile!r}\n"
    summary, *rows = json.loads(run_command(*arguments, "--format", "json").stdout)
    assert (summary["part"], summary["label"], summary["count"]) == ("item", "Cola", profile.count)
    assert [row["label"] for row in rows if row["part"] == "substitute"] == ["Diet cola"]


def test_an_item_has_its_bundles(shop_run):
    profile = shop_run.describe_item("Salsa")
    [bundle] = profile.bundles
    assert bundle["bundle"] == "Refried beans + Salsa + Taco shells + Taco spice"
    assert bundle["revenue"] > 0 and bundle["bundle"] in repr(profile)


def test_a_false_link_is_shown_with_its_control(shop_run):
    printed = repr(shop_run.describe_item("Easter egg"))
    assert "No item goes with it" in printed and "No item is significantly bought" in printed
    assert any("Hot cross buns" in line and "order_date" in line for line in printed.splitlines())


def test_an_unknown_name_gets_the_nearest(shop_run):
    with pytest.raises(sqlmine.InputError, match="Burgers"):
        shop_run.describe_item("Burgrs")


def test_an_item_below_the_support_is_counted_on_demand():
    baskets = random_data.sparse(seed=1, size=1500)
    for index, basket in enumerate(baskets[:20]):
        basket += ["torch", "battery"] if index % 10 else ["torch"]
    notes = []
    result = sqlmine.mine(baskets, support="5%", method="substitutes", ignore="milk")
    profile = result.describe_item("torch", note=notes.append)
    assert "Counting" in notes[0] and "below the run's --support" in repr(profile)
    assert (profile.count, profile.substitutes) == (20, None)
    assert list_labels(profile.complements) == ["battery"]
    assert profile.other_partners and "milk" not in list_labels(profile.other_partners)
    for partner in profile.complements + profile.other_partners:
        count = sum({"torch", partner["item"]} <= set(basket) for basket in baskets)
        assert (partner["count"], partner["confidence"]) == (count, count / 20)


def test_a_run_without_item_pairs_gets_the_same_complements(shop_run):
    format_1_run = replace(shop_run.stored, row=shop_run.run | {"controls": None})
    counted = sqlmine.Result(format_1_run).describe_item("Burgers", note=lambda _: None)
    stored = shop_run.describe_item("Burgers")
    assert list_labels(counted.complements) == ["Burger buns", "Gluten-free rolls"]
    for actual, expected in zip(counted.complements, stored.complements, strict=True):
        assert actual | {"q_value": 0} == pytest.approx(expected | {"q_value": 0})


def test_item_names_are_printed_as_text():
    name = "a\x1b[31m[bold]"
    result = sqlmine.mine([[name, "=tea"]] * 40 + [["egg", "ham"]] * 60, method="substitutes")
    for item in (name, "=tea"):
        assert "a\\x1b[31m[bold]" in repr(result.describe_item(item))


def test_the_regency_cakestand_goes_with_the_regency_teacups(public_data):
    result = sqlmine.mine(public_data / "online_retail.parquet", support="2%", method="substitutes")
    profile = result.describe_item("REGENCY CAKESTAND 3 TIER")
    assert all("REGENCY TEACUP" in label for label in list_labels(profile.complements[:3]))
    assert len(profile.complements) >= 3 and profile.substitutes == []
