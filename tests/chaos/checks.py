"""The promises that a history must keep. Each check yields a sentence for each breach."""

from collections import Counter
from datetime import datetime
from itertools import pairwise

from engine.board import Section
from engine.errors import BrokenLog
from engine.game import replay
from engine.hexes import BY_NAME
from engine.names import EntryType, Goal, Tile
from engine.scoring import score_game
from engine.setup import Setup
from engine.state import Entry

# A clock may run out between a client's look at the game and its move.
LOST_RACES = ("stale_version", "not_your_turn", "game_not_active")


def check_acknowledged_actions(history):
    """Every acknowledged action is in the log, at the version that its answer gave."""
    for game in history.created:
        logged = {e["version"]: (e["by"], e["seat"], _describe(e)) for e in game.log}
        for request in game.requests:
            for version, action in _place(request):
                if logged.get(version) != ("player", request.seat, _describe(action)):
                    yield f"Game {game.number} lost {action}, acknowledged as version {version}."


def check_logged_actions(history):
    """Every player's action in the log comes from exactly one request."""
    for game in history.created:
        claims = Counter(version for request in game.requests for version, _ in _place(request))
        for entry in game.log:
            if entry["by"] == "player" and (count := claims[entry["version"]]) != 1:
                yield f"Version {entry['version']} of game {game.number} has {count} requests."


def check_answers(history):
    """An accepted request gets the same answer each time, and no legal one is refused."""
    for game in history.games:
        for request in game.requests:
            outcomes = {"lost" if answer in LOST_RACES else answer for answer in request.answers}
            if len(outcomes) != 1 or not (outcomes == {"lost"} or _place(request)):
                yield f"A request in game {game.number} was answered {request.answers}."


def check_staleness(history):
    """A move loses a race only to a time-out, and never to its own retry or to a clock's entry."""
    for game in history.created:
        for request in game.requests:
            if set(request.answers) & set(LOST_RACES):
                since = [e["type"] for e in game.log[request.version :] if "clock" not in e["type"]]
                if since[:1] != ["timed_out"]:
                    yield f"In game {game.number}, {since[:1]} made a move {request.answers}."


def check_replays(history):
    """Every log replays to the stored result."""
    yield from history.audit
    for game in history.created:
        if [entry["version"] for entry in game.log] != list(range(1, game.view["version"] + 1)):
            yield f"The log of game {game.number} is not numbered 1 to {game.view['version']}."
        if game.view["status"] != "finished":
            continue
        try:
            state = replay(_read_setup(game.view), map(_read_entry, game.log))
        except BrokenLog as error:
            yield f"The log of game {game.number} does not replay. {error}"
            continue
        true = [(score.rank, score.gold) for score in score_game(state)]
        stored = [(seat["rank"], seat["gold"]) for seat in game.view["result"]["seats"]]
        if stored != true:
            yield f"Game {game.number} has the ranks and gold {stored}; its log gives {true}."


def check_games(history):
    """Every game was created once, and finished."""
    for game in history.games:
        status = game.view["status"] if game.view else "missing"
        if status != "finished":
            yield f"Game {game.number} is {status}."
    for stray in set(history.stored_games) - {game.id for game in history.games}:
        yield f"No client was told of the game {stray}."


def check_ratings(history):
    """Every finished game was counted once, and every rated one was rated once."""
    played, rated = Counter(), Counter()
    for view in (game.view for game in history.created if game.view["status"] == "finished"):
        players = [seat["player"]["id"] for seat in view["seats"] if seat["player"]]
        played.update(players)
        rated.update(players if view["rated"] else ())
    for player, stats in history.stats.items():
        stored = stats["games"], stats["rating"]["games"] if stats["rating"] else 0
        if stored != (true := (played[player], rated[player])):
            yield f"The games and rated games of {player} are counted as {stored}, not {true}."


def check_streams(history):
    """Every stream saw every version: once, in order, and as the log has it."""

    def outline(entries):
        return [(entry["version"], entry["type"].lower(), entry["to"]) for entry in entries]

    for game in history.created:
        if outline(game.streamed) != outline(game.log):
            seen = f"{len(game.streamed)} entries that are not the log's {len(game.log)}"
            yield f"The stream of game {game.number} gave {seen}."


def check_webhooks(history):
    """Every event that a log calls for arrived, and so did every delivery that was stored."""
    arrived = {(e["data"]["game"], e["type"], e["data"]["version"]) for _, e in history.webhooks}
    for game in history.created:
        for kind, version in _list_events(game):
            if (game.id, kind, version) not in arrived:
                yield f"No {kind} arrived for version {version} of game {game.number}."
    for missing in set(history.stored_deliveries) - {name for name, _ in history.webhooks}:
        yield f"The delivery {missing} never arrived."


def check_pushes(history):
    """Every player was notified of the end of each of their games. A turn's may rightly lapse."""
    for game in history.created:
        for player in (seat["player"]["id"] for seat in game.view["seats"] if seat["player"]):
            if (player, game.id, "game.finished") not in history.pushes:
                yield f"{player} was not notified of the end of game {game.number}."


def check_banks(history):
    """Every bank has paid for the time that its player took, and never for an outage."""
    # A move arrived between its sending and its entry in the log, so each bank has two bounds.
    for game in (game for game in history.created if game.view["bank_seconds"]):
        least = [game.view["bank_seconds"]] * len(game.view["seats"])
        most, allowed = list(least), game.view["turn_seconds"]
        ends = [entry for entry in game.log if entry["type"] in ("started", "end_turn")]
        for before, entry in pairwise(ends):
            if entry["by"] == "player":
                began, ended = (datetime.fromisoformat(e["at"]) for e in (before, entry))
                # Another check reports a turn that no request accounts for.
                if not (requests := _list_requests(game, before["version"], entry["version"])):
                    continue
                *earlier, last = requests
                # The waits within a turn are given back to the nearest second.
                waits = sum(round((r.answered_at - r.sent_at).total_seconds()) for r in earlier)
                thought = _count_seconds(began, last.sent_at, history.pauses) - waits
                most[entry["seat"]] -= max(0, thought - allowed)
                sure = [pause for pause in history.pauses if _was_known(*pause, at=ended)]
                least[entry["seat"]] -= max(0, _count_seconds(began, ended, sure) - allowed)
        # A bank is shown in whole seconds.
        shown = [seat["bank_seconds"] for seat in game.view["seats"]]
        if any(
            not a - 1.01 < bank < b + 0.01 for a, bank, b in zip(least, shown, most, strict=True)
        ):
            yield f"Game {game.number} has the banks {shown}, and not from {least} to {most}."


def _was_known(since, until, at):
    """Whether a move that was played at this time could know of an outage.

    A refusal's outage lasts until its retry, a second later. A silence counts after five seconds.
    """
    is_refusal = (until - since).total_seconds() <= 5
    return (until - at).total_seconds() <= 1 and (is_refusal or (at - since).total_seconds() > 5)


def _list_requests(game, after, last):
    return [r for r in game.requests if _place(r) and after < r.answers[0] <= last]


def _count_seconds(began, ended, pauses):
    seconds = 0
    for pause_began, pause_ended in pauses:
        seconds += max(0, (min(pause_began, ended) - began).total_seconds())
        began = max(began, pause_ended)
    return seconds + max(0, (ended - began).total_seconds())


def check_tournaments(history):
    """Every round of a tournament was paired once, and its standings follow from its games."""
    for tournament in history.tournaments:
        name, rounds = tournament.view["id"], tournament.view["rounds"]
        seatings, points, games = Counter(), Counter(), Counter()
        for game in tournament.games:
            ranks = [seat["rank"] for seat in game["result"]["seats"]]
            for seat, rank in zip(game["seats"], ranks, strict=True):
                player = seat["player"]["id"]
                seatings[game["round"], player] += 1
                games[player] += 1
                share = (sum(r > rank for r in ranks) + (ranks.count(rank) - 1) / 2) / (
                    len(ranks) - 1
                )
                points[player] += 12 * share if seat["status"] == "seated" else 0
        if set(seatings.values()) != {1}:
            yield f"Someone had two games in one round of the tournament {name}."
        for row in tournament.standings:
            player, byes = row["player"]["id"], row["byes"]
            if (games[player] + byes, points[player] + 12 * byes) != (rounds, row["points"]):
                yield f"The games of the tournament {name} don't give {player} this place: {row}."


def check_challenges(history):
    """The same moves in a challenge gave the same result, and just those attempts were ranked."""
    for challenge in history.challenges:
        finished = [game for game in challenge.attempts if game["status"] == "finished"]
        if any(game["result"] != finished[0]["result"] for game in finished):
            yield f"The same moves gave different results in {[game['id'] for game in finished]}."
        ranked = {row["game"] for row in challenge.leaderboard["results"]}
        # One whose last turn came after the close is finished, and rightly unranked.
        in_time = {game["id"] for game in finished if game["updated_at"] < challenge.closes_at}
        if not in_time <= ranked <= {game["id"] for game in finished}:
            yield f"A challenge ranked {ranked}, and {in_time} were finished in time."
        if not challenge.leaderboard["par"] or not all(
            g["deck"]["seed"] for g in challenge.attempts
        ):
            yield "A challenge has closed without par, or with an attempt still sealed."


def check_outages(history):
    """While the database is away, every request gets a 503 within 10 seconds."""
    for outage in history.outages:
        expected = {(503, "unavailable"), *[(503, "overloaded")] * outage.hangs}
        for answer in set(outage.answers) - expected:
            yield f"Without a database, a request was answered {answer}."
        if (longest := max(outage.seconds_alone + outage.seconds_in_a_crowd)) > 10:
            yield f"Without a database, a request took {longest:.0f} seconds."


def check_floods(history):
    """Every request of a flood is answered or refused, and some are answered."""
    for statuses in history.floods:
        if not (statuses.get(200) and statuses.keys() <= {200, 429, 503}):
            yield f"A flood was answered {dict(statuses)}."


def check_resumptions(history):
    """Play resumes within 30 seconds of each fault's end."""
    for fault, seconds in history.resumptions:
        if seconds > 30:
            yield f"After {fault}, a round of play took {seconds:.0f} seconds."


def check_surprises(history):
    """Nothing answered 500, ended by itself or failed to come back."""
    yield from history.surprises


CHECKS = (
    check_acknowledged_actions,
    check_logged_actions,
    check_answers,
    check_staleness,
    check_replays,
    check_games,
    check_ratings,
    check_streams,
    check_webhooks,
    check_pushes,
    check_banks,
    check_tournaments,
    check_challenges,
    check_outages,
    check_floods,
    check_resumptions,
    check_surprises,
)


def find_violations(history):
    return {check: breaches for check in CHECKS if (breaches := list(check(history)))}


def _place(request):
    """Each action of an accepted request with its version. The answer has that of the last."""
    last = next((answer for answer in request.answers if isinstance(answer, int)), None)
    return [] if last is None else list(enumerate(request.actions, last - len(request.actions) + 1))


def _describe(action):
    # The log adds the way back to an undo.
    fields = ("type",) if action["type"] == "undo" else ("type", "tile", "from", "to")
    return [action.get(name) for name in fields]


def _list_events(game):
    seats = game.view["seats"]
    humans = {seat["seat"] for seat in seats if seat["player"]}
    for entry, following in zip(game.log, [*game.log[1:], None], strict=False):
        kind, to_move = entry["type"], None
        if kind in ("started", "finished"):
            yield f"game.{kind}", entry["version"]
        if kind == "started":
            to_move = entry["seat"]
        elif kind == "end_turn" and following and following["type"] != "finished":
            to_move = (entry["seat"] + 1) % len(seats)
        elif kind == "replaced":
            humans.discard(entry["seat"])
        if to_move in humans:
            yield "turn.started", entry["version"]


def read_sections(view):
    return tuple(Section(Tile(s["name"]), s["rotated"]) for s in view["setup"]["sections"])


def _read_setup(view):
    rules = {"timeouts_to_forfeit": 1} if view["on_timeout"] == "forfeit" else {}
    return Setup(
        seats=len(view["seats"]),
        sections=read_sections(view),
        goals=tuple(map(Goal, view["setup"]["goals"])),
        seed=bytes.fromhex(view["deck"]["seed"]),
        **rules,
    )


def _read_entry(entry):
    return Entry(
        EntryType(entry["type"]),
        entry["seat"],
        entry["tile"] and Tile(entry["tile"]),
        BY_NAME.get(entry["from"]),
        BY_NAME.get(entry["to"]),
        entry["bot"],
    )
