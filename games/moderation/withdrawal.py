"""Taking a player out of all that is going on, for an erasure or a ban."""

from contextlib import suppress

from django.db import transaction
from django.utils import timezone

from engine.errors import Refusal
from engine.names import Status
from games.accounts.callers import lock_player
from games.common.enums import Actor, TicketStatus
from games.models import Advice, Game, Player
from games.play.damage import DamagedGame
from games.play.locking import lock_game
from games.ratings.ranks import relist_player
from games.runtime import announcements
from games.runtime.announcements import Topic
from games.tables.leaving import resign_seat, vacate
from games.tournaments.standings import note_change
from games.tournaments.status import UNENDED


def withdraw(player: Player, by: Actor, **changes: object) -> Player:
    """Leave every running game and change the player's row. Returns the row as it was before."""
    running = Game.objects.filter(
        pk__in=player.seats.values("game"), status__in=[Status.WAITING, Status.ACTIVE]
    )
    pks = running.order_by("pk").values_list("pk", flat=True)
    tickets = player.tickets.filter(status=TicketStatus.WAITING)
    while True:
        with transaction.atomic():
            locked = list(pks.select_for_update(no_key=True))
            tickets.update(status=TicketStatus.CANCELLED)
            before = lock_player(player)
            Player.objects.filter(pk=player.pk).update(**changes)
            # Games and tickets are locked before players. If a request added one while we waited
            # for the player's row, locking it now could deadlock, so start again.
            if set(pks.all()) <= set(locked) and not tickets.exists():
                for game_pk in locked:
                    _leave(game_pk, player, by)
                Advice.objects.filter(asker=player, due_at__isnull=False).delete()
                entries = player.entries.filter(withdrawn_at=None, tournament__status__in=UNENDED)
                entries.update(withdrawn_at=timezone.now())
                relist_player(player)
                note_change(player.entries.values_list("tournament", flat=True))
                announcements.announce(Topic("player", player.pk))
                return before
            transaction.set_rollback(True)


def _leave(game_pk: int, player: Player, by: Actor) -> None:
    with lock_game(game_pk) as journal:
        try:
            status = journal.state.table.status
        except DamagedGame:
            # It can't go on without them, and it can't log that they left.
            journal.abort(by)
            return
        for seat in [seat for seat in journal.seats if seat.player_id == player.pk]:
            if status is Status.WAITING:
                vacate(journal, seat.number, by)
            else:
                with suppress(Refusal):
                    resign_seat(journal, seat, by)
