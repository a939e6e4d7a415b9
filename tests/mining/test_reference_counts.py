from collections import Counter

import pytest
import references

import sqlmine

CELLS = [
    (*row, boost, count)
    for row, counts in references.TABLE_3.items()
    for boost, count in zip(references.TABLE_3_BOOSTS, counts, strict=True)
]


def kinds(result):
    return Counter(result.rules["kind"].to_pylist())


@pytest.mark.parametrize(("support", "confidence", "negate", "boost", "count"), CELLS)
def test_table_3(public_data, support, confidence, negate, boost, count):
    options = {"support": support, "confidence": confidence, "negate": negate, "boost": boost}
    result = sqlmine.mine(public_data / "markbask.txt", method="boost", **options)
    assert kinds(result)["partial"] == count
    assert result.closed_itemsets.num_rows == references.MARKBASK_CLOSED_SETS[support, negate]


@pytest.mark.parametrize("case", references.MARKBASK_SIMPLE_RULES, ids=str)
def test_simple_rules_of_markbask(public_data, case):
    confidence, negate = case
    options = {"support": 0.1, "confidence": confidence, "negate": negate, "method": "boost"}
    result = sqlmine.mine(public_data / "markbask.txt", **options)
    assert kinds(result)["simple"] == references.MARKBASK_SIMPLE_RULES[case]


@pytest.mark.parametrize("case", references.COUNTS, ids=str)
def test_public_data(public_data, case):
    file, support, confidence = case
    closed_sets, basis, by_kind = references.COUNTS[case]
    options = {"support": support, "confidence": confidence, "negate": "none", "method": "boost"}
    result = sqlmine.mine(public_data / file, **options)
    assert result.closed_itemsets.num_rows == closed_sets
    assert {kind: kinds(result)[kind] for kind in by_kind} == by_kind
    if basis:
        assert kinds(sqlmine.mine(public_data / file, boost=0, **options))["partial"] == basis
