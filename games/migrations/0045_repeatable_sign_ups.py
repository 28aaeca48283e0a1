from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0044_trusted_audiences"),
    ]

    operations = [
        migrations.AddField(
            model_name="refreshtoken",
            name="sign_up_digest",
            field=models.UUIDField(
                help_text="Of the idempotency key of the sign-up that opened it.",
                null=True,
                unique=True,
            ),
        ),
    ]
