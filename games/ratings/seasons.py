"""Finding a ladder's season, and a player's rating in it."""

import math

from games.accounts.access import not_found
from games.models import App, Ladder, LadderStanding, Player, Standing
from games.models.standings import FIRST_SIGMA

# Added to the overall sigma, so that a few games move a rating in a new season.
DOUBT = 4.0


def find_ladder(app: App, slug: str, season: int | None = None) -> Ladder:
    """Find one season of a ladder, by default the newest."""
    seasons = app.ladders.filter(slug=slug).order_by("season")
    if ladder := (seasons.filter(season=season) if season else seasons).last():
        return ladder
    raise not_found("season of this ladder" if season else "ladder")


def find_standing(ladder: Ladder, player: Player) -> LadderStanding:
    """A player who is new to the season gets an unsaved one, made from their overall rating."""
    if stored := ladder.standings.filter(player=player).first():
        stored.player = player
        return stored
    overall = Standing.objects.filter(player=player).first() or Standing()
    sigma = min(math.hypot(overall.sigma, DOUBT), FIRST_SIGMA)
    return LadderStanding(ladder=ladder, player=player, mu=overall.mu, sigma=sigma)
