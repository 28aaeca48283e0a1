from django.contrib import admin
from django.utils.html import format_html_join

from games.admin.base import (
    OperatorAdmin,
    ReadOnly,
    link_to,
)
from games.admin.operations import operation
from games.admin.players import BANNING, MUTING, RENAMING, NameForm
from games.admin.seats import name_player
from games.common.enums import ReportStatus
from games.models import Block, Game, Message, Report
from games.moderation import bans, reports, sanctions

MESSAGES_SHOWN = 30


def _is_open(report: Report) -> bool:
    return report.status == ReportStatus.OPEN


@admin.register(Report)
class ReportAdmin(ReadOnly, OperatorAdmin):
    list_display = ("created_at", "app", "player", "reason", "quote", "reporter", "status")
    list_filter = ("status", "reason")
    list_select_related = ("app", "player", "reporter")
    search_fields = ("player__external_id__exact", "reporter__external_id__exact")
    search_help_text = "The id of the reported player or of the reporter, in full."
    sortable_by = ()
    fields = (
        "status", "app", "player", "player_name", "reason", "quote", "comment", "reporter", "game",
        "their_messages", "conversation", "other_reports", "created_at", "closed_at",
    )  # fmt: skip
    actions = ("dismiss", "rename", "mute", "ban")

    def describe(self, report: Report) -> str:
        player = name_player(report.player)
        return f"The report of {player} for {report.reason}, in the app {report.app}"

    def game(self, report: Report) -> str:
        game = report.game_uuid and Game.objects.filter(public_id=report.game_uuid).first()
        if not game:
            return "deleted" if report.game_uuid else "-"
        return link_to(game)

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
        lines = ((row.author, row.text or f"({row.phrase})") for row in reversed(newest))
        return format_html_join("", "<b>{}</b>: <bdi>{}</bdi><br>", lines) or "-"

    def other_reports(self, report: Report) -> str:
        others = report.player.reports.exclude(pk=report.pk).count()
        return link_to(report.player, f"{others} of this player")

    @operation(
        "Dismiss", "The report is closed, and nothing happens to the player.", suits=_is_open
    )
    def dismiss(self, report: Report) -> None:
        with reports.settle(report, ReportStatus.DISMISSED):
            pass

    @operation("Rename the player", RENAMING, form=NameForm, suits=_is_open)
    def rename(self, report: Report, name: str) -> None:
        with reports.settle(report, ReportStatus.RENAMED):
            sanctions.rename(report.player, name)

    @operation("Mute the player", MUTING, suits=_is_open)
    def mute(self, report: Report) -> None:
        with reports.settle(report, ReportStatus.MUTED):
            sanctions.set_muted(report.player, muted=True)

    @operation("Ban the player", BANNING, suits=_is_open)
    def ban(self, report: Report) -> None:
        with reports.settle(report, ReportStatus.BANNED):
            bans.ban(report.player)


@admin.register(Message)
class MessageAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = ("created_at", "author", "phrase", "text", "game")
    list_select_related = ("author", "game")
    search_fields = ("author__external_id__exact",)
    search_help_text = "The id of the author, in full."
    sortable_by = ()


@admin.register(Block)
class BlockAdmin(ReadOnly, OperatorAdmin):
    list_display = fields = ("created_at", "blocker", "blocked")
    list_select_related = ("blocker", "blocked")
    search_fields = ("blocker__external_id__exact", "blocked__external_id__exact")
    search_help_text = "The id of either player, in full."
    sortable_by = ()
