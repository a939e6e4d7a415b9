"""A stateful property test: after any history of changes, the cache gives a full count's tables."""

import multiprocessing
import os
import random
import signal
from dataclasses import replace

import duckdb
import pytest
from cached_runs import APPENDED, RECOUNTED, SPARSE_PLANNER, UNCHANGED, Shop, mine_and_compare

import sqlmine
from sqlmine.engines.planner import PlannerSettings

SEEDS = range(int(os.environ.get("SQLMINE_TEST_HISTORIES", 3)))
# Each change of the source, and what the next run must say of it.
CHANGES = [
    (lambda shop: None, UNCHANGED),
    (lambda shop: shop.append_baskets(7), APPENDED),
    (lambda shop: shop.append_baskets(shop.random.randrange(20, 900)), APPENDED),
    (Shop.add_item, APPENDED),
    (Shop.shift_popularity, APPENDED),
    (Shop.edit_line, RECOUNTED),
    (Shop.delete_line, RECOUNTED),
    (Shop.add_late_line, RECOUNTED),
]
PLANNERS = [PlannerSettings(), SPARSE_PLANNER, replace(SPARSE_PLANNER, min_margin_rows=0)]
SETTINGS = {
    "support": [0.02, 0.03, 0.05, None],
    "confidence": [0.3, 0.6, None],
    "method": [None, ["boost"], ["classic", "substitutes"]],
    "negate": ["none", "auto"],
}

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["sqlmine.api", "duckdb", "pytest"])


def mine_until_killed(db, options, marker, count):
    """Kills the process at statement number `count` after the first that contains `marker`."""
    os.environ["TMPDIR"] = str(db.parent)
    statements = []

    def count_statement(sql):
        if statements or marker in sql:
            statements.append(sql)
        if len(statements) > count or "COMMIT" in sql:
            os.kill(os.getpid(), signal.SIGKILL)

    sqlmine.mine(db=db, show_sql=count_statement, **options)


def write_lines(db, shop):
    with duckdb.connect(db) as connection:
        connection.register("rows", shop.to_arrow())
        connection.execute("create or replace table lines as from rows")


@pytest.mark.parametrize("seed", SEEDS)
def test_every_table_equals_a_full_count_after_any_history(tmp_path, seed):
    rng, shop, db = random.Random(seed), Shop(seed), tmp_path / "shop.duckdb"
    options = {name: rng.choice(values) for name, values in SETTINGS.items()}
    options |= {"table": "lines", "control": "store", "date": "order_date"}
    options |= {
        "customer": "customer_id",
        "planner": PLANNERS[seed % len(PLANNERS)],
    }
    write_lines(db, shop)
    assert mine_and_compare(None, db, **options).note == ""
    history = rng.sample(CHANGES, len(CHANGES))
    killed_steps = rng.sample(range(len(history)), 2)
    for step, (change, expected_note) in enumerate(history):
        change(shop)
        write_lines(db, shop)
        if expected_note == UNCHANGED or rng.random() < 0.4:
            name = rng.choice([*SETTINGS])
            options[name] = rng.choice([each for each in SETTINGS[name] if each != options[name]])
        if step in killed_steps:
            kill_point = rng.choice([("", rng.randrange(200)), ("BEGIN", rng.randrange(3, 12))])
            child = processes.Process(target=mine_until_killed, args=(db, options, *kill_point))
            child.start()
            child.join()
            assert child.exitcode == -signal.SIGKILL
        assert expected_note in mine_and_compare(None, db, **options).note


def test_small_appends_bound_new_candidates_and_move_pairs(tmp_path):
    shop, db, steps = Shop(3, basket_count=1500), tmp_path / "shop.duckdb", set()
    options = {"support": 0.01, "confidence": 0.4, "method": "boost", "negate": "none"}
    for change in (lambda: None, lambda: shop.append_baskets(40), shop.shift_popularity):
        change()
        write_lines(db, shop)
        steps |= {
            *mine_and_compare(None, db, table="lines", planner=SPARSE_PLANNER, **options).steps
        }
    assert steps >= {"cache/upper_bounds", "cache/moved_to_sets", "transactions/holding_baskets"}


@pytest.mark.parametrize(("min_margin_rows", "counts_again"), [(0, False), (10**9, True)])
def test_a_margin_holds_the_candidates_of_a_slightly_lower_support(
    tmp_path, min_margin_rows, counts_again
):
    db, planner = tmp_path / "m.duckdb", replace(SPARSE_PLANNER, min_margin_rows=min_margin_rows)
    options = {"table": "lines", "confidence": 0.95, "control": "none", "planner": planner}
    options |= {"method": "boost", "negate": "none"}
    write_lines(db, Shop(4, basket_count=5000))
    sqlmine.mine(db=db, min_count=50, **options)
    steps = mine_and_compare(None, db, min_count=48, **options).steps
    lattice_steps = steps[: steps.index("itemsets/closures")]
    assert ("transactions/totals" in lattice_steps) == counts_again
