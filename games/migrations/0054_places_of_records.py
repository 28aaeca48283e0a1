from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0053_access_tokens_and_heads_of_records"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="listed_at",
            field=models.DateTimeField(
                help_text="Its place in the export of records, which `records.listing` gives.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("listed_at", None), ("status__in", ["aborted", "finished"])),
                fields=["app", "updated_at", "id"],
                name="games_to_list",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("listed_at__isnull", False)),
                fields=["app", "listed_at"],
                name="games_listed",
            ),
        ),
    ]
