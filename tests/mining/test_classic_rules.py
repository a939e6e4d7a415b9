import pandas as pd
import pytest
import random_data
from agreement import assert_same_rows, check_rules, rules_of
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder
from oracle import Rule, literals
from references import read_baskets

import sqlmine


@pytest.mark.parametrize(("seed", "negate", "support"), [(1, "none", 0.1), (2, "all", 0.25)])
def test_dense_data(seed, negate, support):
    assert check_rules(random_data.dense(seed), support, 0.75, "classic", negate)


def test_sparse_data():
    assert check_rules(random_data.sparse(6), "4/3000", 0.5, "classic")


def test_missing_values():
    assert check_rules(random_data.attributes(6), 0.1, 0.75, "classic", "all")


def test_groceries_give_mlxtends_rules(public_data):
    path = public_data / "groceries.csv"
    # No ratio of these counts equals this confidence, so mlxtend's floats lose no tie.
    support, confidence = 0.005, 0.300001
    encoder = TransactionEncoder()
    frame = pd.DataFrame(encoder.fit_transform(read_baskets(path)), columns=encoder.columns_)
    theirs = association_rules(
        fpgrowth(frame, support, use_colnames=True), min_threshold=confidence
    )
    expected = {
        Rule("classic", literals(row["antecedents"]), literals(row["consequents"])): {
            name: row[name] for name in ("support", "confidence", "lift", "leverage", "conviction")
        }
        for row in theirs.to_dict("records")
    }
    assert len(expected) > 400
    ours = sqlmine.mine(
        path, support=support, confidence=confidence, method="classic", negate="none"
    )
    assert_same_rows(rules_of(ours), expected)
