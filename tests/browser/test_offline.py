"""The example of docs/offline.md."""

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
