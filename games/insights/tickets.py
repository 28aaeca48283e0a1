"""What tickets add to the insights. Call these in the transaction that ends their wait."""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from games.insights import names
from games.models import App, Increment, Ticket


def count_groups(app: App, groups: Iterable[Sequence[Ticket]]) -> None:
    """Each group has been given a table. One who is alone there with bots has found nobody."""
    now, rows = timezone.now(), []
    for group in groups:
        for ticket in group:
            row = _count(app, 1, unmatched=int(len(group) == 1))
            if len(group) > 1:
                waited = max(0, (now - ticket.created_at).total_seconds())
                row.measures = {names.WAIT_SECONDS: waited}
            rows.append(row)
    Increment.objects.bulk_create(rows)


def count_unmatched(app: App, tickets: int) -> None:
    if tickets:
        _count(app, tickets, unmatched=tickets).save()


def _count(app: App, tickets: int, *, unmatched: int) -> Increment:
    counts = {names.TICKETS: tickets, names.UNMATCHED_TICKETS: unmatched}
    return Increment(app=app, subject=names.of_day(timezone.now().date()), counts=counts)
