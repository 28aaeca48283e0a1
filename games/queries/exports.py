from engine.names import SeatStatus, Status
from games import access, present
from games.access import Caller
from games.models import Delivery
from games.queries.standings import sum_up
from games.shapes.exports import HeldSeat, HeldToken, PlayerExport
from games.shapes.fields import Id
from games.shapes.players import Scope


def export_player(caller: Caller, player_id: str) -> PlayerExport:
    access.require_app(caller, "export a player's data")
    player = access.find_player(caller.app, player_id)
    deliveries = (
        Delivery.objects.filter(webhook__app=caller.app).select_related("game").order_by("pk")
    )
    return PlayerExport(
        player=present.player_details(player, caller),
        created_at=player.created_at,
        guest=player.is_guest,
        banned_at=player.banned_at,
        stats=sum_up(player),
        tokens=[
            HeldToken(scope=Scope(t.scope), created_at=t.created_at, expires_at=t.expires_at)
            for t in player.tokens.all()
        ],
        seats=[
            HeldSeat(
                game=Id(str(seat.game.public_id)),
                game_status=Status(seat.game.status),
                created_game=seat.game.creator_id == player.pk,
                seat=seat.number,
                status=SeatStatus(seat.status),
                seen_version=seat.seen_version,
            )
            for seat in player.seats.select_related("game")
        ],
        tickets=[present.ticket(ticket) for ticket in player.tickets.select_related("game")],
        deliveries=[
            present.delivery(delivery)
            for delivery in deliveries.filter(game__in=player.seats.values("game"))
            if player.pk in delivery.player_pks
        ],
    )
