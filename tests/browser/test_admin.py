import pytest
from playwright.sync_api import expect

from tests.browser.play_page import SCRIPT
from tests.support.client import get_id, ok, wait_for
from tests.support.work import from_now


@pytest.fixture
def page(open_page, server):
    """An operator's, whose proxy does not know their address."""
    page = open_page()
    page.set_extra_http_headers({"X-Forwarded-For": "unknown"})
    page.goto(f"{server.origin}/admin/")
    page.get_by_label("Username").fill("operator")
    page.get_by_label("Password").fill(server.find_secrets()[1])
    page.get_by_role("button", name="Log in").click()
    return page


def search(page, term):
    page.get_by_label("Search").fill(term)
    page.keyboard.press("Enter")


def test_an_operator_finds_a_game_steps_through_it_and_aborts_it(page, demo):
    ok(demo.put("/players/mallory", json={"name": SCRIPT}), 201)
    game, mallory = (
        demo.start_game("mallory", "bot:easy", "bot:random"),
        demo.acting_as("mallory"),
    )
    demo.start_game(None, None)
    for _ in range(3):
        mallory.finish_turn(game)
        wait_for(lambda: mallory.read(game)["legal"])
    expect(page.locator(".figures")).to_contain_text("running")

    search(page, "mallory")
    expect(page.locator(".found")).to_contain_text(SCRIPT)
    page.get_by_role("link", name="mallory").click()
    expect(page.locator(".field-name")).to_contain_text(SCRIPT)
    page.get_by_role("link", name="Find their games").click()
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    page.get_by_role("link", name=get_id(game)[:8]).click()
    expect(page.locator(".scores")).to_contain_text(SCRIPT)
    expect(page.locator(".replay div > svg")).to_contain_text(SCRIPT)

    page.get_by_label("Version").fill("4")
    page.get_by_role("button", name="Go").click()
    expect(page.locator(".log .selected")).to_contain_text("started")
    empty_board = page.locator(".replay div > svg").inner_html()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".log .selected")).to_contain_text("build")
    assert page.locator(".replay div > svg").inner_html() != empty_board

    page.get_by_role("button", name="Abort").click()
    expect(page.locator(".confirmation")).to_contain_text(f"app demo, with {SCRIPT} (mallory)")
    assert demo.read(game)["status"] == "active"
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".log .selected")).to_contain_text("aborted")
    assert demo.read_all(f"{game}/log")[-1]["by"] == "operator"


def test_a_report_is_handled_and_shows_on_the_players_page(page, demo, bob):
    troll = demo.add_player("troll")
    game = demo.start_game("troll", "bob")
    said = ok(troll.post(f"{game}/messages", json={"phrase": "oops"}), 201)["id"]
    ok(bob.post("/reports", json={"player": "troll", "reason": "spam", "message": said}), 201)
    page.reload()

    page.get_by_role("link", name="Oldest open report").click()
    expect(page.locator(".field-conversation")).to_contain_text("Troll (troll): (oops)")
    page.get_by_role("button", name="Ban the player").click()
    page.get_by_role("button", name="Confirm").click()

    expect(page.locator(".field-status")).to_contain_text("banned")
    assert troll.get("/me").json()["code"] == "banned"
    page.locator(".field-accused").get_by_role("link", name="troll").click()
    expect(page.locator(".field-history")).to_contain_text("Ban the player")
    expect(page.locator(".field-reports")).to_contain_text("spam")


def test_a_confirmation_that_is_sent_twice_acts_once(page, demo):
    before = len(demo.read_all("/app/keys"))
    search(page, "demo")
    page.locator(".found").get_by_role("link", name="demo", exact=True).click()
    page.get_by_role("button", name="Issue a key").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".report")).to_contain_text("kd_app_")

    key = page.locator(".report").inner_text()
    page.reload()

    expect(page.locator(".report")).to_have_text(key)
    assert len(demo.read_all("/app/keys")) == before + 1


def operate(page, title, **answers):
    page.get_by_role("button", name=title, exact=True).click()
    confirm(page, answers)
    expect(page.locator(".messagelist")).to_contain_text("done")


def confirm(page, answers):
    for name, value in answers.items():
        page.locator(f".confirmation [name={name}]").fill(value)
    page.get_by_role("button", name="Confirm").click()


def disqualify(page, player):
    page.get_by_role("button", name="Disqualify a player").click()
    page.get_by_label("The player's id").fill(player)
    page.get_by_role("button", name="Find the player").click()
    expect(page.locator(".question")).to_have_text(f"Disqualify {player.title()} ({player})?")
    confirm(page, {})
    expect(page.locator(".field-disqualified")).to_contain_text(player)


def add(page, kind, **answers):
    page.locator(f".model-{kind} .addlink").click()
    page.get_by_label("App").select_option(label="demo")
    confirm(page, answers)
    expect(page.locator(".operations")).to_be_visible()


def wait_until_shown(page, field, text):
    def is_shown():
        page.reload()
        return text in page.locator(f".field-{field}").inner_text()

    wait_for(is_shown)


def beat(winner, loser):
    """In the game that they are given. Each plays two turns, so that it counts."""
    [game] = wait_for(lambda: winner.read_all("/games", status="active"))
    path = f"/games/{game['id']}"
    for _ in range(4):
        (winner if winner.read(path)["legal"] else loser).finish_turn(path)
    ok(loser.post(f"{path}/resign"))
    wait_for(lambda: winner.read(path)["status"] == "finished")


def test_an_operator_runs_a_season_and_removes_a_cheat(page, demo, server):
    cheat, honest = demo.add_player("cheat"), demo.add_player("honest")
    add(page, "ladder", slug="spring", name="Spring", starts_at=from_now(days=1)[:16])
    season = page.url
    operate(page, "Start")
    for player in (cheat, honest):
        ok(player.post("/tickets", json={"ladder": "spring"}), 201)
    beat(cheat, honest)
    page.reload()
    expect(page.locator(".field-table td:nth-child(2)")).to_have_text(
        ["Cheat (cheat)", "Honest (honest)"]
    )

    page.locator(".field-table").get_by_role("link", name="cheat").click()
    operate(page, "Void their rated games")
    operate(page, "Ban", reason="Cheating")
    wait_for(lambda: honest.read("/ladders/spring")["standing"]["rating"] == 1000)
    page.goto(season)
    disqualify(page, "cheat")
    operate(page, "End the season")

    wait_until_shown(page, "state", "finished")
    expect(page.locator(".field-table td")).to_have_text(["1", "Honest (honest)", "1000", "0"])
    assert cheat.get("/me").json()["params"]["reason"] == "Cheating"


def test_an_operator_runs_a_tournament_to_its_final_table(page, demo):
    first, second = demo.add_player("first"), demo.add_player("second")
    add(page, "tournament", name="Autumn Cup", rounds="1")
    for player in (first, second):
        ok(player.post(f"/tournaments/{demo.read_all('/tournaments')[0]['id']}/join"))
    operate(page, "Start")
    beat(first, second)

    wait_until_shown(page, "status", "finished")
    expect(page.locator(".field-standings td:nth-child(2)")).to_have_text(
        ["First (first)", "Second (second)"]
    )
    disqualify(page, "first")
    expect(page.locator(".field-standings td:nth-child(2)")).to_have_text(["Second (second)"])
