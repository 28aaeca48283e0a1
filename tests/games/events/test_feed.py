import time

import pytest
from django.db import transaction

from games.common.paging import write_cursor
from games.models import Event, Recipient
from tests.support import tasks
from tests.support.client import get_id, graphql_code, ok, refusal
from tests.support.work import deliver_webhooks, later, run_due_work

EVENTS = """query($after: String) { events(first: 1, after: $after) { totalCount
    edges { cursor node { id data { metadata seats { player } result { seats { rank } } } } } } }"""


def told(reader, **params):
    return [(e["type"], e["data"]["players"]) for e in reader.read_all("/events", **params)]


def now(reader):
    return reader.read("/events", after="now")["cursor"]


def test_the_feed_holds_what_webhooks_are_sent(backend, ada, receiver, settings):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    ok(backend.post("/webhooks", json={"url": receiver.url}), 201)
    game = backend.start_game("bot:easy", "ada", metadata={"table": 7})
    run_due_work()
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    deliver_webhooks()

    events = backend.read_all("/events", limit=1)

    assert events.pop(2)["type"] == "turn.ended"
    assert [event["type"] for event in events] == ["game.started", "turn.started", "game.finished"]
    assert len({event.pop("cursor") for event in events}) == 3
    assert sorted(receiver.events, key=repr) == sorted(events, key=repr)
    assert "deadline" not in events[1]["data"]
    assert events[-1]["data"]["end_reason"] == backend.read(game)["end_reason"] is not None
    assert events[-1]["data"]["seats"] == [
        {"seat": 0, "player": None, "bot": "easy"},
        {"seat": 1, "player": "ada", "bot": None},
    ]


def test_a_player_gets_their_own_without_metadata(backend, stranger, ada, bob, cy):
    backend.start_game("ada", "bob", metadata={"secret": 1})
    ok(backend.post(f"{backend.start_game('bot:easy', None)}/abort"))

    assert told(bob) == [("game.started", ["ada", "bob"])]
    assert told(ada) == [*told(bob), ("turn.started", ["ada"])]
    assert told(backend) == [*told(ada), ("game.aborted", [])]
    assert told(cy) == told(stranger) == []
    assert [event["data"]["metadata"] for event in ada.read_all("/events")] == [None, None]


def test_a_reader_goes_on_from_its_cursor(backend, ada, game):
    cursor = now(backend)
    assert told(backend, after=cursor) == []

    ada.finish_turn(game)
    page = backend.read("/events", after=cursor)

    assert [event["data"]["players"] for event in page["results"]] == [["ada"], ["bob"]]
    assert page["next"] is None
    assert (
        told(backend, after=page["cursor"])
        == told(backend, after=page["results"][1]["cursor"])
        == []
    )


def test_an_event_that_commits_after_a_newer_one_is_not_passed_over(backend, ada, game):
    late = Event.objects.order_by("pk").first()
    Event.objects.filter(pk=late.pk).delete()
    cursor = ada.read("/events")["cursor"]

    late.save(force_insert=True)

    assert told(ada, after=cursor) == [("game.started", ["ada", "bob"])]


def test_it_keeps_thirty_days(backend, game):
    first, last = (event["cursor"] for event in backend.read_all("/events"))

    with later(days=29):
        tasks.prune()
        assert len(told(backend, after=first)) == 1
        renewed = backend.read("/events", after=last)["cursor"]
    with later(days=31):
        assert told(backend) == told(backend, after=renewed) == []
        assert refusal(backend.get("/events", params={"after": first})) == (410, "cursor_expired")
        assert refusal(backend.get(f"/events/stream?after={first}")) == (410, "cursor_expired")
        assert graphql_code(backend.graphql(EVENTS, after=first)) == "cursor_expired"
        tasks.prune()
    assert Event.objects.count() == Recipient.objects.count() == 0


def test_a_cursor_from_elsewhere_is_refused(backend, stranger, game):
    ahead, games = now(backend), backend.read("/players", limit=1)["next"]

    assert refusal(stranger.get("/events", params={"after": ahead})) == (409, "history_changed")
    for cursor in (games, "?", "9" * 500):
        assert refusal(backend.get("/events", params={"after": cursor})) == (400, "invalid_request")


@pytest.mark.parametrize(
    ("steps", "kinds"),
    [(["leave"], ["invitation.declined"]), (["join", "leave"], ["player.joined", "player.left"])],
)
def test_a_table_is_told_who_comes_and_goes(ada, bob, steps, kinds):
    game, cursor = ada.start_game("ada", "bob", None), now(ada)

    for step in steps:
        ok(bob.post(f"{game}/{step}"))

    events = ada.read_all("/events", after=cursor)
    assert [(e["type"], e["data"]["seat"], e["data"]["player"]) for e in events] == [
        (kind, 1, "bob") for kind in kinds
    ]


def test_those_who_play_on_are_told_of_a_resignation(backend, ada, bob, cy):
    game, cursor = backend.start_game("ada", "bob", "cy"), now(backend)

    ok(cy.post(f"{game}/resign"))

    assert told(backend, after=cursor) == [("player.left", ["ada", "bob"])]


def test_an_offer_of_a_rematch_names_both_games(ada, bob, game):
    ok(ada.post(f"{game}/resign"))
    run_due_work()

    rematch = ada.post(f"{game}/rematch").json()["id"]

    offer = bob.read_all("/events")[-1]
    assert offer["type"] == "rematch.offered"
    assert (offer["data"]["game"], offer["data"]["rematch_of"]) == (rematch, get_id(game))


def test_a_players_events_are_exported_and_their_name_is_erased_from_all(backend, bob, game):
    exported = backend.read("/players/ada/export")["events"]

    ok(backend.delete("/players/ada"), 204)
    run_due_work()

    assert [event["type"] for event in exported] == ["game.started", "turn.started"]
    assert "ada" not in [
        name
        for event in backend.read_all("/events")
        for name in (*event["data"]["players"], *(s["player"] for s in event["data"]["seats"]))
    ]
    assert told(backend.add_player("ada")) == []


def test_graphql_pages_the_same_feed(ada, game):
    first = ada.query(EVENTS)["events"]
    second = ada.query(EVENTS, after=first["edges"][0]["cursor"])["events"]

    nodes = [page["edges"][0]["node"] for page in (first, second)]
    assert [node["id"] for node in nodes] == [event["id"] for event in ada.read_all("/events")]
    assert first["totalCount"] == 2
    assert nodes[0]["data"] == {
        "metadata": None,
        "seats": [{"player": "ada"}, {"player": "bob"}],
        "result": None,
    }


@pytest.mark.parametrize("whose", ["the page's", "an event's"])
def test_a_cursor_from_before_a_restore_skips_nothing_in_silence(backend, ada, game, whose):
    kept = now(backend)
    with transaction.atomic():
        backend.start_game("ada", "bob")
        pages = {reader: reader.read("/events") for reader in (backend, ada)}
        transaction.set_rollback(True)

    for _ in range(3):
        backend.start_game("ada", "bob")

    for reader, page in pages.items():
        lost = (page if whose == "the page's" else page["results"][-1])["cursor"]
        assert refusal(reader.get("/events", params={"after": lost})) == (409, "history_changed")
        assert graphql_code(reader.graphql(EVENTS, after=lost)) == "history_changed"
    assert len(told(backend, after=kept)) == 6


def test_a_player_cannot_find_the_feeds_end_by_trying_cursors(backend, ada, bob, game):
    behind = backend.read("/events")["cursor"]
    beyond = write_cursor("event", 10**6, int(time.time()))

    for cursor in (behind, beyond, now(bob)):
        assert refusal(ada.get("/events", params={"after": cursor})) == (410, "cursor_expired")


def test_comparing_cursors_does_not_show_a_player_that_nothing_has_happened(ada, game):
    assert now(ada) != now(ada)
    assert ada.read_all("/events") == ada.read_all("/events")


def test_a_new_secret_key_expires_only_players_cursors(backend, ada, game, settings):
    ours, hers = now(backend), now(ada)

    settings.SECRET_KEY = "another"

    assert told(backend, after=ours) == []
    assert refusal(ada.get("/events", params={"after": hers})) == (410, "cursor_expired")


def test_a_stream_from_now_says_where_it_begins(backend, game):
    opening = backend.get("/events/stream", params={"after": "now"}).text

    backend.start_game("ada", "bob")

    assert len(told(backend, after=opening.partition("id: ")[2].strip())) == 2


def test_a_games_log_refuses_a_cursor_past_its_end(ada, game):
    query = "query($id: ID!) { log(gameId: $id, afterVersion: 4) { totalCount } }"

    for route in ("log", "stream"):
        assert refusal(ada.get(f"{game}/{route}?after=4")) == (409, "history_changed")
        assert ada.get(f"{game}/{route}?after=3").status_code == 200
    assert graphql_code(ada.graphql(query, id=get_id(game))) == "history_changed"
