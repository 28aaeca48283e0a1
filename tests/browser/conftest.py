"""These tests drive a real Chromium against the real `kingdom serve`."""

import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.play_page import PlayPage
from tests.support.client import Api
from tests.support.guides import EXAMPLES
from tests.support.installation import Installation

# The shell comes first, since it starts a profile and draws for less CPU.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# The limit only stops a hang; it measures nothing.
PATIENCE_MS = 60_000
# K8 is grass beside the Paddock, and M15 is grass beside the Farm.
DEAL = {"preset": "first_game", "cards": ["grass", "desert", "grass", "desert"]}


# Playwright keeps an event loop running, in which Django refuses to use the database. So the
# browser must be gone before the next module starts.
@pytest.fixture(scope="module")
def browser(installation):
    program = next(filter(None, map(shutil.which, CHROMIUM_NAMES)))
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
    A page notes the `questions` that it asks, and they are confirmed while it `agrees`.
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
        page.questions.append(dialog.message)
        dialog.accept() if page.agrees else dialog.dismiss()

    page.on("console", check_message)
    page.on("request", check_request)
    page.on("dialog", answer)
    page.questions, page.agrees = [], True
    page.on("pageerror", lambda error: faults.append(f"uncaught: {error.stack}"))


@pytest.fixture(scope="session")
def installation(template):
    if not any(map(shutil.which, CHROMIUM_NAMES)):
        pytest.skip("the browser tests need Chromium on PATH")
    settings = {"KINGDOM_TRUSTED_PROXIES": "127.0.0.1", "KINGDOM_WEBHOOKS_ALLOW_PRIVATE": "true"}
    with Installation(template=template, **settings) as fresh:
        yield fresh


@pytest.fixture(scope="session")
def server(installation):
    return installation.listen()


@pytest.fixture
def demo(server):
    """The demo app's backend, which can script a deal and see what really happened."""
    with Api(server.origin).using(server.find_secrets()[0]) as client:
        assert client.put("/players/bob", json={"name": "Bob"}).is_success
        yield client


@pytest.fixture
def arrive(server, open_page):
    def arrive_(name="Ada", url=server.origin, **options):
        player = PlayPage(open_page(**options), touch=options.get("touch", False))
        player.sign_up(url, name)
        return player

    return arrive_


@pytest.fixture
def face_bob(arrive, demo):
    """Ada's page in a game against Bob, who plays through the API. She is to build on grass."""

    def face_bob_(setup=DEAL, **options):
        ada = arrive(**options)
        ada.open_game(demo.start_game(ada.guest["player"]["id"], "bob", setup=setup))
        return ada

    return face_bob_


@pytest.fixture
def bob(demo):
    return demo.acting_as("bob")


@pytest.fixture
def site():
    """A web server for the examples."""
    handler = partial(SimpleHTTPRequestHandler, directory=EXAMPLES)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        yield files
        files.shutdown()
