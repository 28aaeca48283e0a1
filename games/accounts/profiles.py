"""When a player may change what other players read of them."""

from datetime import timedelta

from games.accounts.callers import explain_sanction
from games.common.errors import Code, Problem
from games.models import Player
from games.runtime.rates import DAY, charge_player

CHANGES_A_DAY = 5
# How long a name that a moderator gave stays.
RENAMED_FOR = timedelta(days=30)


def require_voice(player: Player) -> None:
    if player.muted_at:
        what = "You are muted, so you can't write for others"
        raise explain_sanction(Code.MUTED, what, player.muted_until, player.mute_reason)


def admit_change(before: Player, after: Player) -> None:
    """Count a player's own change of name or avatar, or refuse it. Either can carry a message."""
    changed = [name for name in ("name", "avatar") if getattr(before, name) != getattr(after, name)]
    if not changed:
        return
    if before.is_restricted:
        detail = "Only the app may change your name or your avatar."
        raise Problem(Code.FORBIDDEN, detail, pointer=f"/{changed[0]}")
    require_voice(before)
    if "name" in changed and before.is_name_held:
        what = "A moderator has renamed you, and that name stays"
        raise explain_sanction(Code.FORBIDDEN, what, before.renamed_until, "")
    charge_player(before, "profile_changes", CHANGES_A_DAY, DAY)
