"""Saying who plays a game, without replaying it."""

from django.db.models import Prefetch, QuerySet

from engine.names import EntryType, SeatStatus, Status
from games.models import Game, LogEntry, Seat
from games.operations.history import name_player


def with_seats(games: QuerySet[Game]) -> QuerySet[Game]:
    """Load everything with the games that the other functions of this module read."""
    seatings = LogEntry.objects.filter(
        type__in=[EntryType.JOINED, EntryType.REPLACED, EntryType.LEFT]
    )
    return games.select_related("app").prefetch_related(
        Prefetch("seats", Seat.objects.select_related("player")),
        Prefetch("log", seatings.order_by("version"), to_attr="seatings"),
    )


def find_bots(game: Game) -> dict[int, str | None]:
    return {entry.seat: entry.bot for entry in vars(game)["seatings"]}


def name_seats(game: Game, *, with_ids: bool = True) -> list[str]:
    def name(seat: Seat, bot: str | None) -> str:
        if seat.player:
            notes = [f"played by the {bot} bot"] if bot else []
            if seat.status != SeatStatus.SEATED:
                notes.append(seat.get_status_display())
            return " - ".join([name_player(seat.player, with_id=with_ids), *notes])
        if bot:
            return f"the {bot} bot"
        return "an open seat" if seat.status == SeatStatus.OPEN else "an imported player"

    bots = find_bots(game)
    return [name(seat, bots.get(seat.number)) for seat in game.seats.all()]


def name_mover(game: Game) -> str | None:
    if game.status != Status.ACTIVE:
        return None
    awaited = (s.player for s in game.seats.all() if s.player and s.player_id == game.awaiting_id)
    return next((player.name for player in awaited), "a bot")
