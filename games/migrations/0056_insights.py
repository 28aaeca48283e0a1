"""Insights begin now. Of the past only new players are known, since games may have been deleted."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models.functions import TruncDate
from django.utils import timezone

import games.models.fields
import games.models.insights


def begin_counting(apps: Any, schema_editor: Any) -> None:
    apps.get_model("games", "App").objects.update(counted_since=timezone.now())
    total, players = apps.get_model("games", "Total"), apps.get_model("games", "Player").objects
    days = players.values_list("app", TruncDate("created_at")).annotate(models.Count("pk"))
    total.objects.bulk_create(
        total(app_id=app_pk, subject=day.isoformat(), counts={"new_players": new})
        for app_pk, day, new in days
    )


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0055_drafts_and_positions_of_scenarios"),
    ]

    operations = [
        migrations.AddField(
            model_name="app",
            name="counted_since",
            field=models.DateTimeField(
                editable=False,
                help_text="When its insights begin, if it is older than they are.",
                null=True,
            ),
        ),
        migrations.CreateModel(
            name="Increment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=80)),
                ("counts", games.models.fields.CompactJSONField(default=dict)),
                (
                    "measures",
                    games.models.fields.CompactJSONField(
                        default=dict, help_text="A value for each of some histograms."
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True, default=games.models.insights.find_time_to_count
                    ),
                ),
                (
                    "app",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.app",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Milestone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.CharField(max_length=64)),
                ("reached", models.CharField(max_length=16)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="milestones",
                        to="games.player",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player", "slug", "reached"), name="each_milestone_once"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Total",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "subject",
                    models.CharField(help_text="2030-12-31, or scenario:<slug>.", max_length=80),
                ),
                ("counts", games.models.fields.CompactJSONField(default=dict)),
                (
                    "histograms",
                    games.models.fields.CompactJSONField(
                        default=dict, help_text="How often each value was measured."
                    ),
                ),
                (
                    "percentiles",
                    games.models.fields.CompactJSONField(
                        default=dict, help_text="The 50th and 90th of each histogram."
                    ),
                ),
                (
                    "app",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="totals",
                        to="games.app",
                    ),
                ),
            ],
            options={
                "verbose_name": "insights",
                "verbose_name_plural": "insights",
                "constraints": [
                    models.UniqueConstraint(fields=("app", "subject"), name="one_total_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                (
                    "due_at",
                    models.DateTimeField(
                        default=games.models.insights.find_time_to_count, null=True
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visits",
                        to="games.player",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("due_at__isnull", False)),
                        fields=["due_at"],
                        name="visits_due",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("player", "day"), name="one_visit_a_day")
                ],
            },
        ),
        migrations.RunPython(begin_counting, migrations.RunPython.noop),
    ]
