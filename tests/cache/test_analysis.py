"""`explain`, `item` and `compare` give the same answers from the cache, and count less."""

import json

import pyarrow.parquet
import pytest
from cached_runs import Shop, approximate_floats, record_statements
from typer.testing import CliRunner

import sqlmine
from sqlmine.cli.app import app


@pytest.fixture(scope="module", params=[0, 30], ids=["unchanged", "appended"])
def db(request, tmp_path_factory):
    """Run 1 has a cache, and run 2 has none."""
    directory, shop = tmp_path_factory.mktemp("analysis"), Shop(1)
    shop.popularity |= {f"rare {number}": 0.012 for number in range(70)}
    shop.append_baskets(900)
    source, db = directory / "shop.parquet", directory / "m.duckdb"
    pyarrow.parquet.write_table(shop.to_arrow(), source)
    for cache in (True, False):
        sqlmine.mine(source, db=db, cache=cache, support=0.03, confidence=0.5, control="store")
    shop.append_baskets(request.param)
    pyarrow.parquet.write_table(shop.to_arrow(), source)
    return db


@pytest.mark.parametrize(
    "command",
    [
        ["explain", "--if", "kit a0", "--if", "item 0", "--then", "kit a1"],
        ["item", "rare 5"],
        ["compare", "--by", "store", "--all"],
    ],
    ids=lambda command: command[0],
)
def test_a_command_draws_on_the_cache(db, command):
    statements, outputs = [], []
    for run in "12":
        with record_statements() as recorded:
            result = CliRunner().invoke(
                app, [*command, "--db", db, "--run", run, "--format", "json"]
            )
        statements.append([sql for _, sql in recorded])
        checksums = [sql for step, sql in recorded if step == "readers/fingerprint"]
        assert sum("shop.parquet" in sql for sql in checksums) == 1
        assert result.exit_code == 0, result.output
        outputs.append(json.loads(result.stdout))
    assert outputs[0]
    assert outputs[0] == approximate_floats(outputs[1])
    reads_cache = [
        any("_item_sizes" in sql and "cache_" in sql for sql in each) for each in statements
    ]
    assert reads_cache == [True, False]
