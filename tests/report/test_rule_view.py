"""The rule table, its plot and its download."""

import csv
import json
import shutil
from io import StringIO

import duckdb
import pytest
from browsers import DESKTOP, PHONE
from reports import FORMULA, FORMULA_CODE, IMAGE, QUOTED, QUOTED_CODE, SCRIPT, write_report
from selenium.webdriver import ActionChains, Keys

import sqlmine
from sqlmine.report.content import MAX_RULES

ROWS = "#rule-table tbody tr"
POINTS = "#plot .point"
# Generous, for a loaded machine. Rendering every row would take far longer.
MAX_RESPONSE_MILLISECONDS = 2000


def download_rows(page):
    content = page.download_file("#download")
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))


def test_counts_in_the_header_and_the_table_agree_with_the_listing(page, shop_report):
    page.open_report(shop_report.path, "#rules")
    total, reliable = len(shop_report.list_rules()), len(shop_report.list_rules(significant=True))
    assert f"{reliable:,} reliable rules of {total:,}" in page.get_text("#run-facts")
    assert page.get_text("#rule-status") == f"{reliable:,} of {total:,} rules"
    page.select_option("verdict", "all")
    assert page.get_text("#rule-status") == f"{total:,} of {total:,} rules"


def test_filters_select_the_same_rules_as_the_listing_for_plot_and_download(page, shop_report):
    page.open_report(shop_report.path, "#rules?verdict=all")
    steps = [
        (lambda: page.find("#rule-item").send_keys("cola", Keys.ENTER), {"item": "Cola"}),
        (lambda: page.select_option("side", "antecedent"), {"side": "antecedent"}),
        (lambda: page.find("[name=count]").send_keys("25"), {"min_count": 25}),
        (lambda: page.find("[name=confidence]").send_keys("63.5"), {"min_confidence": 0.635}),
        (lambda: page.find("[name=lift]").send_keys("1.5"), {"min_lift": 1.5}),
    ]
    filters, counts = {}, []
    for change_control, added_filter in steps:
        change_control()
        filters |= added_filter
        expected = shop_report.list_rules(**filters)
        counts.append(len(expected))
        assert page.get_text("#rule-status").startswith(f"{len(expected)} of ")
    assert counts == sorted(set(counts), reverse=True)
    assert expected

    page.wait_until(lambda: len(page.find_all(POINTS)) == len(expected))
    lifts = pytest.approx(sorted(rule["lift"] for rule in expected), rel=1e-5)
    assert sorted(page.evaluate("document.getElementById('plot').data[0].y")) == lifts
    assert sorted(float(row["lift"]) for row in download_rows(page)) == lifts


def test_rows_are_sorted_and_paged_and_the_download_has_every_page(page, shop_report):
    page.open_report(shop_report.path, "#rules?verdict=all")
    counts = sorted((rule["count"] for rule in shop_report.list_rules()), reverse=True)
    page.find("#rule-table th[data-column=count] button").click()
    page.select_option("size", "25")
    page.find("#next-page").click()
    assert page.list_texts(f"{ROWS} td:nth-child(3)") == [f"{count:,}" for count in counts[25:50]]
    assert [int(row["baskets"]) for row in download_rows(page)] == counts


def test_confidence_is_100_percent_only_without_an_exception(page, markup_report):
    page.open_report(markup_report.path, "#rules?item=N1&item=%40code")
    rows = [" ".join(row.split()[:6]) for row in page.list_texts(ROWS)]
    assert any(row.startswith(f"{FORMULA} {QUOTED} 299 99%") for row in rows)
    assert any(row.startswith(f"{QUOTED} {FORMULA} 299 100%") for row in rows)
    page.find("[name=confidence]").send_keys("100")
    assert set(page.list_texts(f"{ROWS} td:first-child")) == {QUOTED}


def test_the_download_keeps_names_as_distinct_text(page, markup_report):
    page.open_report(markup_report.path, "#rules?verdict=all")
    rows = download_rows(page)
    assert not [
        cell for row in rows for cell in row.values() if cell.startswith(("=", "+", "-", "@"))
    ]
    row = next(row for row in rows if json.loads(row["if_codes"]) == [FORMULA_CODE])
    assert row["if"] == f"'{FORMULA}"
    assert (json.loads(row["then"]), json.loads(row["then_codes"])) == (QUOTED, [QUOTED_CODE])
    assert (IMAGE, SCRIPT) in {(row["if"], row["then"]) for row in rows}


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_tooltip_has_the_whole_rule_inside_the_viewport(page, markup_report, size):
    page.open_report(markup_report.path, "#rules?item=%22%3E%3Cb%3E&side=consequent", size)
    point = page.wait_until(lambda: page.find_all(POINTS))[0]
    page.evaluate("arguments[0].scrollIntoView({block: 'center'})", point)
    ActionChains(page.driver).move_to_element(point).move_by_offset(1, 0).perform()
    page.wait_for_text("#plot-tooltip", f"If {IMAGE} then {SCRIPT}")
    assert "lift" in page.get_text("#plot-tooltip")
    box = page.evaluate("document.getElementById('plot-tooltip').getBoundingClientRect().toJSON()")
    assert 0 <= box["left"] < box["right"] <= size[0]


@pytest.fixture(scope="session")
def large_report(shop_report, tmp_path_factory):
    directory = tmp_path_factory.mktemp("large")
    db = shutil.copy(shop_report.result.stored.db, directory)
    with duckdb.connect(db) as connection:
        connection.execute(
            """
            insert into sqlmine_store.rules
            select rules.* replace (1000000 + i as rule_id, 1 + i / 1000 as lift, 'inf' as boost)
            from (from sqlmine_store.rules where is_significant limit 1) as rules,
                range($1) as copies(i)
            """,
            [MAX_RULES],
        )
    return write_report(sqlmine.open(db), directory)


def test_50_000_rules_stay_responsive_and_the_limits_are_stated(page, large_report):
    page.open_report(large_report.path, "#rules?verdict=all&columns=analyst")
    assert "This page holds the best 50,000 of " in page.get_text("#rules")
    assert page.get_text("#rule-status") == "50,000 of 50,000 rules"
    assert "first 2,000 of 50,000 rules" in page.get_text("#plot-limit")
    page.wait_until(
        lambda: page.evaluate("document.querySelectorAll(arguments[0]).length", POINTS) == 2000
    )
    milliseconds = page.evaluate(
        """(() => {
            const start = performance.now();
            document.querySelector("th[data-column=lift] button").click();
            document.body.getBoundingClientRect();
            return performance.now() - start;
        })()"""
    )
    assert milliseconds < MAX_RESPONSE_MILLISECONDS
    assert page.list_texts(f"{ROWS} td:nth-child(5)")[0] == "51×"
    assert "∞" in page.list_texts(ROWS)[0]
    assert len(download_rows(page)) == MAX_RULES
