import django.db.models.deletion
from django.db import migrations, models

import games.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0046_hosts_of_devices"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasedId",
            fields=[
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="erased_id",
                        serialize=False,
                        to="games.player",
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        db_index=True, help_text="Keyed with the secret key.", max_length=64
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="formeridentity",
            name="has_sanctions",
            field=models.BooleanField(
                db_default=True, default=True, help_text="Without any, it is forgotten sooner."
            ),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="share",
            field=games.models.fields.CompactJSONField(
                help_text="What the game added to the player's tallies.", null=True
            ),
        ),
        migrations.CreateModel(
            name="Succession",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True)),
                (
                    "predecessor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.player",
                    ),
                ),
                (
                    "successor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predecessors",
                        to="games.player",
                    ),
                ),
            ],
        ),
    ]
