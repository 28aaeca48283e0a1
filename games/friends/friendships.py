"""Asking, accepting, listing and ending friendships. Each change locks both players."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from games.accounts import access
from games.accounts.callers import Caller, find_player, lock_players, require_active
from games.accounts.sight import Reader, present_player
from games.common.codes import tidy_code
from games.common.enums import EventType
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.common.paging import PageQuery, Slice, slice_by_pk
from games.events import outbox
from games.friends.shapes import Friend, FriendInput, FriendStatus
from games.models import Friendship, Player
from games.runtime.rates import DAY, HOUR, charge_player
from games.tables import invitations

CODES_AN_HOUR = 60
REQUESTS_A_DAY = 200


def ask_or_accept(caller: Caller, request: FriendInput) -> tuple[Friend, bool]:
    """The friend as they are now, and whether the request is new. Asking again changes nothing."""
    found = _find_by_code(caller, request.code) if request.code else None
    found = found or find_player(caller.app, request.player or "", pointer="/player")
    with transaction.atomic():
        own, other = _lock_pair(caller.me, found)
        earlier = Friendship.between(own, other).first()
        if own.is_restricted and not request.code and not _select_pair(own, other).exists():
            detail = "Your account can ask for a friendship only with a friend code."
            raise Problem(Code.FORBIDDEN, detail, pointer="/player")
        row = earlier or _ask(own, other, knows_code=bool(request.code))
        if row.receiver_id == own.pk and not row.is_accepted:
            _accept(row, own, other)
            invitations.note_answer(other.pk, own, accepted=True)
            _tell(other, EventType.FRIEND_ACCEPTED, own)
        # A request by id to a restricted player seems to be sent, so that its sender can't tell.
        elif row.is_withheld and (request.code or not other.is_restricted):
            _deliver(row, own, other)
    return present_friend(row, Reader(own)), earlier is None


@transaction.atomic
def end_friendship(caller: Caller, player_id: str) -> None:
    """Withdraw or decline a request, or end a friendship."""
    own, other = lock_players(caller.me, find_player(caller.app, player_id))
    shown = _select_pair(own, other)
    if shown.filter(receiver=own, is_accepted=False).exists():
        invitations.note_answer(other.pk, own, accepted=False)
    shown.delete()


@transaction.atomic
def set_friendship(caller: Caller, player_id: str, friend_id: str) -> None:
    """For a friendship that the app's backend knows of. Nobody is told."""
    one, other = _lock_pair(find_player(caller.app, player_id), find_player(caller.app, friend_id))
    row = Friendship.between(one, other).first() or Friendship(sender=one, receiver=other)
    if not row.is_accepted:
        _accept(row, one, other)


def remove_friendship(caller: Caller, player_id: str, friend_id: str) -> None:
    players = (find_player(caller.app, name) for name in (player_id, friend_id))
    Friendship.between(*players).delete()


def list_friends(caller: Caller, query: PageQuery) -> Slice[Friend]:
    own = access.require_player(caller)
    reader = Reader.of(caller)
    return slice_by_pk(select_shown(own), query).map(lambda row: present_friend(row, reader))


def select_shown(player: Player) -> QuerySet[Friendship]:
    rows = Friendship.of(player).exclude(receiver=player, is_withheld=True)
    return rows.select_related("sender", "receiver")


def present_friend(row: Friendship, reader: Reader) -> Friend:
    is_sender = row.sender == reader.player
    asked = FriendStatus.SENT if is_sender else FriendStatus.RECEIVED
    return Friend(
        player=present_player(row.receiver if is_sender else row.sender, to=reader),
        status=FriendStatus.ACCEPTED if row.is_accepted else asked,
    )


def _select_pair(own: Player, other: Player) -> QuerySet[Friendship]:
    """What there is between these two, as far as the first of them knows."""
    return select_shown(own) & Friendship.between(own, other)


def _find_by_code(caller: Caller, code: str) -> Player:
    charge_player(caller.me, "friend_codes", CODES_AN_HOUR, HOUR)
    if player := caller.app.players.filter(friend_code=tidy_code(code)).first():
        return player
    raise Problem(Code.NOT_FOUND, "No player has this friend code.", pointer="/code")


def _lock_pair(one: Player, other: Player) -> tuple[Player, Player]:
    one, other = lock_players(one, other)
    require_active(one)
    if not other.is_active:
        raise access.not_found("player")
    if one == other:
        raise Problem(Code.INVALID_REQUEST, "A player can't be their own friend.")
    invitations.require_no_block(one, [other.pk])
    return one, other


def _ask(sender: Player, receiver: Player, *, knows_code: bool) -> Friendship:
    # Withheld requests count too, so that a full list does not show who is restricted.
    waiting = Friendship.objects.filter(receiver=receiver, is_accepted=False)
    # Anybody can ask by id, so half of the list is kept for those who have the code.
    room = settings.KINGDOM_MAX_INVITATIONS * (2 if knows_code else 1)
    check_quota(waiting, "friend requests to one player", room)
    unanswered = Friendship.objects.filter(sender=sender, is_accepted=False)
    check_quota(unanswered, "unanswered friend requests", settings.KINGDOM_MAX_INVITATIONS)
    invitations.note_request(sender, receiver)
    charge_player(sender, "friend_requests", REQUESTS_A_DAY, DAY)
    return Friendship.objects.create(sender=sender, receiver=receiver, is_withheld=True)


def _deliver(row: Friendship, sender: Player, receiver: Player) -> None:
    row.is_withheld = False
    row.save()
    _tell(receiver, EventType.FRIEND_REQUESTED, sender)


def _accept(row: Friendship, *players: Player) -> None:
    for player in players:
        friends = Friendship.of(player).filter(is_accepted=True)
        check_quota(friends, "friends for a player", settings.KINGDOM_MAX_FRIENDS)
    row.is_accepted, row.is_withheld = True, False
    row.save()


def _tell(player: Player, kind: EventType, about: Player) -> None:
    outbox.publish(player.app_id, kind, [player.pk], outbox.Details(player=about.pk))
