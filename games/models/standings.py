from django.db import models
from django.db.models import Q

from games.models.apps import App
from games.models.fields import CompactJSONField
from games.models.ladders import Ladder
from games.models.players import Player

# openskill's own defaults, fixed here because stored ratings are on their scale.
FIRST_MU = 25.0
FIRST_SIGMA = FIRST_MU / 3
# The key of the tally that is not a goal's.
ALL_GAMES = "all"


class Rated(models.Model):
    """A player's rating on one leaderboard: their app's, or a ladder's."""

    mu = models.FloatField(default=FIRST_MU)
    sigma = models.FloatField(default=FIRST_SIGMA)
    rating = models.PositiveIntegerField(null=True, help_text="Null until a rated game has ended.")
    rated_games = models.PositiveIntegerField(default=0)
    listed_rating = models.IntegerField(null=True, help_text="Under which `RatingCount` has them.")

    class Meta:
        abstract = True


class Standing(Rated):
    """A player's rating and running totals, which the scoring task keeps."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="standing")
    app = models.ForeignKey(App, models.CASCADE, related_name="+", db_index=False)
    tallies = models.JSONField(default=dict, help_text="Games, wins and gold: in all, and by goal.")
    walkouts = models.SmallIntegerField(
        default=0, db_default=0, help_text="Matched games that they left early, of late."
    )
    next_match_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["app", "-rating", "player"],
                condition=Q(rating__isnull=False),
                name="leaderboard",
            )
        ]


class LadderStanding(Rated):
    ladder = models.ForeignKey(Ladder, models.CASCADE, related_name="standings", db_index=False)
    player = models.ForeignKey(
        Player, models.CASCADE, related_name="ladder_standings", db_index=False
    )
    disqualified = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "ladder"], name="one_standing_a_ladder")
        ]
        indexes = [
            models.Index(
                fields=["ladder", "-listed_rating", "id"],
                condition=Q(listed_rating__isnull=False),
                name="ladder_leaderboard",
            )
        ]


class RatingCount(models.Model):
    """How many players on a leaderboard have one rating. A rank is a sum over these few rows."""

    app = models.ForeignKey(App, models.CASCADE, related_name="+", db_index=False)
    ladder = models.ForeignKey(Ladder, models.CASCADE, null=True, related_name="+", db_index=False)
    rating = models.IntegerField()
    players = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["app", "rating"], condition=Q(ladder=None), name="one_count_in_an_app"
            ),
            models.UniqueConstraint(fields=["ladder", "rating"], name="one_count_in_a_ladder"),
        ]


class RatingChange(models.Model):
    """One game's effect on one player's rating. It stays when the game is deleted."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="rating_changes")
    created_at = models.DateTimeField(auto_now_add=True)
    game_uuid = models.UUIDField("game's id", db_index=True)
    self_entered = models.BooleanField(help_text="Its players entered the game by themselves.")
    rating = models.IntegerField(help_text="After the game.")
    change = models.IntegerField()
    ladder = models.ForeignKey(Ladder, models.CASCADE, null=True, related_name="+", db_index=False)
    ladder_change = models.IntegerField(null=True)
    share = CompactJSONField(null=True, help_text="What the game added to the player's tallies.")
    # Voiding sets the first for the cheat and the second for the others. Two cheats get both.
    gain_removed = models.BooleanField(default=False, db_default=False)
    loss_returned = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return f"{self.change:+} to {self.rating}"

    @property
    def voided(self) -> bool:
        return self.gain_removed or self.loss_returned
