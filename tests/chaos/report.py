"""A run in a few lines."""

from collections import Counter
from datetime import datetime
from itertools import pairwise
from statistics import median

from tests.chaos.checks import CHECKS
from tests.chaos.cluster import CROWD

SHOWN = 5


def write_report(history, violations):
    yield from (f"{name:<12}{figures}" for name, figures in _list_figures(history))
    yield ""
    for check in CHECKS:
        breaches = violations.get(check, [])
        yield f"{f'{len(breaches)} FAILED' if breaches else 'ok':<12}{check.__doc__}"
        yield from (f"{'':<14}{breach}" for breach in breaches[:SHOWN])


def _list_figures(history):
    games, outages = history.created, history.outages
    entries = [entry for game in games for entry in game.log]
    requests = [request for game in games for request in game.requests]
    rated = sum(game.view["rated"] for game in games)
    timeouts = sum(entry["type"] == "timed_out" for entry in entries)
    repeated = sum(len(request.answers) > 1 for request in requests)
    events = len({name for name, _ in history.webhooks})
    yield "Games", f"{len(games)}, {rated} of them rated, with {timeouts} time-outs"
    ranked = sum(len(challenge.leaderboard["results"]) for challenge in history.challenges)
    yield (
        "Tournaments",
        f"{len(history.tournaments)}, with {sum(len(t.games) for t in history.tournaments)} games",
    )
    yield "Challenges", f"{len(history.challenges)}, with {ranked} ranked attempts"
    yield "Faults", _tally(history.faults)
    yield "Entries", _tally([f"by {entry['by']}" for entry in entries])
    yield "Requests", f"{len(requests)} with actions, {repeated} of them repeated by choice"
    yield "Retries", _tally(history.retries)
    yield "Webhooks", f"{events}, and {len(history.webhooks) - events} repeats"
    yield "Bot's turn", _spread([wait for game in games for wait in _list_waits_for_bots(game)])
    yield "503", f"{_spread([s for o in outages for s in o.seconds_alone])}, one at a time"
    crowded = _spread([s for outage in outages for s in outage.seconds_in_a_crowd])
    yield "503", f"{crowded}, {CROWD} at once"
    recovery = _spread([outage.seconds_to_recover for outage in outages])
    yield "Recovery", f"{recovery}, from PostgreSQL's return to the first 200"
    yield "Floods", str(dict(sum(map(Counter, history.floods), Counter())))
    for fault in dict.fromkeys(sorted(history.faults)):
        seconds = [taken for name, taken in history.resumptions if name == fault]
        yield "Resumed", f"{_spread(seconds)}, after {fault.replace('_', ' ')}"


def _list_waits_for_bots(game):
    for before, entry in pairwise(game.log):
        if entry["by"] == "bot" and before["at"] != entry["at"]:
            began, ended = (datetime.fromisoformat(e["at"]) for e in (before, entry))
            yield (ended - began).total_seconds()


def _tally(names):
    counts = ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in Counter(names).most_common())
    return f"{len(names)}: {counts}"


def _spread(seconds):
    if not seconds:
        return "not measured"
    return f"median {median(seconds) * 1000:.0f} ms, longest {max(seconds) * 1000:.0f} ms"
