from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db.models import Q, QuerySet
from django.utils.html import format_html

from games.accounts.identities import DEFAULT_NAME
from games.admin.base import (
    OperatorAdmin,
    PlayerFilter,
    ReadOnly,
    TabularInline,
    link_to,
    link_to_list,
    list_lines,
    shorten_id,
    tabulate,
)
from games.admin.forms import Confirmation, RequestForm, ask_time
from games.admin.operations import Done, operation, skip_if
from games.admin.seats import name_seats, with_seats
from games.admin.wording import tell_end, tell_time
from games.common.enums import Actor
from games.models import Game, Identity, Player, RatingChange, RefreshToken, Report, Token
from games.moderation import bans, sanctions, voiding
from games.moderation.shapes import SanctionInput
from games.operations.history import name_player, read_entry
from games.privacy import erasure
from games.ratings.standings import sum_up

ROWS_SHOWN = 10
RENAMING = "Everyone sees the new name. They can't change it for 30 days."
MUTING = "They can play, but neither send messages nor change their name or avatar."
BANNING = (
    "Their running games are forfeited for good. Until the ban is lifted, they can only export "
    "and delete their data."
)


class NameForm(Confirmation):
    name = forms.CharField(label="New name", initial=DEFAULT_NAME)


class SanctionForm(RequestForm):
    shape = SanctionInput
    until = ask_time("Until", "If this is empty, it lasts until it is lifted.")
    reason = forms.CharField(required=False, help_text="The player can read this.")


class IdentityInline(ReadOnly, TabularInline):
    model = Identity
    fields = readonly_fields = ("issuer", "created_at")


class RefreshTokenInline(ReadOnly, TabularInline):
    model = RefreshToken
    fields = readonly_fields = ("created_at", "expires_at")


def _is_not_erased(player: Player) -> bool:
    return player.external_id is not None


@admin.register(Player)
class PlayerAdmin(ReadOnly, OperatorAdmin):
    list_display = ("__str__", "name", "app", "is_guest", "banned_at", "created_at")
    fields = (
        "external_id", "name", "app", "is_guest", "created_at", "current_sanctions",
        "renamed_until", "restricted", "on_vacation_until", "rating", "games", "disqualified_from",
        "reports", "history",
    )  # fmt: skip
    list_filter = ("is_guest", ("banned_at", admin.EmptyFieldListFilter))
    list_select_related = ("app",)
    search_fields = ("external_id", "name")
    search_help_text = "Part of an id or a name."
    inlines = (IdentityInline, RefreshTokenInline)
    actions = ("rename", "mute", "unmute", "ban", "unban", "void_games", "erase")

    def describe(self, player: Player) -> str:
        return f"The player {name_player(player)} of the app {player.app}"

    def current_sanctions(self, player: Player) -> str:
        return tabulate_sanctions(player)

    @admin.display(boolean=True, description="restricted as a child")
    def restricted(self, player: Player) -> bool:
        return player.is_restricted

    def on_vacation_until(self, player: Player) -> str:
        return tell_time(player.away_until) if player.away_until else "-"

    def rating(self, player: Player) -> str:
        stats = sum_up(player)
        played = f"Games finished: {stats.games}, won: {stats.wins}."
        if stats.rating is None:
            return f"Unrated. {played}"
        history = link_to_list(RatingChange, "Its history", player=player.pk)
        rank = f"rank {stats.rating.rank}" if stats.rating.rank else "unranked"
        return format_html("{}, {}. {} {}", stats.rating.rating, rank, played, history)

    def games(self, player: Player) -> str:
        newest = with_seats(Game.objects.filter(seats__player=player)).order_by("-pk")[:ROWS_SHOWN]
        rows = (
            (
                link_to(g, shorten_id(g.public_id)),
                g.created_at,
                ", ".join(name_seats(g, with_ids=False)),
                _tell(g, player),
            )
            for g in newest
        )
        table = tabulate(("Game", "Begun", "Players", "Outcome"), rows)
        return format_html(
            "{}<p>{}</p>", table, link_to_list(Game, "Find their games", player=player.pk)
        )

    def reports(self, player: Player) -> str:
        return tabulate_reports(player, Report.objects.all())

    @admin.display(description="what operators did")
    def history(self, player: Player) -> str:
        return tabulate_history(player)

    def disqualified_from(self, player: Player) -> str:
        kinds: dict[str, Any] = {
            "ladder": player.ladder_standings,
            "tournament": player.entries,
            "challenge": player.attempts,
        }
        return list_lines(
            format_html("The {} {}", kind, link_to(getattr(entry, kind)))
            for kind, entries in kinds.items()
            for entry in entries.filter(disqualified=True).select_related(kind)
        )

    @operation("Rename", RENAMING, form=NameForm, suits=_is_not_erased)
    def rename(self, player: Player, name: str) -> str:
        skip_if(name == player.name, "That is their name already.")
        sanctions.rename(player, name)
        return tell_name(player)

    @operation(
        "Mute",
        MUTING,
        form=SanctionForm,
        suits=lambda player: player.is_active and not player.muted_at,
    )
    def mute(self, player: Player, request: SanctionInput) -> Done:
        skip_if(player.muted_at, "They are muted already.")
        sanctions.mute(player, request)
        end = tell_end(request.until)
        return Done(f"The mute lasts {end}.", [(player, f"Mute, {end}")])

    @operation(
        "Unmute",
        "They can send messages and change their name and avatar again.",
        suits=lambda player: player.muted_at,
    )
    def unmute(self, player: Player) -> None:
        skip_if(not player.muted_at, "They are not muted.")
        sanctions.unmute(player)

    @operation("Ban", BANNING, form=SanctionForm, suits=lambda player: player.is_active)
    def ban(self, player: Player, request: SanctionInput) -> Done:
        skip_if(not player.is_active, "They are banned or erased already.")
        bans.ban(player, request, Actor.OPERATOR)
        end = tell_end(request.until)
        return Done(f"The ban lasts {end}.", [(player, f"Ban, {end}")])

    @operation(
        "Void their rated games",
        "Their opponents get back what they lost, and their own gains go. There is no way back.",
    )
    def void_games(self, player: Player) -> str:
        voiding.void_games(player)
        return "The ratings change within moments."

    @operation(
        "Lift the ban",
        "They can play again. Forfeited games stay as they are.",
        suits=lambda player: player.banned_at,
    )
    def unban(self, player: Player) -> None:
        skip_if(not player.banned_at, "They are not banned.")
        bans.unban(player)

    @operation(
        "Erase",
        "Their running games are forfeited, and their id and name are gone. There is no way back.",
        suits=_is_not_erased,
    )
    def erase(self, player: Player) -> None:
        skip_if(player.external_id is None, "They are erased already.")
        erasure.erase(player, Actor.OPERATOR)


@admin.register(Token)
class TokenAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = ("player", "name", "scope", "created_at", "expires_at")
    list_select_related = ("player",)


@admin.register(RatingChange)
class RatingChangeAdmin(ReadOnly, OperatorAdmin):
    list_display = (
        "created_at", "player", "player__app", "rating", "change", "self_entered", "voided",
        "game_uuid",
    )  # fmt: skip
    fields = tuple(name for name in list_display if "__" not in name)
    list_select_related = ("player__app",)
    search_fields = ("player__external_id__exact",)
    search_help_text = "The id of the player, in full."
    list_filter = (PlayerFilter,)
    sortable_by = ()


def tell_name(player: Player) -> str:
    """After a renaming, which tidies what was typed."""
    player.refresh_from_db(fields=["name"])
    return f"Their name is now “{player.name}”."


def tabulate_sanctions(player: Player) -> str:
    terms = (
        ("Ban", player.banned_at, player.banned_until or "it is lifted", player.ban_reason),
        ("Mute", player.muted_at, player.muted_until or "it is lifted", player.mute_reason),
    )
    return tabulate(("Kind", "Since", "Until", "Reason"), (row for row in terms if row[1]))


def tabulate_history(player: Player) -> str:
    """What operators did to them or about a report of them. The app's own tools leave no entry."""
    reports = [str(pk) for pk in player.reports.order_by("-pk").values_list("pk", flat=True)[:500]]
    done = LogEntry.objects.filter(
        Q(content_type__model="player", object_id=str(player.pk))
        | Q(content_type__model="report", object_id__in=reports)
    )
    newest = done.select_related("user").order_by("-pk")[:ROWS_SHOWN]
    return tabulate(
        ("When", "What", "Who"), ((e.action_time, read_entry(e), e.user) for e in newest)
    )


def tabulate_reports(player: Player, reports: QuerySet[Report]) -> str:
    """The newest of these reports that are of the player or by them."""
    newest = reports.filter(Q(player=player) | Q(reporter=player)).order_by("-pk")
    rows = (
        (link_to(r, r.reason), r.created_at, r.player, r.reporter, r.quote, r.status)
        for r in newest.select_related("player", "reporter")[:ROWS_SHOWN]
    )
    return tabulate(("Reason", "When", "Of", "By", "Quote", "Status"), rows)


def _tell(game: Game, player: Player) -> str:
    if not game.result:
        return game.status
    seat = next(seat for seat in game.seats.all() if seat.player_id == player.pk)
    score = game.result["seats"][seat.number]
    change = "" if seat.rating_change is None else f", rating {seat.rating_change:+}"
    return f"rank {score['rank']}, {score['gold']} gold{change}"
