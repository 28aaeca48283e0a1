"""What an operator does to a player, short of a ban."""

from django.db import transaction
from django.utils import timezone

from games.accounts.callers import lock_player
from games.accounts.shapes import PlayerInput
from games.common.enums import ReportReason, ReportStatus
from games.common.errors import Code, Problem
from games.models import Player
from games.moderation import reports


@transaction.atomic
def rename(player: Player, name: str) -> None:
    """This also settles every report of their name."""
    player = lock_player(player)
    if player.external_id is None:
        raise Problem(Code.NOT_FOUND, "This player has been erased.")
    player.name = PlayerInput.read({"name": name}).name
    player.save(update_fields=["name"])
    reports.close(player.reports.filter(reason=ReportReason.NAME), ReportStatus.RENAMED)


@transaction.atomic
def set_muted(player: Player, *, muted: bool) -> None:
    """An erased player can be muted too, which takes effect if they come back."""
    player = lock_player(player)
    player.muted_at = (player.muted_at or timezone.now()) if muted else None
    player.save(update_fields=["muted_at"])
