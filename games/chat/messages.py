"""Sending and reading messages."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import F, QuerySet, Subquery

from engine.names import EntryType, SeatStatus
from games.accounts.blocked_words import refuse_blocked_words
from games.accounts.callers import Caller, lock_player, require_active
from games.accounts.profiles import require_voice
from games.accounts.sight import Reader, present_player
from games.chat import shapes
from games.common.enums import Chat, EventType
from games.common.errors import Code, Problem
from games.common.limits import check_quota, check_rate
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.common.shapes import Id
from games.events.presenting import present_words
from games.idempotency.running import create_once
from games.models import Block, Game, Message, Seat
from games.play.access import find_game, find_seat
from games.play.locking import lock_visible_game

MINUTE = timedelta(minutes=1)


def send_message(caller: Caller, game_id: str, request: shapes.MessageInput) -> shapes.Message:
    """Store a message. Across a block it is accepted but never shown, so its author can't tell."""
    player = caller.me

    def create() -> Message:
        with lock_visible_game(caller, game_id) as journal:
            _require_chat(caller, is_text=request.text is not None)
            own, author = _require_place(caller, journal.seats), lock_player(player)
            require_active(author)
            require_voice(author)
            said, most = author.messages.all(), settings.KINGDOM_MAX_MESSAGES
            check_rate(said, "messages", settings.KINGDOM_MESSAGES_PER_MINUTE, MINUTE)
            check_quota(said.filter(game=journal.game), "messages in a game", most)
            avoided = Block.list_avoided(author)
            if request.text:
                refuse_blocked_words(caller.app, request.text, "/text")
                avoided |= {
                    s.player.pk for s in journal.seats if s.player and s.player.is_restricted
                }
            withheld = [seat.number for seat in journal.seats if seat.player_id in avoided]
            message = journal.game.messages.create(
                author=author,
                seat=own.number,
                version=journal.game.version,
                phrase=request.phrase or "",
                text=request.text or "",
                withheld_from=sum(1 << number for number in withheld),
            )
            others = [
                s.number for s in journal.seats if s != own and s.status != SeatStatus.INVITED
            ]
            hearers = [number for number in others if number not in withheld]
            journal.notify(EventType.MESSAGE_SENT, hearers, own, message=message.pk)
            return message

    sent = create_once(caller, Message, create, "send_message", game_id, request)
    return present_message(sent, Reader.of(caller))


def list_messages(caller: Caller, game_id: str, query: PageQuery) -> Slice[shapes.Message]:
    game, seats = find_game(caller, game_id)
    _require_chat(caller)
    reader = Reader.of(caller)
    messages = reader.filter_messages(select_heard(caller, game, seats)).select_related("author")
    return slice_by_pk(messages, query).map(lambda row: present_message(row, reader))


def select_heard(caller: Caller, game: Game, seats: Sequence[Seat]) -> QuerySet[Message]:
    """The messages that reached the caller since they sat down. The app key alone hears all."""
    if caller.is_app:
        return game.messages.all()
    number = _require_place(caller, seats).number
    joined = game.log.filter(type=EntryType.JOINED, seat=number).order_by("-version")
    said = game.messages.filter(version__gte=Subquery(joined.values("version")[:1]))
    return said.alias(withheld=F("withheld_from").bitand(1 << number)).filter(withheld=0)


def present_message(row: Message, reader: Reader) -> shapes.Message:
    return shapes.Message(
        **dict(present_words(row)),
        created_at=row.created_at,
        game=Id(str(row.game.public_id)),
        seat=row.seat,
        player=present_player(row.author, to=reader),
    )


def _require_chat(caller: Caller, *, is_text: bool = False) -> None:
    if caller.app.chat == Chat.OFF:
        raise Problem(Code.FORBIDDEN, "This app has no chat; its `chat` setting is `off`.")
    if is_text and caller.app.chat != Chat.TEXT:
        raise Problem(Code.FORBIDDEN, "This app allows only set phrases.", pointer="/text")
    if is_text and caller.me.is_restricted:
        raise Problem(Code.FORBIDDEN, "Your account may send only set phrases.", pointer="/text")


def _require_place(caller: Caller, seats: Sequence[Seat]) -> Seat:
    """Require a seat. If an invitation were enough, a stranger could write to anyone."""
    seat = find_seat(caller, seats)
    if seat is None or seat.status == SeatStatus.INVITED:
        raise Problem(Code.FORBIDDEN, "Messages are for a game's players; you have no seat here.")
    return seat
