import math
from typing import Any

from django.db import migrations, models
from django.db.models import F


def sort_outages(apps: Any, schema_editor: Any) -> None:
    """An outage that named an app, a player or a game was a pause, a vacation or a shed move."""
    outages = apps.get_model("games", "Outage").objects
    for name, owner in (("Pause", "app_id"), ("Vacation", "player_id")):
        model = apps.get_model("games", name)
        rows = outages.exclude(**{owner: None}).values(owner, "began_at", "ended_at")
        model.objects.bulk_create((model(**row) for row in rows), batch_size=1000)
    # A running turn keeps the time that its shed moves have earned.
    for shed in outages.filter(began_at__gte=F("game__clock_started_at")):
        seconds = math.ceil((shed.ended_at - shed.began_at).total_seconds())
        game = apps.get_model("games", "Game").objects.filter(pk=shed.game_id)
        game.update(extra_seconds=F("extra_seconds") + seconds)
    outages.exclude(app=None, player=None, game=None).delete()


def make_id() -> tuple[str, Any]:
    return "id", models.BigAutoField(
        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
    )


class Migration(migrations.Migration):
    dependencies = [("games", "0049_words_that_differ_in_accents")]

    operations = [
        migrations.CreateModel(
            "WebProcess",
            [
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "progress",
                    models.DateTimeField(
                        help_text="It has answered all moves that arrived before this."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            "Pause",
            [
                make_id(),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                ("app", models.ForeignKey("games.app", models.CASCADE, related_name="pauses")),
            ],
        ),
        migrations.CreateModel(
            "Vacation",
            [
                make_id(),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField()),
                (
                    "player",
                    models.ForeignKey("games.player", models.CASCADE, related_name="vacations"),
                ),
            ],
        ),
        migrations.RunPython(sort_outages),
        migrations.RemoveField("outage", "app"),
        migrations.RemoveField("outage", "game"),
        migrations.RemoveField("outage", "player"),
        migrations.AlterField("outage", "ended_at", models.DateTimeField(db_index=True)),
    ]
