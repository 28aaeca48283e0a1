"""A game as one viewer sees it."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from engine.bots import BotLevel
from engine.names import (
    ActionType,
    EndReason,
    Expansion,
    Goal,
    SeatStatus,
    Status,
    Terrain,
    Tile,
    TileState,
)
from games.accounts.shapes.players import Player
from games.common.enums import NotCounted, OnTimeout, Starter, Visibility
from games.common.fields import (
    MAX_VERSION,
    Hex,
    JsonObject,
    Metadata,
    PlayerId,
    Slug,
    Time,
    Version,
    one_of,
)
from games.common.paging import PageQuery
from games.common.shapes import Id, Input, Output, is_none
from games.play.shapes.log import TileChange
from games.rulebook.scores import Result


class VersionQuery(Input):
    version: Annotated[int, Field(ge=0, le=MAX_VERSION)] | None = None
    """Show the game as it stood at this version."""


class SeenInput(Input):
    """How far a player has watched a game."""

    version: Version
    """The newest version that they have seen."""


class Order(StrEnum):
    """How games are listed: the latest change, the newest game or the nearest deadline first."""

    UPDATED = "updated"
    CREATED = "created"
    DEADLINE = "deadline"


class GameChanges(Input):
    """Changes to a game. What is left out stays."""

    metadata: Metadata | None = None
    """It replaces the game's metadata whole."""


class GamesQuery(PageQuery):
    order: Annotated[Order, one_of("order", Order)] = Order.UPDATED
    """By `created`, a game that moves keeps its place. By `deadline`, those with none are last."""
    updated_after: Time | None = None
    """Only games whose newest log entry is later than this."""
    metadata: Annotated[str, Field(pattern=":", max_length=1000)] | None = None
    """For the app key alone: `key:value`, to list the games whose metadata has that."""
    status: Annotated[
        list[Annotated[Status, one_of("status", Status)]] | None, Field(max_length=50)
    ] = None
    """Only games with one of these statuses: repeated, or separated by commas."""
    player: PlayerId | None = None
    """Only games in which this player has a seat or an invitation."""
    awaiting: PlayerId | None = None
    """Only games in which it is this player's turn."""
    invited: PlayerId | None = None
    """Only waiting games to which this player is invited."""
    tournament: Annotated[Id, Field(max_length=64)] | None = None
    """Only the games of this tournament."""
    ladder: Slug | None = None
    """Only the games of this ladder, in any season."""
    scenario: Slug | None = None
    """Only the games of this scenario."""
    end_reason: Annotated[EndReason, one_of("end reason", EndReason)] | None = None
    """Only games in which play stopped for this reason."""
    public: bool = False
    """The public games, whatever their status. The app needs `public_api`."""
    open: bool = False
    """The lobby: public games that wait with an open seat."""
    live: bool = False
    """The public games that are being played."""


class Section(Output):
    """A quarter of the board."""

    name: Tile
    """The section, named after its location."""
    rotated: bool
    """Whether it is turned by 180 degrees."""


class NomadSpace(Output):
    """A hex that begins with a nomad tile."""

    hex: Hex
    """Where it is."""
    tile: Tile | None
    """Its tile. It is null once that is taken."""


class Start(Output):
    """What one seat had when the game began."""

    settlements: list[Hex]
    """Where its settlements stood."""
    tiles: list[TileChange]
    """The tiles that it held, ready for use."""
    supply: int
    """The settlements that it had left to build."""


class Setup(Output):
    """What the game is played on and for."""

    sections: list[Section]
    """Top left, top right, bottom left, bottom right."""
    goals: list[Goal]
    """The three goal cards."""
    cards: list[Terrain] | None
    """The scripted cards, shown to the app key alone, or to all once a challenge has closed.

    Until the game has ended, the key needs the scope `play`."""
    expansions: Annotated[list[Expansion] | None, Field(exclude_if=is_none)] = None
    """Its expansions, if it has any."""
    nomads: Annotated[list[NomadSpace] | None, Field(exclude_if=is_none)] = None
    """The nomad tiles that the app fixed, if any."""
    start: Annotated[list[Start] | None, Field(exclude_if=is_none)] = None
    """The position that it began from, seat by seat, if that was not an empty board."""
    turns: Annotated[int | None, Field(exclude_if=is_none)] = None
    """In a scenario: the game is scored when the first seat has had this many turns."""


class Location(Output):
    """A location hex."""

    hex: Hex
    """Where it is."""
    tile: Tile
    """The kind of tile that it gives."""
    left: int
    """How many tiles still lie on it."""


class HeldTile(Output):
    """A tile that a seat holds."""

    tile: Tile
    """Its kind."""
    hex: Hex
    """The location or nomad space that it came from."""
    state: TileState
    """Whether it can be used now."""


class SeatSummary(Output):
    """A place at the table."""

    seat: int
    """The seat's number, from 0. It never changes."""
    status: SeatStatus
    """Whether it is taken, and whether its player is still in the game."""
    player: Player | None
    """Who sits here or is invited to."""
    bot: BotLevel | None
    """The bot that plays this seat, also for a player who has left or run out of time."""
    supply: int
    """Settlements left to build."""
    gold_paid: Annotated[int | None, Field(exclude_if=is_none)] = None
    """With Nomads: the gold that Treasures and goal cards have paid during play."""
    rating_change: int | None
    """The player's gain or loss, once a game has counted. A first one counts from 1000."""
    bank_seconds: int | None
    """What is left of its time bank, not counting a running turn. Null at an earlier version."""
    vacation_until: datetime | None
    """While its player is on a vacation that stops their clock in this game: when that ends."""


class SeatSnapshot(SeatSummary):
    """A place at the table in a snapshot. It has no id, so no cache takes it for the live one."""

    settlements: list[Hex]
    """Where its settlements stand, in reading order."""
    tiles: list[HeldTile]
    """The tiles that it holds."""
    card: Terrain | None
    """Its terrain card: shown to its owner, and to everyone during its turn."""


class Seat(SeatSnapshot):
    """A place at the table, with its pieces."""

    id: Id
    """Tells this seat from every other of any game, for a client's cache."""


class TileUnderWay(Output):
    """A tile of several steps that has been begun."""

    tile: Tile
    """Its kind."""
    steps_left: int
    """How many more actions it allows."""
    owed: bool
    """Whether they must be made. If not, any other action gives them up."""


class Turn(Output):
    """The turn being played."""

    number: int
    """Counts every seat's turns, from 1."""
    seat: int
    """The seat to move."""
    terrain: Terrain
    """The face-up card."""
    builds_left: int
    """Mandatory builds still owed."""
    last_round: bool
    """Whether a seat has built its last settlement."""
    deadline: datetime | None
    """When the clock and the seat's bank run out, if a clock is running."""
    under_way: Annotated[TileUnderWay | None, Field(exclude_if=is_none)] = None
    """With Nomads: the tile that is under way, if one is."""
    outpost_waiting: Annotated[bool | None, Field(exclude_if=is_none)] = None
    """With Nomads: whether an Outpost waits for the next build."""


class LegalAction(Output):
    """Legal actions that differ only in their target."""

    type: ActionType
    """What they do."""
    tile: Tile | None
    """The tile that they use."""
    origin: Annotated[Hex | None, Field(alias="from")]
    """The settlement that they move."""
    to: list[Hex]
    """The hexes to choose from; empty for `end_turn`, `undo` and `use`."""


class Deck(Output):
    """The terrain cards."""

    left: int
    """How many cards the shuffled pile holds."""
    discards: list[Terrain]
    """The discards, oldest first."""
    commitment: str
    """The SHA-256 of the secret seed, in hex."""
    seed: str | None
    """The seed in hex, once the game has ended and any challenge of its has closed."""


class Rematch(Output):
    """The game that follows one which has ended."""

    game: Id
    """The new game's id."""
    status: Status
    """While it is `waiting`, it is on offer: ask for a rematch to accept it."""


class GameId(Output):
    id: Id
    """The game's id."""


class GameFacts(Output):
    status: Status
    """Where the game is in its life."""
    end_reason: EndReason | None
    """Why play stopped."""
    version: int
    """The number of the newest log entry."""
    created_at: datetime
    """When the game was created."""
    updated_at: datetime
    """When the newest log entry was made."""
    my_seat: int | None
    """The caller's seat, if they have one."""
    seen_version: int | None
    """The newest version that the caller has marked as seen. It is null without a seat."""
    invite_code: str | None
    """While the game waits: the code to join it. Its players and the app see it, with `play`."""
    rematch_of: Id | None
    """The game that this is a rematch of."""
    rematch: Rematch | None
    """This game's rematch. It is null if none was offered, or the last offer has ended."""
    creator: Player | None
    """The player who created the game. It is null if the app or matchmaking did."""
    imported: bool
    """Whether the game came from a record. Such a game counts in no rating or statistics."""
    first_seat: int | None
    """The seat that had the first turn. It is null until the game starts."""
    rules_version: int
    """The version of the rules that the game is played by."""
    starter: Starter
    """How the first seat is chosen."""
    turn_seconds: int | None
    """The time for each turn of a human. It is null for no clock."""
    bank_seconds: int | None
    """The reserve that each seat began with, which a slow turn draws on."""
    on_timeout: OnTimeout
    """What happens when the clock runs out."""
    visibility: Visibility
    """Who may watch."""
    rated: bool
    """Whether the game is played for ratings."""
    counted: bool | None
    """Whether it changed the players' ratings. It is null until it has ended."""
    not_counted_reason: NotCounted | None
    """Why not."""
    hints: bool
    """Whether its players can ask for hints."""
    challenge: Id | None
    """The challenge whose deal it is played on."""
    tournament: Id | None
    """The tournament that it is part of."""
    round: int | None
    """Its round in that tournament, from 1."""
    ladder: str | None
    """The slug of the ladder in which it was matched."""
    season: int | None
    """That ladder's season."""
    scenario: Id | None
    """The slug of the scenario that it is a game of."""
    stars: int | None
    """The stars that it earned, once a game of a scenario has finished."""
    retry_of: Id | None
    """The game from which this one plays on."""
    running_scores: bool
    """Whether it shows `running_result`, and `gold` in its log."""
    scripted: bool
    """Whether the app fixed the seed, the first cards or any nomad tile."""
    metadata: JsonObject | None
    """The app's own data, shown to the app key alone."""
    setup: Setup
    """What the game is played on and for."""
    turn: Turn | None
    """The turn being played. It is null unless the game is active."""
    running_result: Result | None
    """The gold so far, while a game with `running_scores` is active or being scored."""
    result: Result | None
    """The final score sheet, once the game is finished."""


class GameSummary(GameFacts, GameId):
    """A game without its board and pieces."""

    seats: list[SeatSummary]
    """The seats in playing order."""


class GameContents(GameFacts):
    board: list[str]
    """Twenty rows of twenty terrain letters."""
    locations: list[Location]
    """The location hexes and their tiles."""
    walls: Annotated[list[Hex] | None, Field(exclude_if=is_none)] = None
    """With Nomads: where walls stand."""
    nomads: Annotated[list[NomadSpace] | None, Field(exclude_if=is_none)] = None
    """With Nomads: the nomad spaces and their tiles."""
    legal: list[LegalAction]
    """All that the caller may do now."""
    deck: Deck
    """The terrain cards."""


class Game(GameContents, GameId):
    """A game as the caller may see it."""

    seats: list[Seat]
    """The seats in playing order."""


class GameSnapshot(GameContents):
    """A game as it was or would be. It has no `id`, so no cache takes it for the live game."""

    game_id: Id
    """The live game's id."""
    seats: list[SeatSnapshot]
    """The seats in playing order."""


class NewsType(StrEnum):
    """What a player should know of one of their games."""

    INVITED = "invited"
    STARTED = "started"
    YOUR_TURN = "your_turn"
    TURN_EXPIRING = "turn_expiring"
    ENDED = "ended"


class News(Output):
    """Something that happened in one of the caller's games."""

    type: NewsType
    """What happened."""
    game: Game
    """The game as it stands now."""
