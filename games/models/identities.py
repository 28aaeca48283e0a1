from django.db import models

from games.models.players import Player


class Identity(models.Model):
    """An account at an identity provider that signs in as a player."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    # Hashed, since some providers use an e-mail address as the subject.
    digest = models.CharField(max_length=64, unique=True, help_text="Of app, issuer and subject.")
    created_at = models.DateTimeField(auto_now_add=True)
    is_anonymous = models.BooleanField(
        null=True, help_text="Null if neither this nor its tenant was noted when it was linked."
    )

    class Meta:
        verbose_name_plural = "identities"

    def __str__(self) -> str:
        return self.issuer


class FormerIdentity(models.Model):
    """An account that was unlinked or erased while its player had a sanction."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="former_identities")
    digest = models.CharField(max_length=64, unique=True, help_text="Keyed with the secret key.")
    created_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "former identities"
