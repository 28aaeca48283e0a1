"""Games that differ only in hidden cards and seed look the same until such a card shows."""

import itertools
import json
import re
from unittest import mock

import pytest

from engine.deck import shuffle_deck
from tests.support.client import get_id, ok

GAME = """query($id: ID!) { game(id: $id) { deck { left discards seed } setup { cards }
    turn { terrain } seats { card } legal { to } } }"""
TURN = ("E4", "F4", "E5", "end_turn")


def find_seed(*cards):
    def deal(seed):
        return tuple(card.terrain for card in shuffle_deck(seed, (), 3).pile[: len(cards)])

    return next(n.to_bytes(32) for n in itertools.count() if deal(n.to_bytes(32)) == cards)


@pytest.fixture(params=["base", pytest.param("nomads", marks=pytest.mark.slow)])
def twins(request, backend, ada, bob, cy):
    """Ada and Bob hold the same cards in both. Cy's card differs, and so does all of the pile."""
    games, setup = [], {"preset": "first_game"}
    if request.param == "nomads":
        ok(backend.patch("/app", json={"expansions": ["nomads"]}))
        sections = [{"name": name} for name in ("tavern", "paddock", "oasis", "garden")]
        laid = [{"hex": "Q18", "tile": "sword"}]
        setup |= {"expansions": ["nomads"], "sections": sections, "nomads": laid}
    for hidden in ("forest", "canyon"):
        with mock.patch(
            "secrets.token_bytes", return_value=find_seed("grass", "desert", hidden, hidden)
        ):
            games.append(backend.start_game("ada", "bob", "cy", setup=setup))
    return games


def observe(viewer, game):
    """All that a viewer can learn without changing the game, less ids, times and commitment."""
    view = viewer.read(game)
    builds = [option["to"][0] for option in view["legal"] if option["type"] == "build"]
    seen = [
        view,
        viewer.read(f"{game}/log"),
        [summary for summary in viewer.read("/games")["results"] if summary["id"] == view["id"]],
        [viewer.read(game, version=version) for version in range(view["version"])],
        viewer.graphql(GAME, id=get_id(game)),
        viewer.play(game, "undo", version=0).json(),
        *(
            viewer.play(game, name, preview=True).json()
            for name in ("E4", "A7", "H1", "G4", "A1", *builds)
        ),
        viewer.play(game, "end_turn", preview=True).json(),
        *(viewer.play(game, "end_turn", name).json() for name in ("H1", "G4")),
    ]
    text = json.dumps(seen).replace(view["id"], "").replace(view["deck"]["commitment"], "")
    return re.sub(r'"(at|created_at|updated_at|request_id)": "[^"]*"', "", text)


def test_twins_look_the_same_until_a_differing_card_is_turned_up(backend, ada, bob, cy, twins):
    def tell_apart(viewer):
        return observe(viewer, twins[0]) != observe(viewer, twins[1])

    assert [tell_apart(viewer) for viewer in (backend, ada, bob, cy)] == [False, False, False, True]

    for player, action in [*((ada, a) for a in TURN), (bob, "A7"), (bob, "A8"), (bob, "B8")]:
        for game in twins:
            ok(player.play(game, action))
        assert not tell_apart(backend)
        assert not tell_apart(bob)
        # Ending her turn draws Ada a card that differs, and no preview tells her sooner.
        assert tell_apart(ada) == (player is bob or action == "end_turn")

    for game in twins:
        ok(bob.play(game, "end_turn"))
    assert tell_apart(backend)
