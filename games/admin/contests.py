from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.safestring import SafeString

from engine.names import Expansion
from games.admin.base import link_to_list
from games.admin.disqualifying import LEADERS_SHOWN, ContestAdmin, tabulate_ranking
from games.admin.forms import InApp, RequestForm, ask_bots, ask_several, ask_time
from games.admin.game_facts import tell_clock
from games.admin.operations import operation, skip_if
from games.challenges import repairs
from games.challenges.creating import add_challenge
from games.challenges.reading import get_status, match_status, select_ranked
from games.challenges.shapes import ChallengeInput
from games.common.enums import ChallengeStatus, TournamentStatus
from games.common.fields import ALL_GOAL_CARDS
from games.models import Challenge, Game, Player, Tournament
from games.models.choices import list_choices
from games.tournaments import organising, status
from games.tournaments.points import WIN
from games.tournaments.shapes import TournamentInput
from games.tournaments.standings import Place, read_places

_TOURNAMENT_ORDER = (
    "The order is by points, then by the mean points of a player's opponents, and then by "
    f"tie-break gold. A win and a bye each give {WIN} points. In tie-break gold, a bye or a win "
    "in which every opponent left counts as the most gold that a winner made in that round."
)


class ContestForm(InApp, RequestForm):
    def __init__(self, rows: Mapping[Any, str], data: Any) -> None:
        super().__init__(rows, data)
        self.fields["expansions"] = ask_several(Expansion)
        self.fields["goals"] = ask_several(ALL_GOAL_CARDS, "Choose three, or none to draw them.")

    def get_body(self) -> dict[str, Any]:
        setup = {name: self.cleaned_data[name] or None for name in ("expansions", "goals")}
        return super().get_body() | {"setup": setup if any(setup.values()) else None}


class ChallengeForm(ContestForm):
    shape = ChallengeInput
    name = forms.CharField(required=False)
    bots = ask_bots()
    opens_at = ask_time("Opens at", "If this is empty, it opens at once.")
    closes_at = ask_time("Closes at", required=True)


class TournamentForm(ContestForm):
    shape = TournamentInput
    name = forms.CharField()
    seats = forms.IntegerField(label="Seats at a table", initial=2)
    rounds = forms.IntegerField(initial=3)
    turn_seconds = forms.IntegerField(label="Seconds for a turn", initial=120)
    bank_seconds = forms.IntegerField(label="Seconds in reserve", required=False)
    starts_at = ask_time("Starts at", "If this is empty, you start it yourself.")
    max_players = forms.IntegerField(required=False)
    rated = forms.BooleanField(required=False)
    running_scores = forms.BooleanField(required=False)


class ChallengeStatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list_choices(ChallengeStatus)

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        wanted = next((status for status in ChallengeStatus if status == self.value()), None)
        return queryset.filter(match_status(wanted)) if wanted else queryset


class NamedContestAdmin(ContestAdmin):
    search_fields = ("name", "app__slug__exact")
    search_help_text = "Part of a name, or an app's id in full."

    def games(self, row: Challenge | Tournament) -> str:
        return link_to_list(Game, "Find its games", q=row.public_id)

    @admin.display(description="status")
    def state(self, row: Challenge | Tournament) -> str:
        return get_status(row) if isinstance(row, Challenge) else row.status

    def describe(self, row: Challenge | Tournament) -> str:
        return f"The {self.state(row)} {self.opts.verbose_name} {row} of the app {row.app}"


@admin.register(Challenge)
class ChallengeAdmin(NamedContestAdmin):
    list_display = ("__str__", "app", "state", "opens_at", "closes_at")
    list_filter = (ChallengeStatusFilter,)
    # The seed and the set-up would give the deal away.
    fields = (
        "public_id", "name", *list_display[1:], "day", "opponents", "par_lead", "par_gold", "games",
        "leaders", "disqualified", "banned",
    )  # fmt: skip
    add_form, create = ChallengeForm, staticmethod(add_challenge)
    actions = ("start", "cancel", "disqualify")
    entries = "attempts"

    @admin.display(description="bots")
    def opponents(self, row: Challenge) -> str:
        return ", ".join(row.bots)

    def leaders(self, row: Challenge) -> SafeString:
        ranked = select_ranked().filter(challenge=row).select_related("player")
        best = ranked.order_by("-lead", "-gold", "pk")[:LEADERS_SHOWN]
        scores = [(attempt.lead, attempt.gold) for attempt in best]
        return tabulate_ranking(
            f"The best {LEADERS_SHOWN}, by their lead over the best bot, and then by gold.",
            ("Lead", "Gold"),
            [
                (scores.index(score) + 1, attempt.player, *score)
                for attempt, score in zip(best, scores, strict=True)
            ],
        )

    @operation(
        "Start",
        "Players can begin their attempts from now on.",
        suits=lambda row: get_status(row) is ChallengeStatus.SCHEDULED,
    )
    def start(self, row: Challenge) -> None:
        repairs.start(row)

    @operation(
        "Cancel",
        "Its running games are aborted. There is no way back.",
        suits=lambda row: row.status not in Challenge.OVER,
    )
    def cancel(self, row: Challenge) -> None:
        skip_if(row.status == ChallengeStatus.CANCELLED, "It is cancelled already.")
        repairs.cancel(row)


@admin.register(Tournament)
class TournamentAdmin(NamedContestAdmin):
    list_display = ("name", "app", "status", "round", "rounds", "starts_at")
    list_filter = ("status",)
    fields = (
        "public_id", *list_display, "seats", "clock", "max_players", "rated", "running_scores",
        "games", "standings", "disqualified", "banned",
    )  # fmt: skip
    add_form, create = TournamentForm, staticmethod(organising.add_tournament)
    actions = ("start", "cancel", "disqualify")
    entries = "entrants"

    def clock(self, row: Tournament) -> str:
        return tell_clock(row.turn_seconds, row.bank_seconds)

    def standings(self, row: Tournament) -> SafeString:
        places = [Place(*place) for place in read_places(row)]
        players = Player.objects.in_bulk([place.player for place in places])
        return tabulate_ranking(
            _TOURNAMENT_ORDER,
            ("Points", "Opponents' points", "Tie-break gold", "Gold", "Games", "Byes", "Withdrawn"),
            [
                (
                    *(p.rank, players[p.player], p.points),
                    *(f"{p.opponents_points:g}", p.tie_break_gold, p.gold),
                    *(p.games, p.byes, p.withdrawn),
                )
                for p in places
            ],
        )

    @operation(
        "Start",
        "Nobody can join from now on, and the first round is paired.",
        suits=lambda row: row.status == TournamentStatus.WAITING,
    )
    def start(self, row: Tournament) -> None:
        skip_if(
            row.status in (TournamentStatus.ACTIVE, TournamentStatus.FINISHED),
            "It has started already.",
        )
        status.start(row.pk)

    @operation(
        "Cancel",
        "Its running games are aborted. There is no way back.",
        suits=lambda row: row.status in status.UNENDED,
    )
    def cancel(self, row: Tournament) -> None:
        skip_if(row.status == TournamentStatus.CANCELLED, "It is cancelled already.")
        status.cancel(row.pk)
