from django.db import models

from games.models.fields import CompactJSONField
from games.models.players import Player


class PlayerData(models.Model):
    """A value that a player's client, or the app's backend, keeps here."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="data", db_index=False)
    key = models.CharField(max_length=64)
    value = CompactJSONField(null=True)
    read_only = models.BooleanField(default=False, db_default=False, help_text="The app wrote it.")
    revision = models.UUIDField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="one_value_a_key")]
