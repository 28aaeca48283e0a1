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
    """An account that was unlinked or erased while its player had a sanction or recent results."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="former_identities")
    digest = models.CharField(max_length=64, unique=True, help_text="Keyed with the secret key.")
    created_at = models.DateTimeField(db_index=True)
    has_sanctions = models.BooleanField(
        default=True, db_default=True, help_text="Without any, it is forgotten sooner."
    )

    class Meta:
        verbose_name_plural = "former identities"


class ErasedId(models.Model):
    """The id that a player had until they were erased."""

    player = models.OneToOneField(
        Player, models.CASCADE, primary_key=True, related_name="erased_id"
    )
    digest = models.CharField(max_length=64, db_index=True, help_text="Keyed with the secret key.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)


class Succession(models.Model):
    """That a player came with the account or the id of another, who had just played rated games."""

    predecessor = models.ForeignKey(Player, models.CASCADE, related_name="+")
    successor = models.ForeignKey(Player, models.CASCADE, related_name="predecessors")
    created_at = models.DateTimeField(db_index=True)
