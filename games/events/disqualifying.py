"""Telling of a disqualification. The app may have rewards to take back."""

from games.common.enums import EventType
from games.events.outbox import Details, publish
from games.models import Player


def publish_disqualification(player: Player, player_id: str, contest: Details) -> None:
    """An erased player is named by the id that they were disqualified under."""
    if player.external_id:
        told, who = [player.pk], Details(player=player.pk)
    else:
        told, who = [], Details(player_id=player_id)
    publish(player.app_id, EventType.PLAYER_DISQUALIFIED, told, contest | who)
