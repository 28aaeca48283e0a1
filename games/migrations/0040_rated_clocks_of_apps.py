from django.db import migrations, models

import games.models.apps


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0039_ladders_sanctions_and_key_scopes"),
    ]

    operations = [
        migrations.AddField(
            model_name="app",
            name="rated_clocks",
            field=models.JSONField(blank=True, default=games.models.apps.list_usual_clocks),
        ),
    ]
