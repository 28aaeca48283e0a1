from django.db import models

from games.models.credentials import Credential


class App(models.Model):
    """One customer's backend. Nothing crosses from one app to another."""

    slug = models.SlugField("public id", max_length=64, unique=True)
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.slug


class ApiKey(Credential):
    PREFIX = "kd_app_"

    app = models.ForeignKey(App, models.CASCADE, related_name="keys")
    last_four = models.CharField(max_length=4, editable=False)
    revoked_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "app key"

    def __str__(self) -> str:
        return f"{self.PREFIX}…{self.last_four}"
