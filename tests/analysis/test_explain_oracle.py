"""Explanations of random rules agree with the oracle and with the stored tables."""

from collections import Counter
from fractions import Fraction
from math import inf, isclose
from random import Random

import pyarrow as pa
import pytest
from mining import random_data
from mining.agreement import cpir_rules_of, mine, oracle_data, rules_of
from oracle import Lattice, Rule, literals, ratio
from oracle_negative import CpirRule
from scipy.stats import fisher_exact

import sqlmine

SUPPORT, CONFIDENCE = 0.15, 0.7


def get_sides(named):
    return (
        literals(named.antecedent, named.antecedent_absent),
        literals(named.consequent, named.consequent_absent),
    )


def explain_literals(result, x, y):
    def names(side, absent):
        return [literal.item for literal in side if literal.absent == absent]

    absences = {"if_not": names(x, True), "then_not": names(y, True)}
    return result.explain(names(x, False), names(y, False), **absences)


def generate_rules(rng, lattice, stored, each):
    """Some of each stored kind, frequent ones that are confident or not, and arbitrary ones."""
    for kind in sorted({rule.kind for rule in stored}):
        found = sorted((r[1:] for r in stored if r.kind == kind), key=lambda r: [*map(sorted, r)])
        yield from rng.sample(found, min(len(found), 2))
    frequent = sorted(sorted(found) for found in lattice.frequent_sets if 2 <= len(found) <= 5)
    universe = sorted(literals(lattice.data.holds, lattice.data.holds))
    rule_count = 0
    while rule_count < each:
        is_arbitrary = rule_count % 5 == 0
        itemset = rng.sample(universe, 3) if is_arbitrary else rng.choice(frequent)
        y = frozenset(rng.sample(itemset, rng.choice((1, 1, 2))))
        x = frozenset(itemset) - y
        is_rule = len({literal.item for literal in itemset}) == len(itemset)
        needs_confidence = rule_count % 5 > 1
        if is_rule and (
            is_arbitrary
            or (lattice.confidence(x, y) >= Fraction(str(CONFIDENCE))) == needs_confidence
        ):
            rule_count += 1
            yield x, y
    # The random ones may have no frequent absence.
    yield literals(["e"]), literals([], ["g"])


def find_stored_row(stored, x, y, kinds):
    for rule, row in stored.items():
        generators = [
            literals(generator["items"], generator["items_absent"])
            for generator in row["generators"]
        ]
        if rule.kind in kinds and rule.consequent == y and x in (rule.antecedent, *generators):
            return row
    return None


def check_step(step, lattice, stored, options):
    (x, y), count = get_sides(step.rule), lattice.count
    assert (step.count, step.antecedent_count) == (count(x | y), count(x))
    kinds = ("classic",) if step.method == "classic" else ("partial", "implication", "simple")
    row = find_stored_row(stored, x, y, kinds)
    assert (step.outcome == "stored") == bool(row)
    match step.outcome:
        case "stored" if step.method == "boost":
            assert (step.rule_id, step.boost) == (row["rule_id"], row["boost"])
            best = lattice.confidence(*get_sides(step.rival)) if step.rival else 0
            assert isclose(step.boost, ratio(lattice.confidence(x, y), best))
        case "stored":
            assert step.rule_id == row["rule_id"]
        case "displaced":
            rival_x, rival_y = get_sides(step.rival)
            assert count(x | y) >= lattice.min_count
            assert lattice.confidence(x, y) >= Fraction(str(CONFIDENCE))
            assert rival_x <= lattice.closure(x) and (rival_x, rival_y) != (x, y)
            if step.boost is not None:
                boost = lattice.confidence(x, y) / lattice.confidence(rival_x, rival_y)
                assert isclose(step.boost, boost) and boost < options.get("boost", 1.05)
        case "support":
            assert count(x | y) < lattice.min_count
        case "confidence":
            assert lattice.confidence(x, y) < Fraction(str(CONFIDENCE))
        case "negate":
            assert not x | y <= lattice.universe
        case "max_length":
            assert len(x | y) > options["max_length"]
        case "consequent":
            assert y != literals([options["consequent"]])
        case other:
            assert other == "form" and (not x or len(y) > 1)


def check_cpir_step(step, stored):
    x, y = get_sides(step.rule)
    parts = [(frozenset(each.item for each in side), min(side).absent) for side in (x, y)]
    row = stored.get(CpirRule(*parts[0], *parts[1]))
    assert step.rule_id == (row and row["rule_id"])
    assert step.outcome != "structure" or {"other", "d"} <= {each.item for each in x | y}


def build_order_lines(baskets):
    lines = [{"order_id": key, "sku": sku} for key, each in enumerate(baskets) for sku in each]
    return pa.Table.from_pylist(lines)


CASES = {
    "negated": (5, {"negate": "all"}, {"stored", "displaced", "support", "confidence"}),
    "positive": (2, {"negate": "none"}, {"stored", "displaced", "negate"}),
    "all of B*": (3, {"negate": "all", "boost": 0}, {"stored", "displaced"}),
    "classic": (4, {"negate": "none", "method": "classic"}, {"stored", "confidence"}),
    "short": (5, {"negate": "all", "max_length": 3}, {"stored", "max_length"}),
    "targeted": (6, {"negate": "all", "consequent": "f"}, {"stored", "consequent"}),
}


@pytest.mark.parametrize("case", CASES)
def test_random_rules(case):
    seed, options, expected = CASES[case]
    baskets = random_data.dense(
        seed,
    )
    thresholds = {"support": SUPPORT, "confidence": CONFIDENCE, "interest": 0.02}
    result = sqlmine.mine(
        build_order_lines(baskets) if seed % 2 else baskets, **thresholds, **options
    )
    data = oracle_data(baskets, options)
    lattice = Lattice(data, SUPPORT, data.holds if options["negate"] == "all" else ())
    stored, cpir_rules, outcomes = rules_of(result), cpir_rules_of(result), Counter()

    for x, y in generate_rules(Random(seed), lattice, stored, each=10):
        explanation = explain_literals(result, x, y)
        for name, value in data.measures(x, y).items():
            found = explanation.measures[name]
            assert found is value if value is None else isclose(found, value, abs_tol=1e-12)
        chain = [step for step in explanation.steps if step.method != "cpir"]
        assert get_sides(chain[0].rule) == (x, y)
        assert [step.rival for step in chain[:-1]] == [step.rule for step in chain[1:]]
        assert [step.outcome == "displaced" for step in chain] == [True] * len(chain[1:]) + [False]
        for step in explanation.steps:
            if step.method == "cpir":
                check_cpir_step(step, cpir_rules)
            else:
                check_step(step, lattice, stored, options)
                outcomes[step.outcome] += 1
    assert expected <= outcomes.keys()


def test_a_stored_rule_has_the_oracles_boost_and_the_tables_p_value():
    baskets = random_data.dense(seed=5)
    result = mine(baskets, support=SUPPORT, confidence=CONFIDENCE, negate="all", method="boost")
    data = oracle_data(baskets, {})
    boosts = Lattice(data, SUPPORT, data.holds).boost_rules(CONFIDENCE)
    by_kind = {rule.kind: (rule, row) for rule, row in rules_of(result).items()}
    assert by_kind.keys() == {"partial", "implication", "simple"}
    for (kind, x, y), row in by_kind.values():
        generator = row["generators"][0]
        explanation = explain_literals(
            result, literals(generator["items"], generator["items_absent"]), y
        )
        [step] = explanation.steps
        assert step.boost == inf or isclose(step.boost, boosts[Rule(kind, x, y)])
        for name in ("p_value", "p_adjusted"):
            assert isclose(explanation.measures[name], row[name])


@pytest.mark.parametrize("options", [{"method": "boost"}, {"method": "boost", "max_length": 2}])
def test_exceptions_are_the_items_that_halve_the_confidence(options):
    baskets = random_data.with_substitutes(seed=1)
    result = sqlmine.mine(
        build_order_lines(baskets), min_count=20, confidence=0.5, negate="none", **options
    )
    data, total = oracle_data(baskets, {}), 0
    for x, y in [
        (literals(["crisps"]), literals(["cola a"])),
        (literals([], ["i01"]), literals(["butter"])),
        (literals(["i02"]), literals([], ["crisps"])),
    ]:
        expected, (antecedent_count, rule_count) = {}, (data.count(x), data.count(x | y))
        for z in data.holds.keys() - {literal.item for literal in x | y}:
            with_z, rule_count_z = (data.count(side | literals([z])) for side in (x, x | y))
            table = [
                [with_z - rule_count_z, rule_count_z],
                [antecedent_count - rule_count - with_z + rule_count_z, rule_count - rule_count_z],
            ]
            is_significant = fisher_exact(table, "greater").pvalue * len(data.holds) <= 0.05
            if (
                is_significant
                and with_z >= 20
                and 2 * rule_count_z * antecedent_count <= rule_count * with_z
            ):
                expected[z] = (with_z - rule_count_z, with_z)
        found = explain_literals(result, x, y).exceptions
        assert {each.item: (each.count, each.antecedent_count) for each in found} == expected
        total += len(expected)
    assert total >= 3


def test_unknown_is_not_absent():
    rows = random_data.attributes(seed=2, size=200)
    result = mine(rows, support=0.1, confidence=0.7, negate="all")
    x, y = literals(["forum"], ["quiz"]), literals([], ["exam"])
    measures = explain_literals(result, x, y).measures
    assert measures["count"] == oracle_data(rows, {}).count(x | y)
    assert measures["consequent_count"] == sum(row["exam"] is False for row in rows)
