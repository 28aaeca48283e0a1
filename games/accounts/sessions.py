"""Sessions. Each is a refresh token, with which a player comes back, and the tokens it has bought.

A refresh token stays the same when it is used, so neither a lost answer nor a second tab can
lock its holder out. Every change is made under the player's lock.
"""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from games.accounts.access import not_found, read_pk
from games.accounts.callers import Caller, confirm, lock_player
from games.accounts.shapes import sessions as shapes
from games.accounts.sight import Reader, present_player
from games.accounts.tokens import mint_token, revoke, revoke_all, revoke_refresh_tokens
from games.common.enums import Scope
from games.common.errors import Code, Problem
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.models import Player, RefreshToken, Token

LIFETIME = timedelta(days=365)
SESSIONS_KEPT = 10
# For each session.
TOKENS_KEPT = 10


def open_session(
    player: Player, secret: str = "", sign_up_digest: UUID | None = None
) -> shapes.Session:
    """A new refresh token and its first token, for a player who is new or locked."""
    secret = secret or RefreshToken.make_secret()
    row = player.refresh_tokens.create(
        digest=RefreshToken.hash(secret),
        expires_at=timezone.now() + LIFETIME,
        sign_up_digest=sign_up_digest,
    )
    return _issue(player, row, secret)


def continue_session(player: Player, row: RefreshToken, secret: str) -> shapes.Session:
    """One more token of a locked player's session."""
    _make_room(player, row.pk)
    return _issue(player, row, secret)


def end_oldest_sessions(player: Player) -> None:
    """Make room for one more session of a locked player."""
    last_used_first = player.refresh_tokens.order_by("-expires_at", "-pk")
    revoke_refresh_tokens(
        player, list(last_used_first.values_list("pk", flat=True)[SESSIONS_KEPT - 1 :])
    )


def find_refresh_token(secret: str) -> RefreshToken:
    rows = RefreshToken.objects.select_related("player__app")
    row = rows.filter(digest=RefreshToken.hash(secret)).first()
    if row is None:
        raise _refuse()
    if row.expires_at <= timezone.now():
        raise Problem(Code.TOKEN_EXPIRED, "This refresh token was not used for a year.")
    return row


@transaction.atomic
def refresh(row: RefreshToken, secret: str) -> shapes.Session:
    """A banned player may do this too, since they need a token to export or delete their data."""
    player = lock_player(row.player)
    if not _prolong(player, row.pk):
        raise _refuse()
    # If one of the older tokens was stolen, this makes it run out.
    player.tokens.filter(refresh_token=row).update(is_renewable=False)
    return continue_session(player, row, secret)


@transaction.atomic
def renew_token(caller: Caller) -> shapes.Token:
    """The old token stays good until it expires, so a lost answer doesn't lock its holder out."""
    player = lock_player(caller.me)
    # A refresh, a ban or a revocation may have come since this request was admitted.
    token = confirm(caller).credential
    if not isinstance(token, Token):
        return mint_token(player, shapes.TokenInput())
    if token.refresh_token_id is None:
        detail = "The app's backend chose how long this token lasts; ask it for another."
        raise Problem(Code.FORBIDDEN, detail)
    if not token.is_renewable:
        detail = "This token's session has been refreshed since; get a token from POST /sessions."
        raise Problem(Code.TOKEN_EXPIRED, detail)
    _prolong(player, token.refresh_token_id)
    _make_room(player, token.refresh_token_id, keep=token.pk)
    return mint_token(player, shapes.TokenInput(), token.refresh_token_id)


def list_sessions(caller: Caller, query: PageQuery) -> Slice[shapes.MySession]:
    rows = caller.me.refresh_tokens.filter(expires_at__gt=timezone.now())
    return slice_by_pk(rows, query).map(
        lambda row: shapes.MySession(
            **dict(present_session(row)), current=row.pk == caller.refresh_token_pk
        )
    )


def present_session(row: RefreshToken) -> shapes.SessionFacts:
    return shapes.SessionFacts(
        id=Id(str(row.pk)),
        created_at=row.created_at,
        last_used_at=max(row.created_at, row.expires_at - LIFETIME),
        expires_at=row.expires_at,
    )


@transaction.atomic
def end_session(caller: Caller, session_id: str) -> None:
    player, pk = lock_own_account(caller), read_pk(session_id, "session")
    if not player.refresh_tokens.filter(pk=pk).exists():
        raise not_found("session")
    revoke_refresh_tokens(player, [pk])


@transaction.atomic
def sign_out(caller: Caller) -> None:
    """End the caller's token, and the whole of its session if it has one."""
    if not isinstance(caller.credential, Token):
        detail = "This revokes the token that it is sent with, not an app key."
        raise Problem(Code.FORBIDDEN, detail)
    player = lock_player(caller.me)
    revoke(player.tokens.filter(pk=caller.credential.pk))
    if caller.refresh_token_pk:
        revoke_refresh_tokens(player, [caller.refresh_token_pk])
    elif caller.scope is Scope.PLAY and not caller.credential.is_access_token:
        # Nothing links a backend's tokens to each other, and an earlier one may have registered
        # this device.
        player.devices.filter(is_by_token=True, refresh_token=None).delete()


@transaction.atomic
def sign_out_everywhere(caller: Caller) -> None:
    revoke_all(lock_own_account(caller))


def lock_own_account(caller: Caller) -> Player:
    player = lock_player(caller.me)
    # An erasure, a ban or a revocation may have come since this request was admitted.
    confirm(caller)
    return player


def _issue(player: Player, row: RefreshToken, secret: str) -> shapes.Session:
    token = mint_token(player, shapes.TokenInput(), row.pk, is_from_sign_in=True)
    facts = dict(token) | {
        "refresh_token": secret,
        "player": present_player(player, to=Reader(player)),
    }
    return shapes.Session.model_validate(facts)


def _prolong(player: Player, refresh_token_pk: int) -> bool:
    """Count this as a use of the session. False if it has ended."""
    rows = player.refresh_tokens.filter(pk=refresh_token_pk)
    return bool(rows.update(expires_at=timezone.now() + LIFETIME))


def _make_room(player: Player, refresh_token_pk: int, *, keep: int | None = None) -> None:
    """Revoke a session's oldest tokens, so that it can have one more."""
    tokens = player.tokens.filter(refresh_token=refresh_token_pk).order_by("-pk")
    if keep:
        revoke(tokens.exclude(pk=keep)[TOKENS_KEPT - 2 :])
    else:
        revoke(tokens[TOKENS_KEPT - 1 :])


def _refuse() -> Problem:
    return Problem(Code.UNAUTHENTICATED, "This refresh token is unknown or was revoked.")
