"""Roles are validated, and values and context are read, on every engine as in DuckDB."""

from datetime import date, timedelta

import pyarrow as pa
import pytest

from sqlmine.engines.sql import build_select, quote_column
from sqlmine.errors import InputError
from sqlmine.inference.access import Request, open_access
from sqlmine.readers.options import SourceOptions
from sqlmine.transactions.encoding import encode_baskets

pytestmark = pytest.mark.parametrize("site", ["postgres", "spark"], indirect=True)

LINES = pa.Table.from_pylist(
    [
        {
            "receipt_no": f"{order // 2}.0" if line == 2 else str(order // 2),
            "store": f"s{order % 2}",
            "sold_date": f"{date(2024, 1, 1) + timedelta(order // 2):%d/%m/%Y} 10:0{line}",
            "customer_id": float(order % 7) if order % 5 else None,
            "item_no": line + 1,
            "product": product,
            "qty": "-1,0" if product == "7.0" and order % 3 == 0 else "1,0",
        }
        for order in range(60)
        for line, product in enumerate(["7", "NA", "7.0", f"p{order % 3}"])
    ]
)
LISTS = pa.table(
    {"items": ["{tea,jam}", "['tea', 'bun, iced']", "tea,NA"], "region": ["a", "b", "a"]}
)
ATTRIBUTES = pa.table(
    {
        "income": [f"{n}.200" if n % 2 else str(100 * n + 5) for n in range(1, 21)],
        "member": ["x", None] * 10,
        "sex": ["F"] * 20,
    }
)


def read_baskets(executor, request):
    with open_access(executor, request, None) as access:
        encoded = encode_baskets(executor, access.source)
        context = encoded.context
        names = dict(
            executor.fetch_rows(build_select("SELECT item_id, item FROM $t", t=encoded.items))
        )
        columns = [quote_column(each.column) for each in (context.date, *context.controls) if each]
        query = build_select(
            "SELECT items, weight, $columns FROM $t", columns=columns, t=encoded.baskets
        )
        rows = [(sorted(map(names.get, ids)), *rest) for ids, *rest in executor.fetch_rows(query)]
        return sorted(rows), context, encoded.report


@pytest.mark.parametrize(
    ("rows", "options", "item_count"),
    [
        (LINES, {"basket": ["store", "receipt_no", "date(sold_date)"]}, 4),
        (LISTS, {"split": ",", "control": "upper(region)"}, 3),
        (ATTRIBUTES, {}, 6),
    ],
    ids=["lines", "lists", "attributes"],
)
def test_a_table_is_read_as_in_duckdb(site, executor, rows, options, item_count):
    site.load("messy", rows)
    request = Request(None, SourceOptions.parse(table="messy", **options), site.engine)
    remote = read_baskets(executor, request)
    assert remote == read_baskets(executor, Request(rows, SourceOptions.parse(**options)))
    assert remote[2]["items"] == item_count


def test_a_restarting_key_is_refused(site, executor):
    site.load("messy", LINES)
    with pytest.raises(InputError, match="--basket store --basket receipt_no"):
        read_baskets(executor, Request(None, SourceOptions(table="messy"), site.engine))


def test_an_uploaded_file_is_filled_down_and_filtered_first(site, executor, tmp_path):
    path = tmp_path / "lines.csv"
    path.write_text("order,item,price,cost\n1,tea,10,9\n,jam,12,3\n,bun,9,10\n")
    options = SourceOptions.parse(basket="order", fill_down=True, where="price > cost")
    assert read_baskets(executor, Request(path, options, site.engine))[0] == [(["jam", "tea"], 1)]
