"""A small scenario, in which any turn earns three stars."""

from tests.support.client import ok
from tests.support.work import run_due_work

# With no scripted card there is no solution to search for, which keeps tests quick.
LEVEL = {"name": "A level", "turns": 1, "stars": [1, 1, 1], "setup": {"preset": "first_game"}}


def put(backend, slug, **fields):
    answer = backend.put(f"/scenarios/{slug}", json=LEVEL | fields)
    assert answer.status_code in (200, 201), answer.json()
    return answer.json()


def start(player, slug):
    return f"/games/{ok(player.post(f'/scenarios/{slug}/games'), 201)['id']}"


def finish(player, slug=None, game=None):
    game = game or start(player, slug)
    player.finish_turn(game)
    run_due_work()
    return player.read(game)
