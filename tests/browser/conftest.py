"""These tests drive a real Chromium against the real `kingdom serve`."""

import re
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.client import Api
from tests.support.installation import Installation

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
# The limit only stops a hang; it measures nothing.
PATIENCE_MS = 60_000


# Playwright keeps an event loop running, in which Django refuses to use the database. So the
# browser must be gone before the next module starts.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if program is None:
        pytest.skip("the browser tests need Chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Each page has a profile of its own, and belongs to the first origin that it visits.

    A console error, an uncaught exception, an alert or a request to another origin fails the
    test. Chromium logs failed requests as errors; `tolerate` is a pattern for those provoked.
    """
    contexts, faults = [], []

    def open_(width=1280, height=800, touch=False, locale="en-GB", tolerate=None):
        context = browser.new_context(
            viewport={"width": width, "height": height},
            has_touch=touch,
            is_mobile=touch,
            locale=locale,
        )
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        _watch(page, faults, tolerate)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


def _watch(page, faults, tolerate):
    origins = []

    def check_message(message):
        if message.type == "error" and not (tolerate and re.search(tolerate, message.text)):
            faults.append(f"console: {message.text} at {message.location['url']}")

    def check_request(request):
        origins.append(urlsplit(request.url)[:2])
        if origins[-1] != origins[0]:
            faults.append(f"request: {request.url}")

    def answer(dialog):
        if dialog.type == "alert":
            faults.append(f"alert: {dialog.message}")
        dialog.accept()

    page.on("console", check_message)
    page.on("request", check_request)
    page.on("dialog", answer)
    page.on("pageerror", lambda error: faults.append(f"uncaught: {error.stack}"))


@pytest.fixture(scope="module")
def server(browser):
    """It asks for `browser` so that it does not start for tests that are skipped."""
    with Installation() as installation:
        yield installation.listen()


@pytest.fixture
def demo(server):
    """The demo app's backend, which can script a deal and see what really happened."""
    with Api(server.origin).using(server.find_secrets()[0]) as client:
        assert client.put("/players/bob", json={"name": "Bob"}).is_success
        yield client
