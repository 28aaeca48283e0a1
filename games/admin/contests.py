from django.contrib import admin
from django.utils.safestring import SafeString

from games.admin.base import (
    OperatorAdmin,
    ReadOnly,
    link_to_list,
    tabulate,
)
from games.admin.operations import operation, skip_if
from games.challenges.reading import select_ranked
from games.common.enums import TournamentStatus
from games.models import Challenge, Game, RatingChange, Tournament
from games.tournaments import status
from games.tournaments.standings import present_places, read_places

LEADERS_SHOWN = 50


class ContestAdmin(ReadOnly, OperatorAdmin):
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

    def leaders(self, row: Challenge) -> SafeString:
        best = select_ranked().filter(challenge=row).order_by("-lead", "-gold", "pk")
        columns = best.values_list("player__external_id", "player__name", "lead", "gold")
        return tabulate(("Player", "Name", "Lead", "Gold"), columns[:LEADERS_SHOWN])


@admin.register(Tournament)
class TournamentAdmin(ContestAdmin):
    list_display = ("name", "app", "status", "round", "rounds", "starts_at")
    fields = (
        "public_id", *list_display, "seats", "turn_seconds", "max_players", "rated", "games",
        "standings",
    )  # fmt: skip
    actions = ("start", "cancel")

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
                for s in present_places(read_places(row))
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


@admin.register(RatingChange)
class RatingChangeAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = (
        "created_at",
        "player",
        "rating",
        "change",
        "self_entered",
        "game_uuid",
    )
    list_select_related = ("player",)
    search_fields = ("player__external_id__exact",)
    search_help_text = "The id of the player, in full."
    sortable_by = ()
