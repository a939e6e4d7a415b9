import random

import pandas as pd
import pyarrow as pa
import pytest
from reading import bag, read, write

import sqlmine
from sqlmine.engines.executor import Executor
from sqlmine.engines.planner import PlannerSettings
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.readers.source import compute_fingerprint, matches_fingerprint

BY_NONZERO, BY_CELL = (PlannerSettings(min_one_hot_columns=count) for count in (10, 1000))
NAMES = [f"p{number}" for number in range(40)]
RANDOM = random.Random(7)
BASKETS = [
    sorted({*RANDOM.sample(NAMES, RANDOM.randrange(3)), *NAMES[: RANDOM.choice([0, 0, 2])]})
    for _ in range(90)
]
PIVOT = pd.DataFrame({name: [name in basket for basket in BASKETS] for name in NAMES})
KEYED = PIVOT.astype(int).rename(index="o{}".format).rename_axis("order_id")
TEXT = KEYED.to_csv()
REGULAR_FILES = {
    "keyed": TEXT,
    "no key": KEYED.to_csv(index=False),
    "row index": PIVOT.astype(int).to_csv(),
    "booleans": PIVOT.to_csv(index=False),
    "floats": KEYED.astype(float).to_csv(),
    "quoted key": KEYED.rename(index='"{}", False'.format).to_csv(),
    "spreadsheet": "\ufeff" + KEYED.to_csv(sep=";", lineterminator="\r\n"),
    "title": "Orders of 2025\n\n" + TEXT,
    "no last newline": TEXT.rstrip(),
    "blank last lines": TEXT + "\n\n",
}
ZEROS = ",0" * (len(NAMES) - 1)
IRREGULAR_LINES = {
    "stray value": f"o999{ZEROS},7",
    "blank cell": f"o999{ZEROS},",
    "other spelling": f"o999{ZEROS},True",
    "quoted cell": f'o999{ZEROS},"1"',
    "short line": f"o999{ZEROS}",
    "long line": f"o999{ZEROS},1,1",
    "short line and long line": f"o998{ZEROS}\no999{ZEROS},1,1",
    "no separator": "o999",
    "repeated header": TEXT.splitlines()[0],
    "blank line": "",
}


def read_outcome(path, planner, **options):
    try:
        found = read(path, planner=planner, **options)
    except InputError as error:
        return str(error)
    return found.baskets, found.report, found.notes


@pytest.mark.parametrize("kind", REGULAR_FILES)
def test_a_text_file_is_read_by_its_nonzero_cells(tmp_path, kind):
    found = read(write(tmp_path, REGULAR_FILES[kind]), planner=BY_NONZERO)
    assert list(found.source.nonzero_cells.indices) == NAMES
    assert found.baskets == bag(*BASKETS)


@pytest.mark.parametrize("dtype", [bool, "int8", float])
def test_a_parquet_file_is_read_by_its_nonzero_cells(tmp_path, dtype):
    KEYED.astype(dtype).to_parquet(tmp_path / "input.parquet", row_group_size=25)
    found = read(tmp_path / "input.parquet", planner=BY_NONZERO)
    assert list(found.source.nonzero_cells.indices) == NAMES
    assert found.baskets == bag(*BASKETS)


@pytest.mark.parametrize("kind", IRREGULAR_LINES)
def test_an_irregular_line_below_the_sample_is_left_to_the_parser(tmp_path, kind):
    rows = pd.concat([KEYED] * 5).set_axis([f"o{i}" for i in range(450)]).rename_axis("order_id")
    last_lines = "".join(f"o{number}{ZEROS},0\n" for number in range(500, 510))
    path = write(tmp_path, f"{rows.to_csv()}{IRREGULAR_LINES[kind]}\n{last_lines}")
    assert read_outcome(path, BY_NONZERO) == read_outcome(path, BY_CELL)


@pytest.mark.parametrize(
    "options", [{"columns": "p0,p1"}, {"where": "p0 = 1"}, {"missing": "0"}, {"control": "p3"}]
)
def test_options_act_as_they_do_cell_by_cell(tmp_path, options):
    path = write(tmp_path, TEXT)
    assert read_outcome(path, BY_NONZERO, **options) == read_outcome(path, BY_CELL, **options)


def test_the_fingerprint_follows_the_cells_and_not_their_order(tmp_path):
    def open_rows(executor, rows):
        return open_source(executor, write(tmp_path, rows.to_csv()), SourceOptions())

    with Executor(planner=BY_NONZERO) as executor, Executor(planner=BY_CELL) as by_cell:
        stored = [compute_fingerprint(each, open_rows(each, KEYED)) for each in (executor, by_cell)]
        swapped = KEYED.assign(p2=KEYED["p3"], p3=KEYED["p2"])
        for rows, is_same in ((KEYED[::-1], True), (swapped, False)):
            source = open_rows(executor, rows)
            assert {matches_fingerprint(executor, source, each) for each in stored} == {is_same}


def test_a_run_leaves_a_regular_text_file_unparsed(tmp_path):
    path, statements = write(tmp_path, TEXT), []
    options = {"planner": BY_NONZERO, "method": "boost", "show_sql": statements.append}
    sqlmine.mine(path, db=tmp_path / "mining.duckdb", min_count=5, confidence=0.4, **options)
    reads = [each for each in statements if f"'{path}'" in each]
    assert ["DESCRIBE" in each for each in reads] == [True]


def test_a_stored_table_is_read_by_its_nonzero_cells():
    with Executor(planner=BY_NONZERO) as executor:
        table = executor.import_arrow(pa.Table.from_pandas(PIVOT))
        indices = open_source(executor, table, SourceOptions()).nonzero_cells.indices
    assert {name: each.to_pylist() for name, each in indices.items()} == {
        name: PIVOT.index[PIVOT[name]].tolist() for name in NAMES
    }


def test_a_growing_file_gives_the_tables_of_a_frame(tmp_path):
    rows = KEYED.copy()
    rows.insert(0, "shop", ["n" if "p0" in each else "s" for each in BASKETS])
    options = {"columns": NAMES, "basket": "order_id", "control": "shop", "planner": BY_NONZERO}
    options |= {"min_count": 5, "confidence": 0.4, "method": "boost"}
    db = tmp_path / "mining.duckdb"
    sqlmine.mine(write(tmp_path, rows[:80].to_csv()), db=db, **options)
    grown = sqlmine.mine(write(tmp_path, rows.to_csv()), db=db, **options)
    expected = sqlmine.mine(rows, **options)
    assert "10 new baskets" in " ".join(grown.run["notes"])
    assert grown.rules.num_rows
    assert grown.rules == expected.rules
    assert grown.score() == expected.score()
