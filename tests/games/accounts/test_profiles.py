"""Avatars and countries, what a player owns, blocked words, and restricted players."""

from datetime import date

import pytest
import time_machine

from engine.names import GOAL_CARDS
from games.accounts import sightings
from tests.support.client import ok, pointers, refusal
from tests.support.work import from_now, run_contests, run_due_work

NOMADS = {"expansions": ["nomads"]}


def test_an_avatar_and_a_country_appear_with_the_name(ada, bob, game):
    ok(ada.patch("/me", json={"avatar": "fox_2", "country": "de"}))

    shown = {"id": "ada", "name": "Ada", "avatar": "fox_2", "country": "DE"}
    assert bob.read(game)["seats"][0]["player"] == shown
    assert ok(ada.patch("/me", json={"country": "none"}))["country"] is None
    refused = ada.patch("/me", json={"avatar": "https://a.test/b.png", "country": "ZZ"})
    assert pointers(refused) == ["/avatar", "/country"]
    assert refusal(ada.patch("/me", json={"name": "Eve"})) == (403, "forbidden")


def test_only_the_app_sees_when_a_player_was_seen(backend, ada, bob):
    sightings.store()
    with time_machine.travel("2031-02-03T04:05:06Z", tick=False):
        ada.read("/me")
    sightings.store()

    assert backend.read("/players/ada")["last_seen_at"] == "2031-02-03T04:05:06Z"
    assert [bob.read("/players/ada")[name] for name in ("last_seen_at", "created_at")] == [None] * 2


@pytest.mark.parametrize(
    ("access", "host", "guest"), [("free", 0, 0), ("host", 1, 0), ("all_seats", 1, 1)]
)
def test_who_must_own_an_expansion(access, host, guest, backend, ada, bob):
    ok(backend.patch("/app", json=NOMADS | {"expansion_access": access}))
    ok(backend.patch("/players/ada", json=NOMADS))
    table = ada.start_game("ada", None, setup=NOMADS, visibility="public")
    cup = {"name": "Cup", "seats": 2, "rounds": 1, "turn_seconds": 60, "setup": NOMADS}
    deal = {"bots": ["easy"], "closes_at": from_now(days=1), "setup": NOMADS}
    cup, challenge = (
        ok(backend.post(p, json=b), 201)["id"]
        for p, b in (("/tournaments", cup), ("/challenges", deal))
    )
    ok(backend.put("/ladders/l", json=NOMADS | {"name": "L", "seats": 2, "turn_seconds": 60}), 201)
    run_contests()

    hosting = [
        bob.create_game("bob", "bot:easy", setup=NOMADS),
        bob.post("/tickets", json=NOMADS),
        bob.post("/tickets", json={"ladder": "l"}),
        bob.post(f"/tournaments/{cup}/join"),
        bob.post(f"/challenges/{challenge}/attempts"),
    ]
    joining = [bob.post(f"{table}/join")]

    for answers, is_refused in ((hosting, host), (joining, guest)):
        codes = {(a.status_code, a.json()["code"]) if a.is_error else None for a in answers}
        assert codes == {(403, "not_owned") if is_refused else None}


def test_a_rematch_needs_a_host_who_owns_the_expansion(backend, ada, bob):
    ok(backend.patch("/app", json=NOMADS | {"expansion_access": "host"}))
    ok(backend.patch("/players/ada", json=NOMADS))
    game = backend.start_game("ada", "bob", setup=NOMADS)
    ok(bob.post(f"{game}/resign"))
    run_due_work()

    assert refusal(bob.post(f"{game}/rematch")) == (403, "not_owned")
    assert [player.post(f"{game}/rematch").is_success for player in (ada, bob)] == [True, True]


def test_an_app_keeps_goals_out_of_its_draws(backend, ada):
    ok(backend.patch("/app", json={"exclude_goals": list(GOAL_CARDS[3:])}))

    assert set(ok(ada.create_game("ada", "bot:easy"), 201)["setup"]["goals"]) == set(GOAL_CARDS[:3])
    assert pointers(ada.create_game("ada", None, setup={"exclude_goals": [GOAL_CARDS[0]]})) == [
        "/setup/exclude_goals"
    ]
    assert pointers(backend.patch("/app", json={"exclude_goals": list(GOAL_CARDS[2:])})) == [
        "/exclude_goals"
    ]
    assert [goal["name"] for goal in ada.read("/rules")["goals"] if goal["unofficial"]] == [
        "sovereigns"
    ]


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("You TROLL!", False),
        ("tröll", False),
        ("\uff54\uff52\uff4f\uff4c\uff4c", False),
        ("tr\u200boll", False),
        ("big\u200btroll", False),
        ("troll_99", False),
        ("Go  away", False),
        ("Controller", True),
        ("Go on, far away", True),
    ],
)
def test_blocked_words(text, passes, backend, nobody, ada, game, sign_up):
    guest = sign_up()
    app = ok(backend.patch("/app", json={"chat": "text", "blocked_words": ["Troll", "go away"]}))

    for answer in (
        ada.post(f"{game}/messages", json={"text": text}),
        guest.patch("/me", json={"name": text}),
        backend.put("/players/new", json={"name": text}),
        nobody.post("/guests", json={"app": app["id"], "name": text}),
    ):
        assert answer.is_success if passes else refusal(answer) == (422, "blocked_word")


@pytest.mark.parametrize(
    ("word", "refused", "innocent"),
    [
        ("a$$", ["You A$$!", "(a\u200b$$)"], ["What a game", "a $$ prize", "an a$$et"]),
        ("$hit", ["Oh, $hit", "$hit99"], ["Nice hit", "For 5$ hit me", "$hitake"]),
        ("@ss", ["cl@ss @ss"], ["cl@ss", "SS Anne"]),
        ("f.o.o.l.i.s.h", ["F.O.O.L.I.S.H."], ["f o o l"]),
        ("you're  out", ["You\u2019re out"], ["you re out"]),
        ("🖕", ["you🖕🏽"], ["you👍"]),
        ("69", ["ada69"], ["1690"]),
        ("साला", ["अरे साला!"], ["नया साल", "मसाला"]),
        ("साल", ["नया साल"], ["साला"]),
        ("ばか", ["ばか", "は\u3099か", "ば\ufe00か\u0301"], ["はか", "ぱか"]),
        ("バカ", ["ﾊﾞｶ"], ["ハカ"]),
        ("ห่า", ["ห่า"], ["หา"]),
        ("βλάκας", ["ΒΛΑΚΑΣ"], []),
        ("ёж", ["ЕЖ", "\u0435\u0301ж"], []),
        ("كلب", ["كَلْب"], []),
        ("troll", ["tro\u093ell", "troll\u3099"], []),
    ],
)
def test_symbols_and_marks_that_spell_a_blocked_word_count(word, refused, innocent, backend, ada):
    ok(backend.patch("/app", json={"blocked_words": [word]}))

    statuses = {
        name: backend.patch("/players/ada", json={"name": name}).status_code
        for name in refused + innocent
    }

    assert statuses == dict.fromkeys(refused, 422) | dict.fromkeys(innocent, 200)


def test_replacing_a_player_keeps_a_birth_date_only_if_it_is_a_childs(backend, bob):
    def put(**details):
        stored = ok(backend.put("/players/bob", json={"name": "Bob"} | details))
        return stored["birth_date"], stored["restricted"]

    with time_machine.travel(date(2030, 1, 1)):
        assert put(birth_date="2020-02-29") == put() == ("2020-02-29", True)
        assert put(birth_date="1990-01-01") == ("1990-01-01", False)
        assert put() == (None, False)


@pytest.mark.parametrize(
    ("today", "restricted"), [(date(2036, 2, 28), True), (date(2036, 3, 1), False)]
)
def test_a_child_is_restricted_until_they_are_16(today, restricted, backend, bob):
    ok(backend.patch("/players/bob", json={"birth_date": "2020-02-29"}))

    with time_machine.travel(today):
        assert bob.read("/me")["restricted"] is restricted


def test_a_restricted_player_sends_and_sees_only_phrases(backend, ada, bob, game):
    ok(backend.patch("/app", json={"chat": "text"}))
    ok(ada.post(f"{game}/messages", json={"text": "Earlier"}), 201)
    ok(backend.patch("/players/bob", json={"restricted": True}))

    for said in ({"text": "Later"}, {"phrase": "good_luck"}):
        ok(ada.post(f"{game}/messages", json=said), 201)

    assert refusal(bob.post(f"{game}/messages", json={"text": "Hi"})) == (403, "forbidden")
    for path in (f"{game}/messages", "/events"):
        seen = bob.get(path).text
        assert ("good_luck" in seen, "Earlier" in seen, "Later" in seen) == (True, False, False)


def test_others_cannot_tell_that_a_player_is_restricted(backend, ada, bob, cy):
    ok(backend.patch("/players/bob", json={"restricted": True}))
    ok(cy.patch("/me", json={"friends_only": True}))

    def probe(name):
        asked = ok(ada.post("/me/friends", json={"player": name}), 201)["status"]
        profile = ada.read(f"/players/{name}") | {"id": None, "name": None}
        return asked, profile, ada.create_game("ada", name).json()["detail"]

    assert probe("bob") == probe("cy")
    assert bob.read_all("/me/friends") == bob.read("/events")["results"] == []
    ok(ada.post("/me/friends", json={"code": bob.read("/me")["friend_code"]}))
    ok(bob.post("/me/friends", json={"player": "ada"}))
    ok(ada.create_game("ada", "bob"), 201)


def test_a_daily_challenge_is_checked_against_the_goals_that_its_request_excludes(backend):
    daily = {"daily_challenge": {"setup": {"exclude_goals": [GOAL_CARDS[0]]}}}
    most = {"exclude_goals": list(GOAL_CARDS[3:])}

    assert pointers(backend.patch("/app", json=most | daily)) == [
        "/daily_challenge/setup/exclude_goals"
    ]
    assert backend.read("/app")["exclude_goals"] == []
    ok(backend.patch("/app", json=most))
    assert ok(backend.patch("/app", json={"exclude_goals": []} | daily))["daily_challenge"]
