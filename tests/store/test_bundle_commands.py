"""`sqlmine bundles` and `sqlmine trends`, as they print."""

import json

import pyarrow as pa

import sqlmine


def test_bundles_says_how_to_get_revenue_and_then_shows_it(cli, db):
    plain = cli("bundles")
    assert "Refried beans + Salsa + Taco shells + Taco spice" in plain.stdout
    assert "revenue" not in plain.stdout and "--value COL" in plain.stderr
    valued = cli("bundles", "Salsa", "--value", "revenue", "--format", "json")
    [row] = json.loads(valued.stdout)
    assert len(row["items"]) == 4 and row["revenue"] > 0 and not valued.stderr


def test_trends_draws_a_bar_for_each_period(cli):
    """Jam joins ever more of the baskets with tea, over 10 weeks of 400 baskets."""
    baskets = [
        {"day": week * 7 + 4, "items": items}
        for week in range(10)
        for items in [["tea", "jam"]] * (10 + 6 * week)
        + [["tea"], ["jam"]] * (70 - 6 * week)
        + [["egg"]] * (250 + 6 * week)
    ]
    table = pa.Table.from_pylist(baskets)
    table = table.set_column(0, "day", table["day"].cast("int32").cast("date32"))
    sqlmine.mine(table, db="mining.duckdb", item="items", date="day")

    header, _, row = cli("trends").stdout.splitlines()

    assert header.endswith("lift by week")
    assert row.split()[:5] == ["jam", "+", "tea", "strengthens", "370"]
    assert row.endswith(" ▂▃▃▄▅▅▆▇▇█")
    assert "No such trend" in cli("trends", "--direction", "fades").stderr


def test_trends_without_a_date_names_the_option(cli, tea_csv):
    sqlmine.mine(tea_csv, db="mining.duckdb")
    assert "--date COL" in cli("trends").stderr
