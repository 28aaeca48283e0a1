"""Reporting a player, and closing the report."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts import access
from games.accounts.callers import Caller
from games.accounts.sight import Reader, present_player
from games.chat.messages import select_heard
from games.common.enums import EventType, Phrase, ReportReason, ReportStatus
from games.common.errors import Code, Problem
from games.common.limits import check_quota, check_rate
from games.common.paging import Slice, slice_by_pk
from games.common.shapes import Id
from games.events import outbox
from games.idempotency.running import create_once
from games.models import Game, Message, Player, Report
from games.moderation import shapes
from games.moderation.blocking import lock_pair
from games.play.access import find_game

MAX_OPEN_REPORTS = 50
MESSAGES_COPIED = 30
HOUR = timedelta(hours=1)


def create_report(caller: Caller, request: shapes.ReportInput) -> shapes.Report:
    """The very same complaint, while it is open, is one report."""

    def create() -> Report:
        own, other = lock_pair(caller, request.player, "report")
        game, message = _find_evidence(caller, other, request)
        facts = {
            "player": other,
            "reason": request.reason,
            "comment": request.comment or "",
            "game_uuid": game and game.public_id,
            "message_uuid": message and message.public_id,
        }
        still_open = own.reports_made.filter(status=ReportStatus.OPEN)
        if report := still_open.filter(**facts).first():
            return report
        check_rate(own.reports_made.all(), "reports", settings.KINGDOM_REPORTS_PER_HOUR, HOUR)
        check_quota(still_open, "open reports", MAX_OPEN_REPORTS)
        quote = message.text or message.phrase if message else ""
        newest = other.messages.filter(game=game).order_by("-pk")[:MESSAGES_COPIED] if game else ()
        earlier = [said.text or said.phrase for said in newest][::-1]
        report = own.reports_made.create(
            app=caller.app, player_name=other.name, quote=quote, earlier_messages=earlier, **facts
        )
        details = outbox.Details(player=other.pk, report=report.pk)
        outbox.publish(caller.app.pk, EventType.PLAYER_REPORTED, [], details)
        return report

    made = create_once(caller, Report, create, "create_report", request)
    return present_report(made, Reader.of(caller), with_status=False)


def list_reports(caller: Caller, query: shapes.ReportsQuery) -> Slice[shapes.Report]:
    rows = Report.objects.filter(app=caller.app).select_related("reporter", "player")
    if query.status:
        rows = rows.filter(status=query.status)
    reader = Reader.of(caller)
    return slice_by_pk(rows, query).map(lambda row: present_report(row, reader, with_status=True))


def close(reports: QuerySet[Report], outcome: ReportStatus) -> None:
    reports.filter(status=ReportStatus.OPEN).update(status=outcome, closed_at=timezone.now())
    drop_evidence(reports.filter(player__external_id=None))


def drop_evidence(reports: QuerySet[Report]) -> None:
    """Delete the evidence in an erased player's reports. An open report keeps its evidence."""
    reports.exclude(status=ReportStatus.OPEN).update(
        player_name="", quote="", earlier_messages=[], comment=""
    )


def present_report(row: Report, reader: Reader, *, with_status: bool) -> shapes.Report:
    shows_quote = reader.sees_words_of(row.player) or row.quote in list(Phrase)
    return shapes.Report(
        id=Id(str(row.public_id)),
        created_at=row.created_at,
        reporter=present_player(row.reporter, to=reader),
        player=present_player(row.player, to=reader),
        reason=ReportReason(row.reason),
        game=Id(str(row.game_uuid)) if row.game_uuid else None,
        message=Id(str(row.message_uuid)) if row.message_uuid else None,
        quote=row.quote if row.quote and shows_quote else None,
        comment=row.comment or None,
        status=ReportStatus(row.status) if with_status else None,
    )


def _find_evidence(
    caller: Caller, accused: Player, request: shapes.ReportInput
) -> tuple[Game | None, Message | None]:
    """Find the game and the message that a report names. The reporter must be able to see both."""
    game = find_game(caller, request.game)[0] if request.game else None
    if request.message is None:
        return game, None
    message = accused.messages.filter(public_id=access.read_id(request.message, "message")).first()
    seats = list(message.game.seats.filter(player=caller.player)) if message else []
    if not (message and seats and select_heard(caller, message.game, seats).contains(message)):
        raise access.not_found("message of that player")
    if game not in (None, message.game):
        raise Problem(Code.INVALID_REQUEST, "This message is of another game.", pointer="/message")
    return message.game, message
