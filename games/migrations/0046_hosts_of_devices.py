from typing import Any
from urllib.parse import urlsplit

import django.utils.timezone
from django.db import migrations, models


def fill_devices(apps: Any, schema_editor: Any) -> None:
    devices = apps.get_model("games", "Device").objects
    devices.update(registered_at=models.F("created_at"))
    # A failure could pause a device for up to a day.
    devices.filter(failures__gt=0).update(due_at=django.utils.timezone.now(), failures=0)
    browsers = devices.filter(fcm_token="").only("web_push").order_by("pk")
    last = 0
    while batch := list(browsers.filter(pk__gt=last)[:500]):
        for device in batch:
            device.host = urlsplit(device.web_push["endpoint"]).netloc
        devices.bulk_update(batch, ["host"])
        last = batch[-1].pk


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0045_repeatable_sign_ups"),
    ]

    operations = [
        migrations.AddField(
            model_name="device",
            name="host",
            field=models.TextField(
                blank=True, help_text="Of the endpoint, with any port. Empty for FCM."
            ),
        ),
        migrations.AddField(
            model_name="device",
            name="registered_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, help_text="Most recently."
            ),
        ),
        migrations.RunPython(fill_devices, migrations.RunPython.noop),
    ]
