"""Giving a player their one game of a challenge, and ranking it."""

import secrets
from typing import Any

from django.db import transaction

from engine.chance import SEED_BYTES
from engine.names import EndReason, EntryType
from games.accounts import access
from games.accounts.callers import Caller, lock_player, require_active
from games.accounts.ownership import require_owned
from games.challenges.reading import get_status
from games.common.enums import Actor, ChallengeStatus
from games.common.errors import Code, Problem
from games.models import Attempt, Challenge, Game
from games.play.journal import Journal
from games.play.presenting import present_game
from games.play.reading import get_game
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.play.shapes.options import Options
from games.ratings.earning import may_be_rated
from games.tables.creating import NewTable, Sitter, open_tables


def attempt(caller: Caller, challenge_id: str) -> tuple[shapes.Game, bool]:
    """The caller's game, and whether it is new. A player's quota of games does not apply."""
    player = caller.me
    with transaction.atomic():
        # The lock keeps a player to one attempt, and any attempt from beginning after the close.
        locked = Challenge.objects.select_for_update(no_key=True)
        challenge = access.find_own(caller, locked, challenge_id)
        require_active(player := lock_player(player))
        earlier = challenge.attempts.filter(player=player).first()
        if earlier is None:
            _require_open(challenge)
            require_owned(caller.app, challenge.setup.get("expansions"), host=player)
            is_practice = not may_be_rated(caller.app, player)
            dealt = deal(challenge, Sitter(player), is_practice=is_practice)
            challenge.attempts.create(player=player, game=dealt.game, is_practice=is_practice)
            return present_game(dealt, caller), True
    earlier_game = challenge.games.filter(public_id=str(earlier.game_id))
    if earlier_game.exclude(seats__player=player).exists():
        detail = "An account of yours had its one attempt at this challenge as another player."
        raise Problem(Code.QUOTA_REACHED, detail, quota="attempts", limit=1)
    return get_game(caller, str(earlier.game_id)), False


def deal(challenge: Challenge, first: Sitter, *, is_practice: bool = False) -> Replayed:
    """A game on the challenge's deal. While it is private, it is sealed."""
    row = Game(app_id=challenge.app_id, challenge=challenge, hints=False, **dict(Options()))
    setup = challenge.load_setup()
    if is_practice:
        # With another deck, a throwaway account learns nothing of the real one.
        setup = setup._replace(seed=secrets.token_bytes(SEED_BYTES), cards=())
    sitters = [first, *(Sitter(bot=bot) for bot in challenge.bots)]
    [opened] = open_tables([NewTable(row, sitters, setup)], Actor.SYSTEM)
    return opened


def note_result(journal: Journal) -> None:
    """Rank an attempt that is being scored. A resigned one is not ranked, even if it led."""
    game, table = journal.game, journal.state.table
    if not game.challenge_id or table.end_reason is not EndReason.COMPLETED:
        return
    lead, gold = _measure(game.result)
    if journal.seats[0].player_id is None:
        Challenge.objects.filter(public_id=game.challenge_id).update(par_lead=lead, par_gold=gold)
    elif not table.seats[0].bot:
        # The bots' last turns and the scoring may come after the close.
        last_turn = game.log.filter(seat=0, type=EntryType.END_TURN).latest("version")
        Attempt.objects.filter(
            player=journal.seats[0].player_id,
            game=game,
            is_practice=False,
            challenge__closes_at__gte=last_turn.at,
        ).exclude(player__external_id=None).update(lead=lead, gold=gold)


def _measure(result: Any) -> tuple[int, int]:
    """The first seat's lead and gold, from a stored result."""
    gold, *others = (seat["gold"] for seat in result["seats"])
    return gold - max(others), gold


def _require_open(challenge: Challenge) -> None:
    if (status := get_status(challenge)) is not ChallengeStatus.OPEN:
        detail = f"This challenge is {status}; an attempt can begin only while it is open."
        raise Problem(Code.CHALLENGE_NOT_OPEN, detail, status=status)
