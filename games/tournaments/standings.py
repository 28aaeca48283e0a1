"""The standings. They follow from the settled tables, and a worker stores them after a change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from games.accounts.callers import Caller
from games.accounts.sight import Reader, present_player
from games.common.paging import Slice, read_cursor, write_cursor
from games.models import Player, Tournament
from games.models.tournaments import Ranking
from games.runtime import due_work
from games.runtime.jobs import due_job
from games.tournaments.points import WIN
from games.tournaments.reading import find_tournament
from games.tournaments.shapes import StandingsQuery, TournamentStanding

# Standings of up to this many entrants are quick to work out, so a reader never gets old ones.
SMALL_FIELD = 50


class Place(NamedTuple):
    """A `TournamentStanding` as it is stored. The player is named only when it is read."""

    rank: int
    player: int
    points: int
    opponents_points: float
    tie_break_gold: int
    gold: int
    games: int
    byes: int
    withdrawn: bool


@dataclass
class Results:
    """One entrant's settled rounds."""

    points: int = 0
    gold: int = 0
    tie_break_gold: int = 0
    byes: int = 0
    met: list[int] = field(default_factory=list)
    seats: list[tuple[int, int]] = field(default_factory=list)


def sum_results(tournament: Tournament) -> Mapping[int, Results]:
    """Sum up each entrant's settled rounds, by the entrant's key."""
    results: defaultdict[int, Results] = defaultdict(Results)
    tables: defaultdict[object, list[tuple[int, int]]] = defaultdict(list)
    settled = tournament.pairings.exclude(points=None).order_by("round")
    rows: Any = list(
        settled.values_list("entrant", "game", "round", "seat", "points", "gold", "is_walkover")
    )
    best_gold: defaultdict[int, int] = defaultdict(int)
    for _, _, number, _, points, gold, _ in rows:
        if points == WIN:
            best_gold[number] = max(best_gold[number], gold)
    for entrant, game, number, seat, points, gold, is_walkover in rows:
        results[entrant].points += points
        results[entrant].gold += gold
        # Whoever had nobody to play out their game against had no chance to earn their gold.
        results[entrant].tie_break_gold += best_gold[number] if is_walkover else gold
        if game:
            tables[game].append((entrant, seat))
        else:
            results[entrant].byes += 1
    for table in tables.values():
        for entrant, seat in table:
            results[entrant].met += [other for other, _ in table if other != entrant]
            results[entrant].seats.append((seat, len(table)))
    return results


def note_change(tournament_pks: Iterable[int]) -> None:
    """Call this last in the transaction that changes a result, an entrant or a ban."""
    rankings = Ranking.objects.filter(tournament__in=tournament_pks)
    in_order = rankings.select_for_update().order_by("pk").values("pk")
    Ranking.objects.filter(pk__in=in_order).update(due_at=timezone.now())


@due_job(Ranking)
def update_ranking(tournament_pk: int) -> None:
    with due_work.claim(Ranking.objects.filter(pk=tournament_pk)) as ranking:
        if ranking:
            store_ranking(ranking.tournament)
            due_work.release(ranking, due_at=None)


def store_ranking(tournament: Tournament) -> None:
    """Of two workers, the one that read the results last wins."""
    row = Ranking.objects.filter(tournament=tournament)
    before, now = row.values_list("read_at", flat=True).first(), timezone.now()
    is_older = Q(read_at=before) | Q(read_at__lte=now)
    row.filter(is_older).update(places=_rank_entrants(tournament), read_at=now)


def read_places(tournament: Tournament) -> Sequence[Sequence[Any]]:
    ranking = Ranking.objects.get(tournament=tournament)
    is_fresh_enough = ranking.due_at is None or len(ranking.places) > SMALL_FIELD
    return ranking.places if is_fresh_enough else _rank_entrants(tournament)


def present_places(stored: Iterable[Sequence[Any]], reader: Reader) -> list[TournamentStanding]:
    places = [Place(*place) for place in stored]
    players = Player.objects.in_bulk([p.player for p in places])
    return [
        TournamentStanding.model_validate(
            place._asdict() | {"player": present_player(players[place.player], to=reader)}
        )
        for place in places
    ]


def list_standings(
    caller: Caller, tournament_id: str, query: StandingsQuery
) -> Slice[TournamentStanding]:
    """Places change with each game's end, so a cursor is a place and not an entrant."""
    places = read_places(find_tournament(caller, tournament_id))
    if query.own:
        places = [p for p in places if caller.player and Place(*p).player == caller.player.pk]
    [start] = read_cursor(query.cursor, "place", 2**31) if query.cursor is not None else [0]
    page = present_places(places[start : start + query.limit], Reader.of(caller))
    cursors = [write_cursor("place", start + n + 1) for n in range(len(page))]
    return Slice(page, cursors, start + len(page) < len(places), lambda: range(len(places)))


def _rank_entrants(tournament: Tournament) -> list[Place]:
    """Without banned or disqualified players, whose opponents keep what they earned."""
    ranked = tournament.entrants.filter(player__banned_at=None, disqualified=False).order_by("pk")
    results = sum_results(tournament)

    def measure(pk: int) -> tuple[int, float, int]:
        theirs = [results[other].points for other in results[pk].met]
        return results[pk].points, round(fmean(theirs or [0]), 2), results[pk].tie_break_gold

    # Whoever withdrew before playing was never in it.
    entrants = [e for e in ranked if e.pk in results or not e.withdrawn_at]
    merits = {entrant.pk: measure(entrant.pk) for entrant in entrants}
    entrants.sort(key=lambda entrant: merits[entrant.pk], reverse=True)
    rank_of: dict[object, int] = {}
    return [
        Place(
            rank_of.setdefault(merits[entrant.pk], place),
            entrant.player_id,
            *merits[entrant.pk],
            gold=results[entrant.pk].gold,
            games=len(results[entrant.pk].seats),
            byes=results[entrant.pk].byes,
            withdrawn=entrant.withdrawn_at is not None,
        )
        for place, entrant in enumerate(entrants, 1)
    ]
