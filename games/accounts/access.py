"""What a caller may do. Each subject adds which of its rows they may see."""

from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from django.utils import timezone

from games.accounts.callers import Caller
from games.common.enums import Scope
from games.common.errors import Code, Problem
from games.models import Player, Token

RECENT_SIGN_IN = timedelta(minutes=10)

Row = TypeVar("Row", bound=Model)


def require_app(caller: Caller, what: str, *, pointer: str | None = None) -> None:
    if not caller.is_app:
        detail = f"Only an app key alone, without X-Player, may {what}."
        raise Problem(Code.FORBIDDEN, detail, pointer=pointer)


def require_writer(caller: Caller) -> None:
    if caller.scope is not Scope.PLAY:
        raise Problem(Code.FORBIDDEN, "This token may only read; use one with the scope `play`.")


def require_player(caller: Caller) -> Player:
    """The player that the caller may act as."""
    require_writer(caller)
    if caller.player is None:
        detail = "Only a player may do this; send X-Player with the app key, or a player token."
        raise Problem(Code.FORBIDDEN, detail)
    return caller.player


def require_own_account(caller: Caller, what: str) -> Player:
    """A guest, or a player who has signed in. Any other player's account is their backend's."""
    player = require_player(caller)
    if not player.is_guest and (is_backends_token(caller) or not player.identities.exists()):
        detail = f"Only a guest or a player who has signed in may {what}; ask the app's backend."
        raise Problem(Code.FORBIDDEN, detail)
    return player


def require_recent_sign_in(caller: Caller, what: str) -> Player:
    """For a change that lasts, which someone who has only seen a token must not make."""
    player, token = require_own_account(caller, what), caller.credential
    if isinstance(token, Token) and not (
        token.is_from_sign_in and timezone.now() - token.created_at <= RECENT_SIGN_IN
    ):
        detail = (
            f"To {what}, send a token that a sign-up, a sign-in or a refresh gave in the last ten "
            "minutes. Get one from POST /sessions, and try again."
        )
        raise Problem(Code.TOKEN_EXPIRED, detail, max_age_seconds=RECENT_SIGN_IN.seconds)
    return player


def is_backends_token(caller: Caller) -> bool:
    return isinstance(caller.credential, Token) and not caller.refresh_token_pk


def read_id(text: str, kind: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise not_found(kind) from None


def read_pk(text: str, kind: str) -> int:
    """For the few rows whose id is their primary key."""
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise not_found(kind)
    return int(text)


def not_found(kind: str) -> Problem:
    """The same answer for what does not exist and for what is someone else's."""
    return Problem(Code.NOT_FOUND, f"There is no such {kind}, or it is not yours to see.")


def find_own(caller: Caller, rows: QuerySet[Row], public_id: str) -> Row:
    """One of the app's rows, by its public id."""
    kind = str(rows.model._meta.verbose_name)
    if row := rows.filter(app=caller.app, public_id=read_id(public_id, kind)).first():
        return row
    raise not_found(kind)
