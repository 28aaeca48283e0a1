"""Named sets that both models and shapes use. Their values are stored, so none may change."""

from enum import StrEnum

from engine.setup import TIMEOUTS_TO_FORFEIT


class Actor(StrEnum):
    """Who caused a log entry."""

    PLAYER = "player"
    BOT = "bot"
    APP = "app"
    OPERATOR = "operator"
    SYSTEM = "system"


class Scope(StrEnum):
    """What a token may do: `play` all that its player may, `read` only look."""

    PLAY = "play"
    READ = "read"


class KeyScope(StrEnum):
    """What an app key may do."""

    READ = "read"
    PLAY = "play"
    MODERATE = "moderate"
    MANAGE = "manage"


class Starter(StrEnum):
    """Who has the first turn."""

    FIRST = "first"
    RANDOM = "random"
    OLDEST = "oldest"


class OnTimeout(StrEnum):
    """What happens when a player's clock runs out."""

    BOT_TURN = "bot_turn"
    FORFEIT = "forfeit"

    @property
    def timeouts_to_forfeit(self) -> int:
        return 1 if self is OnTimeout.FORFEIT else TIMEOUTS_TO_FORFEIT


class Visibility(StrEnum):
    """Who may watch: the game's own players, or every player of the app."""

    PRIVATE = "private"
    PUBLIC = "public"


class TicketStatus(StrEnum):
    """Whether a ticket still waits, and if not, why."""

    WAITING = "waiting"
    MATCHED = "matched"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


class EventType(StrEnum):
    """What an event tells of."""

    GAME_INVITED = "game.invited"
    GAME_STARTED = "game.started"
    TURN_STARTED = "turn.started"
    TURN_EXPIRING = "turn.expiring"
    TURN_ENDED = "turn.ended"
    GAME_FINISHED = "game.finished"
    GAME_ABORTED = "game.aborted"
    GAME_VOIDED = "game.voided"
    INVITATION_DECLINED = "invitation.declined"
    PLAYER_JOINED = "player.joined"
    PLAYER_LEFT = "player.left"
    REMATCH_OFFERED = "rematch.offered"
    MESSAGE_SENT = "message.sent"
    PLAYER_REPORTED = "player.reported"
    PLAYER_BANNED = "player.banned"
    PLAYER_UNBANNED = "player.unbanned"
    PLAYER_ERASED = "player.erased"
    PLAYER_DISQUALIFIED = "player.disqualified"
    CHALLENGE_OPENED = "challenge.opened"
    CHALLENGE_CLOSED = "challenge.closed"
    CHALLENGE_CANCELLED = "challenge.cancelled"
    LADDER_FINISHED = "ladder.finished"
    LADDER_CANCELLED = "ladder.cancelled"
    ROUND_STARTED = "tournament.round_started"
    TOURNAMENT_FINISHED = "tournament.finished"
    TOURNAMENT_CANCELLED = "tournament.cancelled"
    FRIEND_REQUESTED = "friend.requested"
    FRIEND_ACCEPTED = "friend.accepted"
    TEST = "webhook.test"


# No webhook is sent these. A move against a bot would have to look up the app's endpoints for
# `turn.ended`, and each endpoint would get twice as many requests.
FEED_ONLY = frozenset({EventType.TURN_ENDED})


class DeliveryStatus(StrEnum):
    """Whether a delivery will be tried, has arrived, or was given up."""

    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"


class Chat(StrEnum):
    """What an app's players may say to each other: nothing, set phrases, or any text too."""

    OFF = "off"
    PHRASES = "phrases"
    TEXT = "text"


class Phrase(StrEnum):
    """A set message, which each reader sees in their own language."""

    HELLO = "hello"
    GOOD_LUCK = "good_luck"
    WELL_PLAYED = "well_played"
    OOPS = "oops"
    THINKING = "thinking"
    THANKS = "thanks"
    GOOD_GAME = "good_game"
    PLAY_AGAIN = "play_again"


class ReportReason(StrEnum):
    """What a player is reported for."""

    ABUSE = "abuse"
    SPAM = "spam"
    NAME = "name"
    CHEATING = "cheating"
    STALLING = "stalling"
    OTHER = "other"


class ReportStatus(StrEnum):
    """Whether a report waits for an operator, and if not, what was done."""

    OPEN = "open"
    DISMISSED = "dismissed"
    RENAMED = "renamed"
    MUTED = "muted"
    BANNED = "banned"


class NotCounted(StrEnum):
    """Why a game that has ended changed no rating."""

    UNRATED = "unrated"
    ABORTED = "aborted"
    TOO_FEW_TURNS = "too_few_turns"
    PAIR_LIMIT = "pair_limit"
    HANDED_TO_BOT = "handed_to_bot"
    VOIDED = "voided"


class ChallengeStatus(StrEnum):
    """Where a challenge is in its life. While `closing`, attempts are aborted and par is played."""

    SCHEDULED = "scheduled"
    OPEN = "open"
    CLOSING = "closing"
    CLOSED = "closed"
    CANCELLED = "cancelled"


class LadderStatus(StrEnum):
    """Where a ladder's season is in its life. While `closing`, its last games are played out."""

    SCHEDULED = "scheduled"
    OPEN = "open"
    CLOSING = "closing"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class TournamentStatus(StrEnum):
    """Where a tournament is in its life."""

    WAITING = "waiting"
    ACTIVE = "active"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class ExpansionAccess(StrEnum):
    """Who must own an expansion: nobody, the player who makes the table, or every player at it."""

    FREE = "free"
    HOST = "host"
    ALL_SEATS = "all_seats"
