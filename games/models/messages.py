import uuid

from django.db import models

from games.models.games import Game
from games.models.players import Player


class Message(models.Model):
    """Something said at a table. It is no part of the game's log."""

    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="messages")
    author = models.ForeignKey(Player, models.CASCADE, related_name="messages", db_index=False)
    seat = models.PositiveSmallIntegerField()
    version = models.PositiveIntegerField(help_text="The game's version when it was sent.")
    created_at = models.DateTimeField(auto_now_add=True)
    phrase = models.CharField(max_length=16, blank=True)
    text = models.TextField(blank=True)
    withheld_from = models.PositiveSmallIntegerField(
        default=0, help_text="A bit for each seat that a block kept it from."
    )

    class Meta:
        indexes = [models.Index(fields=["author", "-created_at"], name="messages_by_author")]

    def __str__(self) -> str:
        return str(self.public_id)
