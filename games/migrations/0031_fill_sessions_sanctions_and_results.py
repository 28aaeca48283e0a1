"""Give the stored rows the values that the columns of the last migration stand for."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone


def give_guests_sessions(apps: Any, schema_editor: Any) -> None:
    """Release 0.1.0's guests have no refresh token, and only a session's tokens can be renewed."""
    now, sessions = timezone.now(), apps.get_model("games", "RefreshToken").objects
    tokens = apps.get_model("games", "Token").objects.filter(
        refresh_token=None, player__is_guest=True, expires_at__gt=now
    )
    for player in set(tokens.values_list("player", flat=True)):
        session = sessions.create(
            player_id=player, digest=secrets.token_hex(32), expires_at=now + timedelta(days=365)
        )
        tokens.filter(player=player).update(refresh_token=session)


def date_messages(apps: Any, schema_editor: Any) -> None:
    earlier = apps.get_model("games", "LogEntry").objects.filter(
        game=OuterRef("game"), at__lte=OuterRef("created_at")
    )
    newest = Subquery(earlier.order_by("-version").values("version")[:1])
    apps.get_model("games", "Message").objects.update(version=Coalesce(newest, 0))


def copy_evidence(apps: Any, schema_editor: Any) -> None:
    reports = apps.get_model("games", "Report").objects
    for report in reports.filter(status="open", game_uuid__isnull=False):
        said = report.player.messages.filter(
            game__public_id=report.game_uuid, created_at__lte=report.created_at
        )
        report.earlier_messages = [row.text or row.phrase for row in said.order_by("-pk")[:30]][
            ::-1
        ]
        report.save()


def date_tickets(apps: Any, schema_editor: Any) -> None:
    tickets = apps.get_model("games", "Ticket").objects
    lifetime = timedelta(seconds=settings.KINGDOM_TICKET_SECONDS)
    tickets.update(expires_at=F("created_at") + lifetime)
    tickets.filter(turn_seconds__lt=600).update(expires_at=F("created_at") + timedelta(minutes=5))
    # Nothing tells who chose these pools.
    tickets.exclude(pool=None).update(chose_own_pool=True)


def note_pars(apps: Any, schema_editor: Any) -> None:
    """Par is now noted when its game is scored, and no longer when its challenge has closed."""
    finished = apps.get_model("games", "Game").objects.filter(status="finished")
    for challenge in apps.get_model("games", "Challenge").objects.filter(status="closing"):
        if game := finished.filter(public_id=challenge.par_game_id).first():
            gold, *others = (seat["gold"] for seat in game.result["seats"])
            challenge.par_lead, challenge.par_gold = gold - max(others), gold
            challenge.save()


class Migration(migrations.Migration):
    dependencies = [("games", "0030_sessions_sanctions_and_results")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (give_guests_sessions, date_messages, copy_evidence, date_tickets, note_pars)
    ]
