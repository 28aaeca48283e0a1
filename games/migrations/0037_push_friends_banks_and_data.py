import django.db.models.deletion
from django.db import migrations, models

import games.models.apps
import games.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0036_scenarios_and_retries"),
    ]

    operations = [
        migrations.CreateModel(
            name="BlockedWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField()),
                ("folded", models.TextField(help_text="See `games.common.text.fold`.")),
            ],
        ),
        migrations.CreateModel(
            name="Device",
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
                ("client_id", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("language", models.CharField(max_length=24)),
                ("web_push", models.JSONField(null=True)),
                ("fcm_token", models.TextField(blank=True)),
                (
                    "digest",
                    models.CharField(help_text="Of the endpoint or the token.", max_length=64),
                ),
                ("is_by_token", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="FirebaseAccount",
            fields=[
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
                ("project_id", models.CharField(max_length=100)),
                ("client_email", models.CharField(max_length=255)),
                ("token_uri", models.CharField(max_length=255)),
                (
                    "private_key",
                    models.TextField(help_text="Encrypted with the installation's secret key."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Friendship",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_accepted", models.BooleanField(default=False)),
                (
                    "is_withheld",
                    models.BooleanField(default=False, help_text="Only its sender sees it."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("topic", models.CharField(max_length=32)),
                ("type", models.CharField(max_length=32)),
                ("position", models.BigIntegerField(help_text="Its event's, in the feed.")),
                ("created_at", models.DateTimeField()),
                ("version", models.PositiveIntegerField(null=True)),
                (
                    "sender_pk",
                    models.BigIntegerField(help_text="Who invited, asked or wrote.", null=True),
                ),
                ("tournament", models.UUIDField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="PlayerData",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("value", games.models.fields.CompactJSONField(null=True)),
                ("revision", models.UUIDField()),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="PushChoice",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="games.player",
                    ),
                ),
                ("turned_off", models.JSONField(default=list, help_text="Kinds of notification.")),
            ],
        ),
        migrations.CreateModel(
            name="PushFeed",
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
                ("position", models.BigIntegerField(default=0)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="games.player",
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="app",
            name="exclude_goals",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="app",
            name="expansion_access",
            field=models.CharField(
                choices=[("free", "free"), ("host", "host"), ("all_seats", "all seats")],
                default="free",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="app",
            name="vacation_days",
            field=models.PositiveSmallIntegerField(default=30, help_text="For a player, a year."),
        ),
        migrations.AddField(
            model_name="app",
            name="vapid_key",
            field=models.CharField(
                default=games.models.apps.make_vapid_key, editable=False, max_length=64
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="bank_seconds",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="game",
            name="banks",
            field=games.models.fields.CompactJSONField(
                help_text="Each seat's seconds left, before this turn.", null=True
            ),
        ),
        migrations.AddField(
            model_name="outage",
            name="player",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="vacations",
                to="games.player",
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="avatar",
            field=models.CharField(blank=True, db_default="", default="", max_length=32),
        ),
        migrations.AddField(
            model_name="player",
            name="country",
            field=models.CharField(blank=True, db_default="", default="", max_length=2),
        ),
        migrations.AddField(
            model_name="player",
            name="expansions",
            field=games.models.fields.CompactJSONField(help_text="Those that they own.", null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="friend_code",
            field=models.CharField(max_length=10, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="friends_only",
            field=models.BooleanField(db_default=False, default=False, help_text="Invitations."),
        ),
        migrations.AddField(
            model_name="player",
            name="restricted_by_app",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="player",
            name="vacation_until",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="ticket",
            name="bank_seconds",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="bank_seconds",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.UniqueConstraint(
                fields=("app", "friend_code"), name="one_player_per_code"
            ),
        ),
        migrations.AddField(
            model_name="blockedword",
            name="app",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="blocked_words",
                to="games.app",
            ),
        ),
        migrations.AddField(
            model_name="device",
            name="app",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.app",
            ),
        ),
        migrations.AddField(
            model_name="device",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="devices",
                to="games.player",
            ),
        ),
        migrations.AddField(
            model_name="device",
            name="refresh_token",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.refreshtoken",
            ),
        ),
        migrations.AddField(
            model_name="friendship",
            name="receiver",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="games.player"
            ),
        ),
        migrations.AddField(
            model_name="friendship",
            name="sender",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="games.player",
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="device",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notifications",
                to="games.device",
            ),
        ),
        migrations.AddField(
            model_name="notification",
            name="game",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="playerdata",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="data",
                to="games.player",
            ),
        ),
        migrations.AddConstraint(
            model_name="blockedword",
            constraint=models.UniqueConstraint(fields=("app", "folded"), name="one_row_per_word"),
        ),
        migrations.AddConstraint(
            model_name="device",
            constraint=models.UniqueConstraint(
                fields=("player", "client_id"), name="one_device_an_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="device",
            constraint=models.UniqueConstraint(fields=("app", "digest"), name="one_device_a_token"),
        ),
        migrations.AddConstraint(
            model_name="friendship",
            constraint=models.UniqueConstraint(
                fields=("sender", "receiver"), name="one_friendship_a_pair"
            ),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(
                fields=("device", "topic", "type"), name="newest_notification"
            ),
        ),
        migrations.AddConstraint(
            model_name="playerdata",
            constraint=models.UniqueConstraint(fields=("player", "key"), name="one_value_a_key"),
        ),
    ]
