import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0038_a_vapid_key_for_each_app"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ladder",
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
                ("slug", models.SlugField(db_index=False, max_length=64)),
                ("season", models.PositiveIntegerField(default=1)),
                ("is_newest", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.TextField()),
                ("seats", models.PositiveSmallIntegerField()),
                ("turn_seconds", models.PositiveIntegerField()),
                ("bank_seconds", models.PositiveIntegerField(null=True)),
                ("expansions", models.JSONField(null=True)),
                ("rated", models.BooleanField()),
                ("starts_at", models.DateTimeField(null=True)),
                ("ends_at", models.DateTimeField(null=True)),
                (
                    "repeats_from",
                    models.DateTimeField(
                        help_text="Each season ends a whole number of months after this.", null=True
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scheduled", "scheduled"),
                            ("open", "open"),
                            ("closing", "closing"),
                            ("finished", "finished"),
                            ("cancelled", "cancelled"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LadderStanding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mu", models.FloatField(default=25.0)),
                ("sigma", models.FloatField(default=8.333333333333334)),
                (
                    "rating",
                    models.PositiveIntegerField(
                        help_text="Null until a rated game has ended.", null=True
                    ),
                ),
                ("rated_games", models.PositiveIntegerField(default=0)),
                (
                    "listed_rating",
                    models.IntegerField(help_text="Under which `RatingCount` has them.", null=True),
                ),
                ("disqualified", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Voiding",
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
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="games.player",
                    ),
                ),
                ("ordered_at", models.DateTimeField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveConstraint(
            model_name="ratingcount",
            name="one_count_a_rating",
        ),
        migrations.AddField(
            model_name="apikey",
            name="last_used_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="apikey",
            name="limited_to",
            field=models.JSONField(help_text="Its scopes, or null for all of them.", null=True),
        ),
        migrations.AddField(
            model_name="apikey",
            name="name",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="attempt",
            name="disqualified",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="entrant",
            name="disqualified",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="ladder",
            field=models.CharField(max_length=64, null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="season",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="ban_reason",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="player",
            name="banned_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="mute_reason",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="player",
            name="muted_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="ladder_change",
            field=models.IntegerField(null=True),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="gain_removed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="loss_returned",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="challenge",
            name="status",
            field=models.CharField(
                choices=[
                    ("scheduled", "scheduled"),
                    ("open", "open"),
                    ("closing", "closing"),
                    ("closed", "closed"),
                    ("cancelled", "cancelled"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="not_counted",
            field=models.CharField(
                choices=[
                    ("unrated", "unrated"),
                    ("aborted", "aborted"),
                    ("too_few_turns", "too few turns"),
                    ("pair_limit", "pair limit"),
                    ("handed_to_bot", "handed to bot"),
                    ("voided", "voided"),
                ],
                help_text="Why a rated game changed no rating.",
                max_length=16,
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="ratingchange",
            name="game_uuid",
            field=models.UUIDField(db_index=True, verbose_name="game's id"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("ladder__isnull", False)),
                fields=["app", "ladder", "season", "status"],
                name="games_in_ladders",
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("banned_until__isnull", False)),
                fields=["banned_until"],
                name="bans_due",
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("muted_until__isnull", False)),
                fields=["muted_until"],
                name="mutes_due",
            ),
        ),
        migrations.AddField(
            model_name="ladder",
            name="app",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ladders",
                to="games.app",
            ),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.ladder",
            ),
        ),
        migrations.AddField(
            model_name="ratingcount",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.ladder",
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tickets",
                to="games.ladder",
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                condition=models.Q(("status", "waiting")),
                fields=["ladder"],
                name="tickets_in_ladders",
            ),
        ),
        migrations.AddConstraint(
            model_name="ratingcount",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ladder", None)),
                fields=("app", "rating"),
                name="one_count_in_an_app",
            ),
        ),
        migrations.AddConstraint(
            model_name="ratingcount",
            constraint=models.UniqueConstraint(
                fields=("ladder", "rating"), name="one_count_in_a_ladder"
            ),
        ),
        migrations.AddField(
            model_name="ladderstanding",
            name="ladder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="standings",
                to="games.ladder",
            ),
        ),
        migrations.AddField(
            model_name="ladderstanding",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ladder_standings",
                to="games.player",
            ),
        ),
        migrations.AddIndex(
            model_name="ladder",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="ladders_due"
            ),
        ),
        migrations.AddConstraint(
            model_name="ladder",
            constraint=models.UniqueConstraint(
                fields=("app", "slug", "season"), name="one_row_a_season"
            ),
        ),
        migrations.AddIndex(
            model_name="ladderstanding",
            index=models.Index(
                condition=models.Q(("listed_rating__isnull", False)),
                fields=["ladder", "-rating", "id"],
                name="ladder_leaderboard",
            ),
        ),
        migrations.AddConstraint(
            model_name="ladderstanding",
            constraint=models.UniqueConstraint(
                fields=("player", "ladder"), name="one_standing_a_ladder"
            ),
        ),
    ]
