"""For each topic, a value that changes when it does. Polling these makes up for lost messages."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils import timezone
from pydantic import BaseModel

from games.events.handover import NumberedEvents
from games.events.sequencing import sequence_all
from games.models import ApiKey, App, FeedHead, Game, Player, Recipient, Token
from games.play.handover import NewEntries
from games.runtime.announcements import Topic

# A player who is restricted while their stream is open must be shown less from then on.
RESTRICTING = ("restricted_by_app", "birth_date")


def read_fingerprints(topics: Iterable[Topic]) -> dict[Topic, Hashable]:
    """A credential that has ended has none."""
    pks = defaultdict(list)
    for kind, pk in topics:
        pks[kind].append(pk)
    if pks.keys() & {"news", "events"}:
        # The sweep does this too, but not while Redis or the workers are away.
        sequence_all()
    return {
        Topic(kind, row[0]): row[1:]
        for kind, wanted in pks.items()
        for row in _select_fingerprints(kind).filter(pk__in=wanted)
    }


def find_fingerprint(parcel: BaseModel) -> Hashable | None:
    """The fingerprint that a parcel leaves its topic with, if it changes that."""
    if isinstance(parcel, NewEntries):
        return parcel.moment
    return (parcel.position,) if isinstance(parcel, NumberedEvents) else None


def _select_fingerprints(kind: str) -> QuerySet[Any, Any]:
    match kind:
        case "game":
            return Game.objects.values_list("pk", "version", "updated_at")
        case "news":
            own = Recipient.objects.filter(player=OuterRef("pk")).order_by("-position")
            return Player.objects.values_list("pk", Subquery(own.values("position")[:1]))
        case "events":
            return FeedHead.objects.values_list("pk", "position")
        case "player":
            players = Player.objects.filter(external_id__isnull=False, banned_at=None)
            return players.values_list("pk", *RESTRICTING)
        case "public":
            return App.objects.filter(public_api=True).values_list("pk")
        case "key":
            return ApiKey.objects.filter(revoked_at=None).values_list("pk")
        case _:
            return Token.objects.filter(expires_at__gt=timezone.now()).values_list("pk")
