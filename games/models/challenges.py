import uuid

from django.db import models

from games.common.enums import ChallengeStatus
from games.models.apps import App
from games.models.choices import list_choices
from games.models.deals import Deal
from games.models.due_work import DueWork, index_due
from games.models.games import Game
from games.models.players import Player
from games.models.references import by_public_id


class Challenge(Deal, DueWork):
    """One deal, which each of an app's players may play once against the same bots."""

    OVER = (ChallengeStatus.CLOSED, ChallengeStatus.CANCELLED)

    public_id = models.UUIDField("id", default=uuid.uuid4, unique=True, editable=False)
    app = models.ForeignKey(App, models.CASCADE, related_name="challenges")
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.TextField(blank=True)
    bots = models.JSONField()
    bots_version = models.PositiveSmallIntegerField(help_text="See `engine.bots.BOTS_VERSION`.")
    opens_at = models.DateTimeField()
    closes_at = models.DateTimeField()
    day = models.DateField(null=True, help_text="The day whose daily challenge this is.")
    status = models.CharField(max_length=10, choices=list_choices(ChallengeStatus))
    par_game = models.ForeignKey(Game, related_name="+", **by_public_id())
    par_lead = models.IntegerField(null=True)
    par_gold = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["app", "day"], name="one_challenge_a_day")]
        indexes = [index_due("challenges_due")]

    def __str__(self) -> str:
        return self.name or str(self.day or self.public_id)


class Attempt(models.Model):
    """A player's one game of a challenge. It has a lead and gold once it is ranked."""

    challenge = models.ForeignKey(
        Challenge, models.CASCADE, related_name="attempts", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="attempts", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    game = models.ForeignKey(Game, related_name="+", **by_public_id())
    is_practice = models.BooleanField(default=False, help_text="It is never ranked.")
    disqualified = models.BooleanField(default=False, db_default=False)
    lead = models.IntegerField(null=True, help_text="Gold over the best bot's.")
    gold = models.IntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "challenge"], name="one_attempt")]
        indexes = [
            models.Index(fields=["challenge", "-lead", "-gold", "id"], name="attempts_best_first")
        ]


class DailyChallenge(DueWork):
    """An app's standing order for a new challenge each day."""

    app = models.OneToOneField(App, models.CASCADE, primary_key=True, related_name="+")
    name = models.TextField(blank=True)
    bots = models.JSONField()
    setup = models.JSONField(null=True, help_text="As it was asked for.")
    time_zone = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"at midnight in {self.time_zone}"
