"""All that is held on one player."""

from datetime import datetime

from engine.names import SeatStatus, Status
from games.shapes.base import Output
from games.shapes.fields import Id
from games.shapes.players import PlayerDetails, Scope
from games.shapes.standings import Stats
from games.shapes.tickets import Ticket
from games.shapes.webhooks import Delivery


class HeldToken(Output):
    scope: Scope
    created_at: datetime
    expires_at: datetime


class HeldSeat(Output):
    """A seat of the player's. The game's log holds what that seat did."""

    game: Id
    game_status: Status
    created_game: bool
    seat: int
    status: SeatStatus
    seen_version: int


class PlayerExport(Output):
    """All that is held on one player."""

    player: PlayerDetails
    created_at: datetime
    guest: bool
    banned_at: datetime | None
    stats: Stats
    tokens: list[HeldToken]
    seats: list[HeldSeat]
    tickets: list[Ticket]
    deliveries: list[Delivery]
    """The webhook deliveries that name the player."""
