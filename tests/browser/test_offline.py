"""The example of docs/offline.md."""

import json
from functools import partial

from playwright.sync_api import expect

from tests.support.client import Api, ok, wait_for
from tests.support.guides import needs_pyodide
from tests.support.installation import Installation

pytestmark = needs_pyodide

# Chooses the first hex on offer, or else ends the turn. It says whether the game is over.
STEP = """() => {
  if (document.getElementById("controls").disabled) return false;
  const options = [...document.querySelectorAll("#options button")];
  const end = options.find((option) => option.innerText === "end turn");
  const button = end ?? document.querySelector("#board button:enabled");
  button?.click();
  return !button;
}"""


def test_a_game_played_with_the_network_off_is_uploaded_verified_and_reviewed(
    browser, template, site, tmp_path
):
    with Installation(template=template) as installation, browser.new_context() as context:
        server, origin = installation.listen(), f"http://127.0.0.1:{site.server_port}"
        demo = Api(server.origin).using(server.find_secrets()[0])
        ok(demo.patch("/app", json={"origins": [origin]}))
        page = context.new_page()
        status = page.get_by_role("status")
        page.goto(f"{origin}/offline/?server={server.origin}")
        expect(status).to_contain_text("Player 1 has 3 to build")

        # A browser's offline mode does not reach its service workers, so both servers stop too.
        context.set_offline(True)
        site.shutdown(), site.server_close(), server.stop()
        page.get_by_role("button", name="Pass and play").click()
        page.locator("#board button:enabled").first.click()
        expect(status).to_contain_text("Player 1 has 2 to build")
        page.reload()
        expect(status).to_contain_text("Player 1 has 2 to build")
        page.wait_for_function(f"() => /Player 2/.test(document.body.innerText) || ({STEP})()")
        page.get_by_role("button", name="Play against a bot").click()
        page.get_by_role("button", name="Give it up").click()
        page.wait_for_function(STEP, timeout=180_000)
        expect(status).to_contain_text("The game is over")

        installation.listen(port=server.port)
        context.set_offline(False)
        page.get_by_role("button", name="Add it to my games").click()
        expect(status).to_contain_text("The server has checked it")
        game = f"/games/{status.inner_text().split()[-1].rstrip('.')}"
        assert [seat["bot"] for seat in demo.read(game)["seats"]] == [None, "casual"]
        (record := tmp_path / "game.json").write_text(page.evaluate("localStorage.game"))
        assert "keep the rules" in installation.run("verify", str(record)).stdout
        assert len(wait_for(lambda: demo.get(f"{game}/review").json()["turns"], 180)) > 15


def test_a_web_view_without_service_workers_plays_and_loses_no_game(browser, server, demo, site):
    origin = f"http://127.0.0.1:{site.server_port}"
    ok(demo.patch("/app", json={"origins": [origin]}))
    with browser.new_context() as context:
        context.add_init_script("delete Navigator.prototype.serviceWorker")
        page = context.new_page()
        status, find = page.get_by_role("status"), partial(page.get_by_role, "button")
        page.goto(f"{origin}/offline/?server={server.origin}")
        expect(status).to_contain_text("to build")
        find(name="Get the scenarios").click()
        for _ in range(2):
            page.locator("#scenarios button").first.click()
            expect(status).to_contain_text("to build")
            page.wait_for_function(STEP)

        find(name="Pass and play").click()
        expect(find(name="Add all 2 to my games")).to_be_visible()
        page.locator("#board button:enabled").first.click()
        find(name="Play against a bot").click()
        find(name="Play on").click()
        expect(status).to_contain_text("Player 1 has 2 to build")
        find(name="Add all 2 to my games").click()

        expect(status).to_contain_text("The server has checked it")
        guest = json.loads(page.evaluate("localStorage['kingdom.guest.demo']"))
        assert len(demo.using(guest["token"]).read_all("/games")) == 2
        expect(page.locator("#upload")).to_be_hidden()
        expect(page.get_by_text("needs the network to start")).to_be_visible()
