"""A scripted month, whose insights the test works out by itself from records and requests."""

import math
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from random import Random
from unittest import mock

import pytest
import time_machine
from django.utils import timezone

from games.accounts import sightings
from games.insights.totals import add_up_insights
from games.models import Game
from tests.support import tasks
from tests.support.client import get_id, ok
from tests.support.work import check_clocks, match_tickets, play_out, run_due_work

FIRST_DAY = datetime(2031, 3, 1, 8, tzinfo=UTC)
DAYS = 32
REASONS = ("completed", "resigned", "timed_out", "aborted", "expired", "abandoned")
# Whoever always takes the first legal action beats `random` in this deal.
WON = {"preset": "first_game", "cards": ["grass", "desert", "forest", "flower", "canyon"] * 8}
LESSON = {
    "name": "Lesson",
    "bots": ["random"],
    "turns": 1,
    "setup": {
        "preset": "first_game",
        "cards": ["grass"],
        "start": [{"settlements": ["E4", "F4"]}, {"settlements": []}],
    },
}


class Month:
    """It notes what happens in the API's own words, before games and players are deleted."""

    def __init__(self, backend, clock):
        self.backend, self.clock, self.chance = backend, clock, Random(1)
        self.players, self.first_days, self.active = {}, {}, defaultdict(set)
        self.records, self.lessons, self.tickets = {}, {}, []

    def live_a_day(self, number):
        for name in (f"p{number}-{n}" for n in range(3 if number < 2 else number % 3)):
            self.add_player(name)
        # The oldest players come often, so that some are back after seven and thirty days.
        names = list(self.players)
        here = {*self.chance.sample(names[:4], 2), *self.chance.sample(names, 2), names[-1]}
        one, other, *rest = self.chance.sample(sorted(here), len(here))
        for name in rest:
            self.players[name].read("/me")
        self.play_a_person(one, other, number)
        self.play_a_bot(one, number)
        for _ in range(1 + 3 * (number % 5 == 0)):
            self.queue(one, other)
        self.take_a_lesson(other)
        self.keep_records()
        if number % 6 == 5:
            ok(self.backend.delete(f"/players/{names[-1]}"), 204)
            del self.players[names[-1]]

    def add_player(self, name):
        client = self.players[name] = self.backend.add_player(name)
        self.first_days[name] = self.backend.read(f"/players/{name}")["created_at"][:10]
        note = lambda request: self.active[str(timezone.now().date())].add(name)  # noqa: E731
        client.event_hooks = {"request": [note]}

    def wait(self, most):
        self.clock.shift(self.chance.randrange(1, most))

    def play_a_person(self, one, other, number):
        clock = {"turn_seconds": 600, "on_timeout": "forfeit"}
        game = self.backend.start_game(one, other, starter="random", **clock)
        for _ in range(self.chance.randrange(3)):
            self.wait(300)
            self.players[(one, other)[self.backend.read(game)["turn"]["seat"]]].finish_turn(game)
        if number % 4 == 0:
            self.clock.shift(700)
            check_clocks()
        elif number % 7 == 0:
            ok(self.backend.post(f"{game}/abort"))
        else:
            ok(self.players[self.chance.choice([one, other])].post(f"{game}/resign"))

    def play_a_bot(self, name, number):
        seats = [name, f"bot:{self.chance.choice(['random', 'easy'])}"]
        if number == 3:
            play_out(self.players[name], self.backend.start_game(name, "bot:random", setup=WON))
        if number in (3, 20):
            self.backend.start_game("bot:random", "bot:random", "bot:random")
            run_due_work()
        game = self.backend.start_game(*seats)
        self.wait(90)
        ok(self.players[name].post(f"{game}/resign"))
        run_due_work()
        if number == 0:
            # Nobody takes this seat, and nobody moves in this game.
            self.backend.start_game(name, None)
            self.backend.start_game(name, "bot:easy")

    def queue(self, one, other):
        ending = self.chance.choice(["match", "match", "match", "bots", "cancel", "expire"])
        terms = {"turn_seconds": 60} | ({"bots_after_seconds": 5} if ending == "bots" else {})
        made = [ok(self.players[one].post("/tickets", json=terms), 201)]
        self.clock.shift(400 if ending == "expire" else self.chance.randrange(6, 250))
        if ending == "match":
            made.append(ok(self.players[other].post("/tickets", json=terms), 201))
            self.wait(5)
        elif ending == "cancel":
            self.players[one].delete(f"/tickets/{made[0]['id']}")
        match_tickets()
        ended = [self.backend.read(f"/tickets/{ticket['id']}") for ticket in made]
        assert all(ticket["status"] != "waiting" for ticket in ended)
        self.tickets += [(str(timezone.now().date()), ticket) for ticket in ended]
        if game := ended[0]["game"]:
            ok(self.backend.post(f"/games/{game}/abort"))

    def take_a_lesson(self, name):
        slug, player = self.chance.choice(["easy", "hard"]), self.players[name]
        game = f"/games/{ok(player.post(f'/scenarios/{slug}/games'), 201)['id']}"
        best = self.backend.read(f"/scenarios/{slug}")["solution"]["actions"]
        if actions := self.chance.choice([best, ["F5", "G5", "E6", "end_turn"], None]):
            ok(player.play(game, *actions))
        else:
            ok(player.post(f"{game}/resign"))
        run_due_work()
        self.lessons[get_id(game)] = slug, name, player.read(game)["stars"]

    def keep_records(self):
        run_due_work()
        for game in Game.objects.filter(status__in=["finished", "aborted"]):
            if (key := str(game.public_id)) not in self.records:
                self.records[key] = self.backend.read(f"/games/{key}/record")


def find_entry(record, kind):
    return next((entry for entry in record["log"] if entry["type"] == kind), None)


def count_seconds(first, last):
    return (datetime.fromisoformat(last) - datetime.fromisoformat(first)).total_seconds()


def count_turns(record):
    ended = sum(entry["type"] == "end_turn" for entry in record["log"])
    return ended + (record["end_reason"] != "completed")


def percentile(values, share):
    """By the nearest rank, to two significant digits."""
    if not values:
        return None
    value = sorted(values)[math.ceil(share * len(values)) - 1]
    return round(value, 2 - len(str(int(value))))


def list_bots(record):
    joined = {e["seat"]: e["bot"] for e in record["log"] if e["type"] == "joined"}
    return [joined[seat] for seat in sorted(joined)]


def list_winners(record):
    return [score["seat"] for score in record["result"]["seats"] if score["rank"] == 1]


def work_out_players(month, day):
    new = {name for name, first in month.first_days.items() if first == str(day)}
    figures = {"new_players": len(new), "active_players": len(month.active[str(day)])}
    for later, name in ((1, "1_day"), (7, "7_days"), (30, "30_days")):
        then = day + timedelta(days=later)
        is_known = new and then <= timezone.now().date()
        share = len(new & month.active[str(then)]) / len(new) if is_known else None
        figures[f"returned_after_{name}"] = share
    return figures


def work_out_games(month, day):
    records = month.records.values()
    starts = [entry["at"] for record in records if (entry := find_entry(record, "started"))]
    ended = [record for record in records if record["log"][-1]["at"].startswith(str(day))]
    finished = [record for record in ended if record["status"] == "finished"]
    whole = [record for record in finished if record["id"] not in month.lessons]
    seconds = [count_seconds(find_entry(r, "started")["at"], r["log"][-1]["at"]) for r in whole]
    return {
        "games_started": sum(at.startswith(str(day)) for at in starts),
        "games_finished": len(finished),
        "games_uploaded": 0,
        "endings": {name: sum(r["end_reason"] == name for r in ended) for name in REASONS},
        "median_game_turns": percentile(list(map(count_turns, whole)), 0.5),
        "median_game_seconds": percentile(seconds, 0.5),
        "bots": list(work_out_bots(whole)),
        "seats": list(work_out_seats(whole)),
    }


def work_out_bots(records):
    for bot in ("random", "easy"):
        if games := [r for r in records if {None, bot} <= set(list_bots(r))]:
            won = sum(any(list_bots(r)[seat] is None for seat in list_winners(r)) for r in games)
            share = won / len(games)
            yield {"bot": bot, "games": len(games), "people_won": won, "people_win_share": share}


def work_out_seats(records):
    for size in (2, 3):
        if games := [r for r in records if list_bots(r) == list_bots(r)[:1] * size]:
            wins = [
                sum(
                    (find_entry(r, "started")["seat"] + place) % size in list_winners(r)
                    for r in games
                )
                for place in range(size)
            ]
            shares = [won / len(games) for won in wins]
            yield {"seats": size, "games": len(games), "wins": wins, "win_shares": shares}


def work_out_tickets(month, day):
    tickets = [ticket for ended_on, ticket in month.tickets if ended_on == str(day)]
    waits = [
        count_seconds(ticket["created_at"], record["created_at"])
        for ticket in tickets
        if (record := month.records.get(ticket["game"])) and not any(list_bots(record))
    ]
    return {
        "tickets": len(tickets),
        "unmatched_share": (len(tickets) - len(waits)) / len(tickets),
        "median_wait_seconds": percentile(waits, 0.5),
        "p90_wait_seconds": percentile(waits, 0.9),
    }


def work_out_scenario(month, slug):
    started, bests = set(), {}
    for game, (played, name, stars) in month.lessons.items():
        if played == slug:
            started.add(name)
            if month.records[game]["end_reason"] == "completed":
                bests[name] = max(stars, bests.get(name, 0))
    by_stars = [Counter(bests.values())[stars] for stars in range(4)]
    figures = {"started": len(started), "finished": len(bests), "stars": by_stars}
    return {"slug": slug, "name": "Lesson", **figures}


@pytest.mark.slow
def test_the_insights_of_a_month_agree_with_its_records(backend, read):
    ok(backend.patch("/app", json={"keep_games_days": 1}))
    most = ok(backend.put("/scenarios/hard", json=LESSON), 201)["solution"]["gold"]
    ok(backend.put("/scenarios/hard", json=LESSON | {"stars": [most, 98, 99], "position": 2}))
    ok(backend.put("/scenarios/easy", json=LESSON | {"stars": [0, 0, most], "position": 1}), 201)
    with (
        time_machine.travel(FIRST_DAY, tick=False) as clock,
        mock.patch("games.rulebook.setups.secrets", token_bytes=Random(2).randbytes),
    ):
        month = Month(backend, clock)
        for number in range(DAYS):
            clock.move_to(FIRST_DAY + timedelta(days=number))
            check_clocks()
            month.live_a_day(number)
            sightings.store()
            tasks.prune()
            # The worker is away for days on end, so games are deleted before it has added them.
            if number % 4 == 3:
                add_up_insights()
                add_up_insights()

        answer = read(days=DAYS)

        days = [timezone.now().date() - timedelta(days=back) for back in range(DAYS)]
        for day, given in zip(days, answer["days"], strict=True):
            assert given == {
                "day": str(day),
                **work_out_players(month, day),
                **work_out_games(month, day),
                **work_out_tickets(month, day),
            }
    assert answer["scenarios"] == [work_out_scenario(month, slug) for slug in ("easy", "hard")]
    # The script leaves no figure untried.
    assert Game.objects.count() < len(month.records) / 4
    for name in answer["days"][0].keys() - {"games_uploaded"}:
        assert any(day[name] for day in answer["days"]), name
    assert all(any(day["endings"][name] for day in answer["days"]) for name in REASONS)
    assert any(bot["people_won"] for day in answer["days"] for bot in day["bots"])
    assert all(map(any, zip(*(one["stars"] for one in answer["scenarios"]), strict=True)))
