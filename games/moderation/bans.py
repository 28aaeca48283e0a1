"""Banning a player, and lifting the ban."""

from django.db import transaction
from django.db.models import Case, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts.callers import lock_player
from games.common.enums import Actor, EventType, ReportStatus
from games.events import outbox
from games.models import Player
from games.moderation import reports
from games.moderation.shapes import SanctionInput
from games.moderation.withdrawal import withdraw
from games.ratings.ranks import relist_player
from games.tournaments.standings import note_change


@transaction.atomic
def ban(player: Player, terms: SanctionInput, by: Actor) -> None:
    """Their sessions stay, so that they can still export and delete their data."""
    before = withdraw(
        player,
        by,
        banned_at=Coalesce("banned_at", timezone.now()),
        banned_until=terms.until,
        ban_reason=keep_reason(terms),
    )
    reports.close(player.reports.all(), ReportStatus.BANNED)
    if not before.banned_at:
        outbox.publish_about_player(EventType.PLAYER_BANNED, before)


def keep_reason(terms: SanctionInput) -> Case:
    """The reason may describe the player, so it is not stored on one who has been erased."""
    return Case(When(external_id=None, then=Value("")), default=Value(terms.reason or ""))


@transaction.atomic
def unban(player: Player) -> None:
    player = lock_player(player)
    if player.banned_at:
        Player.objects.filter(pk=player.pk).update(banned_at=None, banned_until=None, ban_reason="")
        relist_player(player)
        note_change(player.entries.values_list("tournament", flat=True))
        outbox.publish_about_player(EventType.PLAYER_UNBANNED, player)
