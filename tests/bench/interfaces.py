"""The CPU of what clients do besides moving, for a small and a large game.

Each figure is also given as a multiple of a REST action in a small game, with no stream open.
"""

from tests.bench.loads import FIELDS, at_once, follow_state, run_servers, run_stack, take_scripts
from tests.bench.measuring import Row
from tests.bench.requests import count_cpu
from tests.support.client import wait_for
from tests.support.receiver import Receiver

GAMES, REPEATS = 8, 25
# The seats of a game, and the games on a page.
SIZES = {"small": (2, 5), "large": (5, 100)}
GAME = f"query($id: ID!) {{ game(id: $id) {{ {FIELDS} }} }}"
PAGE = f"query($n: Int) {{ games(first: $n) {{ edges {{ node {{ {FIELDS} }} }} }} }}"
UNNUMBERED = "SELECT 1 FROM games_event WHERE position IS NULL LIMIT 1"


def measure():
    with run_servers() as servers, run_stack(*servers) as stack, Receiver() as receiver:
        time_actions(stack, 2)
        action = time_actions(stack, 2)
        for size, (seats, page) in SIZES.items():
            costs = {
                "An action, with a `game` subscription for each seat": time_followed(stack, seats),
                **time_reads(stack, seats, page),
                "Creating a game": time_creating(stack, seats),
                "A last turn, and scoring with a webhook": time_scoring(stack, seats, receiver),
            }
            for name, cost in costs.items():
                figures = f"{cost:.1f} ms against {action:.1f} ms"
                yield Row(f"{name}, {size}, over an action", figures, cost / action)


def start_games(stack, seats):
    return [(stack.connect().start_real_game(s), s) for s in take_scripts(GAMES, seats)]


def time_actions(stack, seats):
    games = start_games(stack, seats)
    cpu = count_cpu(stack, lambda game: game[0].play(game[1].actions[:-1]), games)
    return cpu / sum(len(script.actions) - 1 for _, script in games)


def time_followed(stack, seats):
    def play(game):
        with game[0].followed(follow_state):
            game[0].play(game[1].actions)

    games = start_games(stack, seats)
    return count_cpu(stack, play, games) / sum(len(script.actions) for _, script in games)


def time_reads(stack, seats, page):
    """One player has a page of games, which are half played."""
    client = stack.connect()
    token, tables = client.add_player(name := f"reader-{seats}"), []
    for script in take_scripts(page, seats):
        tables.append(client.start_game(script, [name, *(f"rival-{n}" for n in range(1, seats))]))
        tables[-1].play(script.turns[: len(script.turns) // 2])
    reads = {
        "A GET of a game": ("GET", f"/games/{tables[0].id}"),
        "A game by GraphQL": (
            "POST",
            "/graphql",
            {"query": GAME, "variables": {"id": tables[0].id}},
        ),
        "A page of my games": ("GET", f"/games?limit={page}"),
        "A page of my games by GraphQL": (
            "POST",
            "/graphql",
            {"query": PAGE, "variables": {"n": page}},
        ),
    }
    return {name: time_request(stack, token, *request) for name, request in reads.items()}


def time_creating(stack, seats):
    names = [f"founder-{number}" for number in range(seats)]
    for name in names:
        stack.connect().add_player(name)
    return time_request(
        stack, stack.key, "POST", "/games", {"seats": [{"player": n} for n in names]}
    )


def time_request(stack, key, *request):
    def repeat(client):
        for _ in range(REPEATS):
            client.call(*request)

    return count_cpu(stack, repeat, [stack.connect(key=key) for _ in range(2)]) / (2 * REPEATS)


def time_scoring(stack, seats, receiver):
    games, client = start_games(stack, seats) + start_games(stack, seats), stack.connect()
    at_once(lambda game: game[0].play(game[1].turns[:-1]), games)
    # Numbering the events of those turns is no part of scoring.
    with stack.open_database() as database:
        wait_for(lambda: not database.execute(UNNUMBERED).fetchone())
    hook = client.read("POST", "/webhooks", {"url": receiver.url, "events": ["game.finished"]})
    receiver.requests.clear()

    def finish(game):
        game[0].play(game[1].turns[-1:])
        wait_for(lambda: len(receiver.requests) >= len(games))

    cpu = count_cpu(stack, finish, games)
    client.call("DELETE", f"/webhooks/{hook['id']}")
    return cpu / len(games)
