"""All that is held on one player."""

from django.db.models import Q

from engine.names import SeatStatus, Status
from games.accounts.callers import Caller, find_player
from games.accounts.identities import present_identity
from games.accounts.players import present_player, present_player_details
from games.challenges.reading import present_attempts
from games.chat.messages import present_message
from games.common.shapes import Id
from games.events import shapes as event_shapes
from games.events.presenting import find_named, present_delivery, present_event
from games.events.sequencing import sequence
from games.matchmaking.tickets import present_ticket
from games.models import Delivery, Event, InvitationNote, Player, Recipient, Standing
from games.moderation.blocking import present_block, select_blocks
from games.moderation.reports import present_report
from games.privacy import shapes
from games.ratings.standings import present_rating_change, sum_up


def export_player(caller: Caller, player_id: str) -> shapes.PlayerExport:
    return _export(find_player(caller.app, player_id), for_app=True)


def export_me(caller: Caller) -> shapes.PlayerExport:
    return _export(caller.me, for_app=False)


def _export(player: Player, *, for_app: bool) -> shapes.PlayerExport:
    made = player.reports_made.select_related("player")
    reported = player.reports.select_related("reporter") if for_app else ()
    changes = player.rating_changes.order_by("pk")
    standing = Standing.objects.filter(player=player).first() or Standing()
    return shapes.PlayerExport(
        player=present_player_details(player, in_full=True),
        created_at=player.created_at,
        guest=player.is_guest,
        banned_at=player.banned_at,
        muted_at=player.muted_at,
        stats=sum_up(player),
        rating_changes=[present_rating_change(row, with_game=True) for row in changes],
        walkouts=standing.walkouts,
        next_match_at=standing.next_match_at,
        attempts=present_attempts(player.attempts.all()),
        tournaments=_list_entries(player),
        tokens=list(player.tokens.values(*shapes.HeldToken.model_fields)),
        refresh_tokens=list(player.refresh_tokens.values(*shapes.HeldRefreshToken.model_fields)),
        identities=[present_identity(row) for row in player.identities.all()],
        seats=_list_seats(player),
        tickets=[present_ticket(ticket) for ticket in player.tickets.select_related("game")],
        invitations=_list_invitations(player),
        blocks=[present_block(block) for block in select_blocks(player)],
        messages=[present_message(row) for row in player.messages.select_related("game")],
        reports=[present_report(report, with_status=for_app) for report in made],
        reported=[present_report(report, with_status=True) for report in reported],
        deliveries=_list_deliveries(player) if for_app else [],
        events=_list_events(player),
    )


def _list_seats(player: Player) -> list[shapes.HeldSeat]:
    return [
        shapes.HeldSeat(
            game=Id(str(seat.game.public_id)),
            game_status=Status(seat.game.status),
            created_game=seat.game.creator_id == player.pk,
            seat=seat.number,
            status=SeatStatus(seat.status),
            seen_version=seat.seen_version,
        )
        for seat in player.seats.select_related("game")
    ]


def _list_entries(player: Player) -> list[shapes.HeldEntry]:
    return [
        shapes.HeldEntry(
            tournament=Id(str(entry.tournament.public_id)),
            created_at=entry.created_at,
            withdrawn_at=entry.withdrawn_at,
        )
        for entry in player.entries.select_related("tournament").order_by("pk")
    ]


def _list_invitations(player: Player) -> list[shapes.HeldInvitation]:
    notes = InvitationNote.objects.filter(Q(sender=player) | Q(receiver=player))
    return [
        shapes.HeldInvitation(
            sender=present_player(note.sender),
            receiver=present_player(note.receiver),
            declined=note.declined,
            created_at=note.created_at,
        )
        for note in notes.select_related("sender", "receiver").order_by("pk")
    ]


def _list_deliveries(player: Player) -> list[event_shapes.Delivery]:
    rows = Delivery.objects.filter(game__in=player.seats.values("game")).select_related("game")
    return [present_delivery(row) for row in rows.order_by("pk") if player.pk in row.player_pks]


def _list_events(player: Player) -> list[event_shapes.Event]:
    sequence(player.app_id)
    positions = Recipient.objects.filter(player=player).values("position")
    own = Event.objects.filter(app=player.app_id, position__in=positions)
    feed = list(own.select_related("game").order_by("position"))
    named = find_named(feed)
    return [present_event(row, named, player) for row in feed if named.is_whole(row)]
