"""Bots' turns."""

import logging
import time
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Min

from engine.bots import BotLevel, name_chance
from engine.bots.search import never
from engine.state import Entry, State
from engine.tables import get_bot
from games.common.enums import Actor
from games.models import Game, Work
from games.play import replays
from games.play.locking import lock_game
from games.play.search import QUICK_BOTS, play_turn
from games.play.work import claim_game, game_job
from games.runtime import counters
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.due_work import select_due
from games.runtime.process_pool import ProcessPool

logger = logging.getLogger(__name__)

# A safety limit. A search stops after a fixed number of positions, normally long before this.
CPU_SECONDS = 1.8
MASTER_CPU_SECONDS = 12
# Every entrant must meet the same bot, so a search that fails or is cut short is made again.
CHALLENGE_CPU_SECONDS = 20
# How long one task goes on taking searches from the queue. A worker that is stopping waits for it.
SEARCH_RUN_SECONDS = 5
# How far back in the queue a player's games go for each of them that waits.
HANDICAP = timedelta(seconds=3)
SEARCHES_COMPARED = 1000
# Each message sets one idle search process to work on the whole queue, so a sweep sends only a few.
SEARCHES_PROMPTED = 4

_POOL = ProcessPool(settings.KINGDOM_BOT_PROCESSES, niceness=5)
_SEARCHES = ConcurrencyLimit(settings.KINGDOM_BOT_PROCESSES)


@game_job(Work.BOT_TURN, queue="bots")
def play_bot_turn(game_pk: int) -> None:
    with claim_game(Work.BOT_TURN, pk=game_pk) as game:
        if game:
            _play(game)


@game_job(Work.SEARCH, queue="bots", most=SEARCHES_PROMPTED)
def run_searches(prompted_by: int | None = None) -> None:
    """Play the strong bots' turns in a fair order, whichever game has prompted this task.

    Turns wait in their rows, and hold no thread.
    """
    with _SEARCHES.try_acquire() as has_room:
        if not has_room:
            return
        stop_at = time.monotonic() + SEARCH_RUN_SECONDS
        while time.monotonic() < stop_at:
            if (game_pk := _find_next_search()) is None:
                return
            with claim_game(Work.SEARCH, pk=game_pk) as game:
                if game:
                    _play(game)
    run_searches.delay()


def _find_next_search() -> int | None:
    """The oldest goes first, but the more games a player has waiting, the further back they go."""
    due = select_due(Game.objects.filter(work=Work.SEARCH)).annotate(player=Min("seats__player"))
    waiting: Any = list(due.values_list("pk", "due_at", "player")[:SEARCHES_COMPARED])
    counts = Counter(player for _, _, player in waiting)
    places = {pk: due_at + HANDICAP * counts[player] for pk, due_at, player in waiting}
    return min(places, key=places.__getitem__, default=None)


def _play(game: Game) -> None:
    """Search outside the lock, and write only if the game has not changed meanwhile."""
    entries = _choose_turn(game, *replays.load_history(game))
    with lock_game(game.pk) as journal:
        # If the game has changed, that change has already queued whatever task it needs.
        if journal.game.version == game.version:
            journal.append(Actor.BOT, *entries)


def _get_level(state: State) -> BotLevel:
    return BotLevel(get_bot(state.table.seats[state.position.seat]) or "")


def _choose_turn(game: Game, log: Sequence[Entry], state: State) -> list[Entry]:
    level = _get_level(state)
    chance = name_chance(state, None if game.challenge_id else game.public_id)
    play_as = partial(play_turn, state.setup, log)
    try:
        if level in QUICK_BOTS:
            return play_as(level, chance, never)
        usual = MASTER_CPU_SECONDS if level is BotLevel.MASTER else CPU_SECONDS
        seconds = CHALLENGE_CPU_SECONDS if game.challenge_id else usual
        entries, overran = _POOL.run(partial(play_as, level, chance), seconds)
    except Exception:
        if game.challenge_id:
            raise
        logger.exception("The %s bot failed in game %s; a simpler one plays its turn", level, game)
        counters.count("bot_failures", level, "error")
        return play_as(BotLevel.RANDOM if level is BotLevel.EASY else BotLevel.EASY, chance, never)
    if overran and game.challenge_id:
        raise TimeoutError(f"The {level} bot ran out of time in game {game}.")
    if overran:
        logger.warning(
            "The %s bot ran out of time in game %s, and cut its search short", level, game
        )
        counters.count("bot_failures", level, "overrun")
    return entries
