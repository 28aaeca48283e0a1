"""Keeping one player from pestering another with invitations. Both must be locked."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings

from engine.names import SeatStatus, Status
from games.common.errors import Code, Problem
from games.common.limits import check_quota, check_rate, require_time
from games.models import Block, Friendship, InvitationNote, Player, Seat

NOTES_KEPT = timedelta(days=7)
UNACCEPTED_AN_HOUR = 20
# After each decline of the last week: the wait before the next invitation.
WAITS = [timedelta(minutes=minutes) for minutes in (0, 0, 10, 60, 6 * 60, 24 * 60)]


def note_sent(sender: Player, receivers: Sequence[Player]) -> None:
    """Raises a `Problem` if one of these invitations may not be sent."""
    require_no_block(sender, [receiver.pk for receiver in receivers])
    # They may have been restricted while we waited for their locks. The refusal is the same as
    # for a block, so that nobody can tell who is restricted.
    current = Player.objects.filter(pk__in=[receiver.pk for receiver in receivers])
    choosy = {one.pk for one in current if one.friends_only or one.is_restricted}
    if choosy and not choosy <= Friendship.list_circle(sender):
        raise _refuse()
    # Whatever the settings are, one sender must leave room for others.
    most = min(settings.KINGDOM_MAX_INVITATIONS_PER_PAIR, settings.KINGDOM_MAX_INVITATIONS - 1 or 1)
    unanswered = Seat.objects.filter(
        status=SeatStatus.INVITED,
        game__status=Status.WAITING,
        game__creator=sender,
        game__damaged_version=None,
    )
    for receiver in receivers:
        check_quota(unanswered.filter(player=receiver), "open invitations to one player", most)
        note_request(sender, receiver)


def note_request(sender: Player, receiver: Player) -> None:
    """For an invitation or a friend request. Raises a `Problem` if it comes too soon."""
    notes = InvitationNote.objects.filter(sender=sender, receiver=receiver)
    declines = list(notes.filter(declined=True).order_by("-pk")[: len(WAITS)])
    if declines:
        free_at = declines[0].created_at + WAITS[len(declines) - 1]
        require_time(free_at, "invitations", f"{receiver} has declined you several times")
    # Otherwise, inviting and aborting would notify them without end.
    sent = notes.filter(declined=False)
    check_rate(sent, "invitations", UNACCEPTED_AN_HOUR, timedelta(hours=1))
    InvitationNote.objects.create(sender=sender, receiver=receiver)


def require_no_block(player: Player, others: Sequence[int | None]) -> None:
    """The refusal names neither the cause nor the other player."""
    if others and Block.list_avoided(player).intersection(others):
        raise _refuse()


def _refuse() -> Problem:
    return Problem(Code.FORBIDDEN, "This table or player is not available to you.")


def note_answer(sender_pk: int | None, receiver: Player, *, accepted: bool) -> None:
    if accepted:
        InvitationNote.objects.filter(sender=sender_pk, receiver=receiver).delete()
    elif sender_pk:
        InvitationNote.objects.create(sender_id=sender_pk, receiver=receiver, declined=True)
