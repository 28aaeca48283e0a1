"""Opening and closing challenges. Each step can be taken twice, or be cut off half-way."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from engine.bots import BOTS_VERSION, BotLevel
from engine.names import ENDED, Status
from games.challenges.attempts import deal
from games.challenges.reading import get_status
from games.common.enums import ChallengeStatus, EventType, Visibility
from games.common.locks import lock_row
from games.events import outbox
from games.models import Challenge, DailyChallenge, Game
from games.runtime import due_work
from games.runtime.jobs import due_job
from games.tables.creating import Sitter
from games.tables.leaving import call_off

PAR_BOT = BotLevel.EXPERT
# For one run. The next sweep goes on from there.
MAX_ABORTED, MAX_UNSEALED = 300, 5000


@due_job(
    Challenge,
    leased=Q(status__in=[ChallengeStatus.CLOSING, ChallengeStatus.CANCELLED]),
    is_contest=True,
)
def run_challenge(challenge_pk: int) -> None:
    with due_work.claim(Challenge.objects.filter(pk=challenge_pk)) as challenge:
        if challenge:
            _take_step(challenge)


def _take_step(challenge: Challenge) -> None:
    is_ending = challenge.status in (ChallengeStatus.CLOSING, ChallengeStatus.CANCELLED)
    is_over = is_ending and _wind_up(challenge)
    with lock_row(Challenge, challenge.pk) as row:
        status = get_status(row)
        if is_over and status is ChallengeStatus.CLOSING:
            status = ChallengeStatus.CLOSED
        if status != row.status:
            _enter(row, status)
        row.due_at, row.failures = None if is_over else _find_next_step(row), 0
        row.save()


def follow_bots_version() -> None:
    """After an upgrade that changed the bots, close the challenges that were open before it."""
    now = timezone.now()
    unclosed = Challenge.objects.filter(due_at__isnull=False, closes_at__gt=now)
    outdated = unclosed.exclude(bots_version=BOTS_VERSION)
    if not outdated.exists():
        return
    with transaction.atomic():
        outdated.filter(opens_at__gt=now).update(bots_version=BOTS_VERSION)
        dailies = outdated.filter(day__isnull=False)
        DailyChallenge.objects.filter(app__in=dailies.values("app")).update(due_at=now)
        outdated.update(closes_at=now, due_at=now)


def _enter(row: Challenge, status: ChallengeStatus) -> None:
    row.status, about = status, outbox.Details(challenge=str(row.public_id))
    if status is ChallengeStatus.OPEN:
        outbox.publish(row.app_id, EventType.CHALLENGE_OPENED, [], about)
    elif status is ChallengeStatus.CLOSING:
        # The par game is not played sooner, since the app key could watch it and learn the cards.
        row.par_game = deal(row, Sitter(bot=PAR_BOT)).game
    else:
        outbox.publish(row.app_id, EventType.CHALLENGE_CLOSED, [], about)


def _find_next_step(row: Challenge) -> datetime | None:
    return {
        ChallengeStatus.SCHEDULED: row.opens_at,
        ChallengeStatus.OPEN: row.closes_at,
        ChallengeStatus.CLOSING: timezone.now(),
        ChallengeStatus.CANCELLED: timezone.now(),
    }.get(ChallengeStatus(row.status))


def _wind_up(challenge: Challenge) -> bool:
    """Abort unfinished attempts, and once every game has ended, unseal them. True when done."""
    games = challenge.games.values_list("pk", flat=True)
    # A game that waits for a bot goes on, since its player may have had their last turn.
    playing = Q(status=Status.ACTIVE, awaiting__isnull=False)
    damaged = Q(damaged_version__isnull=False) & ~Q(status__in=ENDED)
    for game_pk in games.filter(playing | damaged)[:MAX_ABORTED]:
        call_off(game_pk)
    if games.exclude(status__in=ENDED).exists():
        return False
    sealed = games.filter(visibility=Visibility.PRIVATE)
    Game.objects.filter(pk__in=sealed[:MAX_UNSEALED]).update(visibility=Visibility.PUBLIC)
    return not sealed.exists()
