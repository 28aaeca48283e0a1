"""An app managing its own keys, so that it can rotate them with no operator."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Annotated

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from pydantic import Field

from games.accounts import sightings
from games.accounts.access import not_found, read_pk
from games.accounts.apps import issue_key, revoke_key
from games.accounts.callers import Caller, confirm, lock_app
from games.common.enums import KeyScope
from games.common.errors import Code, Problem
from games.common.fields import Name, no_repeats, one_of
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id, Input, Output
from games.models import ApiKey, App

# A revoked key's row is kept, so making and revoking keys without end must be stopped too.
MAX_NEW_KEYS_A_DAY = 100


class KeyInput(Input):
    """A new key."""

    name: Name | None = None
    """What it is for."""
    scopes: (
        Annotated[
            list[Annotated[KeyScope, one_of("scope", KeyScope)]],
            Field(min_length=1, max_length=len(KeyScope)),
            no_repeats("scope"),
        ]
        | None
    ) = None
    """What it may do. If this is left out, the key has every scope."""


class Key(Output):
    """One of the app's keys, without its secret."""

    id: Id
    """The key's id."""
    name: str | None
    """What it is for."""
    scopes: list[KeyScope]
    """What it may do."""
    last_used_at: datetime | None
    """When a request last came with it. This can be a few seconds behind."""
    last_four: str
    """The secret's last four characters."""
    current: bool
    """Whether this request was sent with it."""
    created_at: datetime
    """When it was made."""
    revoked_at: datetime | None
    """When it stopped working."""


class KeyWithSecret(Key):
    """A new key."""

    key: str
    """The secret, which is shown only this once."""


def list_keys(caller: Caller, query: PageQuery) -> Slice[Key]:
    keys = slice_by_pk(ApiKey.objects.filter(app=caller.app), query)
    return keys.map(lambda key: _present(key, caller))


@transaction.atomic
def create_key(caller: Caller, request: KeyInput) -> KeyWithSecret:
    _require_scopes(caller, request.scopes or list(KeyScope), "make")
    app = _lock_app(caller)
    recent = app.keys.filter(created_at__gt=timezone.now() - timedelta(days=1))
    check_quota(app.keys.filter(revoked_at=None), "working keys", settings.KINGDOM_MAX_KEYS)
    check_quota(recent, "new keys a day", MAX_NEW_KEYS_A_DAY)
    key, secret = issue_key(app, request.name or "", request.scopes)
    return KeyWithSecret(**dict(_present(key, caller)), key=secret)


@transaction.atomic
def revoke_own_key(caller: Caller, key_id: str) -> None:
    """Revoking a key again changes nothing."""
    keys = _lock_app(caller).keys.all()
    key = keys.filter(pk=read_pk(key_id, "key")).first()
    if key is None:
        raise not_found("key")
    _require_scopes(caller, key.scopes, "revoke")
    others = keys.filter(revoked_at=None).exclude(pk=key.pk)
    if not any({KeyScope.MANAGE, *key.scopes} <= {*other.scopes} for other in others):
        detail = "This is the app's last working key with its scopes; create another first."
        raise Problem(Code.FORBIDDEN, detail)
    revoke_key(key)


def _require_scopes(caller: Caller, scopes: Sequence[KeyScope], verb: str) -> None:
    if lacking := [scope for scope in scopes if scope not in caller.key_scopes]:
        detail = f"This key can't {verb} a key with a scope that it lacks: {', '.join(lacking)}."
        raise Problem(Code.FORBIDDEN, detail)


def _lock_app(caller: Caller) -> App:
    app = lock_app(caller.app)
    # A key that was revoked while this request waited must not make its own successor.
    confirm(caller)
    return app


def _present(key: ApiKey, caller: Caller) -> Key:
    return Key(
        id=Id(str(key.pk)),
        name=key.name or None,
        scopes=key.scopes,
        last_used_at=sightings.find_last_use(key),
        last_four=key.last_four,
        current=key == caller.credential,
        created_at=key.created_at,
        revoked_at=key.revoked_at,
    )
