"""The requests that can make a player restricted. Each then declines strangers' invitations.

Games are locked before players, so that can't be in the transaction that changes the player. It is
done after every such request, so sending one again finishes what a failure has interrupted.
"""

from django.db.models import Q

from games.accounts import identities, players
from games.accounts.callers import Caller
from games.accounts.shapes.players import Me, PlayerChanges, PlayerDetails, PlayerInput
from games.accounts.shapes.sessions import IdentityInput
from games.models import Friendship
from games.runtime import announcements
from games.runtime.announcements import Topic
from games.tables.leaving import decline_invitations


def put_player(caller: Caller, player_id: str, details: PlayerInput) -> tuple[PlayerDetails, bool]:
    player, is_new = players.put_player(caller, player_id, details)
    _shield(caller, player)
    return player, is_new


def change_player(caller: Caller, player_id: str, changes: PlayerChanges) -> PlayerDetails:
    player = players.change_player(caller, player_id, changes)
    _shield(caller, player)
    return player


def link_identity(caller: Caller, request: IdentityInput) -> Me:
    """An account that belonged to a restricted player brings the restriction with it."""
    me = identities.link_identity(caller, request)
    _shield(caller, me)
    return me


def _shield(caller: Caller, shown: PlayerDetails | Me) -> None:
    if shown.restricted and (player := caller.app.players.filter(external_id=shown.id).first()):
        # Their open streams must stop showing strangers' names.
        announcements.announce(Topic("player", player.pk))
        decline_invitations(Q(player=player) & ~Q(game__creator__in=Friendship.list_circle(player)))
