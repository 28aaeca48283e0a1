from datetime import datetime

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from engine.names import EntryType
from games.admin.base import OperatorAdmin, ReadOnly, link_to, link_to_player, shorten_id, tabulate
from games.admin.game_facts import tell_clock, tell_counted
from games.admin.operations import Done, operation, skip_if
from games.admin.players import (
    BANNING,
    MUTING,
    RENAMING,
    NameForm,
    SanctionForm,
    tabulate_history,
    tabulate_reports,
    tabulate_sanctions,
    tell_name,
)
from games.admin.seats import name_seats, with_seats
from games.admin.wording import tell_end
from games.common.enums import Actor, ReportStatus
from games.models import Block, Game, Message, Report
from games.moderation import sanctions
from games.moderation.shapes import SanctionInput, Verdict
from games.operations.history import name_player

MESSAGES_SHOWN = 30


def _is_open(report: Report) -> bool:
    return report.status == ReportStatus.OPEN


@admin.register(Report)
class ReportAdmin(ReadOnly, OperatorAdmin):
    list_display = ("created_at", "app", "accused", "reason", "quote", "accuser", "status")
    list_filter = ("status", "reason")
    list_select_related = ("app", "player", "reporter")
    search_fields = ("player__external_id__exact", "reporter__external_id__exact")
    search_help_text = "The id of the reported player or of the reporter, in full."
    sortable_by = ()
    fields = (
        "status", "app", "accused", "player_name", "current_sanctions", "reason", "quote",
        "comment", "accuser", "game", "time_outs", "their_messages", "conversation",
        "other_reports", "reporters_reports", "history", "created_at", "closed_at",
    )  # fmt: skip
    actions = ("dismiss", "rename", "mute", "ban", "reopen")
    change_form_template = "admin/games/report/judging.html"

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        """The open ones are a queue, in which the oldest comes first."""
        return ("pk",) if request.GET.get("status__exact") == ReportStatus.OPEN else ("-pk",)

    def describe(self, report: Report) -> str:
        player = name_player(report.player)
        return f"The report of {player} for {report.reason}, in the app {report.app}"

    @admin.display(description="player")
    def accused(self, report: Report) -> str:
        return link_to_player(report.player)

    @admin.display(description="reporter")
    def accuser(self, report: Report) -> str:
        return link_to_player(report.reporter)

    def current_sanctions(self, report: Report) -> str:
        return tabulate_sanctions(report.player)

    def game(self, report: Report) -> str:
        """Describe the game here, since a moderator can't open the game's own page."""
        game = _find_game(report)
        if not game:
            return "deleted" if report.game_uuid else "-"
        scores = game.result["seats"] if game.result else [{}] * len(game.seats.all())
        rows = (
            (seat.number, name, score.get("rank"), score.get("gold"), seat.rating_change)
            for seat, name, score in zip(game.seats.all(), name_seats(game), scores, strict=True)
        )
        clock = tell_clock(game.turn_seconds, game.bank_seconds)
        facts = f"{game.status}, {'rated' if game.rated else 'unrated'}, {clock}"
        return format_html(
            "{}: {}.<br>Did it change ratings? {}{}",
            link_to(game, shorten_id(game.public_id)),
            facts,
            tell_counted(game),
            tabulate(("Seat", "Who", "Rank", "Gold", "Rating change"), rows),
        )

    @admin.display(description="time-outs")
    def time_outs(self, report: Report) -> str:
        game = _find_game(report)
        if not game:
            return "-"
        names, late = name_seats(game), game.log.filter(type=EntryType.TIMED_OUT)
        rows = ((entry.at, names[entry.seat or 0]) for entry in late.order_by("version"))
        return tabulate(("When", "Who"), rows)

    def their_messages(self, report: Report) -> str:
        lines = ((text,) for text in report.earlier_messages)
        return format_html_join("", "<bdi>{}</bdi><br>", lines) or "-"

    @admin.display(description="the chat up to the report")
    def conversation(self, report: Report) -> str:
        if report.game_uuid is None:
            return "-"
        said = Message.objects.filter(
            game__public_id=report.game_uuid, created_at__lte=report.created_at
        )
        newest = list(said.select_related("author").order_by("-pk")[:MESSAGES_SHOWN])
        lines = (
            (name_player(row.author), row.text or f"({row.phrase})") for row in reversed(newest)
        )
        return format_html_join("", "<b><bdi>{}</bdi></b>: <bdi>{}</bdi><br>", lines) or "-"

    @admin.display(description="other reports of and by the player")
    def other_reports(self, report: Report) -> str:
        return tabulate_reports(report.player, Report.objects.exclude(pk=report.pk))

    @admin.display(description="other reports of and by the reporter")
    def reporters_reports(self, report: Report) -> str:
        return tabulate_reports(report.reporter, Report.objects.exclude(pk=report.pk))

    @admin.display(description="what operators did about the player")
    def history(self, report: Report) -> str:
        return tabulate_history(report.player)

    @operation(
        "Dismiss", "The report is closed, and nothing happens to the player.", suits=_is_open
    )
    def dismiss(self, report: Report) -> None:
        _decide(report, ReportStatus.DISMISSED)

    @operation("Rename the player", RENAMING, form=NameForm, suits=_is_open)
    def rename(self, report: Report, name: str) -> str:
        _decide(report, ReportStatus.RENAMED, name=name)
        return tell_name(report.player)

    @operation("Mute the player", MUTING, form=SanctionForm, suits=_is_open)
    def mute(self, report: Report, request: SanctionInput) -> Done:
        player = report.player
        stays = player.is_muted_beyond(request.until)
        _decide(report, ReportStatus.MUTED, **dict(request))
        return _tell_sanction(report, "mute", player.muted_until if stays else request.until, stays)

    @operation("Ban the player", BANNING, form=SanctionForm, suits=_is_open)
    def ban(self, report: Report, request: SanctionInput) -> Done:
        player = report.player
        stays = player.is_banned_beyond(request.until)
        _decide(report, ReportStatus.BANNED, **dict(request))
        return _tell_sanction(report, "ban", player.banned_until if stays else request.until, stays)

    @operation(
        "Reopen",
        "The report goes back into the queue. A new name, a mute or a ban stays as it is.",
        suits=lambda report: not _is_open(report),
    )
    def reopen(self, report: Report) -> str | None:
        skip_if(_is_open(report), "This report is open already.")
        sanctions.decide(report, Verdict(status=ReportStatus.OPEN), Actor.OPERATOR)
        if report.player.banned_at or report.player.muted_at:
            return f"The player is still {'banned' if report.player.banned_at else 'muted'}."
        return None


def _tell_sanction(report: Report, kind: str, until: datetime | None, stays: bool) -> Done:
    """Give the end that holds, since a verdict never shortens a sanction that is running."""
    end = tell_end(until)
    message, line = f"The {kind} lasts {end}.", f"{kind.capitalize()} the player, {end}"
    if stays:
        message = f"The report is closed. The player already has a {kind} {end}, which stays."
        line += f" (an earlier {kind}, which stays)"
    return Done(message, [(report, line)])


def _find_game(report: Report) -> Game | None:
    if report.game_uuid is None:
        return None
    return with_seats(Game.objects.filter(public_id=report.game_uuid)).first()


def _decide(report: Report, status: ReportStatus, **terms: object) -> None:
    skip_if(not _is_open(report), "This report is closed already.")
    sanctions.decide(report, Verdict.read({"status": status, **terms}), Actor.OPERATOR)


@admin.register(Message)
class MessageAdmin(ReadOnly, OperatorAdmin):
    fields = ("created_at", "author", "phrase", "text", "game")
    list_display = (*fields, "author__app")
    list_select_related = ("author__app", "game")
    search_fields = ("author__external_id__exact",)
    search_help_text = "The id of the author, in full."
    sortable_by = ()


@admin.register(Block)
class BlockAdmin(ReadOnly, OperatorAdmin):
    fields = ("created_at", "blocker", "blocked")
    list_display = (*fields, "blocker__app")
    list_select_related = ("blocker__app", "blocked")
    search_fields = ("blocker__external_id__exact", "blocked__external_id__exact")
    search_help_text = "The id of either player, in full."
    sortable_by = ()
