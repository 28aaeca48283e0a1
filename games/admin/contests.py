from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib import admin
from django.utils.safestring import SafeString

from engine.names import Expansion
from games.accounts.sight import OPERATOR
from games.admin.base import link_to_list, tabulate
from games.admin.forms import Confirmation, InApp, RequestForm, ask_bots, ask_several, ask_time
from games.admin.operations import CreatingAdmin, operation, skip_if
from games.challenges import repairs
from games.challenges.creating import add_challenge
from games.challenges.reading import get_status, select_ranked
from games.challenges.shapes import ChallengeInput
from games.common.enums import Actor, ChallengeStatus, TournamentStatus
from games.common.fields import ALL_GOAL_CARDS
from games.models import Challenge, Game, Tournament
from games.tournaments import organising, status
from games.tournaments.shapes import TournamentInput
from games.tournaments.standings import present_places, read_places

LEADERS_SHOWN = 50


DISQUALIFYING = "The player is taken out of the ranking. There is no way back."


class PlayerForm(Confirmation):
    player = forms.CharField(label="The player's id")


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


class ContestAdmin(CreatingAdmin):
    list_filter = ("status",)
    list_select_related = ("app",)
    search_fields = ("name", "app__slug__exact")
    search_help_text = "Part of a name, or an app's id in full."
    sortable_by = ()

    def games(self, row: Challenge | Tournament) -> str:
        return link_to_list(Game, "Find its games", q=row.public_id)

    def describe(self, row: Challenge | Tournament) -> str:
        return f"The {row.status} {self.opts.verbose_name} {row} of the app {row.app}"


@admin.register(Challenge)
class ChallengeAdmin(ContestAdmin):
    list_display = ("__str__", "app", "status", "opens_at", "closes_at")
    # The seed and the set-up would give the deal away.
    fields = (
        "public_id", "name", *list_display[1:], "day", "bots", "par_lead", "par_gold", "games",
        "leaders",
    )  # fmt: skip
    add_form, create = ChallengeForm, staticmethod(add_challenge)
    actions = ("start", "cancel", "disqualify")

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

    @operation("Disqualify a player", DISQUALIFYING, form=PlayerForm, most=1)
    def disqualify(self, row: Challenge, player: str) -> None:
        repairs.disqualify(row, player)

    def leaders(self, row: Challenge) -> SafeString:
        best = select_ranked().filter(challenge=row).order_by("-lead", "-gold", "pk")
        columns = best.values_list("player__external_id", "player__name", "lead", "gold")
        return tabulate(("Player", "Name", "Lead", "Gold"), columns[:LEADERS_SHOWN])


@admin.register(Tournament)
class TournamentAdmin(ContestAdmin):
    list_display = ("name", "app", "status", "round", "rounds", "starts_at")
    fields = (
        "public_id", *list_display, "seats", "turn_seconds", "max_players", "rated",
        "running_scores", "games", "standings",
    )  # fmt: skip
    add_form, create = TournamentForm, staticmethod(organising.add_tournament)
    actions = ("start", "cancel", "disqualify")

    def standings(self, row: Tournament) -> SafeString:
        return tabulate(
            ("Rank", "Player", "Name", "Points", "Opponents' points", "Gold", "Withdrawn"),
            (
                (
                    s.rank,
                    s.player.id,
                    s.player.name,
                    s.points,
                    s.opponents_points,
                    s.gold,
                    s.withdrawn,
                )
                for s in present_places(read_places(row), OPERATOR)
            ),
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

    @operation("Disqualify a player", DISQUALIFYING, form=PlayerForm, most=1)
    def disqualify(self, row: Tournament, player: str) -> None:
        organising.disqualify(row, player, Actor.OPERATOR)
