from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0043_zones_and_final_tables_of_ladders"),
    ]

    operations = [
        migrations.AddField(
            model_name="identityprovider",
            name="trusted_audiences",
            field=models.JSONField(
                blank=True, default=list, help_text="The other audiences that its tokens may have."
            ),
        ),
    ]
