"""The standings, which follow from the settled tables."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from games.accounts import access
from games.accounts.callers import Caller
from games.accounts.players import present_player
from games.common.paging import PageQuery, Slice, read_cursor, write_cursor
from games.models import Tournament
from games.tournaments.points import WIN
from games.tournaments.shapes import TournamentStanding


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
    """By entrant."""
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


def rank_entrants(tournament: Tournament) -> list[TournamentStanding]:
    """Without banned players, whose opponents keep what they earned."""
    unbanned = tournament.entrants.filter(player__banned_at=None)
    entrants = list(unbanned.select_related("player").order_by("pk"))
    results = sum_results(tournament)

    def measure(pk: int) -> tuple[int, float, int]:
        theirs = [results[other].points for other in results[pk].met]
        return results[pk].points, round(fmean(theirs or [0]), 2), results[pk].tie_break_gold

    # Whoever withdrew before playing was never in it.
    merits = {e: measure(e.pk) for e in entrants if e.pk in results or not e.withdrawn_at}
    rank_of: dict[object, int] = {}
    return [
        TournamentStanding(
            rank=rank_of.setdefault(merit, place),
            player=present_player(entrant.player),
            points=merit[0],
            opponents_points=merit[1],
            gold=results[entrant.pk].gold,
            tie_break_gold=merit[2],
            games=len(results[entrant.pk].seats),
            byes=results[entrant.pk].byes,
            withdrawn=entrant.withdrawn_at is not None,
        )
        for place, (entrant, merit) in enumerate(
            sorted(merits.items(), key=lambda item: item[1], reverse=True), 1
        )
    ]


def list_standings(
    caller: Caller, tournament_id: str, query: PageQuery
) -> Slice[TournamentStanding]:
    """Places change with each game's end, so a cursor is a place and not an entrant."""
    standings = rank_entrants(access.find_own(caller, Tournament.objects.all(), tournament_id))
    [start] = read_cursor(query.cursor, "place", 2**31) if query.cursor is not None else [0]
    page = standings[start : start + query.limit]
    cursors = [write_cursor("place", start + n + 1) for n in range(len(page))]
    return Slice(page, cursors, start + len(page) < len(standings), lambda: range(len(standings)))
