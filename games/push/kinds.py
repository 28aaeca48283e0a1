"""The events that players are notified of, and the words for each."""

from typing import NamedTuple

from django.utils.translation import gettext_noop as _

from games.common.enums import EventType

# In a text, this stands for the name of the player who invited, asked or wrote.
NAME = "{name}"


class Kind(NamedTuple):
    # The field of `Notifications` that turns it off.
    name: str
    title: str
    body: str


KINDS: dict[str, Kind] = {
    EventType.TURN_STARTED: Kind("turn", _("Your turn"), _("It is your turn to build.")),
    EventType.TURN_EXPIRING: Kind(
        "turn_expiring", _("Time is running out"), _("Play your turn before its clock runs out.")
    ),
    EventType.GAME_INVITED: Kind(
        "invitation", _("An invitation"), _("{name} invites you to a game.")
    ),
    EventType.FRIEND_REQUESTED: Kind(
        "friend_request", _("A friend request"), _("{name} would like to be your friend.")
    ),
    EventType.MESSAGE_SENT: Kind("message", _("A message"), _("{name} has sent you a message.")),
    EventType.GAME_FINISHED: Kind("game_end", _("The game is over"), _("See who has won.")),
    EventType.GAME_ABORTED: Kind("game_end", _("The game is over"), _("It was called off.")),
    EventType.ROUND_STARTED: Kind(
        "round", _("A new round"), _("A round of your tournament has begun.")
    ),
}
