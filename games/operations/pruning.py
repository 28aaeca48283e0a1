"""Deleting rows that have served their purpose."""

from datetime import datetime, timedelta
from typing import Any

from celery import shared_task
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts import former_identities, usage
from games.common.batches import BATCH
from games.common.enums import TicketStatus
from games.events.feed import PRUNED_AFTER
from games.insights.players import VISITS_KEPT
from games.models import (
    Advice,
    Delivery,
    Event,
    IdempotencyKey,
    InvitationNote,
    Recipient,
    RefreshToken,
    Report,
    Ticket,
    Token,
    Usage,
    Visit,
    Webhook,
)
from games.privacy.lapsed_guests import erase_lapsed_guests
from games.push.firebase import reencrypt_keys
from games.runtime.tasks import Task
from games.tables.invitations import NOTES_KEPT
from games.tables.retention import delete_expired_games

KEYS_KEPT = timedelta(hours=25)
# Long enough that a phone coming back is told `token_expired`, and not that its token is unknown.
EXPIRED_TOKENS_KEPT = timedelta(days=7)
TICKETS_KEPT = timedelta(days=7)
HINTS_KEPT = timedelta(days=14)
REPORTS_KEPT = timedelta(days=365)


@shared_task(base=Task)
def prune() -> None:
    reencrypt_keys()
    now = timezone.now()
    deliveries_kept = timedelta(days=settings.KINGDOM_DELIVERY_DAYS)
    deleted = Webhook.objects.filter(deleted_at__lt=now - timedelta(hours=1))
    _delete(IdempotencyKey.objects.filter(created_at__lt=now - KEYS_KEPT))
    _delete(Token.objects.filter(expires_at__lt=now - EXPIRED_TOKENS_KEPT))
    _delete(RefreshToken.objects.filter(expires_at__lt=now - EXPIRED_TOKENS_KEPT))
    _delete(InvitationNote.objects.filter(created_at__lt=now - NOTES_KEPT))
    _delete(Report.objects.filter(created_at__lt=now - REPORTS_KEPT, closed_at__isnull=False))
    _delete(
        Ticket.objects.filter(created_at__lt=now - TICKETS_KEPT).exclude(
            status=TicketStatus.WAITING
        )
    )
    _delete(Delivery.objects.filter(created_at__lt=now - deliveries_kept, due_at=None))
    _delete(Delivery.objects.filter(webhook__in=deleted))
    _delete(deleted)
    _delete(Advice.objects.filter(kind=Advice.Kind.HINT, created_at__lt=now - HINTS_KEPT))
    _delete_oldest(Event.objects.all(), now - PRUNED_AFTER)
    _delete_oldest(Recipient.objects.all(), now - PRUNED_AFTER)
    _delete(Usage.objects.filter(day__lt=now.date() - timedelta(days=usage.DAYS_KEPT)))
    _delete(Visit.objects.filter(day__lte=now.date() - VISITS_KEPT, due_at=None))
    delete_expired_games()
    _delete(Session.objects.filter(expire_date__lt=now))
    erase_lapsed_guests()
    former_identities.forget_expired()


def _delete(rows: QuerySet[Any]) -> None:
    """In batches, so that no lock is held for long."""
    while pks := list(rows.values_list("pk", flat=True)[:BATCH]):
        # The filter is applied again, since a row may have come back into use meanwhile.
        rows.filter(pk__in=pks).delete()


def _delete_oldest(rows: QuerySet[Any], before: datetime) -> None:
    """For a table whose keys follow its times closely enough that it needs no index of times."""
    oldest = rows.filter(pk__in=rows.order_by("pk")[:BATCH], created_at__lt=before)
    while oldest.delete()[0]:
        pass
