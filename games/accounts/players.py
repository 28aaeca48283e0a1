"""An app's players."""

from copy import copy
from dataclasses import replace
from datetime import datetime

from django.db import transaction

from games.accounts import erased_ids, sightings
from games.accounts.apps import present_app
from games.accounts.blocked_words import refuse_blocked_words
from games.accounts.callers import (
    Caller,
    find_player,
    lock_player,
    require_active,
)
from games.accounts.profiles import admit_change
from games.accounts.restriction import withdraw_friend_requests
from games.accounts.shapes import players as shapes
from games.accounts.sight import Reader, find_shown_player, present_player
from games.accounts.vapid import write_public_key
from games.common.codes import make_code
from games.common.paging import Slice, slice_by_pk
from games.insights.players import count_new_player
from games.models import App, Player

# With 50 bits, even an app of a million players has one code in a thousand million.
FRIEND_CODE_LENGTH = 10


@transaction.atomic
def put_player(
    caller: Caller, player_id: str, details: shapes.PlayerInput
) -> tuple[shapes.PlayerDetails, bool]:
    """Create or replace a player, and say whether it is new."""
    players, external_id = caller.app.players, shapes.PlayerPath.read({"id": player_id}).id
    stored = players.select_for_update(no_key=True).filter(external_id=external_id).first()
    # A backend that sends its user's name at each sign-in must undo neither a moderator's verdict
    # nor a child's protection.
    name = stored.name if stored and stored.is_name_held else details.name
    if not (stored and stored.name == name):
        refuse_blocked_words(caller.app, name, "/name")
    fields: dict[str, object] = {"name": name}
    if details.birth_date or not (stored and stored.is_child):
        fields["birth_date"] = details.birth_date
    if details.restricted is not None:
        fields["restricted_by_app"] = details.restricted
    player, is_new = players.update_or_create(defaults=fields, external_id=external_id)
    if is_new:
        count_new_player(player)
        is_age_known = bool(details.birth_date) or details.restricted is not None
        erased_ids.recognise(player, is_age_known=is_age_known)
    if stored and player.is_restricted and not stored.is_restricted:
        withdraw_friend_requests(player)
    return present_player_details(player, to=Reader.of(caller)), is_new


@transaction.atomic
def change_player(
    caller: Caller, player_id: str, changes: shapes.PlayerChanges
) -> shapes.PlayerDetails:
    before = find_player(caller.app, player_id, lock=True)
    player = _apply(caller.app, before, changes)
    player.save()
    if player.is_restricted and not before.is_restricted:
        withdraw_friend_requests(player)
    return present_player_details(player, to=Reader.of(caller))


@transaction.atomic
def change_me(caller: Caller, changes: shapes.ProfileChanges) -> shapes.Me:
    require_active(before := lock_player(caller.me))
    player = _apply(caller.app, before, changes)
    admit_change(before, player)
    player.save()
    return get_me(replace(caller, player=player))


@transaction.atomic
def replace_friend_code(caller: Caller) -> shapes.Me:
    require_active(player := lock_player(caller.me))
    player.friend_code = make_code(FRIEND_CODE_LENGTH)
    player.save(update_fields=["friend_code"])
    return get_me(replace(caller, player=player))


def _apply(app: App, before: Player, changes: shapes.ProfileChanges) -> Player:
    """A changed copy of the player, which is not stored yet."""
    player = copy(before)
    columns = {"guest": "is_guest", "restricted": "restricted_by_app"}
    for name, value in changes.model_dump(exclude_none=True).items():
        if name in ("name", "avatar") and value != getattr(player, name):
            refuse_blocked_words(app, value, f"/{name}")
        is_removed = name in ("avatar", "country") and value.lower() == shapes.NONE
        setattr(player, columns.get(name, name), "" if is_removed else value)
    return player


def get_me(caller: Caller) -> shapes.Me:
    row, reader = caller.player or Player(), Reader.of(caller)
    if row.pk and not row.friend_code:
        # The code is made when it is first shown. If two requests race, the first one's code stays.
        uncoded = Player.objects.filter(pk=row.pk, friend_code=None).exclude(external_id=None)
        uncoded.update(friend_code=make_code(FRIEND_CODE_LENGTH))
        row.refresh_from_db(fields=["friend_code"])
    return shapes.Me(
        **dict(present_player(row, to=reader)),
        app=present_app(caller.app),
        scope=caller.scope,
        guest=row.is_guest,
        friend_code=row.friend_code if reader.sees_secrets and reader.sees_account else None,
        friends_only=row.friends_only or row.is_restricted,
        incognito=row.is_incognito,
        restricted=row.is_restricted,
        expansions=row.expansions or [],
        mute=_present_sanction(row.muted_at, row.muted_until, row.mute_reason),
        web_push_key=write_public_key(caller.app.vapid_key),
    )


def list_players(caller: Caller, query: shapes.PlayersQuery) -> Slice[shapes.PlayerDetails]:
    players = caller.app.players.exclude(external_id=None).select_related("sighting")
    if query.banned is not None:
        players = players.filter(banned_at__isnull=not query.banned)
    reader = Reader.of(caller)
    return slice_by_pk(players, query).map(lambda row: present_player_details(row, to=reader))


def get_player(caller: Caller, player_id: str) -> shapes.PlayerDetails:
    return present_player_details(find_shown_player(caller, player_id), to=Reader.of(caller))


def present_player_details(row: Player, *, to: Reader) -> shapes.PlayerDetails:
    facts = {
        "birth_date": row.birth_date,
        "guest": row.is_guest,
        "banned": bool(row.banned_at),
        "ban": _present_sanction(row.banned_at, row.banned_until, row.ban_reason),
        "mute": _present_sanction(row.muted_at, row.muted_until, row.mute_reason),
        "restricted": row.is_restricted,
        "incognito": row.is_incognito,
        "expansions": row.expansions or [],
        "created_at": row.created_at,
        "last_seen_at": sightings.find_last(row) if to.sees_private_facts else None,
    }
    shown = facts if to.sees_private_facts else dict.fromkeys(facts)
    return shapes.PlayerDetails.model_validate(dict(present_player(row, to=to)) | shown)


def _present_sanction(
    since: datetime | None, until: datetime | None, reason: str
) -> shapes.Sanction | None:
    return shapes.Sanction(since=since, until=until, reason=reason or None) if since else None
