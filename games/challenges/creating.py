"""Setting a challenge: one that an app asks for, or the day's."""

from datetime import date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from engine.bots import BOTS_VERSION
from games.accounts.callers import Caller, lock_app
from games.challenges import shapes
from games.challenges.reading import present_challenges
from games.challenges.running import run_challenge
from games.common.enums import ChallengeStatus
from games.common.errors import Code, Problem
from games.common.limits import check_quota
from games.idempotency.running import create_once
from games.models import App, Challenge, DailyChallenge
from games.rulebook.checks import check_setup
from games.rulebook.setups import SetupInput, draw_setup
from games.runtime import due_work
from games.runtime.jobs import due_job

DAY = timedelta(days=1)
LONGEST = timedelta(days=366)


def create_challenge(caller: Caller, request: shapes.ChallengeInput) -> shapes.Challenge:
    create = partial(add_challenge, caller.app, request)
    row = create_once(caller, Challenge, create, "create_challenge", request)
    return present_challenges(caller, [row])[0]


@transaction.atomic
def add_challenge(app: App, request: shapes.ChallengeInput) -> Challenge:
    check_setup(app, request.setup)
    now = timezone.now()
    opens_at = max(request.opens_at or now, now)
    if not opens_at < request.closes_at or request.closes_at - opens_at > LONGEST:
        detail = "A challenge closes in the future, and within a year after it opens."
        raise Problem(Code.INVALID_REQUEST, detail, pointer="/closes_at")
    pending = lock_app(app).challenges.exclude(status__in=Challenge.OVER)
    check_quota(pending, "challenges that have not closed", settings.KINGDOM_MAX_CONTESTS)
    row = Challenge(
        app=app,
        name=request.name or "",
        bots=request.bots,
        opens_at=opens_at,
        closes_at=request.closes_at,
    )
    return _deal(row, request.setup or SetupInput())


@due_job(DailyChallenge, is_contest=True)
def set_daily_challenge(app_pk: int) -> None:
    with due_work.claim(DailyChallenge.objects.filter(app=app_pk)) as claimed:
        if claimed:
            _follow_order(claimed.app)


@transaction.atomic
def _follow_order(app: App) -> None:
    """Create the next daily challenge once the last has closed. Missed days are skipped."""
    app, now = lock_app(app), timezone.now()
    # The app may have changed or withdrawn it while we waited for the lock.
    order = DailyChallenge.objects.filter(app=app).first()
    if order is None:
        return
    last = app.challenges.filter(day__isnull=False).order_by("day").last()
    if last is None or last.closes_at <= now:
        zone = ZoneInfo(order.time_zone)
        day = now.astimezone(zone).date()
        opens_at = _begin(day, zone)
        if last and last.day:
            # After a change of time zone, this one is longer or shorter than a day.
            day, opens_at = max(day, last.day + DAY), max(opens_at, last.closes_at)
        last = Challenge(app=app, name=order.name, bots=order.bots, day=day)
        last.opens_at, last.closes_at = opens_at, _begin(day + DAY, zone)
        _deal(last, SetupInput.read(order.setup or {}))
    due_work.release(order, due_at=last.closes_at)


def _deal(row: Challenge, requested: SetupInput) -> Challenge:
    row.store_setup(draw_setup(row.app, requested, 1 + len(row.bots)))
    row.status, row.due_at = ChallengeStatus.SCHEDULED, row.opens_at
    row.bots_version = BOTS_VERSION
    row.save()
    run_challenge.delay_on_commit(row.pk)
    return row


def _begin(day: date, zone: ZoneInfo) -> datetime:
    """The start of a day. If summer time skips midnight, that is the moment of the change."""
    return datetime.combine(day, time(), zone)
