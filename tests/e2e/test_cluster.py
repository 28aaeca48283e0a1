"""Two web processes, a worker and a scheduler, on a Redis that the tests may stop."""

import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from random import Random

from tests.e2e.racing import race
from tests.support.client import get_id, ok, play_to_the_end, wait_for
from tests.support.streams import open_socket, read_entries

LOG = "subscription($id: ID!, $after: Int) { gameLog(gameId: $id, after: $after) { version type } }"


def read_by_sse(watcher, game, after, count):
    with watcher.stream("GET", f"{game}/stream", headers={"Last-Event-ID": str(after)}) as response:
        return list(islice(read_entries(response), count))


def read_by_socket(watcher, game, after, count):
    with open_socket(watcher) as socket:
        socket.subscribe(LOG, id=get_id(game), after=after)
        entries = [socket.next()]
        while len(entries) < count and entries[-1]["type"] != "FINISHED":
            entries.append(socket.next())
        return entries


def test_streams_cut_and_resumed_across_processes_give_every_version_once(cluster):
    ada = cluster.backend.add_player("ada")
    game = cluster.backend.start_game("ada", "bot:random")
    watcher = ada.at(cluster.other)

    def watch(read, chance):
        seen = []
        while not seen or seen[-1]["type"].lower() != "finished":
            seen += read(watcher, game, seen[-1]["version"] if seen else 0, chance.randint(1, 12))
        return [entry["version"] for entry in seen]

    with ThreadPoolExecutor() as pool:
        watching = [
            pool.submit(watch, read, Random(n))
            for n, read in enumerate([read_by_sse, read_by_socket] * 2)
        ]
        last = play_to_the_end(ada, game)["version"]

    assert [versions.result() for versions in watching] == [list(range(1, last + 1))] * 4


def test_a_rate_limit_is_exact_across_processes(cluster):
    player = cluster.backend.add_player("hasty")
    callers = [player, player.at(cluster.other)]

    def ask(number):
        return [callers[number % 2].get("/me").status_code for _ in range(cluster.rate // 20 + 2)]

    assert Counter(status for statuses in race(ask) for status in statuses) == {
        200: cluster.rate,
        429: 40,
    }


def test_play_and_streams_go_on_while_redis_is_down_frozen_or_wiped(cluster):
    bob = cluster.backend.add_player("bob")
    game = cluster.backend.start_game("bob", "bot:random")

    with bob.at(cluster.other).stream("GET", f"{game}/stream") as response:
        entries, seen = read_entries(response), []

        def play_and_watch():
            wait_for(lambda: bob.read(game)["legal"])
            version = bob.finish_turn(game)["version"]
            seen.extend(islice(entries, version - len(seen)))
            assert [entry["version"] for entry in seen] == list(range(1, version + 1))

        cluster.redis.stop()
        play_and_watch()
        cluster.redis.start()
        wait_for(lambda: bob.read(game)["legal"])
        cluster.redis.process.send_signal(signal.SIGSTOP)
        play_and_watch()
        cluster.redis.process.send_signal(signal.SIGCONT)
        ok(bob.post(f"{game}/resign"))

        assert list(entries)[-1]["type"] == "finished"


def test_a_forwarded_address_counts_only_from_a_trusted_proxy(cluster):
    app = ok(cluster.backend.patch("/app", json={"allow_guests": True}))["id"]

    def sign_up(origin, address):
        headers = {"X-Forwarded-For": address}
        return (
            cluster.backend.at(origin)
            .post("/guests", json={"app": app, "name": "G"}, headers=headers)
            .status_code
        )

    assert [sign_up(cluster.other, f"192.0.2.{n}") for n in (1, 2, 1)] == [201, 201, 429]
    assert [sign_up(cluster.backend.origin, f"192.0.2.{n}") for n in (3, 4)] == [201, 429]


def test_only_a_trusted_proxy_names_a_request(cluster):
    def find_id(origin, given):
        headers = {"X-Request-Id": given, "X-Forwarded-For": "192.0.2.1"}
        answer = cluster.backend.get(f"{origin}/api/v1/nowhere", headers=headers)
        assert answer.json()["request_id"] == answer.headers["X-Request-Id"]
        return answer.headers["X-Request-Id"]

    assert find_id(cluster.other, "edge-17") == "edge-17"
    assert len(find_id(cluster.backend.origin, "edge-17")) == 32
    assert len(find_id(cluster.other, 'say "hi"')) == 32
