"""The shapes of a player's export."""

from datetime import date, datetime

from engine.names import SeatStatus, Status
from games.accounts.shapes.players import Player, PlayerDetails
from games.accounts.shapes.sessions import AccessToken, Identity, SessionFacts
from games.challenges.shapes import Attempt
from games.chat.shapes import Message
from games.common.enums import Scope
from games.common.shapes import Id, Output
from games.events.shapes import Delivery, Event
from games.friends.shapes import Friend
from games.matchmaking.shapes import Ticket
from games.moderation.shapes import BlockedPlayer, Report
from games.push.shapes import Device, Notifications
from games.ratings.shapes import RatingChange, Stats
from games.storage.shapes import Data


class HeldToken(Output):
    created_at: datetime
    expires_at: datetime
    scope: Scope


class HeldSeat(Output):
    """A seat of the player's. The game's log holds what that seat did."""

    game: Id
    game_status: Status
    created_game: bool
    uploaded: bool
    seat: int
    status: SeatStatus
    seen_version: int


class HeldInvitation(Output):
    """That an invitation from or to the player was sent or declined in the last week."""

    sender: Player
    receiver: Player
    declined: bool
    created_at: datetime


class HeldEntry(Output):
    """That the player joined a tournament. Its standings hold their results."""

    tournament: Id
    created_at: datetime
    withdrawn_at: datetime | None
    disqualified: bool


class HeldSeason(Output):
    """The player's rating in one season of a ladder."""

    ladder: str
    season: int
    rating: int | None
    games: int
    disqualified: bool


class HeldBest(Output):
    """The player's best game of a scenario."""

    slug: str
    gold: int
    stars: int


class HeldMilestone(Output):
    """A point in a scenario for which the app's insights have counted the player."""

    slug: str
    reached: str


class HeldVisit(Output):
    """That the player sent a request on one of the last two days."""

    day: date


class HeldVacation(Output):
    began_at: datetime
    ended_at: datetime


class PlayerFacts(Output):
    player: PlayerDetails
    created_at: datetime
    guest: bool
    banned_at: datetime | None
    muted_at: datetime | None
    renamed_until: datetime | None
    """Until when the name that a moderator gave them stays."""
    stats: Stats
    friend_code: str | None
    """Null for a key without the scope `play`."""
    friends_only: bool
    notifications: Notifications
    walkouts: int
    """The matched games that they left early, of late."""
    next_match_at: datetime | None


class PlayerExport(PlayerFacts):
    """All that is held on one player."""

    rating_changes: list[RatingChange]
    attempts: list[Attempt]
    scenarios: list[HeldBest]
    milestones: list[HeldMilestone]
    visits: list[HeldVisit]
    tournaments: list[HeldEntry]
    ladders: list[HeldSeason]
    tokens: list[HeldToken]
    access_tokens: list[AccessToken]
    refresh_tokens: list[SessionFacts]
    identities: list[Identity]
    seats: list[HeldSeat]
    tickets: list[Ticket]
    invitations: list[HeldInvitation]
    friends: list[Friend]
    devices: list[Device]
    vacations: list[HeldVacation]
    data: list[Data]
    blocks: list[BlockedPlayer]
    """Those whom the player has blocked. Who has blocked them is other players' business."""
    messages: list[Message]
    """The messages that the player wrote."""
    reports: list[Report]
    """The reports that the player made."""
    reported: list[Report]
    """The reports of the player. Only a key with the scope `read` or `moderate` gets them."""
    deliveries: list[Delivery]
    """The webhook deliveries that name the player, for a key with `read` or `manage`."""
    events: list[Event]
    """The events in the player's feed."""
