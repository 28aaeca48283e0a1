from django.db import models

from games.models.apps import App
from games.models.players import Player


class Outage(models.Model):
    """A time in which the server took no moves. It stops every clock."""

    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(db_index=True)


class Pause(models.Model):
    """A time for which an app has stopped its own clocks."""

    app = models.ForeignKey(App, models.CASCADE, related_name="pauses")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)


class Vacation(models.Model):
    """A time in which a player's long clocks stand still."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="vacations")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField()


class WebProcess(models.Model):
    id = models.UUIDField(primary_key=True)
    progress = models.DateTimeField(help_text="It has answered all moves that arrived before this.")
