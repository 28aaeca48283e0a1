"""Giving a table its points once its game has ended."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from engine.names import SeatStatus
from games.models import Entrant, Game, Pairing
from games.play.journal import Journal
from games.ratings.conduct import Conduct
from games.tournaments.points import count_points
from games.tournaments.standings import note_change


def note_result(journal: Journal) -> None:
    """For a game being scored. The app may delete it at any time after that."""
    game = journal.game
    if game.tournament_id:
        unsettled = Pairing.objects.filter(tournament__public_id=game.tournament_id, points=None)
        settle(unsettled.filter(game=game), game)


def settle(table: QuerySet[Pairing], game: Game | None) -> None:
    """A game with no result is a tie. Whoever left it, or never came, gets nothing."""
    if not (places := list(table.order_by("seat"))):
        return
    seats = range(len(places))
    tie = [{"rank": 1, "gold": 0} for _ in seats]
    scores = game.result["seats"] if game and game.result else tie
    absentees = Conduct(game, seats).absentees if game else set()
    leavers = _list_leavers(game) if game else ()
    # A stand-in plays an absentee's turns, and must not take points from those who came.
    ranks = [len(seats) + 1 if seat in absentees else scores[seat]["rank"] for seat in seats]
    for seat, place in enumerate(places):
        has_stayed = seat not in absentees and seat not in leavers
        place.points = count_points(ranks[seat], ranks) if has_stayed else 0
        place.gold = 0 if seat in absentees else scores[seat]["gold"]
        place.is_walkover = has_stayed and len(leavers) == len(seats) - 1
        place.save(update_fields=["points", "gold", "is_walkover"])
    absent = Entrant.objects.filter(pk__in=[places[seat].entrant_id for seat in absentees])
    absent.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    note_change([place.tournament_id for place in places])


def _list_leavers(game: Game) -> Collection[int]:
    return list(game.seats.exclude(status=SeatStatus.SEATED).values_list("number", flat=True))
