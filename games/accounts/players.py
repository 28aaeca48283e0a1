"""An app's players."""

from dataclasses import replace

from django.db import transaction

from games.accounts import shapes
from games.accounts.apps import present_app
from games.accounts.callers import Caller, find_player, lock_player, require_active
from games.common.errors import Code, Problem
from games.common.paging import Slice, slice_by_pk
from games.common.shapes import Id
from games.models import Player


def put_player(
    caller: Caller, player_id: str, details: shapes.PlayerInput
) -> tuple[shapes.PlayerDetails, bool]:
    """Create or replace a player, and say whether it is new."""
    external_id, fields = shapes.PlayerPath.read({"id": player_id}).id, dict(details)
    player, is_new = caller.app.players.update_or_create(defaults=fields, external_id=external_id)
    return present_player_details(player, in_full=True), is_new


@transaction.atomic
def change_player(
    caller: Caller, player_id: str, changes: shapes.PlayerChanges
) -> shapes.PlayerDetails:
    player = find_player(caller.app, player_id, lock=True)
    player.name = changes.name or player.name
    player.is_guest = player.is_guest and changes.guest is None
    player.save(update_fields=["name", "is_guest"])
    return present_player_details(player, in_full=True)


@transaction.atomic
def change_me(caller: Caller, changes: shapes.ProfileChanges) -> shapes.Me:
    player = lock_player(caller.me)
    require_active(player)
    if changes.name not in (None, player.name):
        # Others read a name as they do a message.
        require_voice(player)
        player.name = changes.name or ""
        player.save(update_fields=["name"])
    return get_me(replace(caller, player=player))


def require_voice(player: Player) -> None:
    if player.muted_at:
        raise Problem(Code.MUTED, "An operator has muted you, so you can't write for others.")


def get_me(caller: Caller) -> shapes.Me:
    player, app = dict(present_player(caller.player)), present_app(caller.app)
    return shapes.Me(**player, app=app, scope=caller.scope, guest=caller.is_guest)


def list_players(caller: Caller, query: shapes.PlayersQuery) -> Slice[shapes.PlayerDetails]:
    players = caller.app.players.exclude(external_id=None)
    if query.banned is not None:
        players = players.filter(banned_at__isnull=not query.banned)
    return slice_by_pk(players, query).map(lambda row: present_player_details(row, in_full=True))


def get_player(caller: Caller, player_id: str) -> shapes.PlayerDetails:
    return present_player_details(find_player(caller.app, player_id), in_full=caller.is_app)


def present_player(row: Player | None) -> shapes.Player:
    if row is None or row.external_id is None:
        return shapes.Player(id=None, name=None)
    return shapes.Player(id=Id(row.external_id), name=row.name)


def present_player_details(row: Player, *, in_full: bool) -> shapes.PlayerDetails:
    """Only the app key, and a player's own export, show a player in full."""
    facts = {"birth_date": row.birth_date, "guest": row.is_guest, "banned": bool(row.banned_at)}
    shown = facts if in_full else dict.fromkeys(facts)
    return shapes.PlayerDetails.model_validate(dict(present_player(row)) | shown)
