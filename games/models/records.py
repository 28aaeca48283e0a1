from django.db import models

from games.models.apps import App


class RecordsHead(models.Model):
    """The end of an app's list of records. Whoever adds games to the list locks this row."""

    app = models.OneToOneField(App, models.CASCADE, primary_key=True, related_name="+")
    listed_at = models.DateTimeField(
        null=True, help_text="The latest time that was given to a game, which may be deleted."
    )
