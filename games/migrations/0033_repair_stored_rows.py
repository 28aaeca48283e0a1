"""Fill the last migration's columns, and repair what release 0.1.0 left during its upgrade."""

from collections import defaultdict
from typing import Any

from django.db import migrations
from django.utils import timezone

REMOVED = "SELECT id FROM games_player WHERE external_id IS NULL OR banned_at IS NOT NULL"
ERASED = "SELECT id FROM games_player WHERE external_id IS NULL"
REPAIRS = (
    # The column was one letter too short for this name.
    "UPDATE games_logentry SET tile = 'donation_mountain' WHERE tile = 'donation_mountai'",
    f"""UPDATE games_ticket SET status = 'cancelled'
        WHERE status = 'waiting' AND player_id IN ({REMOVED})""",
    f"DELETE FROM games_identity WHERE player_id IN ({ERASED})",
    f"DELETE FROM games_refreshtoken WHERE player_id IN ({ERASED})",
    f"""UPDATE games_standing
        SET listed_rating = CASE WHEN player_id NOT IN ({REMOVED}) THEN rating END""",
    "DELETE FROM games_ratingcount",
    """INSERT INTO games_ratingcount (app_id, rating, players)
       SELECT app_id, listed_rating, count(*) FROM games_standing
       WHERE listed_rating IS NOT NULL GROUP BY app_id, listed_rating""",
)


def free_webhooks(apps: Any, schema_editor: Any) -> None:
    apps.get_model("games", "Webhook").objects.update(due_at=timezone.now())


def move_usage(apps: Any, schema_editor: Any) -> None:
    counts = apps.get_model("games", "Count").objects.filter(series__startswith="usage|")
    days: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for series, value in counts.values_list("series", "value"):
        _, app, day, what = series.split("|")
        days[app, day][what] = value
    usage = apps.get_model("games", "Usage")
    usage.objects.bulk_create(usage(app_id=app, day=day, **n) for (app, day), n in days.items())
    counts.delete()


class Migration(migrations.Migration):
    dependencies = [("games", "0032_due_work_and_usage")]

    operations = [
        migrations.RunSQL(REPAIRS, migrations.RunSQL.noop),
        migrations.RunPython(free_webhooks, migrations.RunPython.noop),
        migrations.RunPython(move_usage, migrations.RunPython.noop),
    ]
