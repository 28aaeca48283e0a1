"""The example of docs/public.md."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.client import ok, wait_for
from tests.support.guides import EXAMPLES

MARKUP = "<b>Ada</b>"


@pytest.fixture
def site():
    handler = partial(SimpleHTTPRequestHandler, directory=EXAMPLES / "spectator")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


def test_another_site_shows_the_leaders_and_a_live_game(browser, installation, server, site):
    backend = installation.create_app(server, "Watched")
    app = ok(backend.patch("/app", json={"public_api": True}))["id"]
    ada, bob = backend.add_player("ada"), backend.add_player("bob")
    ok(backend.patch("/players/ada", json={"name": MARKUP}))
    ok(bob.patch("/me", json={"incognito": True}))
    rated = backend.start_game("ada", "bob", rated=True, turn_seconds=600)
    for _ in range(4):
        (ada if ada.read(rated)["legal"] else bob).finish_turn(rated)
    ok(bob.post(f"{rated}/resign"))
    wait_for(lambda: backend.read_all("/leaderboard"))
    deal = {"preset": "first_game", "cards": ["grass", "desert"]}
    game = backend.start_game("ada", "bob", visibility="public", setup=deal)

    with browser.new_context() as context:
        page = context.new_page()
        status = page.get_by_role("status")
        page.goto(f"{site}/?server={server.origin}&app={app}")

        leaders = page.get_by_role("list", name="Leaderboard").get_by_role("listitem")
        expect(leaders).to_contain_text([MARKUP, "Player "])
        expect(status).to_have_text(f"{MARKUP} is to move.")
        ok(ada.play(game, "K8"))
        expect(page.get_by_title("K8")).to_have_attribute("data-seat", "0")
        assert "Bob" not in page.content()

        # An `<img>` and an `EventSource` can't send the header.
        address = f"{server.origin}/api/v1{game}/%s?app={app}"
        draw = "(src) => Object.assign(new Image(), { src }).decode().then(() => true)"
        assert page.evaluate(draw, address % "board.svg")
        listen = """(url) => new Promise((resolve, onerror) => Object.assign(
            new EventSource(url), { onerror, onmessage: (event) => resolve(event.lastEventId) }))"""
        assert page.evaluate(listen, address % "stream") == "1"

        ok(backend.patch("/app", json={"public_api": False}))
        expect(status).to_contain_text("has not turned on `public_api`")
