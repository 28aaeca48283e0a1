from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0042_how_long_a_given_name_stays"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="ladderstanding",
            name="ladder_leaderboard",
        ),
        migrations.AddField(
            model_name="ladder",
            name="time_zone",
            field=models.CharField(
                db_default="UTC", default="UTC", help_text="Whose months those are.", max_length=64
            ),
        ),
        migrations.AddIndex(
            model_name="ladderstanding",
            index=models.Index(
                condition=models.Q(("listed_rating__isnull", False)),
                fields=["ladder", "-listed_rating", "id"],
                name="ladder_leaderboard",
            ),
        ),
    ]
