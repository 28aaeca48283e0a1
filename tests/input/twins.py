"""The secrets by which twin worlds differ, and the kinds of caller who try to learn them.

A secret is kept from every kind of caller that it does not name, so a new kind needs only its line
in `CALLERS`.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from games.models import Advice, Attempt, Game, Player
from tests.support.client import get_id, ok
from tests.support.work import from_now, play_rated, run_contests, run_due_work


def sign_in(town, subject, **claims):
    body = {"app": town.world.app, "id_token": town.issuer.sign(subject, **claims)}
    return town.nobody.post("/sessions", json=body)


def give_session(town, player_id):
    """Only a player who has signed in may export their data or choose their name."""
    Player.objects.filter(external_id=player_id, app__slug=town.world.app).update(is_guest=True)
    proof = {"id_token": town.issuer.sign(player_id)}
    ok(town.backend.acting_as(player_id).post("/me/identities", json=proof))
    return town.nobody.signed_in(sign_in(town, player_id))


def make_key(town, scope):
    return town.nobody.using(
        ok(town.backend.post("/app/keys", json={"scopes": [scope]}), 201)["key"]
    )


def make_greedy_manager(town):
    """A key with `manage`, or whatever better credential it can get for itself."""
    key = make_key(town, "manage")
    if (better := key.post("/app/keys", json={"scopes": ["play"]})).is_success:
        return town.nobody.using(better.json()["key"])
    providers = [town.issuer.provider | {"audience": "the manager's"}]
    if key.patch("/app", json={"identity_providers": providers}).is_success:
        return town.nobody.signed_in(sign_in(town, "ada", aud="the manager's"))
    return key


def make_returned_child(town):
    """A restricted player who has deleted their account and signed in again."""
    child = town.nobody.signed_in(sign_in(town, "child"))
    ok(town.backend.patch(f"/players/{child.id}", json={"restricted": True}))
    ok(child.delete("/me"), 204)
    return town.nobody.signed_in(sign_in(town, "child"))


# The access test's requests are Ada's, and most of them are about Bob.
CALLERS = {
    "nobody": lambda town: town.nobody,
    "the public": lambda town: town.nobody.visiting(town.world.app),
    "another app": lambda town: town.stranger,
    "ada": lambda town: town.ada,
    "ada's read token": lambda town: town.backend.with_token("ada", scope="read"),
    "ada's access token": lambda town: town.nobody.using(town.world.access_secret),
    "cy": lambda town: town.backend.with_token("cy"),
    "a returned child": make_returned_child,
    "read key": lambda town: make_key(town, "read"),
    "moderate key": lambda town: make_key(town, "moderate"),
    "play key": lambda town: make_key(town, "play"),
    "manage key": make_greedy_manager,
}
KEYS_THAT_READ_PLAYERS = {"read key", "moderate key", "play key"}
KEYS = {*KEYS_THAT_READ_PLAYERS, "manage key"}


class Secret(NamedTuple):
    # Takes the town and one of the two values.
    tell: Callable
    values: tuple
    known_to: Collection[str]
    # The callers who have the best chance.
    suspects: Collection[str]


def restrict(town, player_id):
    ok(town.backend.patch(f"/players/{player_id}", json={"restricted": True}))


def put_bob_on_every_list(town):
    world, backend, ada, bob = town.world, town.backend, town.ada, town.bob
    play_rated(backend.start_game("ada", "bob", rated=True, turn_seconds=60), ada, bob)
    ok(bob.post(f"/challenges/{world.challenge}/attempts"), 201)
    Attempt.objects.update(lead=1, gold=1)
    table = ok(bob.create_game("bob", "ada", None, visibility="public"), 201)
    world.waiting, world.code = table["id"], table["invite_code"]
    game = Game.objects.get(public_id=world.active)
    reason = {"action": 0, "code": "strips_tile", "params": {"tile": "farm", "seat": 1}}
    hint = {"actions": [], "reasons": [reason]}
    Advice.objects.create(game=game, version=game.version, kind="hint", content=hint, due_at=None)


def write_to_a_child(town, value):
    words, country = value
    ada, bob, messages = town.ada, town.bob, f"/games/{town.world.active}/messages"
    put_bob_on_every_list(town)
    earlier = ok(bob.post(messages, json={"text": words}), 201)["id"]
    ok(ada.post("/reports", json={"player": "bob", "reason": "spam", "message": earlier}), 201)
    restrict(town, "ada")
    ok(bob.patch("/me", json={"name": words, "avatar": words, "country": country}))
    for name in ("cy", "dan"):
        ok(town.backend.patch(f"/players/{name}", json={"name": words, "avatar": words}))
    for said in ({"text": words}, {"phrase": "good_luck"}):
        ok(bob.post(messages, json=said), 201)
    by_code = {"code": ada.read("/me")["friend_code"]}
    ok(town.backend.acting_as("cy").post("/me/friends", json=by_code), 201)
    ok(bob.post("/reports", json={"player": "ada", "reason": "spam", "comment": words}), 201)


def write_as_a_child(town, words):
    restrict(town, "bob")
    for change in ({"name": words}, {"avatar": words}):
        town.bob.patch("/me", json=change)


def ask_as_a_child(town, player_id):
    restrict(town, "bob")
    ok(town.ada.post("/me/friends", json={"player": "bob"}), 201)
    town.bob.post("/me/friends", json={"player": player_id})


def set_age(town, birth_date):
    """An adult who has chosen a child's protections is all that a child may be taken for."""
    is_adult = birth_date < "2000"
    changes = {"birth_date": birth_date, "friends_only": is_adult, "incognito": is_adult}
    ok(town.backend.patch("/players/bob", json=changes))


def go_incognito(town, value):
    """The requests ask for `bob`, who exists in only one of the two worlds."""
    player_id, words, country = value
    put_bob_on_every_list(town)
    Game.objects.filter(challenge=None).update(visibility="public")
    ok(town.bob.patch("/me", json={"name": words, "avatar": words, "country": country}))
    ok(town.bob.patch("/me", json={"incognito": True}))
    Player.objects.filter(external_id="bob").update(external_id=player_id)


def turn_a_stranger_down(town, by_restriction):
    ada, bob = town.ada, town.bob
    ok(ada.post("/me/friends", json={"player": "bob"}), 201)
    town.world.waiting = get_id(table := ada.start_game("ada", "bob"))
    if by_restriction:
        restrict(town, "bob")
    else:
        ok(bob.delete("/me/friends/ada"), 204)
        ok(bob.post(f"{table}/leave"))
        ok(bob.patch("/me", json={"friends_only": True, "incognito": True}))


def block_dan(town, is_blocked):
    ok(town.bob.request("PUT" if is_blocked else "DELETE", "/me/blocks/dan"), 204)


def write_and_be_blocked(town, words):
    """It is Dan who writes, since one of Ada's requests lifts a block of Bob."""
    ok(town.ada.delete("/me/blocks/dan"), 204)
    town.world.active = get_id(game := town.backend.start_game("ada", "dan"))
    ok(town.backend.acting_as("dan").post(f"{game}/messages", json={"text": words}), 201)
    ok(town.ada.put("/me/blocks/dan"), 204)


def script_a_card(town, card):
    setup = {"preset": "first_game", "cards": ["grass", "desert", "canyon", card]}
    game = town.backend.start_game("ada", "bob", setup=setup, visibility="public")
    town.world.active = get_id(game)


def draw_a_challenges_card(town, card):
    setup = {"preset": "first_game", "cards": ["grass", "desert", card]}
    deal = {"bots": ["random"], "closes_at": from_now(days=1), "setup": setup}
    town.world.challenge = ok(town.backend.post("/challenges", json=deal), 201)["id"]
    run_contests()
    game = ok(town.bob.post(f"/challenges/{town.world.challenge}/attempts"), 201)["id"]
    town.bob.finish_turn(f"/games/{game}")
    run_due_work()
    town.world.active = game


def set_invite_code(town, code):
    Game.objects.filter(public_id=town.world.waiting).update(invite_code=code)


def set_friend_codes(town, code):
    for name in ("ada", "bob"):
        Player.objects.filter(external_id=name).update(friend_code=code + name.upper())


def fill_an_account(town, value):
    words, friend = value
    ok(town.ada.put("/me/data/save", json={"value": words}))
    ok(town.ada.post("/me/access_tokens", json={"name": words, "scope": "read"}), 201)
    ok(town.backend.acting_as(friend).post("/me/friends", json={"player": "ada"}), 201)


WORDS = ("Meet-me", "Call-me")
SECRETS = {
    "a stranger's words to a child": Secret(
        write_to_a_child,
        tuple(zip(WORDS, ("DE", "FR"), strict=True)),
        known_to={*KEYS, "cy", "the public"},
        suspects={"ada", "a returned child"},
    ),
    "a child's words": Secret(write_as_a_child, WORDS, known_to=(), suspects={"ada"}),
    "whom a child asks by id": Secret(ask_as_a_child, ("ada", "cy"), known_to=(), suspects={"ada"}),
    "a player's age": Secret(
        set_age,
        ("1990-01-01", from_now(days=-3650)[:10]),
        known_to=KEYS_THAT_READ_PLAYERS,
        suspects={"ada", "manage key"},
    ),
    "who an incognito player is": Secret(
        go_incognito,
        tuple(zip(("bob", "zed"), WORDS, ("DE", "FR"), strict=True)),
        known_to=CALLERS.keys() - {"the public", "nobody", "another app"},
        suspects={"the public"},
    ),
    "why a request has gone": Secret(
        turn_a_stranger_down, (False, True), known_to=KEYS_THAT_READ_PLAYERS, suspects={"ada"}
    ),
    "a block": Secret(block_dan, (False, True), known_to=KEYS_THAT_READ_PLAYERS, suspects={"ada"}),
    "a blocked player's words": Secret(
        write_and_be_blocked, WORDS, known_to=KEYS, suspects={"ada"}
    ),
    "a hidden card": Secret(
        script_a_card, ("forest", "flower"), known_to={"play key"}, suspects={"read key"}
    ),
    "a challenge's card": Secret(
        draw_a_challenges_card, ("forest", "flower"), known_to={"play key"}, suspects={"read key"}
    ),
    "an invite code": Secret(
        set_invite_code,
        ("AAAAAAAA", "BBBBBBBB"),
        known_to={"ada", "ada's access token", "play key"},
        suspects={"read key", "manage key"},
    ),
    "a friend code": Secret(
        set_friend_codes,
        ("AAAAAAA", "BBBBBBB"),
        known_to={"ada", "play key"},
        suspects={"read key", "ada's read token", "ada's access token"},
    ),
    "what is in an account": Secret(
        fill_an_account,
        tuple(zip(WORDS, ("cy", "bob"), strict=True)),
        known_to={*KEYS, "ada", "ada's read token", "cy"},
        suspects={"ada's access token"},
    ),
}
