"""An app managing its own keys, so that it can rotate them with no operator."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.accounts.access import not_found, read_pk
from games.accounts.apps import issue_key, revoke_key
from games.accounts.callers import Caller, confirm, lock_app
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id, Output
from games.models import ApiKey, App

# A revoked key's row is kept, so making and revoking keys without end must be stopped too.
MAX_NEW_KEYS_A_DAY = 100


class Key(Output):
    """One of the app's keys, without its secret."""

    id: Id
    """The key's id."""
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
def create_key(caller: Caller) -> KeyWithSecret:
    app = _lock_app(caller)
    recent = app.keys.filter(created_at__gt=timezone.now() - timedelta(days=1))
    check_quota(app.keys.filter(revoked_at=None), "working keys", settings.KINGDOM_MAX_KEYS)
    check_quota(recent, "new keys a day", MAX_NEW_KEYS_A_DAY)
    key, secret = issue_key(app)
    return KeyWithSecret(**dict(_present(key, caller)), key=secret)


@transaction.atomic
def revoke_own_key(caller: Caller, key_id: str) -> None:
    """Revoking a key again changes nothing."""
    keys = _lock_app(caller).keys.all()
    key = keys.filter(pk=read_pk(key_id, "key")).first()
    if key is None:
        raise not_found("key")
    if not keys.filter(revoked_at=None).exclude(pk=key.pk).exists():
        raise Problem(Code.FORBIDDEN, "This is the app's last working key; create another first.")
    revoke_key(key)


def _lock_app(caller: Caller) -> App:
    app = lock_app(caller.app)
    # A key that was revoked while this request waited must not make its own successor.
    confirm(caller)
    return app


def _present(key: ApiKey, caller: Caller) -> Key:
    return Key(
        id=Id(str(key.pk)),
        last_four=key.last_four,
        current=key == caller.credential,
        created_at=key.created_at,
        revoked_at=key.revoked_at,
    )
