"""Banning a player, and lifting the ban."""

from django.db import transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts.callers import Caller, find_player, lock_player
from games.common.enums import Actor, EventType, ReportStatus
from games.events import outbox
from games.models import Player
from games.models.tournaments import Ranking
from games.moderation import reports
from games.moderation.withdrawal import withdraw
from games.ratings.ranks import relist_player
from games.tournaments.standings import note_change


def ban_player(caller: Caller, player_id: str) -> None:
    ban(find_player(caller.app, player_id), Actor.APP)


def unban_player(caller: Caller, player_id: str) -> None:
    unban(find_player(caller.app, player_id))


@transaction.atomic
def ban(player: Player, by: Actor = Actor.OPERATOR) -> None:
    """Their sessions stay, so that they can still export and delete their data."""
    before = withdraw(player, by, banned_at=Coalesce("banned_at", timezone.now()))
    reports.close(player.reports.all(), ReportStatus.BANNED)
    if not before.banned_at:
        outbox.publish_about_player(EventType.PLAYER_BANNED, before)


@transaction.atomic
def unban(player: Player) -> None:
    player = lock_player(player)
    if player.banned_at:
        Player.objects.filter(pk=player.pk).update(banned_at=None)
        relist_player(player)
        note_change(Ranking.objects.filter(tournament__in=player.entries.values("tournament")))
        outbox.publish_about_player(EventType.PLAYER_UNBANNED, player)
