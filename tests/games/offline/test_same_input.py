"""`LocalGame` and the server accept and refuse the same input, and read it alike."""

from copy import deepcopy
from hashlib import sha256

import pytest

from engine import LocalGame, Refusal
from tests.support.client import ok

SEED = "5eed" * 16
SEATS = [{"player": "7"}, {"bot": "easy"}]
FIRST_GAME = {"preset": "first_game", "seed": SEED, "cards": ["grass"]}
SECTIONS = [{"name": name} for name in ("tavern", "paddock", "oasis", "farm")]
GOALS = ["lords", "miners", "knights"]
LONG_S, DOTLESS_I = "\N{LATIN SMALL LETTER LONG S}", "\N{LATIN SMALL LETTER DOTLESS I}"


def table(**setup):
    return "table", {"seats": SEATS, "setup": FIRST_GAME | setup}


def seated(*seats):
    return "table", {"seats": list(seats), "setup": FIRST_GAME}


def starting(**first):
    return table(start=[first, {}])


def scenario(**fields):
    return "scenario", {"setup": FIRST_GAME} | fields


def action(**fields):
    return "actions", {"actions": [{"type": "build", "to": "E4"} | fields]}


ACCEPTED = {
    "no set-up, written as Unity does": ("table", {"seats": SEATS, "setup": ""}),
    "a seed as it was pasted": table(seed=f" {SEED.upper()}\r\n"),
    "a name in capitals": table(preset=" FIRST_GAME "),
    "an unknown field that is null": table(colour=None),
    "a number for a player": seated({"player": 7}, {"bot": "easy"}),
    "an empty player beside a bot": seated({"player": "7"}, {"player": "", "bot": "easy"}),
    "a number in quotes": starting(supply="12"),
    "a whole float": starting(supply=12.0),
    "a tile by its name": starting(settlements=[" l16"], tiles=["Farm"]),
    "a scenario's turns in quotes": scenario(turns="2"),
    "a scenario with no bots named": scenario(),
    "a hex in lower case": action(to=" e4 "),
    "an empty tile": action(tile=""),
    "an action's unknown field that is null": action(colour=None),
}
REFUSED = {
    "turns in a set-up": table(turns=2),
    "turns in a scenario's set-up": scenario(setup=FIRST_GAME | {"turns": 2}),
    "a short seed": table(seed=SEED[:-2]),
    "a seed with spaces inside": table(seed=f"{SEED[:32]} {SEED[32:]}"),
    "a seed that is a number": table(seed=int("1" * 64)),
    "an unknown field": table(colour=""),
    "a goal that is excluded": table(exclude_goals=["knights"]),
    "a goal of another ruleset": table(goals=["lords", "miners", "families"]),
    "one seat": seated({"player": "7"}),
    "a player and a bot in one seat": seated({"player": "7", "bot": "easy"}, {"bot": "easy"}),
    "a settlement on a hex that is not ASCII": starting(settlements=[f"{LONG_S}5"]),
    "a fraction in quotes": starting(supply="1.5"),
    "digits that are not ASCII": starting(supply="\N{ARABIC-INDIC DIGIT THREE}"),
    "a flag in quotes": table(sections=[SECTIONS[0] | {"rotated": "true"}, *SECTIONS[1:]]),
    "a scenario with no opponent": scenario(bots=[]),
    "a build on a hex that is not ASCII": action(to=f"{DOTLESS_I}4"),
    "a build on the wrong terrain": action(to="A7"),
}

# Every value in each of these is replaced in turn by each of the odd ones.
WHOLE = [
    table(goals=GOALS, exclude_goals=["farmers"], expansions=[], nomads=[]),
    table(sections=[SECTIONS[0] | {"rotated": True}, *SECTIONS[1:]]),
    starting(settlements=["L16"], tiles=[{"tile": "farm", "hex": "M16"}], supply=5),
    scenario(bots=["easy"], turns=2, stars=[1, 2, 3], must_win=True, hints=False),
    action(**{"tile": None, "from": None}),
]
ODD = [None, "", " ", "3", 0, 3.0, True, [], [None], {}]


@pytest.fixture
def on_the_server(backend, settings):
    settings.KINGDOM_RATE_PER_PLAYER = 10**6
    player = backend.add_player("7")

    def send(kind, body):
        if kind == "table":
            answer = backend.post("/games", json=body)
        elif kind == "scenario":
            answer = backend.put("/scenarios/one", json=body | {"name": "One"})
            answer = player.post("/scenarios/one/games") if answer.is_success else answer
        else:
            game = backend.start_game("7", "bot:easy", setup=FIRST_GAME)
            answer = player.post(f"{game}/actions", json=body)
        if not answer.is_success:
            return answer.json()["code"]
        return summarise(ok(backend.post(f"/games/{answer.json()['id']}/abort")))

    return send


def offline(kind, body):
    try:
        if kind == "table":
            game = LocalGame(**body)
        elif kind == "scenario":
            game = LocalGame.from_scenario(body, "7")
        else:
            game = LocalGame(SEATS, FIRST_GAME)
            game.play(0, body["actions"])
    except Refusal as refusal:
        return refusal.code
    return summarise(game.view(None))


def summarise(view):
    """What the input has decided. The rest is drawn at random, unless it has a seed."""
    seats = [
        (seat["player"] and seat["player"]["id"], seat["bot"], seat["settlements"], seat["supply"])
        for seat in view["seats"]
    ]
    has_the_seed = view["deck"]["commitment"] == sha256(bytes.fromhex(SEED)).hexdigest()
    return seats, view["scripted"], has_the_seed and view["setup"] | {"cards": None}


def list_paths(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value[:1]))
    for key in keys:
        yield (*path, key)
        if isinstance(value[key], dict | list):
            yield from list_paths(value[key], (*path, key))


def replace(body, path, value):
    parent = changed = deepcopy(body)
    for key in path[:-1]:
        parent = parent[key]
    parent[path[-1]] = value
    return changed


@pytest.mark.parametrize("name", ACCEPTED | REFUSED)
def test_both_give_the_same_answer(on_the_server, name):
    given = (ACCEPTED | REFUSED)[name]

    answer = on_the_server(*given)

    assert offline(*given) == answer
    assert isinstance(answer, str) == (name in REFUSED)


@pytest.mark.slow
@pytest.mark.ignores_database_url
def test_both_agree_on_an_odd_value_in_any_place(on_the_server):
    # Offline, a seat can't be open, and a player is any name.
    places = {
        (kind, path): body
        for kind, body in WHOLE
        for path in list_paths(body)
        if path[0] != "seats"
    }

    for (kind, path), body in places.items():
        for value in ODD:
            changed = replace(body, path, value)
            assert offline(kind, changed) == on_the_server(kind, changed), (path, value)
