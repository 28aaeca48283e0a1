"""A stream that is up to date takes a change from its announcement, and reads nothing."""

import pytest

from games.events.sequencing import sequence_all
from games.runtime import announcements
from games.streams.events import EventFeed
from games.streams.feeds import read_parcel, read_together
from games.streams.fingerprints import find_fingerprint, read_fingerprints
from games.streams.games import LogFeed, StateFeed
from games.streams.news import NewsFeed
from tests.games.play.test_feeds import find_caller
from tests.support.client import get_id, ok
from tests.support.work import play_out, run_due_work

TURN = ("E4", "F4", "E5", "end_turn")


@pytest.fixture
def hear(monkeypatch, django_capture_on_commit_callbacks):
    """Make a change, and give the parcels that were announced on a feed's topic."""

    def listen(feed, change):
        told = []
        monkeypatch.setattr(announcements, "listeners", [told.extend])
        with django_capture_on_commit_callbacks(execute=True):
            change()
        return [parcel for topic, parcel in told if topic == feed.topics[0]]

    return listen


def up_to_date(feed):
    read_together([feed])
    return feed


def send_elsewhere(parcel):
    return read_parcel(parcel.model_dump_json())


def dump(items):
    return [item.model_dump(mode="json") for item in items]


@pytest.mark.parametrize(("expansions", "scores"), [([], False), (["nomads"], True)])
def test_handed_entries_are_those_of_the_log(backend, ada, hear, expansions, scores):
    ok(backend.patch("/app", json={"expansions": ["nomads"]}))
    game = backend.start_game(
        "ada", "bot:easy", turn_seconds=60, running_scores=scores, setup={"expansions": expansions}
    )
    feed = LogFeed(find_caller(ada), get_id(game), 3)

    def play():
        ok(ada.play(game, ada.read(game)["legal"][0]["to"][0]))
        ok(ada.play(game, "undo"))
        play_out(ada, game)

    handed = [entry for parcel in hear(feed, play) for entry in feed.take(send_elsewhere(parcel))]

    assert (dump(handed), feed.is_over) == (ada.read_all(f"{game}/log", after=3), True)
    assert any(entry.gold for entry in handed) == scores


def test_each_viewer_takes_their_own_view_without_a_query(
    backend, ada, bob, game, hear, django_assert_num_queries
):
    viewers = [backend, ada, bob, backend.with_token("bob", scope="read")]
    feeds = [up_to_date(StateFeed(find_caller(viewer), get_id(game), None)) for viewer in viewers]
    [parcel] = hear(feeds[0], lambda: ada.play(game, *TURN))

    with django_assert_num_queries(0):
        views = [view for feed in feeds for view in feed.take(parcel)]

    assert dump(views) == [viewer.read(game) for viewer in viewers]


def test_no_secret_of_a_game_goes_to_other_processes(ada, bob, game, hear):
    feed = up_to_date(StateFeed(find_caller(bob), get_id(game), None))

    [parcel] = hear(feed, lambda: ada.play(game, "E4"))

    assert "desert" not in parcel.model_dump_json()
    assert feed.take(send_elsewhere(parcel)) is None


def test_a_stream_that_has_missed_an_announcement_reads_and_repeats_nothing(ada, game, hear):
    feed = LogFeed(find_caller(ada), get_id(game), 3)
    missed, heard = hear(feed, lambda: [ada.play(game, to) for to in ("E4", "F4")])

    assert feed.take(heard) is None
    assert [entry.to for entry in read_together([feed])[0]] == ["E4", "F4"]
    assert feed.take(missed) == feed.take(heard) == ()


def test_a_player_who_leaves_a_private_table_is_handed_nothing(backend, ada, hear):
    game = backend.start_game("ada", None)
    feed = up_to_date(LogFeed(find_caller(ada), get_id(game), 0))

    assert hear(feed, lambda: ok(ada.post(f"{game}/leave"))) == [None]


def test_a_player_who_is_restricted_later_sees_no_strangers_name(backend, ada, bob, game, hear):
    feed = up_to_date(StateFeed(find_caller(bob), get_id(game), None))
    ok(backend.patch("/players/bob", json={"restricted": True}))
    read_together([feed])

    [parcel] = hear(feed, lambda: ada.play(game, "E4"))
    [view] = feed.take(parcel) or read_together([feed])[0]

    assert view.seats[0].player.name.startswith("Player ")


def test_news_is_told_at_once_and_never_again(ada, bob, game, hear, django_assert_num_queries):
    feed = up_to_date(NewsFeed(find_caller(bob)))
    new, numbered = hear(feed, lambda: (ada.play(game, *TURN), sequence_all()))

    with django_assert_num_queries(0):
        [news], again = feed.take(new), feed.take(send_elsewhere(numbered))

    assert (news.type, dump([news.game])) == ("your_turn", [bob.read(game)])
    assert (again, read_together([feed])) == ((), [[]])


def test_news_whose_announcement_was_missed_is_read(ada, bob, game, hear):
    feed = up_to_date(NewsFeed(find_caller(bob)))
    _, numbered = hear(feed, lambda: (ada.play(game, *TURN), sequence_all()))

    assert feed.take(numbered) is None
    assert [news.type for news in read_together([feed])[0]] == ["your_turn"]


def test_news_that_was_read_just_before_its_parcel_came_is_told_once(ada, bob, game, hear):
    feed = up_to_date(NewsFeed(find_caller(bob)))
    [parcel] = hear(feed, lambda: ada.play(game, *TURN))

    assert [news.type for news in read_together([feed])[0]] == ["your_turn"]
    assert not feed.take(parcel)


def test_handed_events_are_those_of_the_feed(ada, bob, game, hear):
    feed, cursor = up_to_date(EventFeed(find_caller(bob), "now")), bob.read("/events")["cursor"]

    def play():
        ok(ada.play(game, *TURN)), sequence_all()
        ok(ada.post(f"{game}/resign")), run_due_work(), sequence_all()

    parcels = hear(feed, play)
    handed = [event for parcel in parcels for event in feed.take(send_elsewhere(parcel))]

    assert [event.type for event in handed] == ["turn.started", "turn.ended", "game.finished"]
    assert dump(handed) == bob.read("/events", after=cursor)["results"]
    assert feed.take(parcels[1]) is None


def test_a_message_is_never_handed_over_since_its_reader_may_not_see_it(
    backend, ada, bob, game, hear
):
    ok(backend.patch("/app", json={"chat": "text"}))
    feed = up_to_date(EventFeed(find_caller(bob), "now"))

    said = hear(feed, lambda: (ada.post(f"{game}/messages", json={"text": "Hi"}), sequence_all()))

    assert said[-1] is None


def test_the_poll_finds_nothing_new_after_a_parcel(ada, bob, game, hear):
    for feed, change in (
        (LogFeed(find_caller(bob), get_id(game), 3), lambda: ada.play(game, *TURN)),
        (NewsFeed(find_caller(bob)), sequence_all),
    ):
        [parcel], topic = hear(feed, change), feed.topics[0]

        assert read_fingerprints([topic]) == {topic: find_fingerprint(parcel)}
