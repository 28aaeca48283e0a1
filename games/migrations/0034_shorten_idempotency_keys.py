from typing import Any

from django.db import migrations, models
from django.db.models.functions import Left


def shorten(apps: Any, schema_editor: Any) -> None:
    """The first half of each digest, as 32 hex digits, is what both databases read as a UUID."""
    keys = apps.get_model("games", "IdempotencyKey").objects
    keys.update(digest=Left("digest", 32), request_digest=Left("request_digest", 32))
    keys.filter(request_digest="").update(request_digest=None)


class Migration(migrations.Migration):
    dependencies = [("games", "0033_repair_stored_rows")]

    operations = [
        migrations.AlterField(
            "idempotencykey", "request_digest", models.CharField(max_length=64, null=True)
        ),
        migrations.RunPython(shorten),
    ]
