from django.db import models

from games.models.apps import App
from games.models.games import Game
from games.models.players import Player


class Heartbeat(models.Model):
    """When a role was last alive, in any of its processes."""

    role = models.CharField(max_length=16, primary_key=True)
    at = models.DateTimeField()


class Outage(models.Model):
    """A period that clocks don't count. If it names no app, player or game, it holds for all."""

    # The app paused its clocks, the player was on vacation, or a move in the game was shed.
    app = models.ForeignKey(App, models.CASCADE, null=True, related_name="pauses")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="vacations")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True, db_index=True)


class Count(models.Model):
    """One of the series of `/metrics`, as a total over all processes."""

    series = models.CharField(max_length=200, primary_key=True)
    value = models.BigIntegerField(default=0)
