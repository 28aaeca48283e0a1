"""Every change on the board is explained, also on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.play_page import PHONE
from tests.support.client import ok, wait_for

NOMADS = {
    "expansions": ["nomads"],
    "sections": [{"name": name} for name in ("quarry", "caravan", "village", "garden")],
    "goals": ["miners", "knights", "hermits"],
}
# Each location, and a hex beside it.
BESIDE = {
    "E3": "D4",
    "M7": "M6",
    "Q8": "Q7",
    "O12": "P12",
    "H15": "G15",
    "N16": "O16",
    "D17": "C17",
}
IS_WHOLE = """(names) => names.map((name) =>
    getComputedStyle(name).clipPath === "none" && name.scrollWidth <= name.parentNode.clientWidth
)"""
# Says of each number whether nothing is drawn over its middle.
IS_ON_TOP = """(texts) => texts.map((text) => {
    text.closest(".marks").style.pointerEvents = "all";
    text.ownerSVGElement.querySelector(".targets").style.display = "none";
    const { x, y, width, height } = text.getBoundingClientRect();
    return text.parentNode.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


def choose(player, tile, hex_):
    player.press(tile)
    player.drag_into_view(target := player.page.locator(f".targets [data-hex={hex_}]"))
    player.press(target)


def test_a_treasure_a_wall_and_a_sword_show_and_say_what_they_do(face_bob, bob):
    tiles = {"N4": "treasure", "C6": "sword", "F8": "sword"}
    deal = NOMADS | {
        "nomads": [{"hex": hex_, "tile": tile} for hex_, tile in tiles.items()],
        "cards": ["grass", "canyon", "grass", "canyon", "grass"],
        "start": [{"settlements": ["M2", "D4"], "tiles": [{"hex": "E3"}]}, {"settlements": ["F6"]}],
    }
    ada = face_bob(deal, **PHONE)
    game, preview = ada.game, ada.chosen.locator(".piece, .wall, .cross")
    expect(ada.page.locator("[data-town=N4] title")).not_to_contain_text("next turn")
    choose(ada, "Quarry", "D5")
    expect(preview).to_have_class("wall")
    ada.press("Quarry")

    ada.pick("N3")
    expect(ada.note).to_contain_text("You found a Treasure, which paid 3 gold")
    ada.pick("D5")
    ada.finish_turn()
    ok(bob.play(game, "G7"))
    bob.finish_turn(game)

    expect(ada.button("Sword")).to_be_enabled()
    places = ada.list_controls()
    choose(ada, "Sword", "F6")
    expect(preview).to_have_class("cross")
    ada.press("Confirm")
    assert ada.list_controls() == places
    ada.finish_turn()
    ok(bob.play(game, {"type": "remove", "tile": "sword", "to": "D4"}))
    bob.finish_turn(game)
    ada.page.reload()

    expect(ada.note).to_contain_text("Bob's Sword sent your settlement on D4 back")
    expect(ada.note).to_contain_text("You lost the Quarry tile")
    expect(ada.page.locator(".recent[data-hex=D4] .cross")).to_have_count(1)


def test_a_card_whose_terrain_is_full_is_replaced_with_a_word(arrive, demo):
    ada = arrive(locale="de")
    board = demo.read(demo.start_game("bob", None, setup=NOMADS))["board"]
    last, *desert = [
        f"{chr(65 + column)}{row}"
        for row, letters in enumerate(board, 1)
        for column, letter in enumerate(letters)
        if letter == "D"
    ]
    start = [{"settlements": desert[::2]}, {"settlements": desert[1::2]}]
    deal = NOMADS | {"start": start, "cards": ["desert", "desert", "grass", "grass", "forest"]}
    ada.open_game(demo.start_game(ada.id, "bob", setup=deal))

    ada.pick(last)
    expect(ada.note).to_contain_text("Wüste hat kein freies Feld mehr")
    expect(ada.note).to_contain_text("durch Gras ersetzt")
    ada.finish_turn()
    expect(ada.note).to_contain_text("durch Wald ersetzt")


def test_a_hints_numbers_and_the_tiles_names_can_all_be_read(face_bob):
    own = {"settlements": list(BESIDE.values()), "tiles": [{"hex": hex_} for hex_ in BESIDE]}
    ada = face_bob(NOMADS | {"start": [own, {"settlements": []}]}, **PHONE)
    steps = [(None, "K8"), ("K8", "I8"), ("I8", "I10"), (None, "K8"), ("K8", "M8")]
    actions = [{"type": "move" if a else "build", "from": a, "to": b} for a, b in steps]
    hint = {"version": int(ada.table.get_attribute("data-version")), "actions": actions}
    ada.page.route("**/hint", lambda route: route.fulfill(json=hint))
    numbers, names = ada.page.locator(".advised text"), ada.page.locator(".tiles span")

    ada.press("Whole board")
    ada.press("Hint")
    expect(numbers).to_have_count(4)
    assert sorted(numbers.all_text_contents()) == ["1,4", "2", "3", "5"]
    assert numbers.evaluate_all(IS_ON_TOP) == [True] * 4

    ada.press(last := ada.button("Garden").last)
    assert names.evaluate_all(IS_WHOLE) == [True] * len(BESIDE)
    assert ada.sees(last)
    assert ada.fits_the_screen()


def test_the_last_turn_and_the_games_end_are_explained_too(face_bob, bob):
    start = [{"settlements": ["M2"], "supply": 20}, {"settlements": ["F6"], "supply": 6}]
    nomads, cards = [{"hex": "F8", "tile": "sword"}], ["grass", "canyon"] * 3
    ada = face_bob(NOMADS | {"nomads": nomads, "cards": cards, "start": start}, **PHONE)
    ada.finish_turn()
    ok(bob.play(ada.game, "G7"))
    bob.finish_turn(ada.game)
    ada.finish_turn()

    ok(bob.play(ada.game, {"type": "remove", "tile": "sword", "to": "M2"}))
    for _ in range(3):
        [to, *_] = next(o["to"] for o in bob.read(ada.game)["legal"] if o["tile"] is None)
        ok(bob.play(ada.game, to))
    ok(bob.play(ada.game, {"type": "end_turn"}))

    expect(ada.headline).to_contain_text("A player built their last settlement")
    expect(ada.note).to_contain_text("Bob's Sword sent your settlement on M2 back")
    expect(ada.page.locator(".recent[data-hex=M2] .cross")).to_have_count(1)


@pytest.mark.parametrize(("locale", "name"), [("en-GB", "Caravan"), ("de-DE", "Karawane")])
def test_a_tiles_rule_can_be_read_whole_on_a_phone(face_bob, demo, locale, name):
    own = {"settlements": list(BESIDE.values()), "tiles": [{"hex": hex_} for hex_ in BESIDE]}
    ada = face_bob(NOMADS | {"start": [own, {"settlements": []}]}, **PHONE, locale=locale)
    rules = ok(demo.get("/rules", headers={"Accept-Language": locale}))
    [text] = [tile["text"] for tile in rules["tiles"] if tile["name"] == "caravan"]

    ada.press(ada.button(name).first)

    rule = ada.page.locator(".desk").get_by_text(text)
    assert rule.evaluate("({ parentNode: box }) => box.scrollHeight <= box.clientHeight")


def test_a_retry_does_not_tell_old_changes_as_news(arrive, demo, bob):
    ada, start = arrive(), [{"settlements": ["M2"]}, {"settlements": ["F6"]}]
    deal = {"nomads": [{"hex": "N4", "tile": "treasure"}], "cards": ["grass"], "start": start}
    own, game = demo.acting_as(ada.id), demo.start_game(ada.id, "bob", setup=NOMADS | deal)
    ok(own.play(game, "N3"))
    for player in (own, bob, own, bob):
        player.finish_turn(game)
    version = own.read(game)["version"]
    ok(bob.post(f"{game}/resign"))
    wait_for(lambda: own.read(game)["result"])

    retry = ok(own.post(f"{game}/retry", json={"version": version}), 201)
    ada.open_game(f"/games/{retry['id']}")

    expect(ada.page.locator(".history")).to_contain_text("+3 gold")
    assert "You found a Treasure" not in ada.note.inner_text()


def test_every_step_of_a_hint_is_in_sight_before_it_can_be_played(face_bob):
    ada = face_bob(**PHONE)
    actions = [{"type": "build", "to": hex_} for hex_ in ("B2", "S19")]
    hint = {"version": int(ada.table.get_attribute("data-version")), "actions": actions}
    ada.page.route("**/hint", lambda route: route.fulfill(json=hint))

    ada.press("Hint")

    expect(steps := ada.page.locator(".advised")).to_have_count(2)
    assert ada.sees(*steps.all())
