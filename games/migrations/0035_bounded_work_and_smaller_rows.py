from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import games.models.fields


def add_rankings(apps: Any, schema_editor: Any) -> None:
    ranking, now = apps.get_model("games", "Ranking"), django.utils.timezone.now()
    tournaments = apps.get_model("games", "Tournament").objects.values_list("pk", flat=True)
    ranking.objects.bulk_create([ranking(pk=pk, due_at=now) for pk in tournaments], 1000)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0034_shorten_idempotency_keys"),
    ]

    operations = [
        migrations.CreateModel(
            name="BulkChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(help_text="From when a worker may take it up.", null=True),
                ),
                (
                    "failures",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="In a row, of that work."
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("redeliver_all", "Redeliver All"),
                            ("redeliver_failed", "Redeliver Failed"),
                            ("retry_now", "Retry Now"),
                            ("give_up", "Give Up"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "since",
                    models.DateTimeField(help_text="Older deliveries are left alone.", null=True),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="So are newer ones."
                    ),
                ),
                (
                    "done_up_to",
                    models.BigIntegerField(
                        default=0, help_text="The last delivery that it reached."
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "due_at",
                    models.DateTimeField(help_text="From when a worker may take it up.", null=True),
                ),
                (
                    "failures",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="In a row, of that work."
                    ),
                ),
                (
                    "tournament",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="games.tournament",
                    ),
                ),
                (
                    "places",
                    games.models.fields.CompactJSONField(
                        default=list, help_text="See `games.tournaments.standings.Place`."
                    ),
                ),
                (
                    "read_at",
                    models.DateTimeField(
                        help_text="When the results behind it were read.", null=True
                    ),
                ),
            ],
        ),
        migrations.RemoveIndex(
            model_name="delivery",
            name="deliveries_newest_first",
        ),
        migrations.RemoveIndex(
            model_name="delivery",
            name="deliveries_due",
        ),
        migrations.RemoveField(
            model_name="idempotencykey",
            name="id",
        ),
        migrations.AddField(
            model_name="outage",
            name="game",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AlterField(
            model_name="challenge",
            name="setup",
            field=games.models.fields.CompactJSONField(),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="details",
            field=games.models.fields.CompactJSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="player_pks",
            field=games.models.fields.CompactJSONField(default=list),
        ),
        migrations.AlterField(
            model_name="event",
            name="created_at",
            field=models.DateTimeField(),
        ),
        migrations.AlterField(
            model_name="event",
            name="details",
            field=games.models.fields.CompactJSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="event",
            name="player_pks",
            field=games.models.fields.CompactJSONField(default=list),
        ),
        migrations.AlterField(
            model_name="game",
            name="result",
            field=games.models.fields.CompactJSONField(null=True),
        ),
        migrations.AlterField(
            model_name="game",
            name="setup",
            field=games.models.fields.CompactJSONField(),
        ),
        migrations.AlterField(
            model_name="idempotencykey",
            name="digest",
            field=models.UUIDField(
                help_text="Of the caller and the key.", primary_key=True, serialize=False
            ),
        ),
        migrations.AlterField(
            model_name="idempotencykey",
            name="request_digest",
            field=models.UUIDField(null=True),
        ),
        migrations.AlterField(
            model_name="recipient",
            name="created_at",
            field=models.DateTimeField(),
        ),
        migrations.AddIndex(
            model_name="advice",
            index=models.Index(fields=["asker", "created_at"], name="advice_by_asker"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "id"], name="deliveries_by_webhook"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["webhook", "due_at"],
                name="deliveries_waiting",
            ),
        ),
        migrations.AddField(
            model_name="bulkchange",
            name="webhook",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="bulk_changes",
                to="games.webhook",
            ),
        ),
        migrations.AddIndex(
            model_name="ranking",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["due_at"],
                name="rankings_due",
            ),
        ),
        migrations.RunPython(add_rankings),
    ]
