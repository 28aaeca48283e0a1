"""The page of an app's insights. It shows what the API answers, and nothing else."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from engine.bots import BotLevel
from games.admin.base import OperatorAdmin, ReadOnly
from games.admin.charts import NUMBER, SECONDS, SHARE, Chart, Unit, lay_out
from games.insights.reading import read_insights
from games.insights.shapes import (
    MAX_DAYS,
    DayInsights,
    Endings,
    InsightsQuery,
    ScenarioInsights,
)
from games.models import App, Total

# With 30, no day would be old enough to show who returned after 30 days.
DAYS_SHOWN = 60
PLACES = ("first", "second", "third", "fourth", "fifth")


class Bar(NamedTuple):
    name: str
    wins: int
    games: int


class Choice(forms.Form):
    app = forms.ModelChoiceField(App.objects.order_by("pk"), to_field_name="slug", empty_label=None)
    days = forms.IntegerField(min_value=1, max_value=MAX_DAYS)


@admin.register(Total)
class InsightsAdmin(ReadOnly, OperatorAdmin):
    def get_urls(self) -> list[URLPattern]:
        """A stored total has no page of its own."""
        view = self.admin_site.admin_view(self.changelist_view)
        return [path("", view, name="games_total_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        page = self.admin_site.each_context(request) | {"title": "Insights", "opts": self.opts}
        if first := App.objects.order_by("pk").first():
            page["form"] = form = Choice(
                {"app": first.slug, "days": DAYS_SHOWN} | request.GET.dict()
            )
            if form.is_valid():
                page |= _describe(**form.cleaned_data)
        return TemplateResponse(request, "admin/insights.html", page)


def _describe(app: App, days: int) -> dict[str, Any]:
    insights = read_insights(app, InsightsQuery(days=days))
    return {
        "insights": insights,
        "questions": _draw_days(insights.days),
        "funnel": _list_funnel(insights.scenarios),
        "balance": {
            "People's wins against each bot": _sum_bots(insights.days),
            "Wins by seat, among equals": _sum_seats(insights.days),
        },
    }


def _draw_days(days: Sequence[DayInsights]) -> dict[str, list[Chart]]:
    dates = [day.day for day in days]

    def draw(title: str, note: str, unit: Unit, **labels: str) -> Chart:
        series = {label: [getattr(day, name) for day in days] for name, label in labels.items()}
        return lay_out(title, note, unit, dates, series)

    endings = {
        name.replace("_", " ").capitalize(): [getattr(day.endings, name, None) for day in days]
        for name in Endings.model_fields
    }
    whole_games = "The median of finished games, without scenarios and retries."
    return {
        "Do players come back?": [
            draw(
                "Players",
                "A player is active on each day on which they send a request.",
                NUMBER,
                active_players="Active",
                new_players="New",
            ),
            draw(
                "New players who returned",
                "Of each day's new players, those who were active exactly so many days later.",
                SHARE,
                returned_after_1_day="After 1 day",
                returned_after_7_days="After 7 days",
                returned_after_30_days="After 30 days",
            ),
        ],
        "Do games finish?": [
            draw(
                "Games",
                "A finished game has a result. An uploaded one was played offline.",
                NUMBER,
                games_started="Started",
                games_finished="Finished",
                games_uploaded="Uploaded",
            ),
            lay_out("How games ended", "An expired table never filled.", NUMBER, dates, endings),
            draw("Length in turns", whole_games, NUMBER, median_game_turns="Turns of all seats"),
            draw("Length in time", whole_games, SECONDS, median_game_seconds="From start to end"),
        ],
        "Do players find each other?": [
            draw(
                "Wait for a match",
                "Of the tickets that found another person.",
                SECONDS,
                median_wait_seconds="Median",
                p90_wait_seconds="90th percentile",
            ),
            draw(
                "Tickets that found nobody",
                "They expired, were cancelled, or got only bots.",
                SHARE,
                unmatched_share="Share of tickets",
            ),
        ],
    }


def _list_funnel(
    scenarios: Sequence[ScenarioInsights],
) -> list[tuple[ScenarioInsights, list[float]]]:
    """Each scenario with the widths of its bar's parts, in percent: by stars, then unfinished."""
    most = max((one.started for one in scenarios), default=0) or 1
    return [
        (one, [100 * part / most for part in (*reversed(one.stars), one.started - one.finished)])
        for one in scenarios
    ]


def _sum_bots(days: Sequence[DayInsights]) -> list[Bar]:
    rows = [row for day in days for row in day.bots or ()]
    return [
        Bar(bot.capitalize(), sum(row.people_won for row in own), sum(row.games for row in own))
        for bot in BotLevel
        if (own := [row for row in rows if row.bot is bot])
    ]


def _sum_seats(days: Sequence[DayInsights]) -> list[Bar]:
    by_size = defaultdict(list)
    for row in (row for day in days for row in day.seats or ()):
        by_size[row.seats].append(row)
    return [
        Bar(
            f"Plays {PLACES[place]} of {seats}",
            sum(row.wins[place] for row in rows),
            sum(row.games for row in rows),
        )
        for seats, rows in sorted(by_size.items())
        for place in range(seats)
    ]
