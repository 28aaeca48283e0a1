from games.models.advice import Advice
from games.models.apps import ApiKey, App, BlockedWord, IdentityProvider, Origin, Usage
from games.models.challenges import Attempt, Challenge, DailyChallenge
from games.models.clocks import Outage, Pause, Vacation, WebProcess
from games.models.events import Event, FeedHead, Recipient
from games.models.friends import Friendship
from games.models.games import Game, Seat, Work
from games.models.identities import ErasedId, FormerIdentity, Identity, Succession
from games.models.insights import Increment, Milestone, Total, Visit
from games.models.ladders import Ladder
from games.models.log import IdempotencyKey, LogEntry
from games.models.messages import Message
from games.models.moderation import Block, InvitationNote, Report, Voiding
from games.models.players import Player, Sighting
from games.models.push import (
    Device,
    FirebaseAccount,
    Notification,
    NotificationTexts,
    PushChoice,
    PushFeed,
)
from games.models.records import RecordsHead
from games.models.runtime import Count, Heartbeat
from games.models.scenarios import Scenario, ScenarioBest
from games.models.sessions import RefreshToken, Token
from games.models.standings import LadderStanding, Rated, RatingChange, RatingCount, Standing
from games.models.storage import PlayerData
from games.models.tickets import Ticket, TicketQueue
from games.models.tournaments import Entrant, Pairing, Ranking, Tournament
from games.models.webhooks import BulkChange, Delivery, Webhook
