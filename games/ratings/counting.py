"""Ratings and statistics, kept in the transaction that finishes a game."""

from collections.abc import Collection, Mapping, Sequence

from engine.scoring import Score
from engine.state import Table
from games.accounts.callers import lock_players
from games.models import Game, RatingChange, Seat, Standing
from games.models.standings import ALL_GAMES
from games.ratings import earning, ranks
from games.ratings.skills import Skill, update_skills


def count_game(game: Game, seats: Sequence[Seat], table: Table, scores: Sequence[Score]) -> None:
    """The players are locked, so that two of their games that end together both count."""
    seated = {seat.number: seat.player for seat in seats if seat.player}
    players = lock_players(*seated.values())
    stored = Standing.objects.in_bulk([player.pk for player in players])
    standings = {
        number: stored.get(player.pk) or Standing(app_id=game.app_id)
        for number, player in zip(seated, players, strict=True)
    }
    for standing, player in zip(standings.values(), players, strict=True):
        standing.player = player
    if len(players) > 1 and (game.rated or game.matched or game.tournament_id):
        conduct = earning.Conduct(game, seated)
        for number in conduct.list_walkouts(table) if conduct.is_self_entered else ():
            earning.note_walkout(standings[number])
        game.not_counted = earning.find_objection(conduct, players) if game.rated else None
        if game.rated and not game.not_counted:
            gone = {*table.leavers, *conduct.absentees}
            for number, change in _rate(standings, scores, gone).items():
                seats[number].rating_change = change
                seats[number].save(update_fields=["rating_change"])
                _note_change(game, standings[number], change, conduct)
            ranks.relist(list(standings.values()))
    for number, standing in standings.items():
        _add_to_tallies(standing, scores[number])
        standing.save()


def _rate(
    standings: Mapping[int, Standing], scores: Sequence[Score], gone: Collection[int]
) -> dict[int, int]:
    """Update the standings, which are by seat, and give each seat's change."""
    old = [Skill(standing.mu, standing.sigma) for standing in standings.values()]
    new = update_skills(old, [scores[number].rank for number in standings])
    changes = {}
    for (number, standing), before, after in zip(standings.items(), old, new, strict=True):
        # The model would reward leaving after someone else, and any game makes it surer of one.
        if number in gone and (after.mu > before.mu or after.rating > before.rating):
            after = before
        standing.mu, standing.sigma, standing.rating = after.mu, after.sigma, after.rating
        standing.rated_games += 1
        changes[number] = after.rating - before.rating
    return changes


def _note_change(game: Game, standing: Standing, change: int, conduct: earning.Conduct) -> None:
    # An erased player keeps no history, though their last game is scored after the erasure.
    if standing.player.external_id is not None:
        RatingChange.objects.create(
            player=standing.player,
            game_uuid=game.public_id,
            self_entered=conduct.is_self_entered,
            rating=standing.rating or 0,
            change=change,
        )


def _add_to_tallies(standing: Standing, score: Score) -> None:
    for name, gold in [(ALL_GAMES, score.gold), *((line.goal, line.gold) for line in score.lines)]:
        games, wins, total = standing.tallies.get(name, (0, 0, 0))
        standing.tallies[name] = (games + 1, wins + (score.rank == 1), total + gold)
