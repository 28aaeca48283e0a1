"""What operators did. An entry names a player by their key, since erasure removes their name."""

import re

from django.contrib.admin.models import LogEntry

from games.models import Player

_DISQUALIFY = "Disqualify player "


def name_player(player: Player, *, with_id: bool = True) -> str:
    if player.external_id is None:
        return "an erased player"
    return f"{player.name} ({player.external_id})" if with_id else player.name


def write_disqualification(player: Player) -> str:
    return f"{_DISQUALIFY}{player.pk}"


def read_entry(entry: LogEntry) -> str:
    """What was done, with a player named as they are called today."""
    text = entry.get_change_message() or "Deleted."
    if key := re.fullmatch(rf"{_DISQUALIFY}(\d+)", text):
        player = Player.objects.filter(pk=int(key[1])).first() or Player()
        return f"Disqualify {name_player(player)}"
    return text
