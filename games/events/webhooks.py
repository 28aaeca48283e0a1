"""An app's webhook endpoints."""

import base64
import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts import access
from games.accounts.callers import Caller, lock_app
from games.common.enums import DeliveryStatus, EventType
from games.common.errors import Code, Fault, Problem
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.events import bulk_changes, shapes
from games.events.bulk_changes import Kind
from games.events.deliveries import deliver
from games.events.presenting import present_delivery, present_webhook
from games.events.retries import disable
from games.models import Delivery, Webhook
from games.runtime import addresses
from games.runtime.due_work import ANY_TIME


@transaction.atomic
def create_webhook(caller: Caller, request: shapes.WebhookInput) -> shapes.WebhookWithSecret:
    url = _check_url(request.url)
    app = lock_app(caller.app)
    check_quota(app.webhooks.filter(deleted_at=None), "webhooks", settings.KINGDOM_MAX_WEBHOOKS)
    webhook = app.webhooks.create(
        url=url, events=request.events or None, secret=_make_secret(), due_at=ANY_TIME
    )
    return _reveal(webhook)


@transaction.atomic
def change_webhook(
    caller: Caller, webhook_id: str, changes: shapes.WebhookChanges
) -> shapes.Webhook:
    webhook = find_webhook(caller, webhook_id, lock=True)
    if changes.url is not None:
        webhook.url, webhook.failing_since = _check_url(changes.url), None
        # A pause that the old address asked for does not bind the new one.
        webhook.due_at = ANY_TIME
    if changes.events is not None:
        webhook.events = changes.events or None
    webhook.save()
    if changes.enabled:
        enable(webhook)
    elif changes.enabled is False:
        disable(webhook, "The app disabled it.")
    return present_webhook(webhook)


@transaction.atomic
def delete_webhook(caller: Caller, webhook_id: str) -> None:
    webhook = find_webhook(caller, webhook_id, lock=True)
    webhook.deleted_at, webhook.secret, webhook.old_secret = timezone.now(), "", ""
    webhook.save()
    disable(webhook, "The app deleted it.")


@transaction.atomic
def rotate_secret(
    caller: Caller, webhook_id: str, request: shapes.RotationInput
) -> shapes.WebhookWithSecret:
    webhook = find_webhook(caller, webhook_id, lock=True)
    webhook.old_secret, webhook.secret = webhook.secret, _make_secret()
    webhook.old_secret_expires_at = timezone.now() + timedelta(seconds=request.overlap_seconds)
    webhook.save()
    return _reveal(webhook)


@transaction.atomic
def send_test(caller: Caller, webhook_id: str) -> shapes.Delivery:
    webhook = find_webhook(caller, webhook_id)
    _require_enabled(webhook)
    delivery = Delivery.prepare(webhook, timezone.now(), type=EventType.TEST)
    delivery.save()
    deliver.delay_on_commit(webhook.pk)
    return present_delivery(delivery)


def redeliver_one(caller: Caller, webhook_id: str, delivery_id: str) -> shapes.Delivery:
    webhook = find_webhook(caller, webhook_id)
    deliveries = webhook.deliveries.filter(public_id=access.read_id(delivery_id, "delivery"))
    if not redeliver(webhook, deliveries):
        raise access.not_found("delivery")
    return present_delivery(deliveries.get())


def redeliver_since(
    caller: Caller, webhook_id: str, request: shapes.RedeliveryInput
) -> shapes.Redelivery:
    webhook = find_webhook(caller, webhook_id)
    count = redeliver_many(webhook, request.since, failed_only=request.failed_only)
    return shapes.Redelivery(count=count)


def redeliver_many(webhook: Webhook, since: datetime | None, *, failed_only: bool) -> int:
    _require_enabled(webhook)
    kind = Kind.REDELIVER_FAILED if failed_only else Kind.REDELIVER_ALL
    count = bulk_changes.count_deliveries(webhook, kind, since)
    bulk_changes.begin(webhook, kind, since)
    deliver.delay_on_commit(webhook.pk)
    return count


def redeliver(webhook: Webhook, deliveries: QuerySet[Delivery]) -> int:
    """Queue a few deliveries again under their old ids, with all of their retries ahead of them."""
    _require_enabled(webhook)
    count = deliveries.update(status=DeliveryStatus.PENDING, due_at=timezone.now(), attempts=0)
    deliver.delay_on_commit(webhook.pk)
    return count


def enable(webhook: Webhook) -> None:
    if webhook.disabled_reason:
        webhook.disabled_reason, webhook.failing_since = "", None
        webhook.save(update_fields=["disabled_reason", "failing_since"])
        webhook.bulk_changes.all().delete()


def find_webhook(caller: Caller, webhook_id: str, *, lock: bool = False) -> Webhook:
    webhooks = Webhook.objects.select_for_update(no_key=True) if lock else Webhook.objects.all()
    return access.find_own(caller, webhooks.filter(deleted_at=None), webhook_id)


def list_webhooks(caller: Caller, query: PageQuery) -> Slice[shapes.Webhook]:
    return slice_by_pk(caller.app.webhooks.filter(deleted_at=None), query).map(present_webhook)


def get_webhook(caller: Caller, webhook_id: str) -> shapes.Webhook:
    return present_webhook(find_webhook(caller, webhook_id))


def list_deliveries(
    caller: Caller, webhook_id: str, query: shapes.DeliveriesQuery
) -> Slice[shapes.Delivery]:
    deliveries = find_webhook(caller, webhook_id).deliveries.select_related("game")
    if query.status:
        deliveries = deliveries.filter(status=query.status)
    return slice_by_pk(deliveries, query).map(present_delivery)


def _require_enabled(webhook: Webhook) -> None:
    if webhook.disabled_reason:
        detail = f"This endpoint is disabled. {webhook.disabled_reason} Enable it first."
        raise Problem(Code.FORBIDDEN, detail)


def _check_url(url: str) -> str:
    try:
        return str(addresses.check_url(url.strip()))
    except addresses.Refused as refusal:
        raise Problem.from_faults([Fault("/url", str(refusal))]) from None


def _make_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def _reveal(webhook: Webhook) -> shapes.WebhookWithSecret:
    return shapes.WebhookWithSecret(**dict(present_webhook(webhook)), secret=webhook.secret)
