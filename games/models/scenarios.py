from django.db import models

from games.models.apps import App
from games.models.games import Game
from games.models.players import Player

# After every position, and after every place in a document.
LAST = 2**31 - 1


class Scenario(models.Model):
    """A lesson or a puzzle. Its games copy what they need, so changing it leaves them alone."""

    app = models.ForeignKey(App, models.CASCADE, related_name="scenarios", db_index=False)
    slug = models.SlugField(max_length=64, db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    definition = models.JSONField(help_text="The body of `PUT /scenarios/{slug}`.")
    solution = models.JSONField(null=True, editable=False)
    # These repeat parts of the definition, so that queries can use them.
    draft = models.BooleanField(default=False, db_default=False, editable=False)
    position = models.PositiveIntegerField(null=True, editable=False)
    # Its place in the last document that the app was made to match. A later scenario has none.
    sequence = models.PositiveIntegerField(default=LAST, db_default=LAST, editable=False)

    class Meta:
        ordering = (models.F("position").asc(nulls_last=True), "sequence", "pk")
        constraints = [models.UniqueConstraint(fields=["app", "slug"], name="one_scenario_a_slug")]

    def __str__(self) -> str:
        return self.slug

    @property
    def requires(self) -> list[str]:
        return list(self.definition.get("requires", ()))

    def mark(self, game: Game) -> None:
        """Make a new game one of this scenario, on the terms that it has now."""
        stars, must_win = self.definition.get("stars", []), self.definition.get("must_win", False)
        game.scenario = {"slug": self.slug, "stars": stars, "must_win": must_win}
        game.hints = self.definition.get("hints", True)


class ScenarioBest(models.Model):
    """It names its scenario by the slug, so that it outlasts any change to the scenario."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="bests", db_index=False)
    slug = models.CharField(max_length=64)
    stars = models.PositiveSmallIntegerField()
    gold = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "slug"], name="one_best_a_slug")]
