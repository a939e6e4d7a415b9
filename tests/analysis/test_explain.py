import json

import pytest
from mining import random_data
from mining.agreement import mine

import sqlmine


def list_outcomes(explanation, method="boost"):
    return [(step.rule.text, step.outcome) for step in explanation.steps if step.method == method]


def test_a_longer_rule_that_adds_nothing_names_the_shorter():
    baskets = [["tea", "jam", "bun"]] * 2 + [["tea", "jam"], ["jam"], ["egg"]]
    result = sqlmine.mine(baskets, min_count=2, confidence=0.8, negate="none")
    assert list_outcomes(result.explain(["tea", "bun"], "jam")) == [
        ("bun, tea → jam", "displaced"),
        ("tea → jam", "stored"),
    ]


def test_a_rule_that_vanishes_from_the_basis_is_a_simple_rule():
    baskets = [["tea", "jam", "bag"]] * 69 + [["tea", "jam"]] * 2 + [["tea", "bag"]] * 29
    baskets += [["bag"]] * 870 + [["egg"]] * 30
    result = sqlmine.mine(baskets, support="5%", confidence=0.7, negate="none", method="boost")
    [step] = result.explain("tea", "jam").steps
    assert "simple" in step.reason
    assert (step.rival.text, step.boost) == ("→ jam", pytest.approx(10))


def test_an_absence_is_explained_as_a_cpir_rule():
    baskets = [["tea"]] * 4 + [["coffee"]] * 4 + [["egg"]] * 2
    result = sqlmine.mine(baskets, support=0.3, interest=0.1, negate="none")
    explanation = result.explain("tea", then_not="coffee")
    assert list_outcomes(explanation) == [("tea → ¬coffee", "negate")]
    assert list_outcomes(explanation, "cpir") == [("tea ⇒ ¬coffee", "stored")]
    assert list_outcomes(result.explain("tea", then_not="egg"), "cpir") == [
        ("tea ⇒ ¬egg", "support")
    ]


def test_a_rule_about_the_form_of_a_table_says_so():
    rows = random_data.attributes(seed=1, size=200, colours=("red", "blue", "green"))
    result = mine(rows, support=0.1, confidence=0.7, negate="all")
    explanation = result.explain("colour=red", then_not="colour=blue")
    assert {step.outcome for step in explanation.steps} == {"structure"}
    assert result.explain("forum", "colour=red").exceptions == []


def test_the_planted_exception_is_the_only_one(shop_run):
    [found] = shop_run.explain("Burgers", "Burger buns").exceptions
    assert found.rule == "Burgers, Gluten-free rolls → ¬Burger buns"
    rolls = shop_run.explain(["Burgers", "Gluten-free rolls"], then_not="Burger buns").measures
    assert (found.count, found.antecedent_count) == (rolls["count"], rolls["antecedent_count"])
    assert shop_run.explain("Gin", "Tonic").exceptions == []


def test_returns_are_netted_as_in_the_run(shop_run):
    for row in shop_run.find_rules(sort="count", sign="positive").slice(0, 3).to_pylist():
        measures = shop_run.explain(row["antecedent"], row["consequent"]).measures
        for name in ("count", "antecedent_count", "consequent_count"):
            assert measures[name] == row[name]


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ({"if_": "Burgrs", "then": "Cola"}, "Burgers"),
        ({"if_": "Cola"}, "--then"),
        ({"if_": "Cola", "then_not": "Cola"}, "twice"),
    ],
)
def test_a_bad_rule_is_refused(shop_run, sides, message):
    with pytest.raises(sqlmine.InputError, match=message):
        shop_run.explain(**sides)


def test_a_changed_source_is_reported_and_recounted(tmp_path):
    path, notes = tmp_path / "lines.csv", []
    lines = "order_id,item\n1,tea\n1,jam\n2,tea\n2,jam\n3,egg\n"
    path.write_text(lines)
    result = sqlmine.mine(path, min_count=2, confidence=0.8, negate="none", method="boost")
    assert not result.explain("tea", "jam", note=notes.append).source_changed and not notes
    path.write_text(lines + "4,tea\n4,kiwi\n")
    explanation = result.explain("tea", "jam", note=notes.append)
    assert explanation.source_changed and "has changed" in notes[0]
    assert (explanation.measures["antecedent_count"], explanation.measures["basket_count"]) == (
        3,
        4,
    )
    assert list_outcomes(explanation) == [("tea → jam", "stored")]


def test_the_command_prints_text_and_json(shop_run, run_command):
    rule = ("explain", "--if", "Cola", "--then-not", "Diet cola", "--db", shop_run.stored.db)
    assert "Cola ⇒ ¬Diet cola" in run_command(*rule).stdout
    first, *steps = json.loads(run_command(*rule, "--format", "json").stdout)
    assert (first["confidence"], first["conviction"]) == (1, "Infinity")
    assert [step["outcome"] for step in steps if step["part"] == "step"] == ["negate", "stored"]


def test_a_less_confident_rule_does_not_cover_a_simple_rule():
    baskets = [["pasta", "sauce", "bag"]] * 58 + [["pasta", "sauce"]] * 2 + [["pasta", "bag"]] * 40
    baskets += [["bag"]] * 870 + [["egg"]] * 30
    result = sqlmine.mine(baskets, support="5%", confidence=0.5, negate="none", method="boost")
    assert list_outcomes(result.explain("pasta", "sauce")) == [("pasta → sauce", "stored")]
