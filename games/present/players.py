from engine.bots import BotLevel
from games import models
from games.access import Caller
from games.shapes.fields import Id
from games.shapes.players import Player, PlayerDetails
from games.shapes.tickets import Ticket, TicketStatus


def player(row: models.Player | None) -> Player:
    if row is None or row.external_id is None:
        return Player(id=None, name=None)
    return Player(id=Id(row.external_id), name=row.name)


def player_details(row: models.Player, caller: Caller) -> PlayerDetails:
    return PlayerDetails(**dict(player(row)), birth_date=row.birth_date if caller.is_app else None)


def ticket(row: models.Ticket) -> Ticket:
    return Ticket(
        id=Id(str(row.public_id)),
        status=TicketStatus(row.status),
        created_at=row.created_at,
        seats=row.seats,
        turn_seconds=row.turn_seconds,
        bots_after_seconds=row.bots_after_seconds,
        bot=BotLevel(row.bot),
        game=Id(str(row.game.public_id)) if row.game else None,
    )
