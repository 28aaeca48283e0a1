"""Streams read together, each with its own rights, and end if their game's history is rewritten."""

import pytest
from django.db import connection

from games.accounts.callers import identify
from games.events.sequencing import sequence_all
from games.models import Game, LogEntry, Player, Token
from games.streams.events import EventFeed
from games.streams.feeds import read_together
from games.streams.games import LogFeed, StateFeed
from games.streams.news import NewsFeed
from tests.support.client import get_id, ok, refusal


def find_caller(client):
    return identify(client.headers["Authorization"][7:], client.headers.get("X-Player"))


@pytest.fixture
def public(backend, ada, bob):
    setup = {"preset": "first_game", "cards": ["grass", "desert"]}
    return backend.start_game("ada", "bob", setup=setup, visibility="public", metadata={"a": 1})


@pytest.fixture
def add_watchers(backend, public):
    def add(count):
        names = [backend.add_player(f"w{n}").headers["X-Player"] for n in range(count)]
        return [LogFeed(find_caller(backend.with_token(n)), get_id(public), 3) for n in names]

    return add


@pytest.mark.parametrize("count", [5, 25])
def test_a_move_is_read_once_for_any_number(
    ada, public, add_watchers, count, django_assert_num_queries
):
    feeds = add_watchers(count)
    ok(ada.play(public, "E4"))

    # The players, their tokens, the game, the entry last seen, and the log's two.
    with django_assert_num_queries(6):
        batches = read_together(feeds)

    assert [[entry.to for entry in batch] for batch in batches] == [["E4"]] * count


def test_in_a_crowd_each_credential_is_still_checked(ada, public, add_watchers):
    feeds = add_watchers(6)
    Token.objects.filter(player__external_id="w1").delete()
    Player.objects.filter(external_id="w2").update(banned_at="2020-01-01T00:00Z")
    Token.objects.filter(player__external_id="w3").update(expires_at="2020-01-01T00:00Z")

    codes = [getattr(outcome, "code", None) for outcome in read_together(feeds)]

    assert codes == [None, "unauthenticated", "banned", "token_expired", None, None]


def test_only_those_who_see_the_same_share_a_view(backend, ada, bob, cy, public):
    viewers = [
        backend,
        ada,
        backend.with_token("ada", scope="read"),
        bob,
        cy,
        backend.add_player("d"),
    ]

    views = read_together([StateFeed(find_caller(v), get_id(public), None) for v in viewers])

    assert [view.model_dump(mode="json") for [view] in views] == [v.read(public) for v in viewers]
    assert views[-1] is views[-2]


@pytest.mark.parametrize("replayed", [[], ["G5"], ["G5", "F5"]], ids=["behind", "level", "ahead"])
def test_a_stream_ends_when_the_database_has_lost_what_it_sent(ada, public, replayed):
    feed = LogFeed(find_caller(ada), get_id(public), 3)
    ok(ada.play(public, "E4"))
    read_together([feed])
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM games_logentry WHERE version = 4")
    Game.objects.update(version=3, updated_at=LogEntry.objects.get(version=3).at)
    for target in replayed:
        ok(ada.play(public, target))

    [outcome] = read_together([feed])

    assert outcome.code == "history_changed"


def test_resuming_after_a_version_that_the_game_lacks_is_refused(ada, public):
    response = ada.get(f"{public}/stream", headers={"Last-Event-ID": "4"})

    assert refusal(response) == (409, "history_changed")


def follow_news(backend, names):
    feeds = [NewsFeed(find_caller(backend.add_player(name))) for name in names]
    assert read_together(feeds) == [[]] * len(names)
    return feeds


@pytest.mark.parametrize("count", [2, 6])
def test_any_number_of_players_are_told_what_waits_for_them_in_the_same_queries(
    backend, count, django_assert_num_queries, django_capture_on_commit_callbacks
):
    names = [f"p{number}" for number in range(count)]
    callers = [find_caller(backend.add_player(name)) for name in names]
    with django_capture_on_commit_callbacks(execute=True):
        games = [backend.start_game(*names[n : n + 2]) for n in range(0, count, 2)]
    sequence_all()

    # The players, their key, new events, the feed's head, what waits, their places, and games.
    with django_assert_num_queries(7):
        batches = read_together([NewsFeed(caller) for caller in callers])

    assert [[(news.type, news.game.id) for news in batch] for batch in batches] == [
        told for game in games for told in ([("your_turn", get_id(game))], [])
    ]


@pytest.mark.parametrize("count", [2, 6])
def test_the_news_of_any_number_of_players_takes_the_same_queries(
    backend, count, django_assert_num_queries, django_capture_on_commit_callbacks
):
    names = [f"p{number}" for number in range(count)]
    feeds = follow_news(backend, names)
    with django_capture_on_commit_callbacks(execute=True):
        games = [backend.start_game(*names[n : n + 2]) for n in range(0, count, 2)]
    sequence_all()

    # The players, their key, new events, the feed's head, their places in it, events and games.
    with django_assert_num_queries(7):
        batches = read_together(feeds)

    assert [[(news.type, news.game.id) for news in batch] for batch in batches] == [
        [(kind, get_id(game)) for kind in kinds]
        for game in games
        for kinds in (["started", "your_turn"], ["started"])
    ]


def test_news_is_not_told_again_when_it_is_read_with_a_player_who_is_behind(backend):
    ahead, behind = follow_news(backend, ["p0", "p1"])
    backend.start_game("p0", "p1")
    assert [len(batch) for batch in read_together([ahead])] == [2]

    assert [len(batch) for batch in read_together([ahead, behind])] == [0, 1]


@pytest.mark.parametrize("limit", [3, 12])
def test_a_player_who_is_far_behind_catches_up_in_bounded_reads(backend, monkeypatch, limit):
    monkeypatch.setattr("games.streams.news.EVENTS_IN_A_READ", limit)
    ahead, behind = follow_news(backend, ["p0", "p1"])
    games = [get_id(backend.start_game("p0", "p1")) for _ in range(26)]
    read_together([ahead])
    while ahead.has_more:
        read_together([ahead])

    told = []
    while not told or behind.has_more:
        again, batch = read_together([ahead, behind])
        assert again == []
        assert len(behind.unsent) <= limit
        told += batch

    assert [news.game.id for news in told] == games


def test_other_players_events_cost_a_stream_of_events_no_query(
    backend, ada, bob, cy, django_assert_num_queries
):
    feeds = [EventFeed(find_caller(backend.add_player(f"p{n}")), "now") for n in range(5)]
    read_together(feeds)
    backend.start_game("ada", "bob")
    sequence_all()

    # The players, their key, new events, the head of the feed, and each player's newest event.
    with django_assert_num_queries(5):
        assert read_together(feeds) == [()] * 5

    backend.start_game("ada", "p3")
    assert [len(batch) for batch in read_together(feeds)] == [0, 0, 0, 1, 0]
