"""Making, lifting and listing blocks."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet

from games.accounts import access
from games.accounts.callers import Caller, find_player, lock_players, require_active
from games.accounts.shapes.players import PlayerPath
from games.accounts.sight import Reader, present_player
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.models import Block, Friendship, Player
from games.moderation.shapes import BlockedPlayer
from games.tables.leaving import decline_invitations


def block(caller: Caller, player_id: str) -> None:
    """Blocking again changes nothing. Games that have started go on."""
    with transaction.atomic():
        own, other = lock_pair(caller, player_id, "block")
        check_quota(
            select_blocks(own).exclude(blocked=other), "blocks", settings.KINGDOM_MAX_BLOCKS
        )
        own.blocks.get_or_create(blocked=other)
        Friendship.between(own, other).delete()
    # Games are locked before players, so this can't be in the same transaction.
    decline_invitations(Q(player=own, game__creator=other) | Q(player=other, game__creator=own))


def unblock(caller: Caller, player_id: str) -> None:
    blocks = caller.me.blocks
    blocks.filter(blocked__external_id=PlayerPath.read({"id": player_id}).id).delete()


def list_blocks(caller: Caller, query: PageQuery) -> Slice[BlockedPlayer]:
    if caller.player is None:
        raise Problem(Code.FORBIDDEN, "Only a player has blocks; send X-Player.")
    reader = Reader.of(caller)
    return slice_by_pk(select_blocks(caller.player), query).map(
        lambda row: present_block(row, reader)
    )


def select_blocks(player: Player) -> QuerySet[Block]:
    """A block of an erased player is kept in case they come back, and is not shown meanwhile."""
    return player.blocks.exclude(blocked__external_id=None).select_related("blocked")


def present_block(row: Block, reader: Reader) -> BlockedPlayer:
    return BlockedPlayer(**dict(present_player(row.blocked, to=reader)), blocked_at=row.created_at)


def lock_pair(caller: Caller, player_id: str, verb: str) -> tuple[Player, Player]:
    """The caller and another player, who may be banned but not erased."""
    own, other = lock_players(caller.me, find_player(caller.app, player_id))
    require_active(own)
    if other.external_id is None:
        raise access.not_found("player")
    if own == other:
        raise Problem(Code.INVALID_REQUEST, f"You can't {verb} yourself.", pointer="/player")
    return own, other
