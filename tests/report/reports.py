"""Runs with their reports, and generated order lines with markup in their names."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa

import sqlmine

ROOT = Path(__file__).parents[2]
SHOP_CSV = ROOT / "sample_data" / "shop.csv"
COURSES_CSV = ROOT / "sample_data" / "courses.csv"
IMAGE = "<img src=x onerror=alert(1)>"
SCRIPT = "</script>{{ 7 }} &amp;"
FORMULA = "=1+1"
QUOTED = 'Nuts, "salted"'
# By code. The codes need escaping in a URL.
LABELS = {
    "a&b=c?d#e%20+f": IMAGE,
    '"><b>': SCRIPT,
    "@code": FORMULA,
    "N1": QUOTED,
    "M1": "Mug",
    "M2": "Mug",
    "T1": "Crème brûlée",
    "T2": "Torch",
}
IMAGE_CODE, SCRIPT_CODE, FORMULA_CODE, QUOTED_CODE = list(LABELS)[:4]


@dataclass(frozen=True)
class Report:
    result: sqlmine.Result
    path: Path

    def fetch_rows(self, sql):
        return self.result.sql(sql).to_pylist()

    def list_rules(self, **filters):
        """The rules that `sqlmine rules` lists, which omits mirrors and duplicates."""
        tables = (self.result.find_rules(kind=kind, **filters) for kind in (None, "cpir"))
        return [rule for table in tables for rule in table.to_pylist()]

    def get_code(self, label):
        (item,) = (each for each in self.result.items.to_pylist() if each["label"] == label)
        return item["item"]


def write_report(result, directory):
    result.report(directory / "report.html")
    return Report(result, directory / "report.html")


def generate_order_lines(order_count=3000):
    """IMAGE implies SCRIPT, FORMULA implies QUOTED but for one order, and T1 with T2 is a trend."""
    generator = random.Random(1)
    noise_codes = [f"F{index}" for index in range(30)]
    lines = []
    for order in range(order_count):
        codes = generator.sample(noise_codes, generator.randint(1, 5))
        if order % 10 == 0:
            codes += [FORMULA_CODE, QUOTED_CODE] if order else [FORMULA_CODE]
        for pair in ([IMAGE_CODE, SCRIPT_CODE], ["M1", "M2"]):
            codes += pair if generator.random() < 0.1 else []
        has_first = generator.random() < 0.15
        is_linked = order >= order_count / 2 and generator.random() < 0.9
        has_second = has_first if is_linked else generator.random() < 0.15
        codes += ["T1"] * has_first + ["T2"] * has_second
        day = date(2025, 1, 6) + timedelta(days=order * 140 // order_count)
        lines += [
            {"order_id": order, "order_date": day, "sku": code, "product": LABELS.get(code, code)}
            for code in codes
        ]
    return pa.Table.from_pylist(lines)
