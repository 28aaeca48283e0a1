import uuid

from django.db import models
from django.db.models import Q

from games.models.apps import App
from games.models.fields import CompactJSONField
from games.models.games import Game
from games.models.players import Player


class Event(models.Model):
    """Something that happened, in its app's feed. Players are kept by key and named when read."""

    public_id = models.UUIDField("id", default=uuid.uuid4, editable=False)
    # With a constraint, every move of an app would take a lock on that one row.
    app = models.ForeignKey(
        App, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    created_at = models.DateTimeField()
    # Given after the commit, by `events.sequencing`. Until then the feed does not show the event.
    position = models.BigIntegerField(null=True)
    sequenced_at = models.DateTimeField(null=True, help_text="When it was given its position.")
    type = models.CharField(max_length=32)
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    version = models.PositiveIntegerField(null=True)
    player_pks = CompactJSONField(default=list)
    deadline = models.DateTimeField(null=True)
    details = CompactJSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(
                fields=["app", "position"], condition=Q(position__isnull=False), name="event_feed"
            ),
            models.Index(fields=["app", "id"], condition=Q(position=None), name="events_new"),
        ]


class Recipient(models.Model):
    """An index of the feed by player. It names a position, so it outlives a deleted event."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    position = models.BigIntegerField()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["player", "position"], name="events_by_player")]


class FeedHead(models.Model):
    """The last position in an app's feed. Numbering more events takes this row's lock."""

    app = models.OneToOneField(App, models.CASCADE, primary_key=True, related_name="+")
    position = models.BigIntegerField(default=0)
    sequenced_at = models.DateTimeField(null=True)
