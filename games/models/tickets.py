import uuid
from datetime import datetime

from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.common.enums import TicketStatus
from games.models.apps import App
from games.models.choices import list_choices
from games.models.due_work import DueWork
from games.models.games import Game
from games.models.ladders import Ladder
from games.models.players import Player


class TicketQueue(DueWork):
    """What a worker leases to match an app's tickets, so that only one does at a time."""

    app = models.OneToOneField(App, models.CASCADE, primary_key=True, related_name="+")


class Ticket(models.Model):
    """A player's request to be matched into a game."""

    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    app = models.ForeignKey(App, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="tickets")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    expires_at = models.DateTimeField()
    seats = models.PositiveSmallIntegerField()
    turn_seconds = models.PositiveIntegerField(null=True)
    bank_seconds = models.PositiveIntegerField(null=True)
    bots_after_seconds = models.PositiveIntegerField(null=True)
    bot = models.CharField(max_length=16)
    pool = models.CharField(max_length=64, null=True)  # noqa: DJ001
    from_own_token = models.BooleanField(
        default=False, help_text="The player chose its terms, and not the app."
    )
    expansions = models.JSONField(null=True)
    running_scores = models.BooleanField(default=False, db_default=False)
    ladder = models.ForeignKey(
        Ladder, models.CASCADE, null=True, related_name="tickets", db_index=False
    )
    skill = models.FloatField(help_text="The player's mu when the ticket was made.")
    status = models.CharField(
        max_length=10, choices=list_choices(TicketStatus), default=TicketStatus.WAITING.value
    )
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+", db_index=False)

    class Meta:
        indexes = [
            models.Index(fields=["app"], condition=Q(status="waiting"), name="tickets_waiting"),
            models.Index(
                fields=["ladder"], condition=Q(status="waiting"), name="tickets_in_ladders"
            ),
            models.Index(fields=["game"], name="tickets_by_game"),
        ]

    @property
    def held_until(self) -> datetime | None:
        """When the player's wait after a walkout ends, if that is what holds this ticket up."""
        standing = getattr(self.player, "standing", None)
        until: datetime | None = standing and standing.next_match_at
        is_held = self.status == TicketStatus.WAITING and until and until > timezone.now()
        return until if is_held else None
