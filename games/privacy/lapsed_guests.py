"""Erasing guests who never played and can no longer sign in, for apps that ask for it."""

from itertools import chain

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from engine.names import EntryType, Status
from games.accounts.callers import lock_player
from games.common.batches import read_in_batches
from games.common.enums import Actor, TicketStatus
from games.models import Entrant, Identity, LogEntry, Player, RefreshToken, Seat, Ticket, Token
from games.privacy.erasure import erase


def erase_lapsed_guests() -> None:
    for guest in chain.from_iterable(read_in_batches(_select_lapsed())):
        with transaction.atomic():
            # The app may have given them a token or a seat meanwhile.
            if _select_lapsed().contains(lock_player(guest)):
                erase(guest, Actor.SYSTEM)


def _select_lapsed() -> QuerySet[Player]:
    """Select the guests to erase. None has a game or a ticket, so no other lock comes first."""
    own, unexpired = Q(player=OuterRef("pk")), Q(expires_at__gt=timezone.now())
    started = LogEntry.objects.filter(game=OuterRef("game"), type=EntryType.STARTED)
    return Player.objects.filter(
        ~Exists(Token.objects.filter(own, unexpired)),
        ~Exists(RefreshToken.objects.filter(own, unexpired)),
        ~Exists(Ticket.objects.filter(own, status=TicketStatus.WAITING)),
        ~Exists(Seat.objects.filter(own, ~Q(game__status=Status.ABORTED) | Exists(started))),
        ~Exists(Entrant.objects.filter(own)),
        ~Exists(Identity.objects.filter(own)),
        app__prune_guests=True,
        is_guest=True,
        external_id__isnull=False,
        banned_at=None,
    )
