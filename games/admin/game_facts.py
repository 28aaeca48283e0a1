"""A game's facts in words. They come from the view that the API gives, so the two agree."""

from django.utils.html import format_html

from games.accounts.callers import Caller
from games.admin.base import link_to
from games.admin.wording import tell_seconds
from games.common.enums import NotCounted
from games.models import ApiKey, Game
from games.play import replays
from games.play.presenting import present_games
from games.play.shapes.games import GameSummary
from games.ratings.seasons import find_ladder

_NOT_COUNTED = {
    NotCounted.UNRATED: "it is not rated",
    NotCounted.ABORTED: "it was aborted",
    NotCounted.TOO_FEW_TURNS: "a player played fewer than two turns",
    NotCounted.PAIR_LIMIT: "two of its players had met too often in the 24 hours before",
    NotCounted.HANDED_TO_BOT: "an operator handed a seat to a bot",
    NotCounted.VOIDED: "the games of one of its players were voided",
}


def summarise(game: Game) -> GameSummary | None:
    """None for a damaged game. A page asks once for each fact, so the row keeps the answer."""
    if "summary" not in vars(game):
        spectator = Caller(game.app, ApiKey(app=game.app))
        summaries = present_games(replays.load_many([game]), spectator, GameSummary)
        vars(game)["summary"] = next(iter(summaries), None)
    summary: GameSummary | None = vars(game)["summary"]
    return summary


def tell_counted(game: Game) -> str:
    """Whether it changed ratings."""
    summary = summarise(game)
    if summary is None:
        return "Unknown, since the game is damaged."
    if summary.not_counted_reason:
        return f"No, since {_NOT_COUNTED[summary.not_counted_reason]}."
    return "Yes." if summary.counted else "Not yet known."


def tell_clock(turn_seconds: int | None, bank_seconds: int | None) -> str:
    if not turn_seconds:
        return "no clock"
    reserve = f", and {tell_seconds(bank_seconds)} in reserve" if bank_seconds else ""
    return f"{tell_seconds(turn_seconds)} a turn{reserve}"


def tell_origin(game: Game) -> str | None:
    """The contest, the scenario or the earlier game that it belongs to."""
    if game.challenge:
        return format_html("The challenge {}", link_to(game.challenge))
    if game.tournament:
        return format_html("Round {} of the tournament {}", game.round, link_to(game.tournament))
    if game.ladder:
        return format_html(
            "The ladder {}", link_to(find_ladder(game.app, game.ladder, game.season))
        )
    if (summary := summarise(game)) and summary.scenario:
        stars = summary.stars
        earned = "" if stars is None else f", with {stars} star{'s' * (stars != 1)}"
        return f"The scenario {summary.scenario}{earned}"
    if earlier := game.rematch_of or game.retry_of:
        return f"A {'rematch' if game.rematch_of else 'retry'} of the game {earlier}"
    return None
