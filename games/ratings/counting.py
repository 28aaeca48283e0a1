"""Ratings and statistics, kept in the transaction that finishes a game."""

from collections.abc import Collection, Mapping, Sequence

from engine.scoring import Score
from engine.state import Table
from games.accounts.callers import lock_players
from games.common.enums import LadderStatus
from games.models import Game, LadderStanding, Rated, RatingChange, Seat, Standing
from games.ratings import earning, ranks, seasons, tallies
from games.ratings.conduct import Conduct, note_walkout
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
        conduct = Conduct(game, seated)
        for number in conduct.list_walkouts(table) if conduct.is_self_entered else ():
            note_walkout(standings[number])
        game.not_counted = earning.find_objection(conduct, players) if game.rated else None
        if game.rated and not game.not_counted:
            gone = {*table.leavers, *conduct.absentees}
            in_ladder = _find_ladder_standings(game, standings)
            ladder_changes = _rate(in_ladder, scores, gone) if in_ladder else {}
            for number, change in _rate(standings, scores, gone).items():
                seats[number].rating_change = change
                seats[number].save(update_fields=["rating_change"])
                # An erased player keeps no history, though their last game is scored afterwards.
                if standings[number].player.external_id is not None:
                    RatingChange.objects.create(
                        player=standings[number].player,
                        game_uuid=game.public_id,
                        self_entered=conduct.is_self_entered,
                        rating=standings[number].rating or 0,
                        change=change,
                        ladder=in_ladder[number].ladder if in_ladder else None,
                        ladder_change=ladder_changes.get(number),
                        share=tallies.read_share(game, number),
                    )
            ranks.relist([*standings.values(), *in_ladder.values()])
            for ladder_standing in in_ladder.values():
                ladder_standing.save()
    for number, standing in standings.items():
        tallies.add(standing, tallies.read_share(game, number))
        standing.save()


def _find_ladder_standings(
    game: Game, standings: Mapping[int, Standing]
) -> dict[int, LadderStanding]:
    """By seat. There are none for a game outside a ladder, or in a season that was cancelled."""
    ladder = seasons.find_ladder(game.app, game.ladder, game.season) if game.ladder else None
    if ladder is None or ladder.status == LadderStatus.CANCELLED:
        return {}
    return {seat: seasons.find_standing(ladder, own.player) for seat, own in standings.items()}


def _rate(
    standings: Mapping[int, Rated], scores: Sequence[Score], gone: Collection[int]
) -> dict[int, int]:
    """Update the standings, which are by seat, and give each seat's change."""
    old = [Skill(standing.mu, standing.sigma) for standing in standings.values()]
    new = update_skills(old, [scores[number].rank for number in standings])
    changes = {}
    for (number, standing), before, after in zip(standings.items(), old, new, strict=True):
        # A player who left must not gain. The model would reward leaving later than someone else,
        # and any game raises a rating a little by lowering sigma.
        if number in gone and (after.mu > before.mu or after.rating > before.rating):
            after = before
        standing.mu, standing.sigma, standing.rating = after.mu, after.sigma, after.rating
        standing.rated_games += 1
        changes[number] = after.rating - before.rating
    return changes
