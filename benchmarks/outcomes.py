"""Held-out precision and coverage of a covering list, beside pysubgroup's best subgroups.

python -m benchmarks.outcomes DATA_DIRECTORY
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pysubgroup as ps

import sqlmine

RULE_COUNT = 15
PREFIX_LENGTHS = (1, 3, 5, 10, 15)
TRAINING_SHARE = 0.7
SEED = 1
MAX_DEPTH = 3
# The exponent of subgroup size in pysubgroup's quality function: 1 is WRAcc, 0.5 the binomial test.
SIZE_EXPONENTS = (1.0, 0.5)
_RANGE = re.compile(r"(?:([^≤]+)≤)?(column\d+)(?:≥(.+)|<(.+))")


def read_tables(directory: Path) -> Iterator[tuple[str, pd.DataFrame, str, str]]:
    """Each data set's name and rows, and the column and the value of its outcome."""
    adult = pd.read_csv(directory / "adult.data", header=None, skipinitialspace=True, na_values="?")
    # A position in a line of mushroom.dat is an attribute. The prefix keeps its codes categorical.
    mushroom = "v" + pd.read_csv(directory / "mushroom.dat", header=None, sep=r"\s+", dtype=str)
    for name, table, column, value in (
        ("adult.data", adult, "column15", ">50K"),
        ("mushroom.dat", mushroom, "column1", "v1"),
    ):
        yield name, table.rename(columns=lambda index: f"column{index + 1}"), column, value


def match_item(table: pd.DataFrame, item: str, is_absent: bool) -> np.ndarray:
    if bounds := _RANGE.fullmatch(item):
        low, high = float(bounds[1] or bounds[3] or "-inf"), float(bounds[4] or "inf")
        values = table[bounds[2]]
        matches = (values >= low) & (values < high)
    else:
        column, value = item.split("=", 1)
        values = table[column]
        matches = values.astype(str) == value
    return ((matches != is_absent) & values.notna()).to_numpy()


def match_sqlmine_rules(
    training: pd.DataFrame, test: pd.DataFrame, column: str, value: str
) -> list[np.ndarray]:
    outcome = f"{column}={value}"
    result = sqlmine.mine(training, layout="columns", consequent=outcome, top=RULE_COUNT)
    matches = []
    for finding in result.findings.to_pylist():
        antecedent = finding["finding"].removesuffix(f" goes with {outcome}")
        absent = antecedent.partition(" without ")[2].split(" or ")
        items = [item for item in finding["items"] if item != outcome]
        matches.append(np.all([match_item(test, item, item in absent) for item in items], axis=0))
    return matches


def match_subgroups(
    training: pd.DataFrame, test: pd.DataFrame, column: str, value: str, size_exponent: float
) -> list[np.ndarray]:
    training, test = (
        each.astype(dict.fromkeys(each.select_dtypes(exclude="number"), object))
        for each in (training, test)
    )
    task = ps.SubgroupDiscoveryTask(
        training,
        ps.BinaryTarget(column, value),
        ps.create_selectors(training, ignore=[column]),
        result_set_size=RULE_COUNT,
        depth=MAX_DEPTH,
        qf=ps.StandardQF(size_exponent),
    )
    subgroups = ps.BeamSearch().execute(task).to_descriptions()
    return [np.asarray(subgroup.covers(test)) for _, subgroup in subgroups]


def format_scores(matches: list[np.ndarray], is_case: np.ndarray) -> str:
    """Precision / coverage of the union of the first rules, for each of PREFIX_LENGTHS."""
    cells = []
    for length in PREFIX_LENGTHS:
        union = np.any(matches[:length], axis=0)
        cells.append(f"{is_case[union].mean():.1%} / {union[is_case].mean():.1%}")
    return " | ".join(cells)


def main(directory: Path) -> None:
    print("| Data | Method | Rules |", " | ".join(f"First {n}" for n in PREFIX_LENGTHS), "|")
    print("|---" * (3 + len(PREFIX_LENGTHS)) + "|")
    for name, table, column, value in read_tables(directory):
        training = table.sample(frac=TRAINING_SHARE, random_state=SEED)
        test = table.drop(training.index)
        arguments = training.reset_index(drop=True), test, column, value
        methods = {"sqlmine": match_sqlmine_rules(*arguments)}
        for exponent in SIZE_EXPONENTS:
            methods[f"pysubgroup, a={exponent:g}"] = match_subgroups(*arguments, exponent)
        for method, matches in methods.items():
            scores = format_scores(matches, (test[column] == value).to_numpy())
            print(f"| `{name}` | {method} | {len(matches)} | {scores} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
