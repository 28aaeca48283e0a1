"""What a player does on the play page, with a mouse or a finger."""

import json
import math
import time
from contextlib import contextmanager
from random import Random

from playwright.sync_api import expect

from tests.support.client import wait_for

PHONE = {"width": 360, "height": 740, "touch": True}
SCRIPT = "<script>alert(1)</script>"
MARK_UNTIL_CLICKED = """() => {
    const { classList } = document.documentElement;
    classList.add("tapping");
    addEventListener("click", () => classList.remove("tapping"), { capture: true, once: true });
}"""
BRING_INTO_VIEW = """(target) => {
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = target.getBoundingClientRect();
    return target.isConnected && [x + width / 2, y + height / 2];
}"""


def list_settlements(view):
    return sorted(hex_ for seat in view["seats"] for hex_ in seat["settlements"])


def find_centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class PlayPage:
    def __init__(self, page, *, touch=False):
        self.page, self.touch = page, touch
        self._taps = []
        self.table = page.locator(".table")
        self.headline = page.locator(".headline")
        self.notice = page.locator(".notice")
        self.search = page.locator(".search")
        self.main = page.locator("main")
        self.note = page.locator(".note")
        self.chosen = page.locator("[data-chosen]")
        self.lit = page.locator(".targets [data-hex]")
        self.settlements = page.locator("[data-settlement]")
        self._answered = []
        page.on("response", lambda response: self._answered.append(response.url))

    @property
    def guest(self):
        return json.loads(self.page.evaluate("localStorage['kingdom.guest.demo']"))

    @property
    def id(self):
        return self.guest["player"]["id"]

    @property
    def game(self):
        """The path in the API of the game on the screen."""
        expect(self.table).to_be_visible()
        return self.page.url.partition("#")[2]

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def press(self, target):
        """Takes a locator or a button's name, and waits until what it set off is done."""
        locator = self.button(target) if isinstance(target, str) else target
        self.tap(locator) if self.touch else locator.click()
        self.settle()

    def tap(self, locator):
        place = wait_for(lambda: locator.evaluate(BRING_INTO_VIEW))
        self.avoid_double_tap(place)
        with self.tapping(place):
            locator.tap()

    def avoid_double_tap(self, place):
        """Wait until half a second has passed since the last tap near this place.

        The page would take a quicker tap for a double tap, and ignore it. The board does so even
        if the player has tapped a button in between, so all earlier taps count.
        """
        near = [when for where, when in self._taps if math.dist(where, place) < 40]
        if near:
            self.page.wait_for_timeout(max(0, near[-1] + 0.5 - time.monotonic()) * 1000)

    @contextmanager
    def tapping(self, place):
        """The browser sends the click after the finger has lifted, so wait for it."""
        self.page.evaluate(MARK_UNTIL_CLICKED)
        yield
        self.page.wait_for_selector("html:not(.tapping)")
        self._taps.append((place, time.monotonic()))

    def follow(self, name):
        self.press(self.page.get_by_role("link", name=name).first)

    def visit(self, address):
        self.page.goto(f"{self.page.url.partition('#')[0]}#{address}")

    def come_back(self):
        """As when the phone is picked up again."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def wait_until_listening(self):
        """The page announces only the events that come after its stream has opened."""
        wait_for(lambda: self.page.evaluate("1") and "/events/stream" in " ".join(self._answered))

    def settle(self):
        self.page.wait_for_selector("main[aria-busy=false]:not(:has([data-sending=true]))")

    def sign_up(self, url, name):
        self.page.goto(url)
        self.page.locator(".welcome input").fill(name)
        self.press(self.page.locator(".welcome button"))

    def start_game(self, *opponents):
        self.ask_for_game(*opponents)
        return self.game

    def ask_for_game(self, *opponents):
        for number, opponent in enumerate(opponents):
            self.page.locator(".opponents select").nth(number).select_option(opponent)
        self.press(self.page.locator(".new-game button"))

    def open_game(self, game):
        self.visit(game)
        expect(self.table).to_be_visible()

    def pick(self, hex_=None):
        """Pick a lit hex, the first by default, and drag the board first if it is out of sight."""
        target = self.page.locator(f".targets [data-hex={hex_}]") if hex_ else self.lit.first
        if self.touch:
            self.drag_into_view(target)
            self.press(target)
            if self.chosen.count():
                self.press(self.page.locator("[data-key=confirm]"))
        else:
            # As a screen reader clicks, which is never taken for the second half of a double click.
            target.dispatch_event("click")
            self.settle()

    def drag_into_view(self, target):
        self.page.evaluate("scrollTo(0, 0)")
        frame = self.page.locator(".frame")
        start, size = find_centre(frame), frame.bounding_box()
        # Nearer an edge, the page counts a hex as out of sight and may move it mid-tap.
        across, down = size["width"] / 2 - 17, size["height"] / 2 - 17
        # Four swipes cross the whole board, and the page may move it once by itself.
        for _ in range(8):
            gaps = [middle - at for middle, at in zip(start, find_centre(target), strict=True)]
            # The zoom button lies on the bottom edge.
            if abs(gaps[0]) < across and 30 - down < gaps[1] < down:
                return
            end = [at + max(-170, min(170, gap)) for at, gap in zip(start, gaps, strict=True)]
            self.swipe([start], [end])
        raise AssertionError(f"{target} can't be dragged into view")

    def swipe(self, starts, ends):
        """One finger or two."""
        session = self.page.context.new_cdp_session(self.page)
        for kind, points in (("touchStart", starts), ("touchMove", ends), ("touchEnd", [])):
            fingers = [{"x": x, "y": y} for x, y in points]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            if kind == "touchMove":
                # Lifted at speed, the fingers would fling, and a tap would only stop the fling.
                self.page.wait_for_timeout(120)
        session.detach()

    def finish_turn(self):
        self.page.wait_for_selector("[data-due=true]")
        for _ in range(3):
            if self.lit.count():
                self.pick()
        self.press(self.page.locator("[data-key=end_turn]"))

    def use_every_tile(self):
        self.page.wait_for_selector("[data-due=true]")
        while (usable := self.page.locator(".tiles button:not([aria-disabled])")).count():
            usable.first.click()
            self.settle()
            while self.page.locator(".tiles [aria-pressed=true]").count():
                # The first lit hex of a move is the settlement itself.
                self.lit.last.dispatch_event("click")
                self.settle()

    def play_to_the_end(self):
        ready = "[data-due=true], [data-status=finished]"
        while self.page.wait_for_selector(ready).get_attribute("data-status") != "finished":
            self.finish_turn()

    def list_hexes(self, locator):
        return locator.evaluate_all(
            "all => all.map(each => each.dataset.hex ?? each.dataset.settlement).sort()"
        )

    def list_controls(self):
        """Where each button of a turn is, by its key."""
        return self.page.locator(".controls button").evaluate_all(
            """all => Object.fromEntries(all.map((each) =>
                [each.dataset.key, [each.offsetLeft, each.offsetTop, each.offsetWidth]]))"""
        )

    def sees(self, *locators):
        """Whether all of these lie wholly on the screen."""
        width, height = self.page.viewport_size.values()
        return all(
            -1 < box["x"] < width - box["width"] + 1 and -1 < box["y"] < height - box["height"] + 1
            for box in (locator.bounding_box() for locator in locators)
        )

    def fits_the_screen(self):
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return width <= self.page.viewport_size["width"]


class Finger:
    """A player on a phone whose taps land up to 12 pixels off. They look before they confirm."""

    def __init__(self, player):
        self.player, self.page, self.chance = player, player.page, Random(1)

    def tap(self, locator):
        (x, y), angle = find_centre(locator), self.chance.uniform(0, math.tau)
        miss = self.chance.uniform(6, 12)
        if locator.evaluate("target => target.matches('a, button')"):
            self.player.avoid_double_tap((x, y))
        with self.player.tapping((x, y)):
            self.page.touchscreen.tap(x + miss * math.cos(angle), y + miss * math.sin(angle))
        self.player.settle()

    def build(self):
        """On the first lit hex, which is returned."""
        target = self.player.lit.first
        wanted = target.get_attribute("data-hex")
        while self.page.locator(f"[data-chosen={wanted}]").count() == 0:
            self.player.drag_into_view(target)
            self.tap(target)
        self.tap(self.page.locator("[data-key=confirm]"))
        return wanted

    def play_to_the_end(self):
        """Gives the hexes that they meant to build on."""
        meant, ready = [], "[data-due=true], [data-status=finished]"
        while self.page.wait_for_selector(ready).get_attribute("data-status") != "finished":
            while self.player.lit.count():
                meant.append(self.build())
            self.tap(self.page.locator("[data-key=end_turn]"))
        return meant
