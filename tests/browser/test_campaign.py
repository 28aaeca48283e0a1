"""A designer builds a campaign in the admin, and a player finishes it."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.play_page import PlayPage
from tests.support.client import Api, ok
from tests.support.guides import needs_pyodide
from tests.support.installation import Installation


class Editor:
    """What a designer does in the editor. They type only names, texts and numbers."""

    def __init__(self, page, server):
        self.page, self.origin = page, server.origin
        self.reach, self.told = page.locator(".reach[aria-busy=false]"), page.locator(".told")
        page.goto(f"{server.origin}/admin/")
        page.get_by_label("Username").fill("operator")
        page.get_by_label("Password").fill(server.find_secrets()[1])
        self.press("Log in")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def hex(self, name):
        return self.page.locator(f".targets [data-hex={name}]")

    def begin(self, name):
        self.page.goto(f"{self.origin}/admin/games/scenario/add/?app=demo")
        self.field("Name").fill(name)

    def place(self, seat, *hexes):
        self.page.locator(".palette").get_by_role("button", name=seat).click()
        for name in hexes:
            self.hex(name).click()

    def save_with_stars(self, position):
        """Gives the hexes of the best turn, as the page lists them."""
        self.reach.get_by_role("button", name="Set the stars").click()
        expect(self.reach).to_contain_text("Three stars can be reached.")
        steps = [step.split(": ") for step in self.reach.locator("li").all_inner_texts()]
        self.field("Position").fill(str(position))
        self.press("Save")
        expect(self.page.locator(".messagelist")).to_contain_text("saved")
        return steps


def follow(player, steps):
    for how, hex_ in steps:
        if how != "Build":
            player.press(player.page.locator(".tiles").get_by_role("button", name=how))
        player.pick(hex_)
    player.press("End turn")


def build_campaign(editor):
    page, turns = editor.page, []
    editor.begin("The Meadow")
    editor.place("Player", "E4")
    editor.field("What to tell the player").fill("Build by the water.")
    editor.press("Add a language")
    editor.field("Language").last.fill("de")
    editor.field("What to tell the player").last.fill("Baue am Wasser.")
    editor.field("One star").fill("1")
    editor.field("Two stars").fill("2")
    editor.field("Three stars").fill("99")
    expect(editor.reach).to_contain_text("Three stars can't be reached")
    turns.append(editor.save_with_stars(1))

    editor.begin("The Farm")
    editor.field("Goal card 1").select_option(label="Workers")
    editor.press("Remove card 1")
    editor.press("Add a canyon card")
    editor.place("Player", "L16", "M16")
    editor.place("Easy bot", "K8")
    editor.field("Must win").check()
    editor.field("Hints").uncheck()
    page.get_by_label("The Meadow").check()
    turns.append(editor.save_with_stars(2))

    editor.begin("The Tower")
    editor.field("Top right").select_option(label="Tower")
    editor.field("Turned").nth(1).check()
    editor.field("Opponent 1").select_option(label="Casual bot")
    editor.place("Player", "F4")
    page.get_by_label("The Farm").check()
    turns.append(editor.save_with_stars(3))
    return turns


def publish_drafts(editor):
    editor.page.goto(f"{editor.origin}/admin/games/scenario/")
    for row in editor.page.locator("#result_list tr", has_text="Draft").all():
        row.get_by_role("checkbox").check()
    editor.page.locator("[name=action]").select_option(label="Publish")
    editor.page.locator(".actions button").click()
    editor.press("Confirm")
    expect(editor.page.locator(".messagelist")).to_contain_text("3 of 3")


@needs_pyodide
def test_a_designer_builds_three_levels_and_a_player_finishes_them_with_one_offline(
    browser, open_page, template, site
):
    with Installation(template=template) as installation, browser.new_context() as device:
        server, origin = installation.listen(), f"http://127.0.0.1:{site.server_port}"
        demo = Api(server.origin).using(server.find_secrets()[0])
        ok(demo.patch("/app", json={"origins": [origin]}))
        editor = Editor(open_page(), server)
        first, second, third = build_campaign(editor)

        editor.page.get_by_role("link", name="Try it").click()
        follow(PlayPage(editor.page), third)
        expect(editor.page.get_by_label("3 of 3 stars")).to_be_visible()

        ada = PlayPage(open_page())
        ada.sign_up(server.origin, "Ada")
        campaign = ada.page.locator(".campaign")
        expect(ada.page.locator(".tutorial")).to_be_visible()
        expect(campaign).to_have_count(0)
        publish_drafts(editor)
        ada.page.reload()
        expect(campaign.locator("li")).to_contain_text(["The Meadow", "The Farm", "The Tower"])
        expect(campaign.locator(".locked")).to_contain_text(["“The Meadow”", "“The Farm”"])
        ada.press("Play “The Meadow”")
        expect(ada.note).to_have_text("Build by the water.")
        follow(ada, first)
        expect(ada.button("Next level")).to_be_visible()
        guest = ada.guest
        ada.page.goto("about:blank")

        # The example is on another origin, so it is given the session that an app would share.
        page = device.new_page()
        page.add_init_script(
            f"localStorage['kingdom.guest.demo'] ??= {json.dumps(json.dumps(guest))}"
        )
        page.goto(f"{origin}/offline/?server={server.origin}")
        page.get_by_role("button", name="Get the scenarios").click()
        expect(page.get_by_role("button", name="The Meadow ★★★")).to_be_visible()
        expect(page.get_by_role("button", name="The Tower (locked)")).to_be_disabled()
        device.set_offline(True)
        site.shutdown(), site.server_close(), server.stop()
        page.get_by_role("button", name="The Farm").click()
        for how, hex_ in second:
            page.locator("#options").get_by_role("button", name=how).click()
            page.get_by_title(hex_, exact=True).click()
        page.get_by_role("button", name="end turn").click()
        expect(page.get_by_role("status")).to_contain_text("★★★")
        installation.listen(port=server.port)
        device.set_offline(False)
        page.get_by_role("button", name="Add it to my games").click()
        expect(page.get_by_role("button", name="The Farm ★★★")).to_be_visible()

        ada.page.goto(server.origin)
        ada.press("Play “The Tower”")
        follow(ada, third)
        ada.press(ada.page.get_by_role("link", name="Back to my games"))
        expect(campaign.get_by_label("3 of 3 stars")).to_have_count(3)
        ada.page.close()
        levels = demo.acting_as(guest["player"]["id"]).read_all("/scenarios")[:3]
        assert [level["best"]["stars"] for level in levels] == [3, 3, 3]
        assert (levels[1]["must_win"], levels[1]["hints"]) == (True, False)
        assert levels[1]["setup"]["start"][0]["tiles"] == [{"hex": "M16"}]


@pytest.fixture
def editor(open_page, server):
    return Editor(open_page(), server)


def test_the_keyboard_places_pieces_and_a_refused_form_keeps_its_board(editor):
    page, pieces = editor.page, editor.page.locator("[data-settlement]")
    editor.begin("Keys")
    editor.hex("A1").focus()
    for key in ("ArrowRight", "Enter", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(pieces).to_have_count(2)
    expect(editor.hex("B1")).to_have_accessible_name("B1, Desert, Player")
    page.keyboard.press("Enter")
    expect(pieces).to_have_count(1)

    editor.hex("D4").click()
    expect(editor.told).to_contain_text("No settlement can stand on D4")
    editor.hex("M16").click()
    expect(editor.reach).to_contain_text("none of this seat's settlements is next to it")
    editor.press("Save")

    expect(page.locator(".errornote")).to_contain_text("M16")
    expect(editor.field("Name")).to_have_value("Keys")
    expect(pieces).to_have_count(1)
    editor.press("Put back the tile of M16")
    editor.press("Save")
    editor.press("Delete the draft")
    editor.press("Confirm")
    expect(page.locator("#result_list")).not_to_contain_text("Keys")


def test_a_trial_gives_the_rule_of_a_picked_tile(editor, demo):
    own = {"settlements": ["L16"], "tiles": ["farm"]}
    setup = {"preset": "first_game", "start": [own, {"settlements": []}]}
    ok(demo.put("/scenarios/tried", json={"name": "Tried", "draft": True, "setup": setup}), 201)
    [rule] = [tile["text"] for tile in ok(demo.get("/rules"))["tiles"] if tile["name"] == "farm"]
    try:
        editor.page.goto(f"{editor.origin}/admin/games/scenario/")
        editor.page.get_by_role("link", name="Tried").click()
        editor.page.get_by_role("link", name="Try it").click()
        editor.page.locator(".tiles").get_by_role("button", name="Farm").click()

        expect(editor.page.locator(".desk")).to_contain_text(rule)
    finally:
        demo.delete("/scenarios/tried")


def test_a_level_that_was_lost_keeps_the_next_one_locked(arrive, demo):
    level = {"turns": 1, "stars": [900, 900, 900], "setup": {"preset": "first_game"}}
    ok(demo.put("/scenarios/hard", json=level | {"name": "Hard"}), 201)
    ok(demo.put("/scenarios/after", json=level | {"name": "After", "requires": ["hard"]}), 201)
    try:
        ada = arrive()
        ada.press("Play “Hard”")
        ada.finish_turn()

        expect(ada.table).to_contain_text("After: Locked until you pass “Hard”.")
        expect(ada.page.locator(".buttons .primary")).to_have_text("Try again")
    finally:
        demo.delete("/scenarios/after"), demo.delete("/scenarios/hard")
