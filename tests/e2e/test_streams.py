from contextlib import ExitStack
from itertools import islice

import psutil

from tests.support.client import ok, refusal, wait_for
from tests.support.streams import read_entries


def test_a_stream_is_the_log_as_it_grows_and_ends_with_the_game(backend, add_player):
    name, player = add_player()
    game = backend.start_game(name, "bot:easy")

    with player.stream("GET", f"{game}/stream", params={"after": 1}) as response:
        entries = read_entries(response)
        seen = list(islice(entries, 2))
        player.finish_turn(game)
        ok(player.post(f"{game}/resign"))
        seen += entries

    assert response.headers["Content-Type"] == "text/event-stream"
    assert seen == backend.read_all(f"{game}/log", after=1)
    assert seen[-1]["type"] == "finished"
    assert (
        player.get(
            f"{game}/stream", headers={"Last-Event-ID": str(seen[-1]["version"])}
        ).status_code
        == 204
    )


def test_a_stream_is_refused_like_any_request(backend, add_player):
    (name, player), (_, outsider) = add_player(), add_player()
    path = f"{backend.start_game(name, None)}/stream"

    assert refusal(outsider.get(path)) == (404, "not_found")
    assert refusal(player.using("wrong").get(path)) == (401, "unauthenticated")
    assert refusal(player.get(path, headers={"Last-Event-ID": "x"})) == (400, "invalid_request")


def test_an_idle_stream_has_heartbeats_and_ends_when_its_token_does(backend, add_player):
    name, _ = add_player()
    path = f"{backend.start_game(name, None)}/stream?after=1"

    expired = backend.with_token(name, ttl_seconds=3).get(path).text
    with backend.with_token(name).stream("GET", path) as response:
        ok(backend.delete(f"/players/{name}/tokens"), 204)
        revoked = response.read().decode()

    assert ": heartbeat\n\n" in expired
    assert expired.endswith(": closed: token_expired\n\n")
    assert revoked.endswith(": closed: unauthenticated\n\n")


def test_streams_are_capped_and_a_closed_one_frees_its_slot(backend, add_player):
    name, player = add_player()
    path = f"{backend.start_game(name, None)}/stream"

    def try_another():
        with player.stream("GET", path) as response:
            return response.status_code

    with ExitStack() as stack:
        streams = [stack.enter_context(player.stream("GET", path)) for _ in range(3)]
        assert refusal(player.get(path)) == (409, "quota_reached")
        streams[0].close()

        wait_for(lambda: try_another() == 200)


def test_idle_streams_hold_no_thread_or_connection_and_do_not_delay_a_stop(installation):
    server = installation.listen()
    backend = installation.create_app(server)
    game = backend.start_game("bot:easy", None)

    with ExitStack() as stack:
        streams = [
            read_entries(stack.enter_context(backend.stream("GET", f"{game}/stream")))
            for _ in range(80)
        ]
        assert [next(stream)["version"] for stream in streams] == [1] * 80
        assert backend.read(game)["status"] == "waiting"
        assert psutil.Process(server.pid).num_threads() < 40

        assert server.stop() == 0
        assert [list(stream) for stream in streams] == [[]] * 80
