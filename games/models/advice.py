from django.db import models

from games.models.due_work import DueWork, index_due
from games.models.games import Game
from games.models.players import Player


class Advice(DueWork):
    """A hint or a review. It has a due time until a worker has stored its content."""

    class Kind(models.TextChoices):
        HINT = "hint"
        REVIEW = "review"

    game = models.ForeignKey(Game, models.CASCADE, related_name="advice", db_index=False)
    version = models.PositiveIntegerField()
    kind = models.CharField(max_length=8, choices=Kind)
    asker = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    content = models.JSONField(null=True)

    class Meta:
        verbose_name_plural = "advice"
        constraints = [
            models.UniqueConstraint(fields=["game", "version", "kind"], name="advice_given_once")
        ]
        indexes = [
            index_due("advice_due"),
            models.Index(fields=["asker", "created_at"], name="advice_by_asker"),
        ]
