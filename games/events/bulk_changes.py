"""Changing any number of an endpoint's deliveries: a batch at once, and the rest in a worker."""

from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db.models import Case, F, QuerySet, TextField, Value, When
from django.utils import timezone

from games.common.enums import DeliveryStatus
from games.models import BulkChange, Delivery, Webhook
from games.models.webhooks import DISABLED
from games.runtime import due_work
from games.runtime.jobs import due_job

Kind = BulkChange.Kind

BATCH = 1000
# That is faster than deliveries are sent, and leaves the database time to send them.
BATCHES_A_SWEEP = 3
MAX_COUNTED = 1_000_000


def get_lease() -> timedelta:
    """How long a delivery stays leased while it is being sent."""
    return timedelta(seconds=settings.KINGDOM_WEBHOOK_SECONDS + 5)


def count_deliveries(webhook: Webhook, kind: Kind, since: datetime | None) -> int:
    """How many a change would reach if it began now."""
    return _select(BulkChange(webhook=webhook, kind=kind, since=since))[:MAX_COUNTED].count()


def begin(webhook: Webhook, kind: Kind, since: datetime | None = None) -> None:
    """It replaces an earlier change of its kind."""
    change = BulkChange(webhook=webhook, kind=kind, since=since, due_at=timezone.now())
    if _apply_batch(change):
        earlier = webhook.bulk_changes.filter(kind=kind)
        times = [since, *earlier.values_list("since", flat=True)]
        if (earliest := None if None in times else min(filter(None, times))) != since:
            change.since, change.done_up_to = earliest, 0
        earlier.delete()
        change.save()


@due_job(BulkChange)
def continue_bulk_change(change_pk: int) -> None:
    row = BulkChange.objects.filter(pk=change_pk)
    with due_work.claim(row) as change:
        if change is None:
            return
        if all(_apply_batch(change) for _ in range(BATCHES_A_SWEEP)):
            due_work.release(change, done_up_to=change.done_up_to)
        else:
            row.delete()


def _apply_batch(change: BulkChange) -> bool:
    """Say whether more may be left."""
    rows = _select(change).filter(pk__gt=change.done_up_to)
    pks = list(rows.order_by("pk").values_list("pk", flat=True)[:BATCH])
    if pks:
        rows.filter(pk__lte=pks[-1]).update(**_list_values(change))
        change.done_up_to = pks[-1]
    return len(pks) == BATCH


def _select(change: BulkChange) -> QuerySet[Delivery]:
    rows = Delivery.objects.filter(webhook=change.webhook_id)
    if change.kind == Kind.GIVE_UP:
        return rows.filter(due_at__isnull=False)
    if change.kind == Kind.RETRY_NOW:
        # One that is due sooner may be on its way just now.
        waiting = rows.filter(due_at__gt=timezone.now() + get_lease())
        return waiting.exclude(last_status=HTTPStatus.TOO_MANY_REQUESTS)
    rows = rows.filter(created_at__range=(change.since or due_work.ANY_TIME, change.created_at))
    if change.kind == Kind.REDELIVER_FAILED:
        return rows.exclude(status=DeliveryStatus.DELIVERED)
    return rows


def _list_values(change: BulkChange) -> dict[str, Any]:
    if change.kind == Kind.GIVE_UP:
        no_error = When(last_error="", then=Value(DISABLED))
        error = Case(no_error, default=F("last_error"), output_field=TextField())
        return {"status": DeliveryStatus.FAILED, "due_at": None, "last_error": error}
    if change.kind == Kind.RETRY_NOW:
        return {"due_at": timezone.now()}
    return {"status": DeliveryStatus.PENDING, "due_at": timezone.now(), "attempts": 0}
