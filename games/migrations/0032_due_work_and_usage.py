import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0031_fill_sessions_sanctions_and_results"),
    ]

    operations = [
        migrations.CreateModel(
            name="TicketQueue",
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
                    "app",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.app",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("requests", models.BigIntegerField(default=0)),
                ("games", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="games_with_work",
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="games_awaiting_search",
        ),
        migrations.RemoveField(
            model_name="advice",
            name="attempts",
        ),
        migrations.RemoveField(
            model_name="delivery",
            name="leased_until",
        ),
        migrations.RemoveField(
            model_name="game",
            name="search_queued_at",
        ),
        migrations.RemoveField(
            model_name="webhook",
            name="leased_until",
        ),
        migrations.AddField(
            model_name="advice",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work."),
        ),
        migrations.AddField(
            model_name="challenge",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work."),
        ),
        migrations.AddField(
            model_name="dailychallenge",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work."),
        ),
        migrations.AddField(
            model_name="tournament",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work."),
        ),
        migrations.AddField(
            model_name="webhook",
            name="due_at",
            field=models.DateTimeField(help_text="From when a worker may take it up.", null=True),
        ),
        migrations.AddField(
            model_name="webhook",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work."),
        ),
        migrations.AlterField(
            model_name="advice",
            name="due_at",
            field=models.DateTimeField(help_text="From when a worker may take it up.", null=True),
        ),
        migrations.AlterField(
            model_name="challenge",
            name="due_at",
            field=models.DateTimeField(help_text="From when a worker may take it up.", null=True),
        ),
        migrations.AlterField(
            model_name="count",
            name="value",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="dailychallenge",
            name="due_at",
            field=models.DateTimeField(help_text="From when a worker may take it up.", null=True),
        ),
        migrations.AlterField(
            model_name="delivery",
            name="details",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="event",
            name="details",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="game",
            name="due_at",
            field=models.DateTimeField(help_text="From when a worker may take it up.", null=True),
        ),
        migrations.AlterField(
            model_name="game",
            name="failures",
            field=models.PositiveSmallIntegerField(default=0, help_text="In a row, of that work."),
        ),
        migrations.AlterField(
            model_name="game",
            name="work",
            field=models.CharField(
                blank=True,
                choices=[
                    ("play_bot_turn", "Bot Turn"),
                    ("search", "Search"),
                    ("score_game", "Scoring"),
                    ("check_clock", "Clock"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="idempotencykey",
            name="created_at",
            field=models.DateTimeField(db_index=True, default=django.utils.timezone.now),
        ),
        migrations.AlterField(
            model_name="idempotencykey",
            name="created_pk",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="logentry",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="log",
                to="games.game",
            ),
        ),
        migrations.AlterField(
            model_name="logentry",
            name="tile",
            field=models.CharField(max_length=32, null=True),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)),
                fields=["work", "due_at"],
                name="games_due",
            ),
        ),
        migrations.AlterModelTable(
            name="heartbeat",
            table=None,
        ),
        migrations.AddField(
            model_name="usage",
            name="app",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="usage",
                to="games.app",
            ),
        ),
        migrations.AddConstraint(
            model_name="usage",
            constraint=models.UniqueConstraint(fields=("app", "day"), name="one_usage_a_day"),
        ),
    ]
