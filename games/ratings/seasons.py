"""Finding a ladder's season, and a player's rating in it."""

import math
from collections.abc import Collection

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
    """A player who is new to the season gets an unsaved one."""
    if stored := ladder.standings.filter(player=player).first():
        stored.player = player
        return stored
    return _make_standings(ladder, [player])[0]


def fix_starting_ratings(ladder: Ladder, players: Collection[Player]) -> None:
    """For locked players whose game starts. Later wins elsewhere stay out of the season."""
    LadderStanding.objects.bulk_create(_make_standings(ladder, players), ignore_conflicts=True)


def _make_standings(ladder: Ladder, players: Collection[Player]) -> list[LadderStanding]:
    """A rating in a season starts from the overall one."""
    stored, made = Standing.objects.in_bulk([player.pk for player in players]), []
    for player in players:
        overall = stored.get(player.pk) or Standing()
        sigma = min(math.hypot(overall.sigma, DOUBT), FIRST_SIGMA)
        made.append(LadderStanding(ladder=ladder, player=player, mu=overall.mu, sigma=sigma))
    return made
