"""Moves that are played together, as the thread for moves plays them."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from unittest import mock
from uuid import uuid4

import pytest
from django.db import OperationalError, connection, transaction

from api.http import moves
from api.http.callers import RequestInfo
from api.http.kinds import Move
from games.clocks import outages
from games.models import Delivery, Event, Game, IdempotencyKey, LogEntry
from games.play import journal, statements, storing
from games.runtime import sql
from tests.support.client import get_id, ok, refusal
from tests.support.installation import needs_redis
from tests.support.light import FIRST_GAME
from tests.support.locks import needs_row_locks

pytestmark = pytest.mark.django_db(transaction=True)
TURN = ("E4", "F4", "E5", "end_turn")


@pytest.fixture(autouse=True)
def forget_outages(monkeypatch):
    monkeypatch.setattr(outages, "_refused", None)
    monkeypatch.setattr(outages, "_SHARED", f"{outages._SHARED}:{uuid4()}")


@pytest.fixture
def start(backend):
    """Gives players with tokens, each with a game in which they are to move."""

    def start_games(count, **options):
        tables = []
        for number in range(count):
            backend.add_player(name := f"p{number}"), backend.add_player(f"q{number}")
            game = backend.start_game(name, f"q{number}", setup=FIRST_GAME, **options)
            tables.append((backend.with_token(name), game))
        return tables

    return start_games


def move(player, game, *actions, key=None, send=None):
    headers = player.credentials
    sender = RequestInfo(headers.get("Authorization"), headers.get("X-Player"), "", None, "")
    send = send or partial(player.play, game, *actions, key=key)
    return moves._Request(sender, Move(get_id(game), key, is_cheap=True), send)


def play(*requests):
    """Each request's status, or that it must wait."""
    answers = moves.play_together(requests)
    return ["wait" if answer is moves._LOCKED else answer.status_code for answer in answers]


def list_versions():
    return list(Game.objects.order_by("pk").values_list("version", flat=True))


@needs_row_locks
@pytest.mark.parametrize("count", [2, 8])
def test_any_number_of_moves_take_the_same_statements(
    backend, start, count, django_assert_num_queries
):
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid"}), 201)
    requests = [move(*table, *TURN, key="k") for table in start(count, turn_seconds=60)]

    # The callers, BEGIN, the games, the app's endpoints, the write, and COMMIT.
    with django_assert_num_queries(6):
        assert play(*requests) == [200] * count

    assert list_versions() == [7] * count
    assert IdempotencyKey.objects.count() == Delivery.objects.filter(version=7).count() == count


def test_a_refusal_fails_no_other_move_and_leaves_nothing_behind(nobody, start):
    (ada, first), (bob, second), (cy, third) = start(3)

    statuses = play(
        move(ada, first, "E4", "E4", key="k"),
        move(nobody.using("kd_player_guess"), second, "E4"),
        move(ada, second, "E4"),
        move(ada, "/games/none", "E4"),
        move(bob, second, "E4"),
        move(cy, third, send=partial(cy.post, f"{third}/actions", content=b"{")),
    )

    assert statuses == [422, 401, 404, 404, 200, 400]
    assert (list_versions(), IdempotencyKey.objects.count()) == ([3, 4, 3], 0)


def test_a_move_whose_statement_fails_fails_alone(start):
    (ada, first), (bob, second) = start(2)

    def break_a_statement(history, seat, version):
        if version:
            connection.cursor().execute("INSERT INTO games_count VALUES (NULL, NULL)")

    broken = partial(ada.play, first, "E4", version=3)
    with mock.patch("games.play.moves._check_turn", break_a_statement):
        assert play(move(ada, first, send=broken), move(bob, second, "E4")) == [500, 200]

    assert list_versions() == [3, 4]


def test_one_key_in_two_games_is_played_once(backend, start):
    [(ada, first)] = start(1)
    second = backend.start_game("p0", "q0", setup=FIRST_GAME)

    assert play(move(ada, first, "E4", key="k"), move(ada, second, "E4", key="k")) == [200, 422]

    assert list_versions() == [4, 3]


def test_a_game_has_one_move_in_a_batch_and_a_repeat_then_gets_its_answer(start):
    [(ada, game)] = start(1)
    repeat = move(ada, game, "E4", key="k")

    assert play(move(ada, game, "E4", key="k"), repeat) == [200, "wait"]
    assert (play(repeat), list_versions()) == ([200], [4])


def test_a_failed_commit_is_a_503_for_all_and_is_logged_as_one(start, caplog):
    requests = [move(*table, "E4") for table in start(2)]
    caplog.set_level(logging.INFO, "kingdom.requests")
    caplog.clear()

    with mock.patch.object(connection, "commit", side_effect=OperationalError):
        answers = moves.play_together(requests)

    assert [refusal(answer) for answer in answers] == [(503, "unavailable")] * 2
    assert [r.facts["status"] for r in caplog.records if r.name == "kingdom.requests"] == [503] * 2
    assert (list_versions(), bool(outages.list_unstored())) == ([3, 3], True)


@needs_redis
def test_another_process_knows_of_a_refusal_before_its_retry_can_come(start, monkeypatch):
    [table] = start(1)
    with mock.patch.object(connection, "commit", side_effect=OperationalError):
        assert play(move(*table, "E4")) == [503]
    [outage] = set(outages.list_unstored())

    monkeypatch.setattr(outages, "_refused", None)

    assert outages.list_unstored() == [outage]


def test_a_failure_after_the_commit_plays_nothing_twice(start):
    [table] = start(1)

    with mock.patch("games.runtime.announcements._publish", side_effect=RuntimeError):
        assert play(move(*table, "E4", "undo")) == [200]

    assert list_versions() == [5]


def test_a_revoked_token_is_refused_in_the_next_batch(backend, start):
    [(ada, game)] = start(1)
    assert play(move(ada, game, "E4")) == [200]

    ok(backend.delete("/players/p0/tokens"), 204)

    assert play(move(ada, game, "F4")) == [401]


def test_graphql_moves_join_a_batch_too(start):
    (ada, first), (bob, second) = start(2)
    query = """mutation($id: ID!) {
        play(gameId: $id, idempotencyKey: "k", actions: [{type: BUILD, to: "E4"}]) { version } }"""
    ask = partial(ada.graphql, query, id=get_id(first))

    with mock.patch.object(storing, "store", wraps=storing.store) as store:
        answer, _ = moves.play_together(
            [move(ada, first, key="k", send=ask), move(bob, second, "E4")]
        )

    assert (answer, store.call_count) == ({"data": {"play": {"version": 4}}}, 1)


@contextmanager
def elsewhere():
    """Runs functions on another connection."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda work: thread.submit(work).result()
        thread.submit(lambda: connection.close()).result()


@needs_row_locks
def test_a_locked_game_waits_and_holds_up_no_other(start):
    (ada, first), (bob, second) = start(2)
    stuck = move(ada, first, "E4")

    with elsewhere() as run:
        run(lambda: transaction.set_autocommit(False))
        run(lambda: Game.objects.filter(public_id=get_id(first)).update(hints=False))
        assert play(stuck, move(bob, second, "E4")) == ["wait", 200]
        run(transaction.commit)

    assert play(stuck) == [200]


@needs_row_locks
def test_a_caller_with_no_seat_locks_nothing(backend, start):
    [(_, game)] = start(1, visibility="public")
    eve = backend.add_player("eve")

    def try_to_lock():
        with transaction.atomic():
            return Game.objects.select_for_update(skip_locked=True).exists()

    with elsewhere() as run:
        assert moves.play_together([move(eve, game, send=partial(run, try_to_lock))]) == [True]


def test_a_column_that_a_move_changes_is_stored_without_being_listed(start):
    [table], play_actions = start(1, metadata={"a": 1}), journal.Journal.play

    def play_and_mark(self, *arguments):
        play_actions(self, *arguments)
        self.game.round, self.game.metadata["a"] = 9, "å"

    with mock.patch.object(journal.Journal, "play", play_and_mark):
        assert play(move(*table, "E4")) == [200]

    assert Game.objects.values_list("round", "metadata").get() == (9, {"a": "å"})


def list_values(row, *unlike):
    values = {field.name: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return {name: (type(value), value) for name, value in values.items() if name not in unlike}


@needs_row_locks
def test_hand_written_statements_read_what_the_orm_reads(backend):
    ok(backend.put("/players/ada", json={"name": "Åda", "birth_date": "1990-01-02"}), 201)
    backend.start_game("ada", "bot:easy", turn_seconds=60, metadata={"a": [1.5, None]})
    senders = [move(c, "").sender for c in (backend.with_token("ada"), backend.acting_as("ada"))]

    def read():
        token, key = moves.callers.admit_all([(sender, str) for sender in senders])
        wanted = statements.Wanted(Game.objects.get().public_id, token.player.pk, None)
        game, seats, *_ = statements.lock_and_read([wanted])[wanted]
        assert seats[1].player is None
        rows = [game, *seats, seats[0].player]
        rows += [
            row for caller in (token, key) for row in (caller.app, caller.credential, caller.me)
        ]
        return list(map(list_values, rows))

    with mock.patch.object(sql, "is_postgresql", return_value=False):
        expected = read()
    assert read() == expected


@needs_row_locks
def test_hand_written_statements_write_what_the_orm_writes(backend, ada, bob, time_machine):
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid"}), 201)
    setup, stored = {"preset": "first_game", "cards": ["grass", "desert"]}, []
    unlike = ("id", "public_id", "game", "seed", "event_uuid", "digest", "request_digest")
    time_machine.move_to("2030-01-01 00:00:00.123456", tick=False)

    for is_by_hand in (True, False):
        with mock.patch.object(sql, "is_postgresql", return_value=is_by_hand):
            game = backend.start_game("ada", "bob", setup=setup, turn_seconds=60, bank_seconds=9)
            ok(ada.play(game, *TURN, key=game))
        row, kinds = Game.objects.latest("pk"), (LogEntry, Event, Delivery, IdempotencyKey)
        rows = [row, *(r for kind in kinds for r in kind.objects.filter(game=row).order_by("pk"))]
        stored.append([list_values(one, *unlike) for one in rows])

    assert stored[0] == stored[1]
