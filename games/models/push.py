from django.db import models
from django.utils import timezone

from games.models.apps import App
from games.models.due_work import DueWork
from games.models.games import Game
from games.models.players import Player
from games.models.sessions import RefreshToken


class PushFeed(DueWork):
    """How far an app's events have been turned into notifications."""

    app = models.OneToOneField(App, models.CASCADE, primary_key=True, related_name="+")
    position = models.BigIntegerField(default=0)


class FirebaseAccount(models.Model):
    app = models.OneToOneField(App, models.CASCADE, primary_key=True, related_name="+")
    project_id = models.CharField(max_length=100)
    client_email = models.CharField(max_length=255)
    token_uri = models.CharField(max_length=255)
    private_key = models.TextField(help_text="Encrypted with the installation's secret key.")

    def __str__(self) -> str:
        return self.project_id


class NotificationTexts(models.Model):
    """An app's own words for notifications, in one language."""

    app = models.ForeignKey(App, models.CASCADE, related_name="notification_texts", db_index=False)
    language = models.CharField(max_length=24)
    texts = models.JSONField(help_text="A title and a body for each type of event.")

    class Meta:
        verbose_name, verbose_name_plural = "set of notification texts", "notification texts"
        constraints = [
            models.UniqueConstraint(fields=["app", "language"], name="one_wording_a_language")
        ]

    def __str__(self) -> str:
        return self.language


class Device(DueWork):
    """It is sent one notification at a time. A failure postpones its `due_at`."""

    app = models.ForeignKey(App, models.CASCADE, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="devices", db_index=False)
    client_id = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    registered_at = models.DateTimeField(default=timezone.now, help_text="Most recently.")
    language = models.CharField(max_length=24)
    web_push = models.JSONField(null=True)
    fcm_token = models.TextField(blank=True)
    host = models.TextField(blank=True, help_text="Of the endpoint, with any port. Empty for FCM.")
    digest = models.CharField(max_length=64, help_text="Of the endpoint or the token.")
    # It ends with the session that registered it, or else when a backend's token signs out.
    refresh_token = models.ForeignKey(RefreshToken, models.CASCADE, null=True, related_name="+")
    is_by_token = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "client_id"], name="one_device_an_id"),
            models.UniqueConstraint(fields=["app", "digest"], name="one_device_a_token"),
        ]


class PushChoice(models.Model):
    player = models.OneToOneField(Player, models.CASCADE, primary_key=True)
    turned_off = models.JSONField(default=list, help_text="Kinds of notification.")


class Notification(models.Model):
    """One that waits to be sent. A newer one of the same topic and type takes its place."""

    device = models.ForeignKey(Device, models.CASCADE, related_name="notifications", db_index=False)
    topic = models.CharField(max_length=32)
    type = models.CharField(max_length=32)
    position = models.BigIntegerField(help_text="Its event's, in the feed.")
    created_at = models.DateTimeField()
    # No constraints, so that making a notification takes no lock on a game or a player.
    game = models.ForeignKey(
        Game, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    version = models.PositiveIntegerField(null=True)
    sender_pk = models.BigIntegerField(null=True, help_text="Who invited, asked or wrote.")
    tournament = models.UUIDField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["device", "topic", "type"], name="newest_notification")
        ]
