"""An item is looked up by name or code, and its page is about that item alone."""

from urllib.parse import urlencode

import pytest
from reports import LABELS
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By

OPTIONS = "#search-options li span"


def open_item(page, report, label):
    page.open_report(report.path, "#item?" + urlencode({"item": report.get_code(label)}))


def test_suggestions_follow_the_typing_and_the_exact_name_is_first(page, shop_report):
    page.open_report(shop_report.path)
    page.find("#search").send_keys("col")
    assert {"Cola", "Diet cola"} <= set(page.list_texts(OPTIONS))
    page.press_keys("a")
    assert page.list_texts(OPTIONS)[0] == "Cola"
    page.find("#search-options li").click()
    page.wait_until(lambda: page.get_text("#item-name") == "Cola")
    page.find("#search").send_keys("no such thing")
    assert page.get_text("#search-status") == "No product matches."


@pytest.mark.parametrize(
    ("typed", "name"), [("t2", "Torch"), ("brulee CREME", "Crème brûlée"), ("M2", "Mug (M2)")]
)
def test_a_code_or_an_unaccented_name_finds_the_item(page, markup_report, typed, name):
    page.open_report(markup_report.path)
    page.find("#search").send_keys(typed, Keys.ENTER)
    page.wait_until(lambda: page.get_text("#item-name") == name)


def test_the_page_lists_the_items_own_partners_substitutes_and_bundles(page, shop_report):
    open_item(page, shop_report, "Cola")
    (pair,) = shop_report.fetch_rows(
        "from sqlmine.item_pairs where label = 'Cola' and relation = 'complement'"
    )
    cells = page.list_texts("#item-reliable td")
    assert cells[:3] == ["Crisps", str(pair["count"]), f"{pair['confidence']:.0%}"]
    assert len(cells) == 5
    assert page.get_text("#item-substitutes td").startswith("Cola or Diet cola")

    open_item(page, shop_report, "Salsa")
    assert page.get_text("#item-substitutes") == "Bought instead None found."
    assert "Taco shells" in page.list_texts("#item-bundles a")


def test_a_link_that_a_control_explains_is_listed_apart(page, shop_report):
    open_item(page, shop_report, "Sandwich")
    assert "Newspaper" not in page.get_text("#item-reliable")
    (row,) = (row for row in page.list_texts("#item-explained tr") if "Newspaper" in row)
    assert row.endswith("store")


def test_postage_is_not_confused_with_dotcom_postage(page, retail_report):
    page.open_report(retail_report.path)
    page.find("#search").send_keys("postage", Keys.ENTER)
    page.wait_until(lambda: page.get_text("#item-name") == "POSTAGE")
    (item,) = retail_report.fetch_rows("from sqlmine.items where item = 'POST'")
    assert f"In {item['count']:,} baskets" in page.get_text("#item-facts")
    for code in ("POST", "DOT"):
        page.show_view(f"#rules?item={code}&verdict=all")
        expected_count = len(retail_report.list_rules(item=code))
        assert page.get_text("#rule-status").startswith(f"{expected_count} of ")
    assert expected_count > 0


def test_an_item_below_the_support_is_not_said_to_have_no_substitute(page, retail_report):
    rarest = retail_report.result.items["item"][-1].as_py()
    page.open_report(retail_report.path, "#item?" + urlencode({"item": rarest}))
    assert "The run tested only products that are in at least" in page.get_text("#item")
    assert page.get_text("#item-substitutes") == "Bought instead Not examined."


def test_an_unknown_code_in_a_link_is_reported(page, shop_report):
    page.open_report(shop_report.path, "#item?item=missing")
    assert "no product with the code" in page.get_text("#item")


def test_names_and_codes_with_markup_stay_text(page, markup_report):
    page.open_report(markup_report.path)
    for code, label in list(LABELS.items())[:4]:
        page.show_view("#graph")
        (node,) = (
            each for each in page.find_all("svg a") if each.get_attribute("aria-label") == label
        )
        node.find_element(By.TAG_NAME, "text").click()
        page.wait_until(lambda label=label: page.get_text("#item-name") == label)
        assert f"Code {code}." in page.get_text("#item-facts")
        assert not page.find_all("img, main script")
    page.find("#search").send_keys("<")
    assert set(page.list_texts(OPTIONS)) == set(list(LABELS.values())[:2])
    for fragment in ("#overview", "#rules?size=100"):
        page.show_view(fragment)
        assert set(list(LABELS.values())[:4]) <= set(page.list_texts("a.item"))
        assert page.get_text("h1") == markup_report.result.stored.row["name"]
        assert not page.find_all("img, main script")
