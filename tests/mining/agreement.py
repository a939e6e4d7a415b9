"""Mines with sqlmine and with the oracle, and requires the same rows."""

from math import isclose

import pyarrow as pa
from oracle import Data, Lattice, Rule, literals
from oracle_negative import Cpir, CpirRule, substitutes

import sqlmine


def mine(source, **options):
    """From lists of items, or from dicts with a column for each attribute."""
    if isinstance(source[0], dict):
        return sqlmine.mine(pa.Table.from_pylist(source), layout="columns", **options)
    return sqlmine.mine([list(basket) for basket in source], **options)


def oracle_data(source, options):
    return (Data.from_rows if isinstance(source[0], dict) else Data)(
        source, options.get("ignore", ())
    )


def keyed(table, key):
    rows = {key(row): row for row in table.to_pylist()}
    assert len(rows) == table.num_rows, "a row is stored twice"
    return rows


def side(row, name):
    return literals(row[name], row[f"{name}_absent"])


def rules_of(result):
    return keyed(
        result.rules, lambda r: Rule(r["kind"], side(r, "antecedent"), side(r, "consequent"))
    )


def cpir_rules_of(result):
    def key(row):
        x, y = frozenset(row["antecedent"]), frozenset(row["consequent"])
        return CpirRule(x, row["antecedent_negated"], y, row["consequent_negated"])

    return keyed(result.cpir_rules, key)


def substitutes_of(result):
    return keyed(result.substitutes, lambda row: (row["item_a"], row["item_b"]))


def closed_sets_of(result):
    rows = keyed(result.closed_itemsets, lambda row: side(row, "items"))
    return {itemset: row["count"] for itemset, row in rows.items()}


def itemsets_of_interest_of(result):
    rows = keyed(result.itemsets_of_interest, lambda row: frozenset(row["items"]))
    return {items: (row["count"], row["frequent"]) for items, row in rows.items()}


def assert_same_keys(stored, expected):
    missing, extra = expected.keys() - stored.keys(), stored.keys() - expected.keys()
    assert not missing | extra, f"missing {list(missing)[:5]}, extra {list(extra)[:5]}"


def assert_same_rows(stored, expected):
    assert_same_keys(stored, expected)
    for key, columns in expected.items():
        for name, value in columns.items():
            found = stored[key][name]
            is_same = found is value if None in (found, value) else isclose(found, value)
            assert is_same, f"{name} of {key} is {found}, not {value}"


def check_rules(source, support, confidence, method="boost", negate="none", **options):
    """Returns the rules, which both agree on."""
    result = mine(
        source, support=support, confidence=confidence, method=method, negate=negate, **options
    )
    data = oracle_data(source, options)
    lattice = Lattice(
        data, support, data.holds if negate == "all" else options.get("negate_item", ())
    )
    limits = {name: options[name] for name in ("consequent", "max_length") if name in options}
    if method == "classic":
        boosts = lattice.classic_rules(confidence, **limits)
    else:
        boosts = lattice.boost_rules(confidence, options.get("boost", 1.05), **limits)
    if method == "boost" and not limits:
        closed_sets = closed_sets_of(result)
        assert_same_keys(closed_sets, lattice.closed_sets)
        assert closed_sets == lattice.closed_sets
    rules = rules_of(result)
    expected = {rule: data.measures(*rule[1:]) | {"boost": boosts[rule]} for rule in boosts}
    assert_same_rows(rules, expected)
    return rules


def check_cpir(source, support, interest, cpir=0.5, length=3, search="complete", **options):
    """Returns the CPIR rules, which both agree on."""
    options = {"method": "cpir", "negate": "none", "confidence": 0.8} | options
    thresholds = {"support": support, "interest": interest, "cpir": cpir}
    result = mine(source, cpir_length=length, cpir_search=search, **thresholds, **options)
    oracle = Cpir(oracle_data(source, options), support, interest, length, search)
    rules = cpir_rules_of(result)
    assert_same_rows(rules, oracle.rules(cpir))
    stored, expected = itemsets_of_interest_of(result), oracle.itemsets_of_interest()
    assert_same_keys(stored, expected)
    assert stored == expected
    return rules


def check_substitutes(source, support, alpha=0.05):
    """Returns the substitutes, which both agree on."""
    pairs = substitutes_of(mine(source, support=support, alpha=alpha, method="substitutes"))
    assert_same_rows(pairs, substitutes(oracle_data(source, {}), support, alpha))
    return pairs
