"""What happens to a player's friend requests as they become restricted."""

from games.models import Friendship, InvitationNote, Player


def withdraw_friend_requests(player: Player) -> None:
    """Call this with the player locked, in the transaction that restricts them.

    Their own requests go too, since a stranger could still accept one.
    """
    waiting = Friendship.of(player).filter(is_accepted=False)
    senders = waiting.filter(receiver=player).select_for_update().values_list("sender", flat=True)
    # To its sender, a request looks declined. One that just vanished would give the cause away.
    InvitationNote.objects.bulk_create(
        InvitationNote(sender_id=sender, receiver=player, declined=True) for sender in senders
    )
    waiting.delete()
