"""The report opens with the answer."""

import json
import re

import duckdb
import pytest
from reports import COURSES_CSV, SHOP_CSV

from sqlmine.report.wording import format_share

ANALYST_TERMS = re.compile(r"boost|cpir|implication|closed set|basis", re.IGNORECASE)


@pytest.fixture(scope="session")
def shop_baskets():
    sql = """
        select list(product) from (
            select order_id, product from read_csv($1) group by all having sum(quantity) > 0
        ) group by order_id
    """
    return [set(products) for (products,) in duckdb.execute(sql, [str(SHOP_CSV)]).fetchall()]


def test_shares_read_the_same_in_templates_and_scripts(page, shop_report):
    expected = {1 / 131: "1 in 130", 0.049: "1 in 20", 0.74: "74%", 0.9999: "99%", 1: "100%"}
    page.open_report(shop_report.path)
    # Firefox does not apply the page's import map to the driver's scripts.
    url = json.loads(page.find("[type=importmap]").get_property("text"))["imports"]["format.js"]
    call = "import(arguments[0]).then((module) => arguments[1].map(module.formatShare))"
    assert page.evaluate(call, url, [*expected]) == [*expected.values()]
    assert [*map(format_share, expected)] == [*expected.values()]


def test_each_sentence_has_the_direction_and_baseline_of_the_baskets(
    page, shop_report, shop_baskets
):
    page.open_report(shop_report.path)
    sentences = page.list_texts("#findings .sentence")
    sections = shop_report.result.findings["section"].to_pylist()
    assert len(sentences) == sections.count("together") > 5
    pattern = r"(.+) of baskets with (.+) also hold (.+); (.+) of all baskets do\."
    for sentence in sentences:
        confidence, *sides, baseline = re.fullmatch(pattern, sentence).groups()
        left, right = (set(re.split(", | and ", side)) for side in sides)
        left_count, right_count, count = (
            sum(items <= basket for basket in shop_baskets) for items in (left, right, left | right)
        )
        assert confidence == format_share(count / left_count)
        assert baseline == format_share(right_count / len(shop_baskets))


def test_a_negative_finding_says_what_is_lacking(page, build_report):
    page.open_report(build_report(COURSES_CSV, method=["boost", "cpir"]).path)
    sql = """
        select avg((not watches_videos)::int) filter (attends_lectures::boolean),
            avg((not watches_videos)::int)
        from read_csv($1)
    """
    confidence, baseline = duckdb.connect().execute(sql, [str(COURSES_CSV)]).fetchone()
    assert (
        f"{confidence:.0%} of rows with attends_lectures lack watches_videos; "
        f"{baseline:.0%} of all rows do."
    ) in page.list_texts("#substitutes .sentence")


def test_findings_for_an_outcome_show_their_coverage(page, build_report):
    report = build_report(COURSES_CSV, consequent="passed_calculus")
    page.open_report(report.path)
    coverage = report.result.findings["coverage"][0].as_py()
    assert "also have passed_calculus" in page.list_texts("#findings .sentence")[0]
    assert f"{coverage:.0%} covered" in page.list_texts("#findings li")[0]
    assert f"<td>{coverage:.0%}</td>" in report.result._repr_html_()


def test_substitutes_show_observed_against_expected(page, shop_report):
    page.open_report(shop_report.path)
    pairs = shop_report.result.substitutes.to_pylist()
    assert "Cola or Diet cola Both go with Crisps" in page.get_text("#substitutes")
    assert set(page.list_texts("#substitutes td.number")) == {
        f"{pair[column]:,.0f}" for pair in pairs for column in ("count", "adjusted_expected")
    }


def test_bundles_show_their_value(page, shop_report):
    page.open_report(shop_report.path)
    bundles = shop_report.fetch_rows("from sqlmine.bundles")[:8]
    assert any("Taco shells" in bundle["labels"] for bundle in bundles)
    assert page.list_texts("#bundles td:first-child") == [
        " + ".join(each["labels"]) for each in bundles
    ]
    for label, column in [("Value", "revenue"), ("Worth if completed", "missed_revenue")]:
        cells = page.list_texts(f"#bundles td[data-label='{label}']")
        assert cells == [f"{bundle[column]:,.0f}" for bundle in bundles]


def test_a_trend_is_on_the_overview_and_on_its_items_pages(page, markup_report):
    (trend,) = markup_report.fetch_rows("from sqlmine.trends")
    expected = f"+ Torch The link strengthens. Compared before and since {trend['late_start']}"
    for fragment, section in [("", "#trends"), ("#item?item=T2", "#item-trends")]:
        page.open_report(markup_report.path, fragment)
        assert expected in page.get_text(section)
        assert len(page.find_all(f"{section} rect")) == len(trend["periods"])


@pytest.mark.parametrize("fragment", ["", "#item?item=DR103", "#rules"])
def test_columns_are_defined_beside_their_table_without_analyst_terms(page, shop_report, fragment):
    page.open_report(shop_report.path, fragment)
    assert not ANALYST_TERMS.search(page.get_text("main section"))
    tables = page.evaluate(
        """[...document.querySelectorAll("section:has(th.number)")]
            .filter((section) => section.checkVisibility())
            .map((section) => ["th.number", "dt"].map((selector) =>
                [...section.querySelectorAll(selector)].map((each) => each.textContent.trim())))"""
    )
    assert tables
    for headers, terms in tables:
        assert set(headers) <= set(terms)


def test_analysts_get_the_stage_counts_and_the_measures(page, shop_report):
    page.open_report(shop_report.path, "#analysts")
    closed_set_count = shop_report.result.closed_itemsets.num_rows
    assert f"{closed_set_count:,} closed sets" in page.get_text("#analysts")
    page.find("#analysts a[href^='#rules']").click()
    page.wait_for_text("#rule-table th", "Kind Boost CPIR")


def test_an_attribute_table_reads_in_its_own_terms(page, vote_report):
    page.open_report(vote_report.path)
    for fragment in ("#item?item=Class%3Ddemocrat", "#graph", "#rules", "#overview"):
        page.show_view(fragment)
        assert not re.search(r"basket|product|bought|sale", page.get_text("body"), re.IGNORECASE)
    assert re.match(r"\d+% of rows with .+ also have ", page.get_text(".sentence"))


@pytest.mark.parametrize(
    ("baskets", "options", "reason"),
    [
        ([["tea"], ["jam"], ["egg"]], {"support": 0.5}, "at least 2 baskets to be examined"),
        ([["tea"], ["jam"], ["egg"]], {"support": 0.3}, "No products are together often enough"),
        ([["tea", "jam"]] * 2 + [["egg"]] * 2, {"support": 0.5}, "could be chance in 4 baskets"),
    ],
)
def test_an_empty_run_says_why(page, build_report, baskets, options, reason):
    report = build_report(baskets, negate="none", method="boost", confidence=0.9, **options)
    page.open_report(report.path)
    assert page.get_text("#findings h2") == "No findings"
    assert reason in page.get_text("#empty-reason")
    page.show_view("#rules")
    assert re.search(r"has no rules|No rule passes", page.get_text("#rules"))


def test_a_run_in_format_1_shows_what_it_has_and_says_what_is_missing(page, format_1_report):
    page.open_report(format_1_report.path)
    assert "It has no bundles or trends" in page.get_text(".notice")
    assert "of baskets with Gin also hold Tonic" in page.get_text("#findings")
    page.show_view("#item?item=" + format_1_report.get_code("Cola"))
    assert "Crisps" in page.list_texts("#item-reliable a")
    assert "Diet cola" in page.list_texts("#item-substitutes a")
    assert "without bundles" in page.get_text("#item-bundles")
