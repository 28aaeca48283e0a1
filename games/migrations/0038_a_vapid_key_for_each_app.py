from typing import Any

from django.db import migrations

from games.models.apps import make_vapid_key


def give_keys(apps: Any, schema_editor: Any) -> None:
    """Adding the column gave every app the same key."""
    for app in apps.get_model("games", "App").objects.all():
        app.vapid_key = make_vapid_key()
        app.save(update_fields=["vapid_key"])


class Migration(migrations.Migration):
    dependencies = [("games", "0037_push_friends_banks_and_data")]

    operations = [migrations.RunPython(give_keys, migrations.RunPython.noop)]
