"""Finding a caller's own rows. Who may call a route at all is for `api.http.permissions` to say."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet

from games.accounts.callers import Caller
from games.common.errors import Code, Problem
from games.models import App, Player

Row = TypeVar("Row", bound=Model)


def require_app(caller: Caller, what: str, *, pointer: str | None = None) -> None:
    """Refuse a player who uses an option that only the app key may use."""
    if not caller.is_app:
        detail = f"Only an app key alone, without X-Player, may {what}."
        raise Problem(Code.FORBIDDEN, detail, pointer=pointer)


def require_player(caller: Caller) -> Player:
    """Call this after looking up the game, so that another app's game gets a 404 and not a 403."""
    if caller.player is None:
        detail = "Only a player may do this; send X-Player with the app key, or a player token."
        raise Problem(Code.FORBIDDEN, detail)
    return caller.player


def require_public_api(app: App, *, pointer: str) -> None:
    """Refuse an option that an app gets only with its public API."""
    if not app.public_api:
        detail = "This needs the app's public API; turn it on with `public_api` in PATCH /app."
        raise Problem(Code.FORBIDDEN, detail, pointer=pointer)


def read_id(text: str, kind: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise not_found(kind) from None


def read_pk(text: str, kind: str) -> int:
    """Read the id of one of the few kinds of row whose public id is their primary key."""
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
