"""Hints and reviews: asked for by requests, computed by workers, and kept."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from engine.bots import coach
from engine.errors import Rule
from engine.formats.actions import describe_hint
from engine.names import Status
from games.accounts.callers import Caller, lock_app, lock_player, require_active
from games.accounts.sight import Reader
from games.coach.presenting import present_hint, present_review
from games.coach.reasons import name_seats
from games.coach.search import suggest
from games.coach.shapes import AdviceStatus, Hint, Review
from games.common.errors import Code, Problem
from games.models import Advice, Game
from games.play import replays
from games.play.access import find_game, find_seat, require_unsealed
from games.runtime import counters, due_work
from games.runtime.concurrency import ConcurrencyLimit
from games.runtime.jobs import due_job
from games.runtime.process_pool import WALL_FACTOR, ProcessPool
from games.runtime.rates import HOUR, charge_player

logger = logging.getLogger(__name__)

HINT, REVIEW = Advice.Kind.HINT, Advice.Kind.REVIEW
CPU_SECONDS = {HINT: 2, REVIEW: 20}
ATTEMPTS = 3
# What a request gets over the others in the queue. The more one has asked of late, the less it is.
HEAD_START = timedelta(hours=1)

# One thread and one process for each kind: a hint never waits for a review, nor a bot for either.
_LIMITS = {kind: ConcurrencyLimit(1) for kind in Advice.Kind}
_POOLS = {kind: ProcessPool(1, niceness=10) for kind in Advice.Kind}


def ask_for_hint(caller: Caller, game_id: str, language: str) -> Hint:
    """The hint for the caller's turn as it stands, which is pending until a worker has it."""
    game, seats = find_game(caller, game_id)
    if find_seat(caller, seats) is None:
        raise Problem(Code.FORBIDDEN, "A hint is for the player to move; you have no seat here.")
    if game.rated:
        raise Problem(Code.FORBIDDEN, "There are no hints in a rated game.")
    if not game.hints:
        raise Problem(Code.FORBIDDEN, "Hints are turned off in this game.")
    _require_status(game, Status.ACTIVE, "A hint")
    if caller.player is None or game.awaiting_id != caller.player.pk:
        raise Problem(Rule.NOT_YOUR_TURN, "A hint is for the player to move; wait for your turn.")
    content = _ask(caller, game, HINT).content
    if content is None:
        return Hint(status=AdviceStatus.PENDING, version=game.version, actions=[], reasons=[])
    names = name_seats(seats, replays.load_history(game).state.table, Reader.of(caller), language)
    return present_hint(content, game.version, language, names)


def ask_for_review(caller: Caller, game_id: str) -> Review:
    game, _ = find_game(caller, game_id)
    require_unsealed(game, "A review")
    _require_status(game, Status.FINISHED, "A review")
    content = _ask(caller, game, REVIEW).content
    if content is None:
        return Review(status=AdviceStatus.PENDING, turns=[], seats=[])
    return Review.model_validate(content)


def _list_due_kinds() -> Iterable[tuple[str]]:
    return due_work.select_due(Advice.objects.all()).order_by().values_list("kind").distinct()


@due_job(Advice, queue="coach", calls=_list_due_kinds)
def advise(kind: Advice.Kind) -> None:
    """Work through all that is due of one kind, oldest first."""
    pending = Advice.objects.filter(kind=kind).select_related("game")
    # Delete what keeps failing, so that it frees its asker's quota and can be asked for again.
    due_work.select_due(pending.filter(failures__gte=ATTEMPTS)).delete()
    lease = timedelta(seconds=WALL_FACTOR * CPU_SECONDS[kind] + 10)
    with _LIMITS[kind].try_acquire() as has_room:
        while has_room:
            with due_work.claim(pending.filter(failures__lt=ATTEMPTS), lease) as advice:
                if advice is None:
                    return
                _compute(advice)


def _require_status(game: Game, status: Status, what: str) -> None:
    if game.status != status:
        detail = f"{what} needs a game that is {status}, and this one is {game.status}."
        raise Problem(Rule.GAME_NOT_ACTIVE, detail, status=game.status)


def _ask(caller: Caller, game: Game, kind: Advice.Kind) -> Advice:
    key = {"game": game, "version": game.version, "kind": kind}
    if advice := Advice.objects.filter(**key).first():
        return advice
    # A worker could make nothing of a damaged game, so say so now.
    replays.load_history(game)
    with transaction.atomic():
        if caller.player:
            require_active(lock_player(caller.player))
        else:
            lock_app(caller.app)
        # A hint for an earlier version is of no use to anyone now.
        game.advice.filter(version__lt=game.version).delete()
        advice, is_new = Advice.objects.get_or_create(
            **key, defaults={"asker": caller.player, "due_at": _find_place(caller, kind)}
        )
        if is_new:
            _check_room(caller)
            if caller.player and kind is REVIEW:
                charge_player(caller.player, "reviews", settings.KINGDOM_REVIEWS_PER_HOUR, HOUR)
            advise.delay_on_commit(kind)
    return advice


def _find_place(caller: Caller, kind: Advice.Kind) -> datetime:
    """The queue is in the order of due times, so a head start is given by backdating."""
    now = timezone.now()
    recent = Advice.objects.filter(asker=caller.player, kind=kind, created_at__gt=now - HEAD_START)
    return now - HEAD_START / (1 + recent.filter(game__app=caller.app)[:100].count())


def _check_room(caller: Caller) -> None:
    pending = Advice.objects.filter(due_at__isnull=False, asker=caller.player, game__app=caller.app)
    limit = settings.KINGDOM_MAX_PENDING_ADVICE * (1 if caller.player else 10)
    if pending.count() > limit:
        detail = f"{limit} hints and reviews are being computed for you; wait for one of them."
        raise Problem(Code.QUOTA_REACHED, detail, quota="pending hints and reviews", limit=limit)


def _compute(advice: Advice) -> None:
    kind = Advice.Kind(advice.kind)
    game = advice.game.load_setup(), replays.load_log(advice.game, advice.version)
    try:
        if kind is HINT:
            hint, overran = _POOLS[kind].run(partial(suggest, *game), CPU_SECONDS[kind])
            content = describe_hint(hint)
        else:
            review, overran = _POOLS[kind].run(partial(coach.review, *game), CPU_SECONDS[kind])
            content = present_review(review).model_dump(mode="json")
    except Exception:
        counters.count("coach_failures", kind)
        raise
    if overran:
        logger.warning(
            "The %s for game %s ran out of time, and is a shallow one", kind, advice.game
        )
        counters.count("coach_failures", kind)
    due_work.release(advice, content=content, due_at=None)
