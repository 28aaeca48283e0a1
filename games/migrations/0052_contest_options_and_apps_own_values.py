import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0051_public_api"),
    ]

    operations = [
        migrations.CreateModel(
            name="NotificationTexts",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=24)),
                ("texts", models.JSONField(help_text="A title and a body for each type of event.")),
            ],
            options={
                "verbose_name": "set of notification texts",
                "verbose_name_plural": "notification texts",
            },
        ),
        migrations.AddField(
            model_name="ladder",
            name="running_scores",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="ladder",
            name="visibility",
            field=models.CharField(
                choices=[("private", "private"), ("public", "public")],
                db_default="private",
                default="private",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="playerdata",
            name="read_only",
            field=models.BooleanField(
                db_default=False, default=False, help_text="The app wrote it."
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="running_scores",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="running_scores",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("visibility", "public")),
                fields=["app", "-updated_at"],
                name="games_public",
            ),
        ),
        migrations.AddField(
            model_name="notificationtexts",
            name="app",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="notification_texts",
                to="games.app",
            ),
        ),
        migrations.AddConstraint(
            model_name="notificationtexts",
            constraint=models.UniqueConstraint(
                fields=("app", "language"), name="one_wording_a_language"
            ),
        ),
    ]
