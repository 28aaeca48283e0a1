"""Registering a player's devices, and choosing what they are told."""

from hashlib import sha256
from urllib.parse import urlsplit

from django.conf import settings
from django.db import IntegrityError, transaction
from django.utils import timezone

from games.accounts.access import require_player
from games.accounts.callers import Caller, lock_player, require_active
from games.accounts.sessions import lock_own_account
from games.common.errors import Code, Problem
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.events.feed import read_head
from games.models import Device, FirebaseAccount, Player, PushChoice, PushFeed, Token
from games.push import shapes
from games.runtime.due_work import ANY_TIME
from games.runtime.rates import HOUR, charge_player

REGISTRATIONS_AN_HOUR = 60


def put_device(
    caller: Caller, device_id: str, request: shapes.DeviceInput
) -> tuple[shapes.Device, bool]:
    """Register a device or replace it, and say whether it is new."""
    client_id = shapes.DevicePath.read({"id": device_id}).id
    if request.fcm_token and not FirebaseAccount.objects.filter(app=caller.app).exists():
        detail = "This app has no Firebase service account; add one with PUT /app/firebase."
        raise Problem(Code.FORBIDDEN, detail, pointer="/fcm_token")
    if not Device.objects.filter(app=caller.app).exists():
        # The app's first device must get no notifications about earlier events.
        start = {"position": read_head(caller.app).position, "due_at": ANY_TIME}
        PushFeed.objects.update_or_create(app=caller.app, defaults=start)
    try:
        return _register(caller, client_id, request)
    except IntegrityError:
        # Another player has registered the same token at the same moment.
        return _register(caller, client_id, request)


def delete_device(caller: Caller, device_id: str) -> None:
    caller.me.devices.filter(client_id=shapes.DevicePath.read({"id": device_id}).id).delete()


def list_devices(caller: Caller, query: PageQuery) -> Slice[shapes.Device]:
    return slice_by_pk(require_player(caller).devices.all(), query).map(present_device)


def present_device(row: Device) -> shapes.Device:
    service = shapes.PushService.FCM if row.fcm_token else shapes.PushService.WEB_PUSH
    return shapes.Device(
        id=Id(row.client_id), service=service, language=row.language, created_at=row.created_at
    )


def get_choice(player: Player) -> shapes.Notifications:
    choice = PushChoice.objects.filter(player=player).first() or PushChoice()
    return shapes.Notifications(**dict.fromkeys(choice.turned_off, False))


@transaction.atomic
def change_choice(caller: Caller, changes: shapes.NotificationsChanges) -> shapes.Notifications:
    require_active(player := lock_player(caller.me))
    choice = get_choice(player).model_copy(update=changes.model_dump(exclude_none=True))
    PushChoice(player=player, turned_off=[kind for kind, is_on in choice if not is_on]).save()
    return choice


@transaction.atomic
def _register(
    caller: Caller, client_id: str, request: shapes.DeviceInput
) -> tuple[shapes.Device, bool]:
    player, web_push = lock_own_account(caller), request.web_push
    digest = sha256(
        (web_push.endpoint if web_push else request.fcm_token or "").encode()
    ).hexdigest()
    same_token = Device.objects.filter(app=caller.app, digest=digest)
    same_token.exclude(player=player, client_id=client_id).delete()
    charge_player(player, "devices", REGISTRATIONS_AN_HOUR, HOUR)
    others = player.devices.exclude(client_id=client_id).order_by("-registered_at", "-pk")
    player.devices.filter(pk__in=others[settings.KINGDOM_MAX_DEVICES - 1 :]).delete()
    fields = {
        "app": caller.app,
        "registered_at": timezone.now(),
        "language": request.language,
        "web_push": web_push and web_push.model_dump(),
        "fcm_token": request.fcm_token or "",
        "host": urlsplit(web_push.endpoint).netloc if web_push else "",
        "digest": digest,
        "refresh_token_id": caller.refresh_token_pk,
        "is_by_token": isinstance(caller.credential, Token),
    }
    # Clients register at each start, which must not cut short a wait that their service asked for.
    if not same_token.exists():
        fields |= {"due_at": ANY_TIME, "failures": 0}
    row, is_new = player.devices.update_or_create(client_id=client_id, defaults=fields)
    return present_device(row), is_new
