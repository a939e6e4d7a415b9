"""The date, the customer and the controls of a basket."""

from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from reading import frame, write

from sqlmine.engines.executor import Executor
from sqlmine.engines.sql import build_select, quote_column
from sqlmine.errors import InputError
from sqlmine.inference.opening import open_source
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets

COLUMNS = "order_id sold_time store store_name customer_id product aisle total"
DAYS = [date(2024, 1, 1) + timedelta(order) for order in range(60)]


def build_lines(format_time=lambda time: time):
    """Some baskets span midnight, and every third has no customer."""
    return [
        (
            order,
            format_time(
                datetime(day.year, day.month, day.day, 23, 59)
                + timedelta(minutes=line * (order < 9))
            ),
            order % 2,
            f"store {order % 2}",
            f"c{order % 5}" if order % 3 else None,
            product,
            f"aisle {line}",
            order % 4,
        )
        for order, day in enumerate(DAYS)
        for line, product in enumerate(["tea", "jam"])
    ]


def read_context(data, **options):
    """For each context column, by name, the number of baskets with each value."""
    with Executor(threads=1) as executor:
        encoded = encode_baskets(
            executor, open_source(executor, data, SourceOptions.parse(**options))
        )
        context, counts = encoded.context, {}
        for each in filter(None, (context.date, context.customer, *context.controls)):
            query = build_select(
                "SELECT $value, sum(weight) FROM $baskets GROUP BY 1",
                value=quote_column(each.column),
                baskets=encoded.baskets,
            )
            counts[each.name] = dict(executor.fetch_rows(query))
        return counts


def test_context_is_inferred():
    context = read_context(frame(COLUMNS, *build_lines()))
    assert list(context) == ["sold_time", "customer_id", "store"]
    assert context["sold_time"] == Counter(DAYS)
    assert context["store"] == {"0": 30, "1": 30}
    assert context["customer_id"].pop(None) == 20
    assert list(context["customer_id"].values()) == [8] * 5


@pytest.mark.parametrize("pattern", ["%Y-%m-%dT%H:%M", "%d.%m.%Y %H:%M", "%m/%d/%y", "%Y%m%d"])
def test_text_dates_are_parsed(tmp_path, pattern):
    lines = build_lines(lambda time: (time - timedelta(hours=1)).strftime(pattern))
    rows = [COLUMNS.split(), *([("" if cell is None else cell) for cell in row] for row in lines)]
    path = write(tmp_path, "".join(",".join(map(str, row)) + "\n" for row in rows))
    assert read_context(path)["sold_time"] == Counter(DAYS)


def test_options_override_the_inferred_context():
    lines = frame(COLUMNS, *build_lines())
    assert read_context(lines, control="none") == {}
    assert list(read_context(lines, control="none", date="sold_time")) == ["sold_time"]
    context = read_context(lines, control=["total > 2", "STORE"], date="none", customer="none")
    assert context == {"total > 2": {"true": 15, "false": 45}, "store": {"0": 30, "1": 30}}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"control": "stor"}, "Did you mean 'store'"),
        ({"control": "lower(city)"}, "--control"),
        ({"control": ["none", "store"]}, "--control none"),
        ({"date": "aisle"}, "not dates"),
    ],
)
def test_invalid_context_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        read_context(frame(COLUMNS, *build_lines()), **options)


def test_lists_have_controls_and_attribute_tables_only_on_request():
    lists = frame("region items", *[(f"r{row % 2}", ["tea", "jam"]) for row in range(40)])
    assert read_context(lists) == {"region": {"r0": 20, "r1": 20}}
    flags = frame("region tea jam", *[(f"r{row % 2}", True, row > 9) for row in range(40)])
    assert read_context(flags) == {}
    assert read_context(flags, control="region") == {"region": {"r0": 20, "r1": 20}}
