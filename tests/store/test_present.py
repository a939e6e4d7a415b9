import csv
import io
import json
import math
import shutil
from pathlib import Path

import pandas as pd
import pytest
from mlxtend.frequent_patterns import apriori, association_rules
from pyarrow import parquet

import sqlmine
from sqlmine import InputError
from sqlmine.formatting import format_percent
from sqlmine.store.rows import write_csv
from sqlmine.store.schema import VIEWS


def is_significant(rule):
    return rule["is_significant"]


def is_negative(rule):
    return bool(rule["antecedent_absent"] or rule["consequent_absent"])


def list_side_items(rule, name):
    return rule[name] + rule[f"{name}_absent"]


@pytest.fixture(scope="module")
def courses(shop_csv):
    file = shop_csv.with_name("courses.csv")
    return sqlmine.mine(file, support=0.2, confidence=0.6, negate="all", boost=1.02)


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ({"sign": "negative"}, is_negative),
        ({"sign": "positive"}, lambda rule: not is_negative(rule)),
        ({"kind": "implication"}, lambda rule: rule["kind"] == "implication"),
        ({"significant": True}, is_significant),
        ({"min_confidence": "90%"}, lambda rule: rule["confidence"] >= 0.9),
        ({"min_count": 300, "min_lift": 1.2}, lambda r: r["count"] >= 300 and r["lift"] >= 1.2),
        (
            {"item": "passed_algebra", "side": "consequent"},
            lambda rule: "passed_algebra" in list_side_items(rule, "consequent"),
        ),
        (
            {"item": ["passed_algebra", "takes_quizzes"]},
            lambda rule: (
                {"passed_algebra", "takes_quizzes"}
                <= {*list_side_items(rule, "antecedent"), *list_side_items(rule, "consequent")}
            ),
        ),
    ],
)
def test_filters(courses, filters, passes):
    expected = [rule for rule in courses.rules.to_pylist() if passes(rule)]
    assert 0 < len(expected) < courses.rules.num_rows
    assert courses.find_rules(**filters).sort_by("rule_id").to_pylist() == expected


def test_significant_rules_come_first(shop):
    flags = [is_significant(rule) for rule in shop.find_rules().to_pylist()]
    assert flags == sorted(flags, reverse=True)
    assert set(flags) == {True, False}


def test_no_rule_with_a_superfluous_item_is_among_the_first(shop):
    rules = shop.find_rules().to_pylist()
    productive = [rule["is_productive"] for rule in rules]
    assert productive == sorted(productive, reverse=True)
    assert set(productive) == {True, False}
    texts = shop.find_rules(significant=True)["rule"].to_pylist()
    assert "Burgers → Burger buns" in texts
    assert not any("Carrier bag" in text for text in texts)


def test_the_summary_shows_adjusted_lifts_and_expected_counts(shop):
    lines = repr(shop).splitlines()
    assert "Lift    adjusted for basket size, order_date, store" in lines
    findings = [each for each in shop.findings.to_pylist() if each["section"] != "background"]
    assert {finding["section"] for finding in findings} == {"together", "instead"}
    for finding in findings:
        [line] = [line for line in lines if f"  {finding['finding']}" in line]
        assert f" {finding['adjusted_lift']:.3g}  {finding['finding']}" in line
        if finding["origin"] == "substitutes":
            assert line.endswith(f"({finding['expected']:.0f} expected)")


def test_sorting(shop):
    lifts = shop.rules["lift"].to_pylist()
    assert shop.find_rules(sort="lift")["lift"].to_pylist() == sorted(lifts, reverse=True)
    assert shop.find_rules(sort="lift", reverse=True)["lift"].to_pylist() == sorted(lifts)
    logs = shop.find_rules(sort="p_value")["log10_p"].to_pylist()
    assert logs == sorted(logs)


def test_cpir_rules_are_a_kind(shop):
    assert shop.find_rules(kind="cpir", all=True).sort_by("rule_id") == shop.cpir_rules
    rules = shop.find_rules(kind="cpir", sign="negative", item="Cola", all=True).to_pylist()
    assert "Cola ⇒ ¬Diet cola" in [rule["rule"] for rule in rules]
    assert all(rule["antecedent_negated"] != rule["consequent_negated"] for rule in rules)


def is_redundant(cpir_rule, boost_sides):
    def get_literals(name):
        items = tuple(cpir_rule[name])
        if not cpir_rule[f"{name}_negated"]:
            return items, ()
        return ((), items) if len(items) == 1 else None

    is_mirror = cpir_rule["antecedent_negated"] and cpir_rule["consequent_negated"]
    return is_mirror or (get_literals("antecedent"), get_literals("consequent")) in boost_sides


@pytest.mark.parametrize("name", ["shop", "courses"])
def test_mirrors_and_duplicates_are_listed_only_on_request(request, name):
    result = request.getfixturevalue(name)
    boost_sides = {
        (
            (tuple(present), tuple(absent)),
            (tuple(rule["consequent"]), tuple(rule["consequent_absent"])),
        )
        for rule in result.rules.to_pylist()
        for present, absent in [
            (rule["antecedent"], rule["antecedent_absent"]),
            *(generator.values() for generator in rule["generators"]),
        ]
    }
    stored = result.cpir_rules.to_pylist()
    expected = [rule for rule in stored if not is_redundant(rule, boost_sides)]
    assert 0 < len(expected) < sum(not is_redundant(rule, ()) for rule in stored) < len(stored)
    assert result.find_rules(kind="cpir").sort_by("rule_id").to_pylist() == expected


@pytest.mark.parametrize(
    ("filters", "fix"),
    [
        ({"sort": "size"}, "Choose from"),
        ({"side": "consequent"}, "--item"),
        ({"kind": "cpir", "min_boost": 2}, "Drop --kind cpir"),
        ({"min_support": 10}, "--min-support"),
        ({"item": "Tonik"}, "Tonic"),
    ],
)
def test_bad_filters_name_the_fix(shop, filters, fix):
    with pytest.raises(InputError, match=fix):
        shop.find_rules(**filters)


def test_only_a_rule_with_no_exception_shows_100_percent():
    assert [format_percent(share) for share in (0.9999, 1, 0.5)] == ["99%", "100%", "50%"]


def test_exports_hold_the_same_rules(awkward):
    rules = awkward.rules.to_pylist()
    assert math.isinf(rules[0]["conviction"])
    for name in ("out.csv", "out.json", "out.parquet"):
        awkward.export(name)
    assert parquet.read_table("out.parquet").to_pylist() == rules

    from_json = json.loads(Path("out.json").read_text("utf-8"), parse_constant=pytest.fail)
    assert [rule["rule"] for rule in from_json] == [rule["rule"] for rule in rules]
    assert float(from_json[0]["conviction"]) == math.inf

    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfrule_id,kind,")
    from_csv = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [json.loads(row["antecedent"]) for row in from_csv] == [r["antecedent"] for r in rules]
    assert any(row["rule"].startswith("'=1+1") for row in from_csv)
    assert not any(cell.startswith("=") for row in from_csv for cell in row.values())


@pytest.mark.parametrize("view", VIEWS)
def test_an_exported_csv_has_the_cells_of_a_printed_one(awkward, view):
    def parse_cell(text):
        try:
            return json.loads(text)
        except ValueError:
            return text

    printed = io.StringIO(newline="")
    write_csv(awkward.fetch_rows(lambda _: awkward.stored.select_view(view)), printed)
    awkward.export("out.csv", view)
    exported, expected = (
        [list(map(parse_cell, row)) for row in csv.reader(io.StringIO(text, newline=""))]
        for text in (Path("out.csv").read_bytes().decode("utf-8-sig"), printed.getvalue())
    )
    assert exported == expected


@pytest.mark.parametrize(
    ("path", "view", "cause"),
    [
        ("out.txt", "rules", ".csv"),
        ("out.csv", "nothing", "Choose from"),
        ("no/out.csv", "rules", "Cannot write"),
        ("shop.csv", "rules", "holds the data"),
    ],
)
def test_bad_exports_write_nothing(shop_csv, path, view, cause):
    source = Path(shutil.copy(shop_csv, "shop.csv"))
    result = sqlmine.mine(source, support=0.5, negate="none", method="boost")
    with pytest.raises(InputError, match=cause):
        result.export(path, view)
    assert list(Path().iterdir()) == [source]
    assert source.read_bytes() == shop_csv.read_bytes()


def test_the_mlxtend_frame_equals_mlxtends():
    baskets = (
        [["tea", "jam", "bun"]] * 3 + [["tea", "jam"]] * 2 + [["jam", "egg"], ["tea"], ["egg"]]
    )
    flags = pd.DataFrame([dict.fromkeys(basket, True) for basket in baskets]).notna()
    theirs = association_rules(apriori(flags, 0.1, use_colnames=True), min_threshold=0.3)
    ours = sqlmine.mine(baskets, support=0.1, confidence=0.3, method="classic", negate="none")

    def ordered(frame):
        keys = [(sorted(rule.antecedents), sorted(rule.consequents)) for rule in frame.itertuples()]
        return frame.iloc[sorted(range(len(keys)), key=keys.__getitem__)].reset_index(drop=True)

    pd.testing.assert_frame_equal(ordered(ours.to_mlxtend()), ordered(theirs))


def test_a_notebook_shows_names_as_text(awkward):
    html = awkward._repr_html_()
    assert "Goes together" in html
    assert "&lt;img src=x" in html
    assert "<img" not in html
