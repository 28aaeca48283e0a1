from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0048_voided_games_leave_statistics"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="blockedword",
            name="one_row_per_word",
        ),
        migrations.AddConstraint(
            model_name="blockedword",
            constraint=models.UniqueConstraint(fields=("app", "word"), name="each_word_once"),
        ),
    ]
