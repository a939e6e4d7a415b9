"""Headless Chromium and Firefox behind one interface. Neither can reach a network."""

import shutil
from base64 import b64decode
from io import BytesIO

import pytest
from pypdf import PdfReader
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

DESKTOP = (1280, 900)
PHONE = (390, 844)
TIMEOUT_SECONDS = 60

# Records what no page may cause. A blocked request shows as a policy violation.
FAULT_RECORDER = """() => {
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message ?? "load error"), true);
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
}"""


def find_program(name):
    return shutil.which(name) or pytest.skip(f"install {name} to test the report")


def start_chromium(download_directory, has_scripts):
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium")
    for argument in (
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--hide-scrollbars",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(argument)
    preferences = {
        "download.default_directory": str(download_directory),
        "profile.default_content_setting_values.javascript": 1 if has_scripts else 2,
    }
    options.add_experimental_option("prefs", preferences)
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(find_program("chromedriver")))


def start_firefox(download_directory, has_scripts):
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr")
    options.add_argument("--headless")
    options.add_argument("--offline")
    preferences = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "browser.download.folderList": 2,
        "browser.download.dir": str(download_directory),
        "browser.download.alwaysOpenPanel": False,
        "javascript.enabled": has_scripts,
    }
    for name, value in preferences.items():
        options.set_preference(name, value)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(find_program("geckodriver")))


LAUNCHERS = {"chromium": start_chromium, "firefox": start_firefox}


class Page:
    """The one tab of a browser."""

    def __init__(self, browser_name, download_directory, has_scripts=True):
        self.download_directory = download_directory
        self.has_scripts = has_scripts
        self.driver = LAUNCHERS[browser_name](download_directory, has_scripts)
        if has_scripts:
            self.driver.script.pin(FAULT_RECORDER)

    def open_report(self, path, fragment="", size=DESKTOP):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle,
            viewport={"width": size[0], "height": size[1]},
        )
        # A URL that differs only in its fragment would not load the document again.
        if self.driver.current_url != "about:blank":
            self.clear_document()
        self.driver.get(path.as_uri() + fragment)
        if self.has_scripts:
            self.wait_until(lambda: self.find_all("nav [aria-current]") or self.list_faults())
            assert not self.list_faults()

    def show_view(self, fragment):
        """Change the fragment, which must differ from the current one, and wait for the router."""
        is_rendered = "new Promise((resolve) => (onhashchange = () => resolve()))"
        self.evaluate(f"(location.hash = arguments[0], {is_rendered})", fragment)

    def clear_document(self):
        """Leave the current document, and fail if it had an error or made a request."""
        faults = self.list_faults() if self.has_scripts else []
        self.driver.get("about:blank")
        assert not faults

    def list_faults(self):
        requests = "performance.getEntriesByType('resource').map((entry) => entry.name)"
        faults = self.evaluate(f"[...window.faults ?? [], ...{requests}]")
        return [fault for fault in faults if not fault.startswith("data:text/javascript")]

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_until(self, get_value):
        return WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.05).until(lambda _: get_value())

    def wait_for_text(self, selector, expected):
        self.wait_until(lambda: expected in self.get_text(selector))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def list_texts(self, selector):
        """The text of each match that is displayed, with whitespace collapsed."""
        texts = self.evaluate(
            "[...document.querySelectorAll(arguments[0])]"
            ".filter((each) => each.checkVisibility()).map((each) => each.innerText)",
            selector,
        )
        return [" ".join(text.split()) for text in texts]

    def get_text(self, selector):
        return " ".join(self.list_texts(selector))

    def select_option(self, name, value):
        Select(self.find(f"select[name={name}]")).select_by_value(value)

    def press_keys(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def download_file(self, selector):
        """Click `selector`, and return the bytes of the file that the browser saves."""

        def find_complete_file():
            paths = list(self.download_directory.iterdir())
            is_complete = len(paths) == 1 and paths[0].suffix == ".csv" and paths[0].stat().st_size
            return paths[0] if is_complete else None

        self.find(selector).click()
        path = self.wait_until(find_complete_file)
        content = path.read_bytes()
        path.unlink()
        return content

    def print_pdf(self):
        return b64decode(self.driver.print_page())

    def read_printed_text(self):
        pages = PdfReader(BytesIO(self.print_pdf())).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())
