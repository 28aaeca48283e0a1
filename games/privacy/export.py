"""All that is held on one player."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from django.db.models import Q, QuerySet

from engine.names import SeatStatus, Status
from games.accounts.access_tokens import present_access_token, select_access_tokens
from games.accounts.callers import Caller, find_player
from games.accounts.identities import present_identity
from games.accounts.players import present_player_details
from games.accounts.sessions import present_session
from games.accounts.sight import Reader, present_player
from games.challenges.reading import present_attempts
from games.chat.messages import present_message
from games.common.batches import read_in_batches
from games.common.enums import KeyScope
from games.common.shapes import Id, Output
from games.events.presenting import SHOWN_FIELDS, find_named, present_delivery, present_event
from games.events.sequencing import sequence
from games.friends.friendships import present_friend, select_shown
from games.matchmaking.tickets import present_ticket
from games.models import (
    Delivery,
    Entrant,
    Event,
    InvitationNote,
    LadderStanding,
    Player,
    Recipient,
    Seat,
    Standing,
)
from games.moderation.blocking import present_block, select_blocks
from games.moderation.reports import present_report
from games.privacy import shapes
from games.push.devices import get_choice, present_device
from games.ratings.standings import present_rating_change, sum_up
from games.storage.values import present_data

Batches = Iterable[Iterable[Output]]

SEATS_AT_ONCE = 20


def export_player(caller: Caller, player_id: str) -> Iterator[str]:
    return _export(find_player(caller.app, player_id), caller)


def export_me(caller: Caller) -> Iterator[str]:
    return _export(caller.me, caller)


def _export(player: Player, caller: Caller) -> Iterator[str]:
    """The JSON of a `PlayerExport`, in parts. Each part is read only when it is asked for."""
    # A backend hands the export on, so it is made for the player's eyes whoever asks.
    reader = Reader(player, sees_private_facts=True)
    standing = Standing.objects.filter(player=player).first() or Standing()
    facts = shapes.PlayerFacts(
        player=present_player_details(player, to=reader),
        created_at=player.created_at,
        guest=player.is_guest,
        banned_at=player.banned_at,
        muted_at=player.muted_at,
        renamed_until=player.renamed_until,
        stats=sum_up(player),
        friend_code=player.friend_code if Reader.of(caller).sees_secrets else None,
        friends_only=player.friends_only,
        notifications=get_choice(player),
        walkouts=standing.walkouts,
        next_match_at=standing.next_match_at,
    )
    lists = (_write_list(*named) for named in _list_all(player, reader, caller).items())
    return chain([facts.model_dump_json().removesuffix("}")], chain.from_iterable(lists), "}")


def _write_list(name: str, batches: Batches) -> Iterator[str]:
    yield f',"{name}":['
    separator = ""
    for batch in batches:
        items = [item.model_dump_json() for item in batch]
        yield separator + ",".join(items) if items else ""
        separator = "," if items else separator
    yield "]"


def _list_all(player: Player, reader: Reader, caller: Caller) -> dict[str, Batches]:
    scopes = caller.key_scopes if caller.is_app else []
    reads_reports = KeyScope.READ in scopes or KeyScope.MODERATE in scopes
    reads_deliveries = KeyScope.READ in scopes or KeyScope.MANAGE in scopes
    notes = InvitationNote.objects.filter(Q(sender=player) | Q(receiver=player))
    if player.is_restricted:
        # These would name the strangers whose requests were withheld.
        notes = notes.exclude(receiver=player, declined=False)
    show_report = partial(present_report, reader=reader, with_status=reads_reports)
    return {
        "rating_changes": _show(
            player.rating_changes.all(), partial(present_rating_change, with_game=True)
        ),
        "attempts": (
            present_attempts(player.attempts.filter(pk__in=[row.pk for row in batch]))
            for batch in read_in_batches(player.attempts.all())
        ),
        "scenarios": _show(player.bests.all(), _copy_to(shapes.HeldBest)),
        "milestones": _show(player.milestones.all(), _copy_to(shapes.HeldMilestone)),
        "visits": _show(player.visits.all(), _copy_to(shapes.HeldVisit)),
        "tournaments": _show(player.entries.select_related("tournament"), _present_entry),
        "ladders": _show(player.ladder_standings.select_related("ladder"), _present_season),
        "tokens": _show(player.tokens.filter(name=""), _copy_to(shapes.HeldToken)),
        "access_tokens": _show(select_access_tokens(player), present_access_token),
        "refresh_tokens": _show(player.refresh_tokens.all(), present_session),
        "identities": _show(player.identities.all(), present_identity),
        "seats": _show(player.seats.select_related("game"), _present_seat, by="game_id"),
        "tickets": _show(player.tickets.select_related("game", "ladder"), present_ticket),
        "invitations": _show(
            notes.select_related("sender", "receiver"), partial(_present_invitation, reader=reader)
        ),
        "friends": _show(select_shown(player), partial(present_friend, reader=reader)),
        "devices": _show(player.devices.all(), present_device),
        "vacations": _show(player.vacations.all(), _copy_to(shapes.HeldVacation)),
        "data": _show(player.data.all(), present_data),
        "blocks": _show(select_blocks(player), partial(present_block, reader=reader)),
        "messages": _show(
            player.messages.select_related("game"), partial(present_message, reader=reader)
        ),
        "reports": _show(player.reports_made.select_related("player"), show_report),
        "reported": _show(
            player.reports.select_related("reporter"),
            partial(show_report, reader=Reader.of(caller)),
        )
        if reads_reports
        else (),
        "deliveries": _list_deliveries(player) if reads_deliveries else (),
        "events": _list_events(player, reader),
    }


def _show(rows: QuerySet[Any], present: Callable[[Any], Output], by: str = "pk") -> Batches:
    return (map(present, batch) for batch in read_in_batches(rows, by))


def _copy_to(shape: type[Output]) -> Callable[[Any], Output]:
    return partial(shape.model_validate, from_attributes=True)


def _present_seat(seat: Seat) -> shapes.HeldSeat:
    return shapes.HeldSeat(
        game=Id(str(seat.game.public_id)),
        game_status=Status(seat.game.status),
        created_game=seat.game.creator_id == seat.player_id,
        uploaded=seat.game.imported,
        seat=seat.number,
        status=SeatStatus(seat.status),
        seen_version=seat.seen_version,
    )


def _present_entry(entry: Entrant) -> shapes.HeldEntry:
    return shapes.HeldEntry(
        tournament=Id(str(entry.tournament.public_id)),
        created_at=entry.created_at,
        withdrawn_at=entry.withdrawn_at,
        disqualified=entry.disqualified,
    )


def _present_season(row: LadderStanding) -> shapes.HeldSeason:
    return shapes.HeldSeason(
        ladder=row.ladder.slug,
        season=row.ladder.season,
        rating=row.rating,
        games=row.rated_games,
        disqualified=row.disqualified,
    )


def _present_invitation(note: InvitationNote, reader: Reader) -> shapes.HeldInvitation:
    return shapes.HeldInvitation(
        sender=present_player(note.sender, to=reader),
        receiver=present_player(note.receiver, to=reader),
        declined=note.declined,
        created_at=note.created_at,
    )


def _list_deliveries(player: Player) -> Batches:
    for seats in read_in_batches(player.seats.all(), "game_id", SEATS_AT_ONCE):
        rows = Delivery.objects.filter(game__in=[seat.game_id for seat in seats])
        rows = rows.select_related("game", "webhook").defer("game__setup", "game__result")
        rows = rows.order_by("pk")
        yield (present_delivery(row) for row in rows if player.pk in row.player_pks)


def _list_events(player: Player, reader: Reader) -> Batches:
    sequence(player.app_id)
    events = Event.objects.filter(app=player.app_id).select_related("game").only(*SHOWN_FIELDS)
    for batch in read_in_batches(Recipient.objects.filter(player=player), "position"):
        rows = events.filter(position__in=[row.position for row in batch]).order_by("position")
        named = find_named(rows, reader)
        yield [present_event(row, named, reader) for row in rows if named.is_whole(row)]
