"""Renaming and muting a player, acting on a report, and ending a sanction when its time is up."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts import access
from games.accounts.callers import Caller, lock_player
from games.accounts.identities import DEFAULT_NAME
from games.accounts.profiles import RENAMED_FOR
from games.accounts.shapes.players import PlayerInput
from games.accounts.sight import Reader
from games.common.enums import Actor, ReportReason, ReportStatus
from games.common.errors import Code, Problem
from games.models import Player, Report
from games.moderation import bans, reports, shapes
from games.moderation.shapes import SanctionInput, Verdict
from games.runtime.jobs import due_job


@transaction.atomic
def rename(player: Player, name: str) -> None:
    """They can't change this name for a while. This also settles every report of their name."""
    player = lock_player(player)
    if player.external_id is None:
        raise Problem(Code.NOT_FOUND, "This player has been erased.")
    player.name = PlayerInput.read({"name": name}).name
    player.renamed_until = timezone.now() + RENAMED_FOR
    player.save(update_fields=["name", "renamed_until"])
    reports.close(player.reports.filter(reason=ReportReason.NAME), ReportStatus.RENAMED)


@transaction.atomic
def mute(player: Player, terms: SanctionInput) -> None:
    """An erased player can be muted too, which takes effect if they come back."""
    Player.objects.filter(pk=player.pk).update(
        muted_at=Coalesce("muted_at", timezone.now()),
        muted_until=terms.until,
        mute_reason=bans.keep_reason(terms),
    )


def unmute(player: Player) -> None:
    Player.objects.filter(pk=player.pk).update(muted_at=None, muted_until=None, mute_reason="")


def change_report(caller: Caller, report_id: str, verdict: Verdict) -> shapes.Report:
    report = access.find_own(caller, Report.objects.all(), report_id)
    decide(report, verdict, Actor.APP)
    return reports.present_report(
        Report.objects.get(pk=report.pk), Reader.of(caller), with_status=True
    )


@transaction.atomic
def decide(report: Report, verdict: Verdict, by: Actor) -> None:
    """Do what the report's new status says. Giving it the status that it has changes nothing."""
    row = Report.objects.filter(pk=report.pk)
    if (status := row.get().status) == verdict.status:
        return
    if verdict.status is ReportStatus.OPEN:
        row.update(status=ReportStatus.OPEN, closed_at=None)
        return
    if status != ReportStatus.OPEN:
        detail = f"This report is closed already, as {status}."
        raise Problem(Code.REPORT_CLOSED, detail)
    player = Player.objects.get(pk=report.player_id)
    # A verdict on one more report must not cut short a sanction that the player already has.
    if verdict.status is ReportStatus.RENAMED:
        rename(player, verdict.name or DEFAULT_NAME)
    elif verdict.status is ReportStatus.MUTED and not player.is_muted_beyond(verdict.until):
        mute(player, verdict)
    elif verdict.status is ReportStatus.BANNED and not player.is_banned_beyond(verdict.until):
        bans.ban(player, verdict, by)
    reports.close(row, verdict.status)


def select_expired() -> QuerySet[Player]:
    now = timezone.now()
    return Player.objects.filter(Q(banned_until__lte=now) | Q(muted_until__lte=now))


@due_job(calls=lambda: select_expired().values_list("pk"))
@transaction.atomic
def lift_expired(player_pk: int) -> None:
    player, now = lock_player(Player(pk=player_pk)), timezone.now()
    if player.muted_until and player.muted_until <= now:
        unmute(player)
    if player.banned_until and player.banned_until <= now:
        bans.unban(player)
