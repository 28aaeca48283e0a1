"""Reading an app's insights, from one stored total for each day and each scenario."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from django.db.models.fields.json import KT
from django.utils import timezone

from engine.bots import BotLevel
from engine.names import EndReason
from engine.setup import MAX_SEATS, MIN_SEATS
from games.insights import names, shapes
from games.models import App, Total


def read_insights(app: App, query: shapes.InsightsQuery) -> shapes.Insights:
    today = timezone.now().date()
    days = [today - timedelta(days=back) for back in range(query.days)]
    # Without KT, SQLite would give the name "1.10" as a number.
    scenarios = dict(app.scenarios.values_list("slug", KT("definition__name")))
    subjects = [*map(names.of_day, days), *map(names.of_scenario, scenarios)]
    stored = app.totals.filter(subject__in=subjects).defer("histograms")
    totals = defaultdict(Total, {total.subject: total for total in stored})
    first = app.counted_since.date() if app.counted_since else date.min
    return shapes.Insights(
        counted_since=app.counted_since,
        days=[_present_day(day, totals[names.of_day(day)], first, today) for day in days],
        scenarios=[
            _present_scenario(slug, name, totals[names.of_scenario(slug)])
            for slug, name in scenarios.items()
        ],
    )


def _present_day(day: date, total: Total, first: date, today: date) -> shapes.DayInsights:
    """Only the days from `first` to `today` were counted, but every player's first day is known."""
    counts = Counter[str](total.counts)
    after_1, after_7, after_30 = (
        _share(counts[names.returned(later)], counts[names.NEW_PLAYERS])
        if first <= day + timedelta(days=later) <= today
        else None
        for later in names.RETURN_DAYS
    )
    return shapes.DayInsights(
        day=day,
        new_players=counts[names.NEW_PLAYERS],
        returned_after_1_day=after_1,
        returned_after_7_days=after_7,
        returned_after_30_days=after_30,
        **(_describe_play(counts, total.percentiles) if day >= first else {}),
    )


def _describe_play(counts: Counter[str], percentiles: dict[str, list[int]]) -> dict[str, Any]:
    turns, seconds, wait = (
        percentiles.get(name) or (None, None)
        for name in (names.GAME_TURNS, names.GAME_SECONDS, names.WAIT_SECONDS)
    )
    return {
        "active_players": counts[names.ACTIVE_PLAYERS],
        "games_started": counts[names.GAMES_STARTED],
        "games_finished": counts[names.GAMES_FINISHED],
        "games_uploaded": counts[names.GAMES_UPLOADED],
        "endings": {reason.value: counts[names.ended(reason)] for reason in EndReason},
        "median_game_turns": turns[0],
        "median_game_seconds": seconds[0],
        "tickets": counts[names.TICKETS],
        "unmatched_share": _share(counts[names.UNMATCHED_TICKETS], counts[names.TICKETS]),
        "median_wait_seconds": wait[0],
        "p90_wait_seconds": wait[1],
        "bots": list(_present_bots(counts)),
        "seats": list(_present_seats(counts)),
    }


def _present_bots(counts: Counter[str]) -> Iterator[shapes.BotInsights]:
    for bot in BotLevel:
        if games := counts[names.games_against(bot)]:
            won = counts[names.wins_against(bot)]
            yield shapes.BotInsights(
                bot=bot, games=games, people_won=won, people_win_share=won / games
            )


def _present_seats(counts: Counter[str]) -> Iterator[shapes.SeatInsights]:
    for seats in range(MIN_SEATS, MAX_SEATS + 1):
        if games := counts[names.games_with(seats)]:
            wins = [counts[names.wins_from(place, seats)] for place in range(seats)]
            shares = [won / games for won in wins]
            yield shapes.SeatInsights(seats=seats, games=games, wins=wins, win_shares=shares)


def _present_scenario(slug: str, name: str, total: Total) -> shapes.ScenarioInsights:
    started, *at_least = (total.counts.get(milestone, 0) for milestone in names.MILESTONES)
    stars = [these - better for these, better in pairwise([*at_least, 0])]
    return shapes.ScenarioInsights(
        slug=slug, name=name, started=started, finished=at_least[0], stars=stars
    )


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
