import uuid

from django.db import models
from django.db.models import Q

from games.common.enums import ReportReason, ReportStatus
from games.models.apps import App
from games.models.choices import list_choices
from games.models.due_work import DueWork
from games.models.players import Player


class Block(models.Model):
    blocker = models.ForeignKey(Player, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_per_pair")
        ]

    def __str__(self) -> str:
        return f"block {self.pk}"

    @classmethod
    def list_avoided(cls, player: Player) -> set[int]:
        """The keys of all who have blocked this player, or whom they have blocked."""
        blocks = cls.objects.filter(Q(blocker=player) | Q(blocked=player))
        involved = {pk for pair in blocks.values_list("blocker", "blocked") for pk in pair}
        return involved - {player.pk}


class InvitationNote(models.Model):
    """That an invitation was sent or declined. Accepting one deletes the pair's notes."""

    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    receiver = models.ForeignKey(Player, models.CASCADE, related_name="+")
    declined = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)


class Report(models.Model):
    """One player's complaint of another. It copies its evidence, which may change or go."""

    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    app = models.ForeignKey(App, models.CASCADE, related_name="+")
    reporter = models.ForeignKey(Player, models.CASCADE, related_name="reports_made")
    player = models.ForeignKey(Player, models.CASCADE, related_name="reports")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    reason = models.CharField(max_length=16, choices=list_choices(ReportReason))
    comment = models.TextField(blank=True)
    player_name = models.TextField("their name then")
    game_uuid = models.UUIDField("game", null=True)
    message_uuid = models.UUIDField("message", null=True)
    quote = models.TextField("what they said", blank=True)
    earlier_messages = models.JSONField(default=list, help_text="Their last ones in that game.")
    status = models.CharField(
        max_length=10, choices=list_choices(ReportStatus), default=ReportStatus.OPEN.value
    )
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(status="open"), name="reports_open")]

    def __str__(self) -> str:
        return f"{self.player.name or self.player}, reported for {self.reason}"


class Voiding(DueWork):
    """An order to void the rated games that a player had finished when it was given."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    ordered_at = models.DateTimeField()
