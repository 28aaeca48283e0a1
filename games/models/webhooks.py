import uuid
from datetime import datetime
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.common.enums import DeliveryStatus
from games.models.apps import App
from games.models.choices import list_choices
from games.models.due_work import DueWork
from games.models.fields import CompactJSONField
from games.models.games import Game

DISABLED = "The endpoint is disabled."


class Webhook(DueWork):
    """One worker at a time starts deliveries to it. `Retry-After` postpones its `due_at`."""

    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    app = models.ForeignKey(App, models.CASCADE, related_name="webhooks")
    url = models.TextField()
    events = models.JSONField(null=True, help_text="Null for all types.")
    created_at = models.DateTimeField(auto_now_add=True)
    # Pruned later: deleting the row now would fail any move that is writing a delivery for it.
    deleted_at = models.DateTimeField(null=True)

    # Signing needs the secrets themselves, so unlike keys they can't be stored as hashes.
    secret = models.CharField(max_length=64)
    old_secret = models.CharField(max_length=64, blank=True)
    old_secret_expires_at = models.DateTimeField(null=True)

    disabled_reason = models.CharField(max_length=100, blank=True)
    failing_since = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.public_id)


class Delivery(models.Model):
    """Players are kept by key and named when it is sent, so erasing one leaves no trace here."""

    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_index=False)
    created_at = models.DateTimeField(db_index=True)
    type = models.CharField(max_length=32)
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+", db_index=False)
    version = models.PositiveIntegerField(null=True)
    player_pks = CompactJSONField(default=list)
    deadline = models.DateTimeField(null=True)
    details = CompactJSONField(default=dict)
    event_uuid = models.UUIDField("event's id", null=True)

    status = models.CharField(max_length=10, choices=list_choices(DeliveryStatus))
    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    last_status = models.PositiveSmallIntegerField(null=True)
    last_error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["webhook", "id"], name="deliveries_by_webhook"),
            models.Index(fields=["game"], name="deliveries_by_game"),
            models.Index(
                fields=["webhook", "due_at"],
                condition=Q(due_at__isnull=False),
                name="deliveries_waiting",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} {self.public_id}"

    @property
    def next_attempt_at(self) -> datetime | None:
        """Its endpoint may have asked for a pause that ends after this delivery is due."""
        return self.due_at and max(self.due_at, self.webhook.due_at or self.due_at)

    @classmethod
    def prepare(cls, webhook: Webhook, now: datetime, **event: Any) -> Self:
        """A disabled endpoint still gets its rows, so that what it missed can be redelivered."""
        delivery = cls(
            webhook=webhook, created_at=now, status=DeliveryStatus.PENDING, due_at=now, **event
        )
        if webhook.disabled_reason:
            delivery.status, delivery.due_at, delivery.last_error = (
                DeliveryStatus.FAILED,
                None,
                DISABLED,
            )
        return delivery


class BulkChange(DueWork):
    """A change to more of an endpoint's deliveries than one statement should touch."""

    class Kind(models.TextChoices):
        REDELIVER_ALL = "redeliver_all"
        REDELIVER_FAILED = "redeliver_failed"
        RETRY_NOW = "retry_now"
        GIVE_UP = "give_up"

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="bulk_changes")
    kind = models.CharField(max_length=16, choices=Kind)
    since = models.DateTimeField(null=True, help_text="Older deliveries are left alone.")
    created_at = models.DateTimeField(default=timezone.now, help_text="So are newer ones.")
    done_up_to = models.BigIntegerField(default=0, help_text="The last delivery that it reached.")
