"""A sound history passes, and each kind of damage to it fails the check that is meant to see it."""

from copy import deepcopy
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from games import models
from tests.chaos import checks
from tests.chaos.history import Challenge, Game, History, Outage, Request, Tournament
from tests.chaos.report import write_report
from tests.chaos.turns import choose_actions
from tests.support import tasks
from tests.support.client import get_id, ok

pytestmark = [pytest.mark.ignores_database_url, pytest.mark.slow]


@pytest.fixture
def history(backend, ada, bob, receiver, settings):
    """A rated game, played on the real API."""
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    ok(backend.post("/webhooks", json={"url": receiver.url}), 201)
    path = backend.start_game("ada", "bob", rated=True, turn_seconds=600, bank_seconds=60)
    game, view, chance = Game(0, get_id(path)), backend.read(path), Random(1)
    while view["turn"]:
        seat, actions = view["turn"]["seat"], choose_actions(view, chance)
        version, sent_at = view["version"], datetime.now(UTC)
        view = ok((ada, bob)[seat].play(path, *actions))
        times = sent_at, datetime.now(UTC)
        game.requests.append(Request(seat, actions, [view["version"]], version, *times))
    tasks.score_game(models.Game.objects.get().pk)
    while models.Delivery.objects.exclude(due_at=None).exists():
        tasks.deliver(models.Webhook.objects.get().pk)
    game.view, game.log = backend.read(path), backend.read_all(f"{path}/log")
    game.streamed = list(game.log)
    view = game.view | {"round": 1}
    ranks = [seat["rank"] for seat in view["result"]["seats"]]
    standings = [
        {"player": {"id": name}, "byes": 0, "points": 6 + 6 * (other - own)}
        for name, own, other in zip(("ada", "bob"), ranks, ranks[::-1], strict=True)
    ]
    board = {"results": [{"game": game.id}], "par": {"lead": 1}}
    return History(
        games=[game],
        tournaments=[Tournament({"id": "cup", "rounds": 1}, [view], standings)],
        challenges=[Challenge("9999", [deepcopy(view), deepcopy(view)], board)],
        outages=[Outage([(503, "unavailable")], [0.01], [0.1], 0.02)],
        webhooks=[(request.headers["webhook-id"], request.event) for request in receiver.requests],
        pushes=[(player, game.id, "game.finished") for player in ("ada", "bob")],
        stored_games=[game.id],
        stored_deliveries=[str(row.public_id) for row in models.Delivery.objects.all()],
        stats={player: backend.read(f"/players/{player}/stats") for player in ("ada", "bob")},
    )


def find_build(game):
    return next(entry for entry in game.log if entry["type"] == "build")


def forget_event(history, kind):
    """As if its delivery had never been stored, so that only the log can tell."""
    name, event = next(pair for pair in reversed(history.webhooks) if pair[1]["type"] == kind)
    history.webhooks.remove((name, event))
    history.stored_deliveries.remove(name)


DAMAGE = {
    checks.check_acknowledged_actions: {
        "action lost": lambda h, game: game.log.remove(find_build(game)),
        "action changed": lambda h, game: find_build(game).update(to="Z0"),
        "action given to a bot": lambda h, game: find_build(game).update(by="bot"),
    },
    checks.check_logged_actions: {
        "action from nobody": lambda h, game: game.requests.pop(),
        "action from two requests": lambda h, game: game.requests.append(game.requests[0]),
        "action logged twice": lambda h, game: game.log.append(find_build(game) | {"version": 999}),
        "refused yet logged": lambda h, game: vars(game.requests[0]).update(
            answers=["stale_version"]
        ),
    },
    checks.check_answers: {
        "repeat played again": lambda h, game: game.requests[0].answers.append(999),
        "repeat refused": lambda h, game: game.requests[0].answers.append("stale_version"),
        "legal move refused": lambda h, game: game.requests.append(Request(0, [], ["occupied"])),
        "never answered": lambda h, game: game.requests.append(Request(0, [])),
    },
    checks.check_staleness: {
        "stale after its own retry": lambda h, game: game.requests[0].answers.append(
            "stale_version"
        ),
    },
    checks.check_replays: {
        "wrong gold": lambda h, game: game.view["result"]["seats"][0].update(gold=999),
        "illegal entry": lambda h, game: find_build(game).update(seat=1),
        "log cut short": lambda h, game: game.log.pop(),
        "index differs": lambda h, game: h.audit.append("The stored status is active."),
    },
    checks.check_games: {
        "stuck": lambda h, game: game.view.update(status="scoring"),
        "lost": lambda h, game: h.games.append(Game(1, "gone")),
        "created twice": lambda h, game: h.stored_games.append("twin"),
    },
    checks.check_ratings: {
        "rated twice": lambda h, game: h.stats["ada"]["rating"].update(games=2),
        "not rated": lambda h, game: h.stats["ada"].update(rating=None),
        "counted twice": lambda h, game: h.stats["bob"].update(games=2),
    },
    checks.check_streams: {
        "gap": lambda h, game: game.streamed.pop(5),
        "repeat": lambda h, game: game.streamed.insert(5, game.streamed[5]),
        "stalled": lambda h, game: game.streamed.pop(),
        "out of order": lambda h, game: game.streamed.reverse(),
    },
    checks.check_webhooks: {
        "no start": lambda h, game: forget_event(h, "game.started"),
        "no turn": lambda h, game: forget_event(h, "turn.started"),
        "no finish": lambda h, game: forget_event(h, "game.finished"),
        "stored and not sent": lambda h, game: h.stored_deliveries.append("unsent"),
    },
    checks.check_pushes: {"lost": lambda h, game: h.pushes.pop()},
    checks.check_banks: {
        "gained": lambda h, game: game.view["seats"][0].update(bank_seconds=61),
        "lost": lambda h, game: game.view["seats"][0].update(bank_seconds=58),
        "not drawn on": lambda h, game: game.view.update(turn_seconds=-1),
    },
    checks.check_tournaments: {
        "paired twice": lambda h, game: h.tournaments[0].games.append(h.tournaments[0].games[0]),
        "round left out": lambda h, game: h.tournaments[0].view.update(rounds=2),
        "wrong points": lambda h, game: h.tournaments[0].standings[0].update(points=1),
    },
    checks.check_challenges: {
        "other result": lambda h, game: h.challenges[0].attempts[0].update(result={}),
        "unranked": lambda h, game: h.challenges[0].leaderboard["results"].clear(),
        "stray rank": lambda h, game: h.challenges[0].leaderboard["results"].append({"game": "x"}),
        "no par": lambda h, game: h.challenges[0].leaderboard.update(par=None),
        "sealed": lambda h, game: h.challenges[0].attempts[0]["deck"].update(seed=None),
    },
    checks.check_outages: {
        "500": lambda h, game: h.outages[0].answers.append((500, "internal_error")),
        "slow": lambda h, game: h.outages[0].seconds_alone.append(11),
    },
    checks.check_floods: {
        "no answer": lambda h, game: h.floods.append({200: 5, None: 1}),
        "all refused": lambda h, game: h.floods.append({503: 9}),
    },
    checks.check_resumptions: {"late": lambda h, game: h.resumptions.append(("freeze_web", 31))},
    checks.check_surprises: {"crash": lambda h, game: h.surprises.append("A worker ended.")},
}


def test_a_sound_history_passes(history):
    assert checks.find_violations(history) == {}


@pytest.mark.parametrize("check", checks.CHECKS)
def test_each_check_fails_on_a_damaged_history(history, check):
    for name, damage in DAMAGE[check].items():
        damaged = deepcopy(history)
        damage(damaged, damaged.games[0])

        violations = checks.find_violations(damaged)

        assert check in violations, name
        assert violations[check][0] in "\n".join(write_report(damaged, violations))


@pytest.mark.parametrize(
    ("sent", "outage", "banks"),
    [(8, None, [57]), (6, None, [57, 58, 59]), (8, (2, 9), [60]), (8, (1, 3), [59])],
)
def test_a_bank_may_pay_for_nothing_but_its_players_own_time(sent, outage, banks):
    def at(seconds):
        return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)

    def is_allowed(bank):
        game = Game(0, "g", [Request(0, [{"type": "end_turn"}], [4], 3, at(sent), at(8))])
        game.view = {"turn_seconds": 5, "bank_seconds": 60, "seats": [{"bank_seconds": bank}]}
        game.log = [
            {"type": "started", "version": 3, "at": at(0).isoformat()},
            {"type": "end_turn", "version": 4, "at": at(8).isoformat(), "by": "player", "seat": 0},
        ]
        pauses = [tuple(map(at, outage))] if outage else []
        return not any(checks.check_banks(History(games=[game], pauses=pauses)))

    # A whole number of seconds may be shown as one less, after the smallest error of rounding.
    assert [bank for bank in range(50, 70) if is_allowed(bank)] == [banks[0] - 1, *banks]
