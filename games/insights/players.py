"""What players add to the insights: they are new once, and active once on each day."""

from collections.abc import Iterator
from datetime import date, timedelta

from games.common.batches import BATCH
from games.insights import names
from games.models import Increment, Player, Visit

# No process is this late in storing a visit.
VISITS_KEPT = timedelta(days=2)

_unstored: set[tuple[int, date]] = set()


def count_new_player(player: Player) -> None:
    """Call it in the transaction that creates them."""
    day = names.of_day(player.created_at.date())
    Increment.objects.create(app_id=player.app_id, subject=day, counts={names.NEW_PLAYERS: 1})


def note_visit(player: Player, day: date) -> None:
    """It is kept in memory at first, so that it costs a request no statement."""
    _unstored.add((player.pk, day))


def store_visits() -> None:
    """A visit that is stored already, by any process, is left as it is."""
    noted = sorted(_unstored.copy())
    for start in range(0, len(noted), BATCH):
        batch = noted[start : start + BATCH]
        # The database may have been restored from a backup that lacks some of them.
        players = Player.objects.filter(pk__in=[pk for pk, _ in batch])
        known = set(players.values_list("pk", flat=True))
        rows = [Visit(player_id=pk, day=day) for pk, day in batch if pk in known]
        Visit.objects.bulk_create(rows, ignore_conflicts=True)
        _unstored.difference_update(batch)


def count_visit(visit: Visit) -> Iterator[Increment]:
    """A return is counted under the day on which its player was new."""
    app_pk, first_day = visit.player.app_id, visit.player.created_at.date()
    yield Increment(
        app_id=app_pk, subject=names.of_day(visit.day), counts={names.ACTIVE_PLAYERS: 1}
    )
    if (days_later := (visit.day - first_day).days) in names.RETURN_DAYS:
        counts = {names.returned(days_later): 1}
        yield Increment(app_id=app_pk, subject=names.of_day(first_day), counts=counts)
