import pytest

from games.matchmaking import matcher
from games.models import Game, Player, Standing, Ticket
from tests.support.client import ok, refusal
from tests.support.work import later, match_tickets


def ask(player, **requested):
    return f"/tickets/{ok(player.post('/tickets', json=requested), 201)['id']}"


def find_game(player, ticket):
    game = player.read(ticket)["game"]
    return game and player.read(f"/games/{game}")


def test_tickets_for_the_same_kind_of_game_make_a_rated_one(stranger, ada, bob, cy):
    tickets = [ask(ada, turn_seconds=60), ask(ada, turn_seconds=60), ask(cy, turn_seconds=61)]
    ask(stranger.add_player("zed"), turn_seconds=60)
    match_tickets()
    assert not Game.objects.exists()

    bobs = ask(bob, turn_seconds=60)
    match_tickets()

    game = find_game(bob, bobs)
    assert (game["status"], game["rated"], game["turn_seconds"]) == ("active", True, 60)
    assert [ada.read(ticket)["game"] for ticket in tickets[:2]] == [game["id"], None]
    assert cy.read(tickets[2])["status"] == "waiting"


def test_near_ratings_go_first_and_the_window_widens(backend, ada, bob, cy):
    dee = backend.add_player("dee")
    for name, mu in (("ada", 40), ("bob", 10), ("cy", 39), ("dee", 20)):
        player = Player.objects.get(external_id=name)
        Standing.objects.create(player=player, app=player.app, mu=mu)
    adas, bobs, *_ = (ask(player) for player in (ada, bob, cy, dee))

    match_tickets()
    assert {seat["player"]["id"] for seat in find_game(ada, adas)["seats"]} == {"ada", "cy"}
    assert find_game(bob, bobs) is None

    with later(seconds=60):
        match_tickets()
    assert find_game(bob, bobs)["rated"] is False


def test_bots_fill_up_after_the_wait_for_those_who_asked(ada, bob, cy):
    requested = {"seats": 4, "turn_seconds": 60}
    adas, _ = (
        ask(player, **requested, bots_after_seconds=30, bot="random") for player in (ada, bob)
    )
    cys = ask(cy, **requested)
    match_tickets()
    assert find_game(ada, adas) is None

    with later(seconds=31):
        match_tickets()

    game = find_game(ada, adas)
    assert ([seat["bot"] for seat in game["seats"]], game["rated"]) == (
        [None, None, "random", "random"],
        False,
    )
    with later(days=1):
        match_tickets()
    assert cy.read(cys)["status"] == "expired"


def test_a_ticket_is_its_owners_to_read_and_cancel(backend, stranger, ada, bob):
    ticket = ask(ada)
    assert refusal(bob.delete(ticket)) == refusal(stranger.get(ticket)) == (404, "not_found")
    assert refusal(backend.post("/tickets")) == (403, "forbidden")

    assert ok(ada.delete(ticket))["status"] == "cancelled"
    ask(bob)
    match_tickets()

    assert not Game.objects.exists()
    assert ada.read("/tickets")["results"] == [backend.read(ticket)]


def test_a_ticket_read_by_two_matchers_lands_in_one_game(ada, bob, cy):
    adas, *_ = (ask(player) for player in (ada, bob, cy))
    first, second, third = Ticket.objects.order_by("pk")

    matcher._seat(first.app, [[first, second]])
    matcher._seat(first.app, [[first, third]])

    assert Game.objects.count() == 1
    assert ok(ada.delete(adas))["status"] == "matched"


def test_a_ticket_takes_an_idempotency_key_and_counts_as_a_game(ada, settings):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1

    first, again = (ok(ada.post("/tickets", headers={"Idempotency-Key": "k"}), 201) for _ in "12")

    assert first == again
    assert (
        refusal(ada.post("/tickets"))
        == refusal(ada.create_game("ada", None))
        == (409, "quota_reached")
    )


def test_a_ticket_over_a_lowered_quota_gives_way(ada, bob, settings):
    ada.start_game("ada", None)
    tickets = [(ada, ask(ada)), (bob, ask(bob))]
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1

    match_tickets()

    assert [player.read(ticket)["status"] for player, ticket in tickets] == ["cancelled", "waiting"]


def test_tickets_over_graphql(ada):
    created = ada.query("mutation { createTicket(input: {seats: 3}) { id } }")["createTicket"]

    cancelled = ada.query(
        "mutation($id: ID!) { cancelTicket(id: $id) { status seats } }", **created
    )

    assert cancelled["cancelTicket"] == {"status": "CANCELLED", "seats": 3}
    assert ada.query("{ tickets { edges { node { id } } } }")["tickets"]["edges"] == [
        {"node": created}
    ]


@pytest.mark.parametrize(
    ("wanted", "delay", "status"),
    [
        ({"turn_seconds": 599}, {"seconds": 290}, "matched"),
        ({"turn_seconds": 599}, {"seconds": 301}, "expired"),
        ({"turn_seconds": 600}, {"hours": 23}, "matched"),
        ({"turn_seconds": 600}, {"hours": 25}, "expired"),
        ({"turn_seconds": 60, "bots_after_seconds": 300}, {"seconds": 301}, "matched"),
        ({"turn_seconds": 60, "bots_after_seconds": 300}, {"hours": 1}, "expired"),
    ],
)
def test_a_ticket_is_never_matched_after_its_time(ada, bob, wanted, delay, status):
    ticket = ok(ada.post("/tickets", json=wanted), 201)["id"]

    with later(**delay):
        ok(bob.post("/tickets", json=wanted), 201)
        match_tickets()

    assert ada.read(f"/tickets/{ticket}")["status"] == status


def test_a_large_pool_takes_turns_with_the_others(backend, monkeypatch):
    monkeypatch.setattr(matcher, "TABLES_AT_ONCE", 1)
    for number, pool in enumerate(["large"] * 6 + ["small"] * 4):
        ok(backend.add_player(f"p{number}").post("/tickets", json={"pool": pool}), 201)
    match_tickets()
    pools = Ticket.objects.filter(status="matched").order_by("game").values_list("pool", flat=True)
    assert list(pools)[::2] == ["small", "large", "small", "large", "large"]
