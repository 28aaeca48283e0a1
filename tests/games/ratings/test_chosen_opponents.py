"""A matched game is rated only if its players could not choose each other."""

import pytest

from games.ratings import earning
from tests.support.client import ok
from tests.support.work import later, match_tickets

QUEUES = pytest.mark.parametrize("wanted", [{"ladder": "one"}, {"turn_seconds": 600}], ids=str)


@pytest.fixture(autouse=True)
def ladder(backend):
    terms = {"name": "One", "seats": 2, "turn_seconds": 601, "bank_seconds": 7}
    ok(backend.put("/ladders/one", json=terms), 201)


def ask(players, wanted):
    return [ok(player.post("/tickets", json=wanted), 201)["id"] for player in players]


def is_rated(players, wanted):
    """Whether the game is rated that these players get with each other."""
    tickets = ask(players, wanted)
    match_tickets()
    [game] = {p.read(f"/tickets/{t}")["game"] for p, t in zip(players, tickets, strict=True)}
    return players[0].read(f"/games/{game}")["rated"]


def add_rivals(backend, count, wanted):
    names = [f"rival-{number}" for number in range(count)]
    ask([backend.add_player(name) for name in names], wanted)
    return names


def block(player, names):
    for name in names:
        ok(player.put(f"/me/blocks/{name}"), 204)


@pytest.mark.parametrize(
    ("wanted", "rated"),
    [
        *(({"turn_seconds": seconds}, True) for seconds in (60, 300, 600, 86_400, 259_200)),
        ({"turn_seconds": 600, "bank_seconds": 0}, True),
        ({"turn_seconds": 600, "bank_seconds": 7}, False),
        ({"turn_seconds": 601}, False),
        ({"ladder": "one"}, True),
    ],
    ids=str,
)
def test_a_players_own_ticket_is_rated_only_on_the_apps_terms(backend, ada, bob, wanted, rated):
    assert is_rated([backend.with_token("ada"), backend.with_token("bob")], wanted) is rated


@pytest.mark.parametrize(("own_tokens", "rated"), [(0, True), (1, False)])
def test_the_app_key_may_choose_any_clock(backend, ada, bob, own_tokens, rated):
    players = [ada, backend.with_token("bob") if own_tokens else bob]

    assert is_rated(players, {"turn_seconds": 601, "bank_seconds": 7}) is rated


@pytest.mark.parametrize(("seconds", "rated"), [(45, True), (60, False)])
def test_the_app_lists_the_clocks_that_are_rated(backend, ada, bob, seconds, rated):
    ok(backend.patch("/app", json={"rated_clocks": [45]}))
    players = [backend.with_token("ada"), backend.with_token("bob")]

    assert is_rated(players, {"turn_seconds": seconds}) is rated


@QUEUES
@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("still_waiting", [True, False])
def test_two_who_block_everybody_else_meet_unrated(backend, ada, bob, wanted, count, still_waiting):
    rivals = add_rivals(backend, count, wanted)
    if not still_waiting:
        match_tickets()
    for player in (ada, bob):
        block(player, rivals)

    assert not is_rated([ada, bob], wanted)
    assert {game["rated"] for game in backend.acting_as(rivals[0]).read_all("/games")} <= {True}


def test_it_is_enough_that_one_of_them_blocks_everybody_else(backend, ada, bob):
    block(ada, add_rivals(backend, 2, wanted := {"ladder": "one"}))
    match_tickets()

    assert not is_rated([ada, bob], wanted)


def test_in_a_crowd_many_blocks_are_enough_though_they_are_not_most(backend, ada, bob, monkeypatch):
    monkeypatch.setattr(earning, "MOST_RIVALS_BLOCKED", 2)
    block(ada, add_rivals(backend, 8, wanted := {"ladder": "one"})[:3])
    match_tickets()

    assert not is_rated([ada, bob], wanted)


def test_one_block_costs_no_rating(backend, ada, bob):
    [pest] = add_rivals(backend, 1, wanted := {"ladder": "one"})
    block(ada, [pest])
    block(backend.acting_as(pest), ["bob"])

    assert is_rated([ada, bob], wanted)


@QUEUES
def test_two_who_block_the_same_pest_among_other_players_are_rated(backend, ada, bob, wanted):
    rivals = add_rivals(backend, 2, wanted)
    match_tickets()
    for player in (ada, bob):
        block(player, rivals[:1])

    assert is_rated([ada, bob], wanted)


def test_nobody_loses_their_rated_games_by_being_blocked(backend, ada, bob):
    for name in add_rivals(backend, 3, wanted := {"ladder": "one"}):
        block(backend.acting_as(name), ["ada", "bob"])

    assert is_rated([ada, bob], wanted)


@pytest.mark.parametrize(("theirs", "hours"), [({"turn_seconds": 60}, 0), ({"ladder": "one"}, 25)])
def test_blocks_of_players_who_were_not_there_to_be_met_cost_no_rating(
    backend, ada, bob, theirs, hours
):
    rivals = add_rivals(backend, 2, theirs)
    for player in (ada, bob):
        block(player, rivals)

    with later(hours=hours):
        assert is_rated([ada, bob], {"ladder": "one"})
