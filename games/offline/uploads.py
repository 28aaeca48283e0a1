"""Adding a game that was played offline to its player's games."""

from datetime import timedelta
from typing import Annotated

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from pydantic import Field, StrictInt

from engine.formats.records import Checked
from engine.names import EntryType
from engine.setup import MAX_SEATS
from games.accounts.callers import Caller, lock_player, require_active
from games.common.enums import Visibility
from games.common.errors import Code, Fault, Problem
from games.common.fields import JsonObject
from games.common.limits import check_quota
from games.common.shapes import Input
from games.models import Game, Player, Scenario
from games.play import replays
from games.play.presenting import present_game
from games.play.replays import Replayed
from games.play.shapes import games as shapes
from games.records.checking import check_record, list_times, read_record
from games.records.importing import store_record
from games.records.shapes import Record
from games.rulebook.checks import require_opt_in
from games.scenarios.bests import give_stars
from games.scenarios.campaigns import require_unlocked
from games.scenarios.recognising import recognise_scenario
from games.tables import quotas
from games.tables.retention import delete_games

# Five seats that use all of their undos stay below this.
MAX_ENTRIES = 2000
# A clock that has lost its time starts again from a day that is years ago.
OLDEST_BELIEVED = timedelta(days=365)


class UploadInput(Input):
    """A game that was played offline."""

    record: JsonObject
    """Its record, as `LocalGame.save` gives it once the game has ended."""
    seat: Annotated[StrictInt, Field(ge=0, lt=MAX_SEATS)]
    """The seat that the caller played."""


def upload_game(caller: Caller, request: UploadInput) -> tuple[shapes.Game, bool]:
    """The stored game, and whether it is new."""
    record = _correct_times(_read(request.record))
    require_opt_in(caller.app, record.setup.expansions, "/record/setup/expansions")
    checked = _check(record, request.seat)
    # A scenario's player has the first seat.
    slug = record.scenario if request.seat == 0 else None
    scenario = recognise_scenario(caller, slug, checked.state)
    with transaction.atomic():
        require_active(player := lock_player(caller.me))
        if earlier := _find_earlier(player, checked, scenario):
            if (seat := earlier.game.seats.get(player=player).number) != request.seat:
                detail = f"You have uploaded this game already, as seat {seat}."
                raise Problem(Code.INVALID_REQUEST, detail, pointer="/seat")
            return present_game(earlier, caller), False
        if scenario:
            require_unlocked(player, scenario)
        _make_room(player, scenario)
        quotas.count_game(caller, is_practice=scenario is not None)
        # Its player knew the seed, and could have written any options.
        options = dict(record.options) | {"rated": False, "visibility": Visibility.PRIVATE}
        players = [player if seat == request.seat else None for seat in range(len(record.seats))]
        row = Game(app=caller.app, creator=player, **options)
        if scenario:
            scenario.mark(row)
            give_stars(row, checked.state, player)
        return present_game(store_record(row, record, checked, players), caller), True


def select_uploads(player: Player) -> QuerySet[Game]:
    return Game.objects.filter(seats__player=player, imported=True)


def _make_room(player: Player, scenario: Scenario | None) -> None:
    """Games of scenarios are counted apart, and the oldest give way, so that stars still count."""
    uploads, most = select_uploads(player), settings.KINGDOM_MAX_UPLOADS
    if scenario is None:
        check_quota(uploads.filter(scenario__isnull=True), "uploaded games", most)
        return
    newest_first = uploads.filter(scenario__isnull=False).order_by("-pk")
    if oldest := list(newest_first.values_list("pk", flat=True)[max(most - 1, 0) :]):
        # Games are locked before players, so it must not wait for one.
        unlocked = Game.objects.filter(pk__in=oldest).select_for_update(skip_locked=True)
        delete_games(list(unlocked.values_list("pk", flat=True)))


def _find_earlier(player: Player, checked: Checked, scenario: Scenario | None) -> Replayed | None:
    """The same game, unless it has not been counted for this scenario."""
    setup = checked.state.setup
    for row in select_uploads(player).filter(seed=setup.seed, version=len(checked.log)):
        if scenario and scenario.slug != (row.scenario or {}).get("slug"):
            continue
        earlier = replays.load(row)
        if replays.load_log(row, row.version) == checked.log and earlier.state.setup == setup:
            return earlier
    return None


def _read(data: object) -> Record:
    try:
        return read_record(data)
    except Problem as problem:
        faults = [Fault(f"/record{pointer}", detail) for pointer, detail in problem.faults]
        raise Problem(Code.INVALID_RECORD, problem.detail, faults=faults) from None


def _correct_times(record: Record) -> Record:
    """If any of its times shows that the device's clock was wrong, believe none of them."""
    now = timezone.now()
    times = [now - OLDEST_BELIEVED, *list_times(record), now]
    if times == sorted(times):
        return record
    log = [entry.model_copy(update={"at": now, "deadline": None}) for entry in record.log]
    return record.model_copy(update={"created_at": now, "log": log})


def _check(record: Record, seat: int) -> Checked:
    if len(record.log) > MAX_ENTRIES:
        detail = f"An uploaded game has {MAX_ENTRIES} log entries at most."
        raise Problem(Code.INVALID_RECORD, detail, pointer="/record/log")
    checked = check_record(record, "/record")
    bots = {entry.seat: entry.bot for entry in checked.log if entry.type is EntryType.JOINED}
    if seat not in bots or bots[seat]:
        raise Problem(Code.INVALID_REQUEST, f"No human played seat {seat}.", pointer="/seat")
    return checked
