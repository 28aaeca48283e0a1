"""The three things that stop a clock: an outage, an app's pause, and a player's vacation."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from games.clocks import outages
from games.clocks.rechecks import recheck_clocks
from games.clocks.timing import Span
from games.models import App, Game, Ladder, Outage, Pause, Seat, Vacation


def list_pauses(game: Game, seat: Seat) -> list[Span]:
    """All that has stopped the seat's running clock, or will stop it."""
    is_recent = Q(ended_at=None) | Q(ended_at__gt=game.clock_started_at)
    of_server = Outage.objects.filter(is_recent).values_list("began_at", "ended_at")
    of_app = Pause.objects.filter(is_recent, app=game.app_id).values_list("began_at", "ended_at")
    stored = [Span(*times) for times in of_server.union(of_app, all=True)]
    return [*stored, *outages.list_unstored(), *list_vacations(game, seat)]


def list_vacations(game: Game, seat: Seat) -> list[Span]:
    """Once a season is closing, vacations stop none of its clocks, or they would hold it open."""
    if not (game.allows_vacations and seat.player_id):
        return []
    rows = Vacation.objects.filter(player=seat.player_id, ended_at__gt=game.clock_started_at)
    vacations = list(rows.values_list("began_at", "ended_at"))
    season = Ladder.objects.filter(app=game.app_id, slug=game.ladder, season=game.season or 0)
    if vacations and game.ladder and (end := season.values_list("ends_at", flat=True).first()):
        return [Span(began, min(ended, end)) for began, ended in vacations if began < end]
    return [Span(*times) for times in vacations]


def select_running_pause(app: object) -> QuerySet[Pause]:
    """The app's pause, if its clocks stand still."""
    return Pause.objects.filter(Q(app=app), ended_at=None)


def set_paused(app: App, *, paused: bool) -> None:
    """Stop or restart all clocks of a locked app. Workers then log it in each game."""
    running = select_running_pause(app)
    if paused == running.exists():
        return
    if paused:
        app.pauses.create(began_at=timezone.now())
    else:
        running.update(ended_at=timezone.now())
    recheck_clocks(app.pk)
