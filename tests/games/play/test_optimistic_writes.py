"""A move's single statement gives every guarantee that the locked path does."""

from contextlib import nullcontext
from datetime import timedelta
from unittest import mock

import pytest
import time_machine
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone

from games.models import Delivery, Event, Game, IdempotencyKey, LogEntry, Player
from games.play import statements
from games.play.journal import Journal
from tests.support.client import ok, refusal

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "postgresql", reason="it is for PostgreSQL alone"),
]


def between_read_and_write(interruption):
    store, pending = Journal.store_unlocked, [interruption]

    def interrupted(journal, *arguments):
        while pending:
            pending.pop()()
        return store(journal, *arguments)

    return mock.patch.object(Journal, "store_unlocked", interrupted)


def list_values(row, *unlike):
    values = {field.name: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return {name: (type(value), value) for name, value in values.items() if name not in unlike}


def test_a_game_is_read_as_the_orm_reads_it(backend):
    ok(backend.put("/players/ada", json={"name": "Åda", "birth_date": "1990-01-02"}), 201)
    backend.start_game("ada", "bot:easy", turn_seconds=60, metadata={"a": [1.5, None]})
    game = Game.objects.get()

    found, seats, *_ = statements.read_game(game.public_id)

    expected = [game, *game.seats.all(), Player.objects.get()]
    assert list(map(list_values, [found, *seats, seats[0].player])) == list(
        map(list_values, expected)
    )
    assert seats[1].player is None


@pytest.mark.parametrize("paused", [False, True])
def test_the_next_turn_has_a_deadline_unless_the_clocks_are_paused(backend, ada, bob, paused):
    game = backend.start_game("ada", "bob", turn_seconds=60)
    ok(backend.patch("/app", json={"clocks_paused": paused}))

    ada.finish_turn(game)

    assert (Game.objects.get().deadline is None) == paused


def test_a_turn_is_stored_as_the_locked_path_stores_it(backend, ada, bob):
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid"}), 201)
    setup, stored = {"preset": "first_game", "cards": ["grass", "desert"]}, []
    unlike = ("id", "public_id", "game", "seed", "event_uuid", "digest", "request_digest")

    with time_machine.travel(timezone.now(), tick=False):
        for path in (nullcontext(), transaction.atomic()):
            game = backend.start_game("ada", "bob", setup=setup, turn_seconds=60)
            with path:
                ok(ada.play(game, "E4", "F4", "E5", "end_turn", key=game))
            row = Game.objects.latest("pk")
            kinds = (LogEntry, Event, Delivery, IdempotencyKey)
            rows = [
                row,
                *(r for kind in kinds for r in kind.objects.filter(game=row).order_by("pk")),
            ]
            stored.append([list_values(one, *unlike) for one in rows])

    assert stored[0] == stored[1]


def test_a_move_with_a_key_takes_three_trips(backend, game, django_assert_num_queries):
    ada = backend.with_token("ada")
    with django_assert_num_queries(3):  # The credential, the game, and the one statement.
        first = ok(ada.play(game, "E4", key="k"))

    assert ok(ada.play(game, "E4", key="k")) == first
    assert refusal(ada.play(game, "F4", key="k")) == (422, "idempotency_key_reused")
    assert Game.objects.get().version == LogEntry.objects.count() == 4


def test_a_turns_events_are_in_the_same_statement(backend, game, django_assert_num_queries):
    ada = backend.with_token("ada")
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid"}), 201)

    with django_assert_num_queries(4):  # Also the app's endpoints.
        ok(ada.play(game, "E4", "F4", "E5", "end_turn"))

    assert list(Delivery.objects.values_list("type", "version")) == [("turn.started", 7)]


def test_a_move_that_loses_a_race_is_judged_again_and_keeps_its_key_free(ada, game):
    with between_read_and_write(lambda: ok(ada.play(game, "E4"))):
        assert ada.play(game, "E4", key="k").json()["code"] == "occupied"

    assert (LogEntry.objects.count(), IdempotencyKey.objects.count()) == (4, 0)


def test_a_repeat_that_overtakes_its_request_is_played_once(ada, game):
    with between_read_and_write(lambda: ok(ada.play(game, "E4", "undo", key="k"))):
        assert ok(ada.play(game, "E4", "undo", key="k"))["version"] == 5

    assert LogEntry.objects.count() == 5


def test_a_change_to_the_row_that_raises_no_version_is_noticed(ada, game):
    def postpone():
        Game.objects.update(due_at=F("due_at") + timedelta(seconds=1), visibility="public")

    with between_read_and_write(postpone):
        assert ok(ada.play(game, "E4", key="k"))["visibility"] == "public"
