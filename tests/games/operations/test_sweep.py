"""Bots, scoring, clocks, and the sweep that sends lost work again."""

from unittest import mock

import pytest
from django.db import InterfaceError, OperationalError

from games.models import Challenge, Game, LogEntry
from games.models.due_work import FAILURES_UNTIL_STUCK
from games.operations.overview import take_overview
from games.operations.sweep import MAX_BACKLOG, sweep
from games.play import bots
from games.play.bots import SEARCHES_PROMPTED
from games.play.search import play_turn
from games.runtime import broker, due_work
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.tasks import Task
from tests.support import tasks
from tests.support.client import ok
from tests.support.installation import REDIS_URL
from tests.support.work import from_now, later, run_contests, run_due_work


@pytest.fixture
def sent(django_capture_on_commit_callbacks):
    """The tasks that a call sends once it has committed. Insights have tests of their own."""

    def run(call):
        with (
            mock.patch.object(Task, "apply_async", autospec=True) as send,
            django_capture_on_commit_callbacks(execute=True),
        ):
            call()
        names = [c.args[0].__name__ for c in send.call_args_list]
        return [name for name in names if name != "add_up_insights"]

    return run


def test_a_request_leaves_the_bots_turn_and_the_scoring_to_a_worker(backend, ada, sent):
    game = backend.start_game("ada", "bot:random")

    assert sent(lambda: ada.finish_turn(game)) == ["play_bot_turn"]
    assert ada.read(game)["turn"]["seat"] == 1
    assert sent(lambda: ada.post(f"{game}/resign")) == ["score_game"]
    assert ada.read(game)["status"] == "scoring"


def test_a_task_may_run_twice(backend, ada):
    game = backend.start_game("bot:easy", "ada")
    pk = Game.objects.get().pk

    for task in (tasks.play_bot_turn, tasks.play_bot_turn, tasks.score_game, tasks.check_clock):
        task(pk)
    ok(ada.post(f"{game}/resign"))
    tasks.score_game(pk)
    tasks.score_game(pk)

    log = [(entry["type"], entry["by"]) for entry in ada.read_all(f"{game}/log")[3:]]
    assert log == [
        *[("build", "bot")] * 3,
        ("end_turn", "bot"),
        ("resigned", "player"),
        ("finished", "system"),
    ]


def test_a_bot_drops_its_turn_if_the_game_changed_while_it_thought(backend, ada):
    game = backend.start_game("bot:easy", "ada")

    def think_slowly(*arguments):
        ok(backend.post(f"{game}/abort"))
        return play_turn(*arguments)

    with mock.patch("games.play.bots.play_turn", think_slowly):
        tasks.play_bot_turn(Game.objects.get().pk)

    assert not LogEntry.objects.filter(by="bot").exists()


def test_bots_repeat_themselves_in_a_scripted_game(backend):
    setup = {"preset": "first_game", "cards": ["grass", "desert", "forest", "flower", "canyon"] * 8}
    games = [backend.start_game("bot:random", "bot:easy", setup=setup) for _ in range(2)]

    run_due_work()

    first, second = (backend.read(game) for game in games)
    assert first["status"] == "finished"
    assert first["result"] == second["result"]


def test_a_move_is_kept_when_the_broker_is_away(backend, ada, django_capture_on_commit_callbacks):
    with (
        mock.patch("config.celery.app.send_task", side_effect=ConnectionError),
        mock.patch("games.runtime.broker._skip_until", 0),
        django_capture_on_commit_callbacks(execute=True),
    ):
        backend.start_game("bot:easy", "ada")

    assert Game.objects.get().work == "play_bot_turn"


@pytest.mark.parametrize(("bot", "task"), [("easy", "play_bot_turn"), ("medium", "run_searches")])
def test_the_sweep_sends_work_until_it_is_leased_and_again_if_its_worker_dies(
    backend, ada, game, sent, bot, task
):
    game = backend.start_game(f"bot:{bot}", "ada")
    assert sent(sweep) == [task]

    assert due_work.lease(Game.objects.all(), due_work.LEASE, 1)

    assert sent(sweep) == []
    with later(seconds=10):
        assert sent(sweep) == [task]
        run_due_work()
    assert ada.read(game)["turn"]["seat"] == 1


def test_a_contest_that_keeps_failing_is_counted_and_tried_less_often(backend, sent):
    ok(backend.post("/challenges", json={"bots": ["easy"], "closes_at": from_now(days=1)}), 201)

    with mock.patch("games.challenges.running.get_status", side_effect=KeyError):
        for attempt in range(FAILURES_UNTIL_STUCK):
            with later(seconds=10 * attempt), pytest.raises(KeyError):
                tasks.run_challenge(Challenge.objects.get().pk)

    assert take_overview().stuck_contests == 1
    for minutes, expected in [(5, []), (12, ["run_challenge"])]:
        with later(minutes=minutes):
            assert sent(sweep) == expected
            run_contests()
    assert take_overview().stuck_contests == 0


def test_work_that_keeps_failing_is_marked_and_tried_less_often(backend, ada, sent):
    backend.start_game("bot:easy", "ada")
    with mock.patch("games.play.bots.play_turn", side_effect=KeyError):
        for attempt in range(FAILURES_UNTIL_STUCK):
            with later(seconds=10 * attempt), pytest.raises(KeyError):
                tasks.play_bot_turn(Game.objects.get().pk)

    for minutes, expected in [(1, []), (5, []), (12, ["play_bot_turn"])]:
        with later(minutes=minutes):
            assert sent(sweep) == expected
            run_due_work()
    assert Game.objects.get().failures == 0


@pytest.mark.parametrize("error", [OperationalError, InterfaceError])
def test_an_outage_of_the_database_is_not_counted_against_a_game(backend, ada, error):
    backend.start_game("bot:easy", "ada")

    with mock.patch("games.play.bots.lock_game", side_effect=error), pytest.raises(error):
        tasks.play_bot_turn(Game.objects.get().pk)

    assert Game.objects.get().failures == 0


def test_the_sweep_sends_clocks_and_tickets_too(backend, ada, bob, sent):
    backend.start_game("ada", "bob", turn_seconds=60)
    with later(seconds=30):
        assert sent(sweep) == []

    ok(ada.post("/tickets"), 201)
    with later(seconds=61):
        assert sorted(sent(sweep)) == ["check_clock", "match_tickets"]


def test_a_log_entry_cannot_be_changed_or_deleted(game):
    entry, entries = LogEntry.objects.first(), Game.objects.get().log.all()

    for change in (entry.save, entry.delete, entries.delete, lambda: entries.update(seat=1)):
        with pytest.raises(TypeError, match="append-only"):
            change()


def test_searches_wait_in_their_rows_and_are_not_sent_again(backend, sent):
    for _ in range(20):
        backend.start_game("bot:expert", "bot:expert")

    for minutes in (1, 2):
        with later(minutes=minutes):
            assert sent(sweep) == ["run_searches"] * SEARCHES_PROMPTED


def test_with_every_search_process_busy_a_task_returns_and_a_quick_bot_plays(
    backend, ada, monkeypatch
):
    slow, quick = (backend.start_game(bot, "ada") for bot in ("bot:medium", "bot:easy"))

    with monkeypatch.context() as busy:
        busy.setattr(bots, "_SEARCHES", ConcurrencyLimit(0))
        tasks.run_searches()
        for game in Game.objects.all():
            tasks.play_bot_turn(game.pk)

    assert [ada.read(game)["turn"]["seat"] for game in (slow, quick)] == [0, 1]


@pytest.mark.skipif(not REDIS_URL, reason="it needs REDIS_URL")
def test_a_queue_that_nobody_reads_stops_growing(backend, settings):
    backend.start_game("bot:expert", "bot:expert")
    queue = f"{settings.KINGDOM_REDIS_PREFIX}bots"
    broker.get_redis().delete(queue)

    for _ in range(MAX_BACKLOG + 20):
        sweep()

    assert broker.get_redis().llen(queue) == MAX_BACKLOG
