import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game, LogEntry
from games.play import replays
from tests.support.client import ok


@pytest.mark.parametrize("pairs", [1, 4, 10, 16])
def test_a_batch_of_any_length_is_stored_whole(ada, game, pairs):
    ok(ada.play(game, *["E4", "undo"] * pairs))

    rows = LogEntry.objects.filter(version__gt=3).order_by("version")
    assert [(row.version, row.type) for row in rows] == list(
        enumerate(["build", "undo"] * pairs, start=4)
    )
    stored = Game.objects.get()
    assert (stored.version, stored.updated_at) == (rows.last().version, rows.last().at)


class TestKeptStates:
    @pytest.fixture
    def committed(self, django_capture_on_commit_callbacks):
        return lambda: django_capture_on_commit_callbacks(execute=True)

    def test_a_move_in_a_known_game_does_not_read_the_log(self, ada, game, committed):
        with committed():
            ok(ada.play(game, "E4"))

        with CaptureQueriesContext(connection) as queries:
            assert ok(ada.play(game, "F4"))["seats"][0]["settlements"] == ["E4", "F4"]

        assert not any('FROM "games_logentry"' in query["sql"] for query in queries)

    def test_a_state_is_not_used_for_another_history_of_the_same_length(self, ada, game, committed):
        with committed():
            ok(ada.play(game, "E4"))
        known = {"If-None-Match": ada.get(game).headers["ETag"]}
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM games_logentry WHERE version = 4")
        Game.objects.update(version=3)

        ok(ada.play(game, "G5"))

        assert ok(ada.get(game, headers=known))["seats"][0]["settlements"] == ["G5"]

    def test_only_so_many_are_kept(self, backend, committed, monkeypatch):
        monkeypatch.setattr(replays, "GAMES_KEPT", 2)
        monkeypatch.setattr(replays, "_kept", type(replays._kept)())

        with committed():
            for _ in range(3):
                backend.start_game(None, None)

        assert len(replays._kept) == 2
