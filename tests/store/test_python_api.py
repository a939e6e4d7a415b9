"""Signatures, keywords, frames, labels, notebooks and open connections."""

import inspect
from dataclasses import fields
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import typer

import sqlmine
from sqlmine import InputError
from sqlmine.cli.app import app
from sqlmine.readers.options import SourceOptions
from sqlmine.settings import Settings

OPTIONS = {"support": 0.2, "confidence": 0.8, "negate": "none", "method": "boost"}


def test_the_signature_of_mine_has_exactly_the_options():
    parameters = inspect.signature(sqlmine.mine).parameters
    options = {field.name for each in (Settings, SourceOptions) for field in fields(each)}
    assert all(parameters[name].default is None for name in options)
    command_line = {each.name for each in typer.main.get_command(app).commands["run"].params}
    assert parameters.keys() - {"source", "progress", "planner"} == command_line - {
        "file",
        "format",
    }


def test_an_unknown_keyword_is_an_input_error_everywhere(shop):
    internal = ("fetch_arrow", "fetch_rows", "fetch_rules")
    methods = [
        method
        for name, method in vars(sqlmine.Result).items()
        if inspect.isfunction(method) and not name.startswith(("_", "sql", *internal))
    ]
    assert len(methods) >= 10
    for function in (sqlmine.mine, sqlmine.load, sqlmine.open, *methods):
        with pytest.raises(InputError, match=rf"{function.__name__}\(\) has no option colour"):
            function(shop, colour="red")
    with pytest.raises(InputError, match="Did you mean min_lift"):
        shop.find_rules(minlift=2)


def test_a_listing_takes_a_limit(shop):
    by_lift = shop.find_rules(sort="lift")
    assert shop.find_rules(sort="lift", limit=3) == by_lift.slice(0, 3)
    assert shop.find_rules(sort="lift", limit=0) == by_lift
    assert shop.find_substitutes(limit=1) == shop.substitutes.slice(0, 1)
    with pytest.raises(InputError, match="limit takes a whole number"):
        shop.find_rules(limit=-1)


@pytest.mark.parametrize(
    "build_frame", [pd.DataFrame, pl.DataFrame, pa.table, lambda c: duckdb.from_arrow(pa.table(c))]
)
def test_sql_reads_frames_by_keyword(shop, build_frame):
    margins = build_frame({"label": ["Tonic"], "margin": [3]})
    rows = shop.sql("select label, margin from items join margins using (label)", margins=margins)
    assert rows.to_pylist() == [{"label": "Tonic", "margin": 3}]


def test_sql_refuses_a_keyword_that_is_no_table(shop):
    with pytest.raises(InputError, match="cannot read limit"):
        shop.sql("from rules", limit=3)


@pytest.mark.parametrize(
    ("view", "columns"),
    [
        ("rules", {"antecedent": "antecedent_labels", "consequent": "consequent_labels"}),
        ("rules", {"consequent_absent": "consequent_absent_labels"}),
        ("rules", {"antecedent_absent": "antecedent_absent_labels"}),
        ("rules", {"generators": "generator_labels"}),
        ("rule_items", {"item": "label"}),
        ("cpir_rules", {"antecedent": "antecedent_labels", "consequent": "consequent_labels"}),
        ("closed_itemsets", {"items": "labels", "items_absent": "labels_absent"}),
        ("itemsets_of_interest", {"items": "labels"}),
        ("substitutes", {"item_a": "label_a", "item_b": "label_b"}),
        ("substitutes", {"companions": "companion_labels"}),
        ("item_pairs", {"item": "label", "other_item": "other_label"}),
        ("findings", {"items": "labels"}),
    ],
)
def test_each_item_code_has_its_label_beside_it(shop, view, columns):
    labels = {row["item"]: row["label"] for row in shop.items.to_pylist()}

    def get_labels(value):
        if isinstance(value, dict):
            return {key: get_labels(each) for key, each in value.items()}
        return list(map(get_labels, value)) if isinstance(value, list) else labels[value]

    rows = getattr(shop, view)
    assert rows.num_rows
    for codes, names in columns.items():
        assert rows[names].to_pylist() == get_labels(rows[codes].to_pylist())


def test_the_mlxtend_frame_has_codes_or_labels(shop):
    labels = {row["item"]: row["label"] for row in shop.items.to_pylist()}
    labels |= {f"¬{item}": f"¬{label}" for item, label in labels.items()}
    by_code, by_label = shop.to_mlxtend(), shop.to_mlxtend(labels=True)
    for side in ("antecedents", "consequents"):
        assert list(by_label[side]) == [{labels[item] for item in row} for row in by_code[side]]
    assert {"Burgers"} in list(by_label["antecedents"])


def test_a_run_is_opened_by_its_number_or_its_name(tea_csv):
    for name in ("nightly", "nightly", "1", "2027"):
        sqlmine.mine(tea_csv, db="m.duckdb", name=name, **OPTIONS)
    keys = {"nightly": 2, "1": 1, 1: 1, "2027": 4, None: 4}
    assert {key: sqlmine.open("m.duckdb", key).run["run_id"] for key in keys} == keys
    with pytest.raises(InputError, match="has no run weekly"):
        sqlmine.open("m.duckdb", "weekly")


def test_a_notebook_shows_progress_and_then_clears_it(tea_csv):
    from jupyter_client.manager import run_kernel

    messages = []
    with run_kernel(kernel_name="python3") as kernel:
        cell = f"import sqlmine; result = sqlmine.mine('tea.csv', **{OPTIONS})"
        reply = kernel.execute_interactive(cell, output_hook=messages.append, timeout=120)
    assert reply["content"]["status"] == "ok", reply["content"]["evalue"]
    updates = [each for each in messages if each["msg_type"] == "update_display_data"]
    lines = [each["content"]["data"]["text/plain"] for each in updates]
    assert (lines[0], lines[-1]) == ("Reading tea.csv", "")
    assert len(lines) > 2


@pytest.mark.parametrize("database", [":memory:", "my shop.duckdb"])
def test_an_open_connection_is_read_and_stores_the_run(tea_csv, database):
    expected = sqlmine.mine(tea_csv, **OPTIONS).rules
    with duckdb.connect(database) as connection:
        connection.execute("create view \"order lines\" as from 'tea.csv'")
        settings = connection.sql("from duckdb_settings()").fetchall()
        first = sqlmine.mine(db=connection, table="order lines", publish="mined", **OPTIONS)
        second = sqlmine.mine(db=connection, **OPTIONS | {"support": 0.5})
        assert (first.run["run_id"], second.run["run_id"]) == (1, 2)
        assert first.rules == connection.sql("from mined.rules").to_arrow_table() == expected
        assert connection.sql("from sqlmine.rules").to_arrow_table() == second.rules != expected
        assert second.explain("tea", "jam").measures["count"] == 7
        with pytest.raises(InputError, match="holds the data of run"):
            first.export(tea_csv)
        second.delete()
        assert connection.sql("select run_id from sqlmine.runs").fetchall() == [(1,)]
        assert connection.sql("from duckdb_settings()").fetchall() == settings
    assert first.rules == expected
    if Path(database).exists():
        assert sqlmine.open(database).explain("tea", "jam").measures["count"] == 7
        with pytest.raises(InputError, match="holds the data of run"):
            first.export(tea_csv)


def test_the_callers_transaction_is_read_and_left_open(tea_csv):
    with duckdb.connect("m.duckdb") as connection:
        connection.execute("begin; create table lines as from 'tea.csv'")
        result = sqlmine.mine(db=connection, query="from lines where order_id < 8", **OPTIONS)
        connection.execute("rollback")
        assert result.run["basket_count"] == 8
        assert connection.sql("select basket_count from sqlmine.runs").fetchall() == [(8,)]
        assert not connection.sql("from duckdb_tables() where table_name = 'lines'").fetchall()


def test_a_python_source_is_kept_in_the_connections_store():
    with duckdb.connect("m.duckdb") as connection:
        sqlmine.mine([["tea", "jam"]] * 3 + [["egg"]], db=connection, **OPTIONS)
    assert sqlmine.open("m.duckdb").explain("tea", "jam").measures["count"] == 3


def test_an_unusable_connection_is_an_input_error(db):
    with duckdb.connect(db, read_only=True) as connection:
        with pytest.raises(InputError, match="read-only"):
            sqlmine.mine(db=connection, table="lines")
        with pytest.raises(InputError, match="nowhere"):
            sqlmine.mine(connection, table="nowhere")
    with pytest.raises(InputError, match="closed"):
        sqlmine.mine(db=connection, table="lines")
    with pytest.raises(InputError, match="table= or query="):
        sqlmine.mine(db=duckdb.connect())
    with pytest.raises(InputError, match="db takes a path"):
        sqlmine.mine(db=3)
