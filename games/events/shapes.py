"""The shapes of events, webhooks and deliveries."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from engine.bots import BotLevel
from engine.names import EndReason
from games.common.enums import FEED_ONLY, DeliveryStatus, EventType, Phrase, ReportReason
from games.common.fields import DAY, JsonObject, Time, no_repeats, one_of
from games.common.paging import MAX_PAGE_SIZE, Limit, PageQuery
from games.common.shapes import Id, Input, Output, is_none
from games.rulebook.scores import Result

Url = Annotated[str, Field(max_length=2000, examples=["https://example.com/kingdom"])]
_SENT = [kind for kind in EventType if kind not in (*FEED_ONLY, EventType.TEST)]
Events = Annotated[
    list[Annotated[EventType, one_of("event type for webhooks", _SENT)]],
    Field(max_length=len(EventType)),
    no_repeats("event type"),
]


class WebhookInput(Input):
    """A new endpoint."""

    url: Url
    """Where to POST events: a public https address."""
    events: Events | None = None
    """The types to send. The default is all, future ones too. `turn.ended` is never sent."""


class WebhookChanges(Input):
    """Changes to an endpoint. What is left out stays."""

    url: Url | None = None
    """Where to POST events."""
    events: Events | None = None
    """The types to send; empty for all."""
    enabled: StrictBool | None = None
    """Whether to send anything."""


class RotationInput(Input):
    overlap_seconds: Annotated[StrictInt, Field(ge=0, le=7 * DAY)] = DAY
    """How long deliveries are signed with the old secret as well."""


class RedeliveryInput(Input):
    since: Time
    """Send again every event from this time on."""
    failed_only: StrictBool = False
    """Leave out those that have arrived."""


class DeliveriesQuery(PageQuery):
    status: Annotated[DeliveryStatus, one_of("status", DeliveryStatus)] | None = None
    """Only deliveries with this status."""


class Webhook(Output):
    """An endpoint that an app's events are sent to."""

    id: Id
    """The endpoint's id."""
    url: str
    """Where events are sent."""
    events: list[EventType] | None
    """The types that are sent. It is null for all."""
    enabled: bool
    """Whether anything is sent."""
    disabled_reason: str | None
    """Why not."""
    failing_since: datetime | None
    """When the current run of failures began."""
    created_at: datetime
    """When it was created."""


class WebhookWithSecret(Webhook):
    """An endpoint, with the secret that is shown only when it is new."""

    secret: str
    """Verifies deliveries, as the Standard Webhooks specification has it."""


class Delivery(Output):
    """One event on its way to one endpoint."""

    id: Id
    """The `webhook-id` header, which is the same on every attempt."""
    type: EventType
    """The event's type."""
    game: Id | None
    """The game that it is about."""
    version: int | None
    """The game's version at the event."""
    created_at: datetime
    """When the event happened."""
    status: DeliveryStatus
    """Whether it has arrived."""
    attempts: int
    """How often it was tried since it was last queued."""
    next_attempt_at: datetime | None
    """When it is tried next."""
    last_status: int | None
    """The HTTP status of the last answer."""
    last_error: str | None
    """Why the last attempt failed."""


class Redelivery(Output):
    count: int
    """How many deliveries are queued again, counted up to a million."""


class EventSeat(Output):
    """Who had a seat when the event happened."""

    seat: int
    """The seat's number, as in `result`."""
    player: Id | None
    """Its player. It is null for an open seat, a bot, or an erased player."""
    bot: BotLevel | None
    """The bot that played it."""
    rating_change: Annotated[int | None, Field(exclude_if=is_none)] = None
    """In `game.finished`, the player's gain or loss, if the game counted."""


class EventMessage(Output):
    """What was said."""

    id: Id
    """The message's id."""
    phrase: Phrase | None
    """A set phrase, whose words are in `/rules`."""
    text: str | None
    """The author's own words. Show them as text, never as markup."""


class EventReport(Output):
    """A report. `/reports` has the rest."""

    id: Id
    """The report's id."""
    reason: ReportReason
    """What the player is reported for."""


class EventData(Output):
    """What an event happened to."""

    game: Id | None
    """The game's id. It is null in an event that is of no game."""
    version: int | None
    """The game's version at the event. It tells which of two deliveries is newer."""
    metadata: JsonObject | None
    """The game's metadata. A player is given null."""
    players: list[Id]
    """The players to tell. A player's copy of a message or a tournament's event names only them."""
    end_reason: EndReason | None
    """Why play stopped, if it had."""
    seats: list[EventSeat]
    """The game's seats at the event."""
    deadline: Annotated[datetime | None, Field(exclude_if=is_none)] = None
    """When the turn's clock runs out, if one is running."""
    result: Annotated[Result | None, Field(exclude_if=is_none)] = None
    """In `game.finished`, the score sheet."""
    seat: Annotated[int | None, Field(exclude_if=is_none)] = None
    """The seat that was joined, left or declined, or that spoke."""
    player: Annotated[Id | None, Field(exclude_if=is_none)] = None
    """Whom it is about. Only a ban, an erasure or a disqualification names an erased player."""
    rematch_of: Annotated[Id | None, Field(exclude_if=is_none)] = None
    """In `rematch.offered`, the game that has ended. `game` is the new one."""
    message: Annotated[EventMessage | None, Field(exclude_if=is_none)] = None
    """In `message.sent`, the message."""
    report: Annotated[EventReport | None, Field(exclude_if=is_none)] = None
    """In `player.reported`, the report."""
    challenge: Annotated[Id | None, Field(exclude_if=is_none)] = None
    """The challenge that the event or its game is of."""
    tournament: Annotated[Id | None, Field(exclude_if=is_none)] = None
    """The tournament that the event or its game is of."""
    round: Annotated[int | None, Field(exclude_if=is_none)] = None
    """That tournament's round."""
    ladder: Annotated[str | None, Field(exclude_if=is_none)] = None
    """The slug of the ladder that the event or its game belongs to."""
    season: Annotated[int | None, Field(exclude_if=is_none)] = None
    """That ladder's season."""
    scenario: Annotated[Id | None, Field(exclude_if=is_none)] = None
    """The slug of the scenario that the event's game is of."""
    stars: Annotated[int | None, Field(exclude_if=is_none)] = None
    """In `game.finished`, the stars that a game of a scenario has earned."""


class Event(Output):
    """The body of a delivery."""

    id: Id
    """The event's id, which is the same in the feed and at every endpoint."""
    type: EventType
    """What happened."""
    timestamp: datetime
    """When it happened."""
    data: EventData
    """What it happened to."""


class FeedEvent(Event):
    """An event in the feed."""

    cursor: str
    """Pass it as `after` to go on from this event."""


class EventPage(Output):
    """Part of the feed."""

    results: list[FeedEvent]
    """The events, oldest first."""
    next: str | None
    """The cursor of the next page, or null if there is nothing more yet."""
    cursor: str
    """Keep this, and pass it as `after` next time. It is given even if there are no events."""


class EventStreamQuery(Input):
    after: str | None = None
    """Only events after this cursor, or from `now` on. If it is left out, all that are kept."""


class EventsQuery(PageQuery, EventStreamQuery):
    limit: Limit = MAX_PAGE_SIZE
    """The most results to give."""
