from django.db import models
from django.db.models import Q

from games.models.players import Player


class Friendship(models.Model):
    """A request, or once it is accepted a friendship. Two players have one row at most."""

    sender = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    receiver = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    is_accepted = models.BooleanField(default=False)
    is_withheld = models.BooleanField(default=False, help_text="Only its sender sees it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sender", "receiver"], name="one_friendship_a_pair")
        ]

    @classmethod
    def of(cls, player: Player) -> models.QuerySet["Friendship"]:
        return cls.objects.filter(Q(sender=player) | Q(receiver=player))

    @classmethod
    def between(cls, one: Player, other: Player) -> models.QuerySet["Friendship"]:
        return cls.objects.filter(Q(sender=one, receiver=other) | Q(sender=other, receiver=one))

    @classmethod
    def list_circle(cls, player: Player) -> set[int]:
        """The keys of the player and of their friends."""
        pairs = cls.of(player).filter(is_accepted=True).values_list("sender", "receiver")
        return {player.pk, *(pk for pair in pairs for pk in pair)}
