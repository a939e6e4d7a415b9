"""History, phones, the keyboard, print, and a browser without scripts."""

import pytest
from browsers import PHONE, Page
from selenium.webdriver import Keys

MAX_RETAIL_BYTES = 4_000_000
MAX_TAB_PRESSES = 30


def read_rule_state(page):
    values = page.evaluate(
        "[...document.querySelectorAll('#rules [name]')].map((each) => each.value)"
    )
    return values, page.get_text("#rules .toolbar"), page.list_texts("#rule-table tr")


def press_tab_until(page, selector):
    for _ in range(MAX_TAB_PRESSES):
        page.press_keys(Keys.TAB)
        if page.evaluate("document.activeElement.matches(arguments[0])", selector):
            return
    pytest.fail(f"{MAX_TAB_PRESSES} presses of Tab did not reach {selector}")


def test_the_online_retail_report_is_under_4_mb(retail_report):
    assert retail_report.path.stat().st_size < MAX_RETAIL_BYTES


def test_the_policy_blocks_a_request_and_the_tests_would_notice_it(page, shop_report):
    page.open_report(shop_report.path)
    page.evaluate("document.body.appendChild(new Image()).src = URL.createObjectURL(new Blob())")
    page.wait_until(lambda: "img-src" in page.list_faults())
    with pytest.raises(AssertionError):
        page.clear_document()


def test_back_and_shared_links_restore_the_view_and_its_filters(page, shop_report):
    page.open_report(shop_report.path)
    page.find("nav a[href='#rules']").click()
    page.wait_for_text("#rule-status", "rules")
    states = [read_rule_state(page)]
    for change_control in (
        lambda: page.find("[name=lift]").send_keys("12.5"),
        lambda: page.select_option("verdict", "all"),
        lambda: page.find("#rule-item").send_keys("salsa", Keys.ENTER),
        lambda: page.find("#next-page").click(),
    ):
        change_control()
        assert read_rule_state(page) not in states
        states.append(read_rule_state(page))
    fragment = page.evaluate("location.hash")

    page.find("#rule-table a").click()
    page.wait_for_text("#item-facts", "baskets")
    for state in reversed(states):
        page.driver.back()
        page.wait_until(lambda state=state: read_rule_state(page) == state)
    page.driver.back()
    page.wait_for_text("#findings", "What goes together")

    page.open_report(shop_report.path, fragment)
    assert read_rule_state(page) == states[-1]


def test_invalid_parameters_are_neither_shown_nor_applied(page, shop_report):
    page.open_report(shop_report.path, "#rules")
    expected = read_rule_state(page)
    page.open_report(shop_report.path, "#rules?lift=x&size=0&side=up&sort=name&page=-3&verdict=")
    assert read_rule_state(page) == expected
    page.open_report(shop_report.path, "#no-such-view%")
    assert page.list_texts("nav [aria-current]") == ["Findings"]


@pytest.mark.parametrize("name", ["shop", "retail", "vote"])
def test_no_view_is_wider_than_a_phone(page, request, name):
    report = request.getfixturevalue(f"{name}_report")
    page.open_report(report.path, size=PHONE)
    item_fragment = page.find(".sentence a").get_dom_attribute("href")
    for fragment in ("#overview", item_fragment, "#graph", "#analysts", "#rules"):
        page.show_view(fragment)
        if fragment == "#rules":
            page.wait_until(lambda: page.find_all("#plot .point"))
        assert page.evaluate("innerWidth") == PHONE[0]
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]


def test_the_keyboard_reaches_the_search_the_rules_and_the_graph(page, shop_report):
    page.open_report(shop_report.path)
    press_tab_until(page, "#search")
    page.press_keys("cola", Keys.ARROW_DOWN)
    second_name = page.list_texts("#search-options span")[1]
    page.press_keys(Keys.ENTER)
    page.wait_until(lambda: page.evaluate("document.activeElement.textContent") == second_name)
    press_tab_until(page, "#item-rules")
    page.press_keys(Keys.ENTER)
    page.wait_for_text("#item-filters", second_name)
    press_tab_until(page, "th[data-column=lift] button")
    page.press_keys(Keys.SPACE)
    assert "sort=lift" in page.evaluate("location.hash")

    page.open_report(shop_report.path, "#graph")
    press_tab_until(page, "svg a")
    name = page.evaluate("document.activeElement.ariaLabel")
    page.press_keys(Keys.ENTER)
    page.wait_until(lambda: page.get_text("#item-name") == name)


@pytest.mark.parametrize(
    ("fragment", "selector"),
    [("", ".sentence, #substitutes td"), ("#graph", "#graph h2"), ("#rules", "#rule-table td")],
)
def test_a_pdf_has_the_current_view_without_navigation(page, shop_report, fragment, selector):
    page.open_report(shop_report.path, fragment)
    expected = page.list_texts(selector)
    if fragment == "#graph":
        expected.append("Taco shells")
    if fragment == "#rules":
        page.wait_until(lambda: page.find_all("#plot .point"))
        expected.append("Number of baskets")
    printed = page.read_printed_text().replace(" ", "")
    assert [text for text in expected if text.replace(" ", "") not in printed] == []
    assert "Lookupaproduct" not in printed


def test_without_scripts_the_findings_show_and_the_page_says_what_is_missing(
    browser_name, shop_report, tmp_path
):
    page = Page(browser_name, tmp_path, has_scripts=False)
    try:
        page.open_report(shop_report.path)
        text = page.find("body").text
        assert "the product look-up, the rule table and its plot are missing" in text
        assert "of baskets with Gin also hold Tonic" in text
        assert "Cola or Diet cola" in text
        assert page.find("#graph svg").is_displayed()
        assert not page.find("#search").is_displayed()
    finally:
        page.driver.quit()
