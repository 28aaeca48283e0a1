import pytest

from tests.support.client import ok, refusal

REAL = [
    "Zoë O'Neil-Ávila",
    "李小龍",
    "محمد\u200f (Mo)",
    "می\u200cخواهم",  # noqa: RUF001
    "श्री\u200dमान",
    "👩\u200d👩\u200d👧 ❤\ufe0f",
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "e\u0301 ",
]
CLEANED = {
    "\nOne\r\ntwo\tthree \nfour": "One two three four",
    "\x1b[2JA\x08da\x85": "[2JAda",
    "\u202eAda\u2066\u2028": "Ada",
}
REFUSED = ["\u200b", " \n", "\u202e", "\u3164\u2800", "\u200d\ufe0f\xa0", "\U000e0041", "A\x00"]


@pytest.fixture
def writers(backend, nobody, sign_up, bob):
    """Every way in which text reaches another player: a function that gives what is shown."""
    guest, app = sign_up(), ok(backend.patch("/app", json={"chat": "text"}))["id"]
    game, report = backend.start_game(guest.id, "bob"), {"player": "bob", "reason": "other"}
    return [
        (lambda text: backend.put("/players/bob", json={"name": text}), "name"),
        (lambda text: backend.patch("/players/bob", json={"name": text}), "name"),
        (lambda text: guest.patch("/me", json={"name": text}), "name"),
        (lambda text: nobody.post("/guests", json={"app": app, "name": text}), "name"),
        (lambda text: guest.post(f"{game}/messages", json={"text": text}), "text"),
        (lambda text: guest.post("/reports", json=report | {"comment": text}), "comment"),
    ]


def test_controls_are_taken_out_and_all_else_stays(writers, settings, monkeypatch):
    settings.KINGDOM_REPORTS_PER_HOUR = 20
    monkeypatch.setattr("games.accounts.profiles.CHANGES_A_DAY", 20)
    for text, shown in ({name: name for name in REAL} | CLEANED).items():
        for write, field in writers:
            answer = write(text).raise_for_status().json()
            assert answer.get(field, answer.get("player") and answer["player"]["name"]) == shown


def test_text_that_shows_nothing_is_refused(writers):
    for text in REFUSED:
        assert {refusal(write(text)) for write, _ in writers} == {(400, "invalid_request")}
