"""Covering lists, cuts against an outcome, and columns that determine each other."""

from collections import Counter
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mining.outcome_table import generate_outcome_table

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.settings import Settings
from sqlmine.transactions.encoding import encode_baskets

TABLE = generate_outcome_table(seed=1)


def encode_table(table=TABLE, consequent=(), ignore=(), **options):
    with Executor() as executor:
        source = open_source(executor, table, SourceOptions.parse(**options), None)
        encode_baskets(executor, source, ignore, settings=Settings(consequent=tuple(consequent)))
    return source


def get_cuts(source):
    return dict(option.split("=") for option in source.options.cut)


def test_a_column_is_cut_where_the_outcome_changes():
    plain, supervised = get_cuts(encode_table()), get_cuts(encode_table(consequent=["status=left"]))
    assert supervised == {"debt": "700", "noise": plain["noise"]} != plain


def test_a_given_cut_stands():
    source = encode_table(consequent=["status=left"], cut="debt=100,300")
    assert get_cuts(source)["debt"] == "100,300"


def test_an_outcome_that_is_a_range_keeps_its_cuts():
    plain = get_cuts(encode_table())["debt"]
    assert get_cuts(encode_table(consequent=[f"debt≥{plain.split(',')[-1]}"]))["debt"] == plain


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"plan"}),
        ({"consequent": ["tier=11"]}, {"tier"}),
        ({"cut": "tier=13"}, {"tier"}),
        ({"ignore": ["plan"]}, {"plan", "tier"}),
        ({"columns": ["plan", "tier", "region"]}, {"plan", "tier"}),
    ],
)
def test_equivalent_columns_are_mined_as_one_unless_named(options, expected):
    source = encode_table(**options)
    assert {"plan", "tier"} & set(source.options.columns) == expected
    assert sum("determine each other" in note for note in source.notes) == 2 - len(expected)


def test_equal_flags_and_columns_with_equal_frequencies_are_kept():
    rows = [
        {"a": "pqr"[i % 3], "b": "pqr"[i // 3 % 3], "tea": i % 2 == 0, "milk": i % 2 == 0}
        for i in range(90)
    ]
    assert encode_table(pa.Table.from_pylist(rows)).options.columns == ("a", "b", "tea", "milk")


def check_coverage(result, baskets, targets):
    """Recounts each finding of a run without negation from `baskets`."""
    findings, covered = result.findings.to_pylist(), {target: set() for target in targets}
    for finding in findings:
        target = finding["finding"].split(" goes with ")[1]
        cases = {index for index, basket in enumerate(baskets) if target in basket}
        matches = {index for index in cases if baskets[index] >= set(finding["items"])}
        assert finding["count"] == len(matches) and matches - covered[target]
        covered[target] |= matches
        assert finding["coverage"] == pytest.approx(len(covered[target]) / len(cases))
    assert all(covered.values())
    return findings


def test_each_outcome_has_its_own_coverage_within_top():
    random, baskets = Random(0), []
    for _ in range(1500):
        basket = {item for item in "abcdef" if random.random() < 0.2} | {"bag"}
        basket |= {"x"} if basket & set("abc") and random.random() < 0.9 else set()
        basket |= {"y"} if basket & set("def") and random.random() < 0.8 else set()
        baskets.append(basket)
    result = sqlmine.mine([*map(sorted, baskets)], consequent=["x", "y"], negate="none", top=5)
    assert len(check_coverage(result, baskets, "xy")) == 5


def test_the_planted_causes_are_listed_by_confidence():
    result = sqlmine.mine(TABLE, consequent="status=left")
    first, second, *_ = result.findings.to_pylist()
    assert first["finding"] == "debt≥700 goes with status=left"
    assert second["finding"] == "plan=basic + region=north goes with status=left"
    cases = [row for row in TABLE.to_pylist() if row["status"] == "left"]
    covered_count = sum(
        (row["debt"] or 0) >= 700 or (row["plan"], row["region"]) == ("basic", "north")
        for row in cases
    )
    assert second["coverage"] == pytest.approx(covered_count / len(cases))


def test_ten_confident_findings_cover_a_mushroom_class(public_data):
    path = public_data / "mushroom.dat"
    baskets = [set(line.split()) for line in path.read_text().splitlines()]
    findings = check_coverage(sqlmine.mine(path, consequent="1"), baskets, ["1"])[:10]
    assert min(finding["confidence"] for finding in findings) >= 0.99
    assert findings[-1]["coverage"] >= 0.97


def test_high_income_has_a_short_list_with_the_capital_gain_rule(public_data):
    result = sqlmine.mine(public_data / "adult.data", consequent="column15=>50K")
    confidences = {row["finding"]: row["confidence"] for row in result.findings.to_pylist()}
    assert result.findings.num_rows <= 15
    assert confidences["column11≥7000 goes with column15=>50K"] > 0.95


def test_a_summary_spreads_over_the_columns():
    random, rows = Random(0), []
    for _ in range(1500):
        city, size = random.randrange(8), random.randrange(2)
        store = city if random.random() < 0.9 else random.randrange(8)
        box = size if random.random() < 0.7 else 1 - size
        rows.append(
            {"city": f"c{city}", "depot": f"d{store}", "size": f"s{size}", "box": f"b{box}"}
        )
    findings = sqlmine.mine(pa.Table.from_pylist(rows), top=2, layout="columns").findings
    columns = Counter(item.split("=")[0] for row in findings["items"].to_pylist() for item in row)
    assert columns == dict.fromkeys(["city", "depot", "size", "box"], 1)


def test_a_remembered_source_is_cut_again_but_keeps_a_given_cut(tmp_path):
    path, db = tmp_path / "accounts.parquet", tmp_path / "store.duckdb"
    pq.write_table(TABLE, path)
    options = {"db": db, "method": "boost", "max_length": 2}
    sqlmine.mine(path, cut="noise=33", **options)
    items = sqlmine.mine(consequent="status=left", **options).items["item"].to_pylist()
    assert {"debt≥700", "noise≥33"} <= set(items)
