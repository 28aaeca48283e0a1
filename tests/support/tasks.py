"""Every task under one name, for tests that stand in for a worker."""

from games.challenges.creating import set_daily_challenge
from games.challenges.running import run_challenge
from games.coach.advice import advise
from games.events.deliveries import deliver
from games.matchmaking.matcher import match_tickets
from games.operations.pruning import prune
from games.operations.sweep import sweep
from games.play.bots import play_bot_turn, run_searches
from games.scoring.tasks import score_game
from games.tables.timeouts import check_clock
from games.tournaments.rounds import run_tournament

__all__ = [
    "advise", "check_clock", "deliver", "match_tickets", "play_bot_turn", "prune", "run_challenge",
    "run_searches", "run_tournament", "score_game", "set_daily_challenge", "sweep",
]  # fmt: skip
