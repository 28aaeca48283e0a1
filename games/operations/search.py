"""Finding whatever a support ticket quotes: a name, an id, a key or an invite code."""

import re
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from games.common.codes import tidy_code
from games.models import (
    ApiKey,
    App,
    Challenge,
    Delivery,
    Game,
    Ladder,
    Player,
    Report,
    Scenario,
    Tournament,
)

SHORT_ID = 8
MAX_FOUND = 20


def search(term: str) -> list[QuerySet[Any]]:
    """A few rows of each kind."""
    term = "".join(filter(str.isprintable, term[:200])).strip()
    if not term:
        return []
    games = match_id("public_id", term) | Q(app__in=App.objects.all(), invite_code=tidy_code(term))
    by_id = Player.objects.filter(external_id=term)
    players = by_id if by_id.exists() else Player.objects.filter(name__icontains=term)
    found: list[QuerySet[Any]] = [
        players.select_related("app"),
        Game.objects.filter(games).select_related("app"),
        *(
            kind.objects.filter(match_id("public_id", term) | Q(name__icontains=term))
            for kind in (Challenge, Tournament)
        ),
        Ladder.objects.filter(Q(slug=term.lower()) | Q(name__icontains=term)),
        Scenario.objects.filter(Q(slug__icontains=term) | Q(definition__name__icontains=term)),
        Report.objects.filter(match_id("public_id", term) | Q(player__in=players)).select_related(
            "player"
        ),
        Delivery.objects.filter(match_id("public_id", term)),
        App.objects.filter(Q(slug=term.lower()) | Q(name__icontains=term)),
        ApiKey.objects.filter(match_key(term)).select_related("app"),
    ]
    return [rows.order_by("-pk")[:MAX_FOUND] for rows in found]


def match_id(field: str, term: str) -> Q:
    """A public id, or its first eight digits or more. Any other term matches nothing."""
    digits = term.strip().lower().replace("-", "")
    if not re.fullmatch(f"[0-9a-f]{{{SHORT_ID},32}}", digits):
        return Q(pk__in=[])
    return Q(**{f"{field}__range": [UUID(digits.ljust(32, fill)) for fill in "0f"]})


def match_key(term: str) -> Q:
    """A key's name as it is shown, or just its last four characters."""
    term = term.strip()
    return (
        Q(last_four=term[-4:]) if len(term) == 4 or term.startswith(ApiKey.PREFIX) else Q(pk=None)
    )
