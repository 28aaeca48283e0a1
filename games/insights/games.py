"""What a game adds to the insights when it starts and when it ends."""

from collections.abc import Iterator, Sequence

from django.utils import timezone

from engine.names import EndReason, EntryType
from engine.stars import award_stars
from engine.state import State, Table
from games.common.locks import lock_row
from games.insights import names
from games.models import Game, Increment, Player, Seat

_COUNTED_ENTRIES = frozenset({EntryType.STARTED, EntryType.FINISHED, EntryType.ABORTED})


def count_entry(
    game: Game, seats: Sequence[Seat], kind: EntryType, after: State | None
) -> Iterator[Increment]:
    """The rows to store with a new entry of a game's log. A damaged game has no state `after`."""
    if kind not in _COUNTED_ENTRIES:
        return
    # A record that the backend imports was played by nobody here.
    if game.imported and game.creator_id is None:
        return
    if game.scenario and after and (player := seats[0].player):
        yield from _pass_milestones(game, player, kind, after)
    if not game.imported:
        yield _count_played(game, seats, kind, after)
    elif kind is not EntryType.STARTED:
        # Its player could have written any times and any result.
        yield _count_today(game, {names.GAMES_UPLOADED: 1})


def _count_played(
    game: Game, seats: Sequence[Seat], kind: EntryType, after: State | None
) -> Increment:
    if kind is EntryType.STARTED:
        return _count_today(game, {names.GAMES_STARTED: 1})
    reason = (after and after.table.end_reason) or EndReason.ABORTED
    row = _count_today(game, {names.ended(reason): 1})
    if kind is EntryType.FINISHED and after:
        row.counts[names.GAMES_FINISHED] = 1
        if not (game.scenario or game.retry_of or after.setup.start):
            row.measures = _measure_length(game, after)
            row.counts |= _count_wins(game, seats, after.table)
    return row


def _count_today(game: Game, counts: dict[str, int]) -> Increment:
    at = timezone.now() if game.imported else game.updated_at
    return Increment(app_id=game.app_id, subject=names.of_day(at.date()), counts=counts)


def _measure_length(game: Game, state: State) -> dict[str, float]:
    start = game.log.filter(type=EntryType.STARTED).earliest("version")
    seconds = (game.updated_at - start.at).total_seconds()
    return {names.GAME_TURNS: state.turn.number, names.GAME_SECONDS: seconds}


def _count_wins(game: Game, seats: Sequence[Seat], table: Table) -> dict[str, int]:
    winners = [score["seat"] for score in game.result["seats"] if score["rank"] == 1]
    # By seat: the bot that sat down there, or None for a person, even if a bot took over later.
    sitters = [None if seat.player_id else table.seats[seat.number].bot for seat in seats]
    counts = {}
    if len(set(sitters)) == 1:
        counts[names.games_with(len(seats))] = 1
        for seat in winners:
            counts[names.wins_from((seat - (table.first_seat or 0)) % len(seats), len(seats))] = 1
    elif None in sitters:
        has_person_won = any(table.seats[seat].bot is None for seat in winners)
        for bot in filter(None, sitters):
            counts |= {names.games_against(bot): 1, names.wins_against(bot): int(has_person_won)}
    return counts


def _pass_milestones(
    game: Game, player: Player, kind: EntryType, state: State
) -> Iterator[Increment]:
    if kind is EntryType.STARTED:
        reached = 1
    elif kind is EntryType.FINISHED and award_stars(state, [], must_win=False):
        reached = 2 + game.scenario["earned"]
    else:
        return
    slug = game.scenario["slug"]
    with lock_row(Player, player.pk) as locked:
        # An erasure has deleted the milestones that would tell whether this one is new.
        if locked.external_id is None:
            return
        earlier = set(locked.milestones.filter(slug=slug).values_list("reached", flat=True))
        new = [name for name in names.MILESTONES[:reached] if name not in earlier]
        for name in new:
            locked.milestones.create(slug=slug, reached=name)
    if new:
        counts = dict.fromkeys(new, 1)
        yield Increment(app_id=game.app_id, subject=names.of_scenario(slug), counts=counts)
