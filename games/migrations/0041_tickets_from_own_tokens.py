from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0040_rated_clocks_of_apps")]

    operations = [
        migrations.RenameField("ticket", "chose_own_pool", "from_own_token"),
        migrations.AlterField(
            "ticket",
            "from_own_token",
            models.BooleanField(
                default=False, help_text="The player chose its terms, and not the app."
            ),
        ),
    ]
