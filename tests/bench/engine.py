"""The engine against a plain version of it, and against the request that it serves."""

from statistics import median

from engine.game import list_legal, replay
from tests.bench import plain
from tests.bench.measuring import Row, read_cpu, time_call
from tests.engine.helpers import play_at_random
from tests.support.client import ok
from tests.support.installation import Installation
from tests.support.reference import OWN_GAMES

ACTIONS = 200


def measure():
    games = [play_at_random(number, seats=5, undo_limit=0) for number in range(20)]
    yield compare_listing(games)
    yield compare_replay(
        [(setup, log[: 6 + ACTIONS]) for setup, log, _ in games if len(log) >= 6 + ACTIONS]
    )


def compare_listing(games):
    """The two take turns game by game, and each counts its best of five, which leaves out noise."""
    times = [time_listing(states[:-1]) for _, _, states in games]
    count = sum(len(states) - 1 for _, _, states in games)
    ours, theirs = (sum(seconds) / count * 1e6 for seconds in zip(*times, strict=True))
    figures = f"{theirs:.0f} µs against {ours:.1f} µs, over {count} positions"
    return Row("Legal actions: plain sets over the engine", figures, theirs / ours, least=30)


def time_listing(states):
    positions = [plain.describe(state.position) for state in states]
    seats = [(state, state.position.seat) for state in states]
    return [
        min(time_call(call) for _ in range(5))
        for call in (
            lambda: [len(list_legal(state, seat)) for state, seat in seats],
            lambda: [len(plain.list_legal(position)) for position in positions],
        )
    ]


def compare_replay(logs):
    """Replays are timed between games, so that both sides see the same machine."""
    requests, replays = [], []
    with Installation() as installation:
        server = installation.listen()
        backend = installation.create_app(server)
        players = [backend.add_player(f"p{seat}") for seat in range(5)]
        for reference in [game for game in OWN_GAMES if len(game["steps"]) >= ACTIONS]:
            game = backend.start_game(
                *(f"p{n}" for n in range(reference["seats"])), setup=reference["setup"]
            )
            began = read_cpu(server)
            for step in reference["steps"][:ACTIONS]:
                ok(players[step["seat"]].play(game, step["action"]))
            requests.append((read_cpu(server) - began) / ACTIONS)
            replays += [time_call(lambda log=log: replay(*log)) for log in logs * 3]
    ours, request = median(replays) * 1e3, median(requests) * 1e3
    figures = f"{ours:.2f} ms against {request:.1f} ms"
    return Row(
        f"A replay of {ACTIONS} actions over a request that stores one",
        figures,
        ours / request,
    )
