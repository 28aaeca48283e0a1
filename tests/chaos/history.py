"""What a run recorded: what its clients saw, and what the service held afterwards."""

from dataclasses import dataclass, field
from datetime import datetime


@dataclass
class Request:
    """One batch of actions under one idempotency key, however many times it was sent."""

    seat: int
    actions: list[dict]
    # For each time that it was answered: the game's version if accepted, or else the error code.
    answers: list[int | str] = field(default_factory=list)
    # The version that it names, when it was first sent, and when it was first answered.
    version: int | None = None
    sent_at: datetime | None = None
    answered_at: datetime | None = None


@dataclass
class Game:
    number: int
    id: str | None = None
    requests: list[Request] = field(default_factory=list)
    streamed: list[dict] = field(default_factory=list)
    # Read when the faults are over.
    view: dict | None = None
    log: list[dict] = field(default_factory=list)


@dataclass
class Outage:
    """Requests that were sent while PostgreSQL was stopped or frozen."""

    answers: list[tuple[int, str]]
    seconds_alone: list[float]
    seconds_in_a_crowd: list[float]
    seconds_to_recover: float
    # A database that hangs holds threads, so requests behind them are shed.
    hangs: bool = False


@dataclass
class Tournament:
    """As it was read once it had finished."""

    view: dict
    games: list[dict]
    standings: list[dict]


@dataclass
class Challenge:
    """As it was read once it had closed."""

    closes_at: str
    attempts: list[dict]
    leaderboard: dict


@dataclass
class History:
    games: list[Game] = field(default_factory=list)
    tournaments: list[Tournament] = field(default_factory=list)
    challenges: list[Challenge] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    # For each web process that was flooded: how often each status came, or None for no answer.
    floods: list[dict] = field(default_factory=list)
    # For each fault: its name, and the seconds from its end until a whole round of play was done.
    resumptions: list[tuple[str, float]] = field(default_factory=list)
    # Why each request had to be sent again.
    retries: list[str] = field(default_factory=list)
    # What no fault excuses, such as a 500 or a process that ended by itself.
    surprises: list[str] = field(default_factory=list)
    # The webhooks that arrived, as (webhook-id, body).
    webhooks: list[tuple[str, dict]] = field(default_factory=list)
    # The notifications that arrived, as (player, game, type).
    pushes: list[tuple[str, str, str]] = field(default_factory=list)
    # The times that clocks did not count, as (began, ended).
    pauses: list[tuple] = field(default_factory=list)
    # Read when the faults are over.
    stored_games: list[str] = field(default_factory=list)
    stored_deliveries: list[str] = field(default_factory=list)
    stats: dict[str, dict] = field(default_factory=dict)
    audit: list[str] = field(default_factory=list)

    @property
    def created(self):
        return [game for game in self.games if game.view]
