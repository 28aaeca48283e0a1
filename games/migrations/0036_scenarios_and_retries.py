import django.db.models.deletion
from django.db import migrations, models

import games.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0035_bounded_work_and_smaller_rows"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="retry_of",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="scenario",
            field=games.models.fields.CompactJSONField(null=True),
        ),
        migrations.CreateModel(
            name="Scenario",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(db_index=False, max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("definition", models.JSONField(help_text="The body of `PUT /scenarios/{slug}`.")),
                ("solution", models.JSONField(editable=False, null=True)),
                (
                    "app",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scenarios",
                        to="games.app",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("app", "slug"), name="one_scenario_a_slug")
                ],
            },
        ),
        migrations.CreateModel(
            name="ScenarioBest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=64)),
                ("stars", models.PositiveSmallIntegerField()),
                ("gold", models.IntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bests",
                        to="games.player",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player", "slug"), name="one_best_a_slug")
                ],
            },
        ),
    ]
