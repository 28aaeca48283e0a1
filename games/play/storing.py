"""The one way to write journals. After the commit, it tells streams and workers."""

from collections.abc import Sequence
from functools import cache, partial

from django.db import transaction

from engine.hexes import NAMES
from games.events import outbox
from games.insights.games import count_entry
from games.models import Game, IdempotencyKey, LogEntry, Seat
from games.play import columns, handover, replays, work
from games.play.journal import Journal, Step
from games.runtime import announcements, sql


def store(journals: Sequence[Journal], keys: Sequence[IdempotencyKey] = ()) -> None:
    """Write the changes to some games, inside the transaction that holds their locks."""
    for journal in filter(columns.has_new_state, journals):
        columns.update_game(journal)
        for seat in columns.update_seats(journal):
            seat.save(update_fields=["status"])
    changes = [(journal.game, journal.list_changed_columns()) for journal in journals]
    games = [game for game, names in changes if names]
    _write(journals, keys, games, {name for _, names in changes for name in names})


def store_new(journals: Sequence[Journal]) -> None:
    """Write new games. Any number of them take the same few statements."""
    for journal in journals:
        columns.update_game(journal)
        columns.update_seats(journal)
    Game.objects.bulk_create(journal.game for journal in journals)
    Seat.objects.bulk_create(seat for journal in journals for seat in journal.seats)
    _write(journals, (), (), set())


def _write(
    journals: Sequence[Journal],
    keys: Sequence[IdempotencyKey],
    changed: Sequence[Game],
    changed_columns: set[str],
) -> None:
    select_webhooks = cache(outbox.select_webhooks)
    entries = [_to_row(j.game, step) for j in journals for step in j.steps]
    outgoing = [
        row
        for j in journals
        if j.events
        for row in outbox.prepare_rows(
            j.game.app_id, j.game, j.events, select_webhooks(j.game.app_id)
        )
    ]
    increments = [
        row
        for j in journals
        for step in j.steps
        for row in count_entry(j.game, j.seats, step.entry.type, step.states and step.states[1])
    ]
    sql.write([*entries, *outgoing, *increments, *keys], changed, changed_columns)
    renewed = list(filter(columns.has_new_state, journals))
    for journal in renewed:
        replays.remember(journal.game, journal.history)
    announcements.hand_over([news for j in journals for news in handover.list_announcements(j)])
    for journal in renewed:
        transaction.on_commit(partial(journal.context.run, work.send, journal.game))
    # One task takes all of an endpoint's deliveries, so it can belong to only one trace.
    if first := next((journal for journal in journals if journal.events), None):
        transaction.on_commit(partial(first.context.run, outbox.send_soon, outgoing))


def _to_row(game: Game, step: Step) -> LogEntry:
    entry = step.entry
    return LogEntry(
        game_id=game.pk,
        version=step.version,
        at=step.at,
        deadline=step.deadline,
        by=step.by,
        type=entry.type,
        seat=entry.seat,
        tile=entry.tile,
        origin=NAMES.get(entry.origin or 0),
        target=NAMES.get(entry.target or 0),
        bot=entry.bot,
        reason=entry.reason,
    )
