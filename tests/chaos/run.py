"""Playing games through faults, and recording what came of it."""

import time
import traceback
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import count, cycle, islice, takewhile
from random import Random
from threading import Event, Timer

import psycopg

from tests.chaos.checks import check_pushes
from tests.chaos.clients import PLAYERS, Clients
from tests.chaos.cluster import FAULTS, start_cluster
from tests.chaos.contests import ENTRANTS, Contests
from tests.chaos.history import Game, History
from tests.support.client import ok, wait_for
from tests.support.push_service import PushService
from tests.support.receiver import Receiver, wait_for_webhooks

GAMES_AT_ONCE = 24
PROBE = "probe"
# These only stop a hang. What is unfinished by then is for the checks to report.
SECONDS_TO_FINISH = 180
SECONDS_TO_DELIVER = 90

PAUSES = "SELECT began_at, ended_at FROM games_outage ORDER BY began_at"
AUDIT = """
from games.models import Game
from games.operations.audits import find_differences
for game in Game.objects.all():
    for difference in find_differences(game.pk):
        print(f"Game {game}: {difference}")
"""


def run(games, faults, seed):
    """The seed fixes the faults and the tables. Deals and timing differ from run to run."""
    plan = list(islice(cycle(FAULTS), faults))
    Random(seed).shuffle(plan)
    return run_plan(games, plan, seed)


def run_plan(games, plan, seed):
    """`plan` has a function of the cluster for each fault."""
    history = History(games=[Game(number) for number in range(games)])
    with (
        Receiver() as receiver,
        PushService() as push_service,
        start_cluster(history, Random(seed)) as cluster,
    ):
        cluster.others[0].add_player(PROBE)
        backend = cluster.backends[0]
        for player in PLAYERS:
            ok(push_service.register(backend.add_player(player), player), 201)
        ok(backend.post("/webhooks", json={"url": receiver.url}), 201)
        with _run_contests(cluster, history):
            _play_through(plan, cluster, history, seed)
        _read_deliveries(cluster, receiver, history)
        _read_games(cluster, history)
        _read_pushes(push_service, history)
    return history


@contextmanager
def _run_contests(cluster, history):
    """For as long as the block lasts. They are another app's, whose games no client creates."""
    for player in ENTRANTS:
        cluster.others[0].add_player(player)
    contests, is_over = Contests(cluster.others, history), Event()

    def repeat(run_one):
        with _note_surprise(history):
            for number in takewhile(lambda _: not is_over.is_set(), count()):
                run_one(number)

    with ThreadPoolExecutor() as pool:
        runs = [
            pool.submit(repeat, run) for run in (contests.run_tournament, contests.run_challenge)
        ]
        try:
            yield
        finally:
            is_over.set()
            wait(runs, SECONDS_TO_FINISH)
            contests.must_stop.set()


def _play_through(plan, cluster, history, seed):
    clients, playing = Clients(cluster.backends, history), []

    def play(game):
        with _note_surprise(history):
            clients.play(game, Random(f"{seed}:{game.number}"))

    def start_games(until):
        games = history.games[len(playing) : until]
        playing.extend(pool.submit(play, game) for game in games)
        return games

    with ThreadPoolExecutor(GAMES_AT_ONCE) as pool:
        try:
            with _note_surprise(history):
                for number, fault in enumerate(plan, 1):
                    # Each fault waits for its share of the games, so none strikes an idle service.
                    games = start_games(len(history.games) * number // len(plan))
                    wait_for(lambda games=games: all(g.id for g in games), SECONDS_TO_FINISH)
                    time.sleep(cluster.chance.uniform(0.1, 0.6))
                    fault(cluster)
                    history.faults.append(fault.__name__)
                    history.resumptions.append((fault.__name__, _time_a_round(cluster, history)))
                start_games(len(history.games))
                cluster.wait_until_whole()
                wait(playing, SECONDS_TO_FINISH)
        finally:
            clients.must_stop.set()


def _time_a_round(cluster, history):
    probe, began = Clients(cluster.others, history, [PROBE]), time.monotonic()
    timer = Timer(SECONDS_TO_FINISH, probe.must_stop.set)
    timer.start()
    try:
        probe.play_a_round(PROBE)
    finally:
        timer.cancel()
    return time.monotonic() - began


@contextmanager
def _note_surprise(history):
    try:
        yield
    except Exception:
        history.surprises.append(traceback.format_exc(limit=-3))


def _read_deliveries(cluster, receiver, history):
    with psycopg.connect(cluster.installation.database_url, autocommit=True) as database:
        with suppress(AssertionError):
            wait_for_webhooks(database, SECONDS_TO_DELIVER)
        rows = database.execute("SELECT public_id::text FROM games_delivery")
        history.stored_deliveries = [name for (name,) in rows]
        history.pauses = database.execute(PAUSES).fetchall()
    # A worker that is killed can leave half a request behind.
    whole = [r for r in receiver.requests if len(r.body) == int(r.headers["Content-Length"])]
    history.webhooks = [(request.headers["webhook-id"], request.event) for request in whole]


def _read_pushes(push_service, history):
    def have_all_arrived():
        history.pushes = [
            (p.device, p.payload["game"], p.payload["type"]) for p in push_service.pushes
        ]
        return not any(check_pushes(history))

    with suppress(AssertionError):
        wait_for(have_all_arrived, SECONDS_TO_DELIVER)


def _read_games(cluster, history):
    backend = cluster.backends[0]
    history.stored_games = [game["id"] for game in backend.read_all("/games", limit=100)]
    for game in history.games:
        if game.id in history.stored_games:
            game.view = backend.read(f"/games/{game.id}")
            game.log = backend.read_all(f"/games/{game.id}/log", limit=100)
    history.stats = {player: backend.read(f"/players/{player}/stats") for player in PLAYERS}
    audit = cluster.installation.run("shell", "--verbosity", "0", "--command", AUDIT)
    history.audit = audit.stdout.splitlines()
