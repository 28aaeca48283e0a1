from django.db import models

from games.models.apps import App
from games.models.games import Game


class Heartbeat(models.Model):
    """When a role was last alive, in any of its processes."""

    role = models.CharField(max_length=16, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.role


class Outage(models.Model):
    """A time that clocks don't count: the service was down, an app paused, or a move was shed."""

    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")

    app = models.ForeignKey(App, models.CASCADE, null=True, related_name="pauses")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return f"outage from {self.began_at:%Y-%m-%d %H:%M:%S}"


class Count(models.Model):
    """One of the series of `/metrics`, as a total over all processes."""

    series = models.CharField(max_length=200, primary_key=True)
    value = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.series
