import pytest
import random_data
from agreement import check_substitutes, substitutes_of

import sqlmine


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_planted_pairs_are_found(seed):
    pairs = check_substitutes(random_data.with_substitutes(seed), 0.01)
    assert set(pairs) == {("cola a", "cola b"), ("butter", "margarine")}
    assert pairs["cola a", "cola b"]["count"] == 0
    assert pairs["cola a", "cola b"]["companions"] == ["crisps"]
    assert all(row["p_adjusted"] <= 0.05 for row in pairs.values())


def test_alpha_decides_a_weak_pair():
    baskets = random_data.with_substitutes(4, size=500)
    strict, lax = (check_substitutes(baskets, 0.01, alpha) for alpha in (0.001, 0.3))
    assert set(strict) < set(lax)


def test_repeated_rows_count_in_full():
    rows = random_data.as_repeated_rows(random_data.with_substitutes(5, size=1000), seed=5)
    assert ("cola a", "cola b") in check_substitutes(rows, 0.01)


def test_missing_values_and_the_values_of_one_column():
    rows = random_data.attributes(1, size=2000, colours=("red", "blue", "green"))
    pairs = check_substitutes(rows, 0.05)
    assert ("quiz", "video") in pairs
    assert not any(a.startswith("colour") and b.startswith("colour") for a, b in pairs)


def test_complements_are_not_substitutes():
    assert ("d", "other") not in check_substitutes(random_data.dense(1, size=1000), 0.05)


def test_groceries_have_one_pair(public_data):
    result = sqlmine.mine(public_data / "groceries.csv", support="1%")
    pairs = substitutes_of(result)
    assert list(pairs) == [("UHT-milk", "whole milk")]
    (row,) = pairs.values()
    assert (row["count"], round(row["expected"]), round(row["expected_by_size"])) == (39, 84, 113)
