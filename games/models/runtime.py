from django.db import models


class Heartbeat(models.Model):
    """When a role was last alive, in any of its processes."""

    role = models.CharField(max_length=16, primary_key=True)
    at = models.DateTimeField()


class Count(models.Model):
    """One of the series of `/metrics`, as a total over all processes."""

    series = models.CharField(max_length=200, primary_key=True)
    value = models.BigIntegerField(default=0)
