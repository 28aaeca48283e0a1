"""Adding what has been counted to the totals. Its cost follows what is new, not what is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate

from django.db import transaction

from games.common.batches import BATCH
from games.insights.players import count_visit
from games.models import Increment, Total, Visit
from games.runtime.due_work import select_due
from games.runtime.jobs import due_job

PERCENTILES = (50, 90)
# With a longer backlog, the next sweep's task goes on.
BATCHES_AT_ONCE = 10


def _list_calls() -> list[tuple[()]]:
    queues = Increment.objects.all(), Visit.objects.all()
    return [()] if any(select_due(rows).exists() for rows in queues) else []


@due_job(Increment, Visit, calls=_list_calls)
def add_up_insights() -> None:
    for _ in range(BATCHES_AT_ONCE):
        if _add_batch() < BATCH:
            return


@transaction.atomic
def _add_batch() -> int:
    """Rows are used up in the transaction that adds them, so each is added exactly once.

    Those that are not due yet are taken too, so that the task is needed only now and then.
    """
    increments = list(Increment.objects.select_for_update(skip_locked=True).order_by("pk")[:BATCH])
    uncounted = Visit.objects.filter(due_at__isnull=False).select_related("player")
    visits = list(
        uncounted.select_for_update(skip_locked=True, of=["self"]).order_by("due_at")[:BATCH]
    )
    by_total = defaultdict(list)
    for row in [*increments, *(row for visit in visits for row in count_visit(visit))]:
        by_total[row.app_id, row.subject].append(row)
    # The fixed order keeps two workers from deadlocking.
    for (app_pk, subject), rows in sorted(by_total.items()):
        total, _ = Total.objects.select_for_update().get_or_create(app_id=app_pk, subject=subject)
        _add(total, rows)
        total.save()
    Increment.objects.filter(pk__in=[row.pk for row in increments]).delete()
    Visit.objects.filter(pk__in=[visit.pk for visit in visits]).update(due_at=None)
    return max(len(increments), len(visits))


def _add(total: Total, increments: Iterable[Increment]) -> None:
    total.counts = Counter(total.counts)
    for row in increments:
        total.counts.update(row.counts)
        for name, value in row.measures.items():
            histogram, rounded = total.histograms.setdefault(name, {}), str(_round(value))
            histogram[rounded] = histogram.get(rounded, 0) + 1
    for name, histogram in total.histograms.items():
        total.percentiles[name] = [_find_percentile(histogram, p) for p in PERCENTILES]


def _round(value: float) -> int:
    """A whole number with two significant digits, so that a histogram has a few hundred at most."""
    return round(float(f"{value:.2g}")) if value >= 100 else round(value)


def _find_percentile(histogram: Mapping[str, int], percent: int) -> int:
    """The least value that at least this share of all values do not exceed."""
    values = sorted(histogram, key=int)
    running = list(accumulate(histogram[value] for value in values))
    pairs = zip(values, running, strict=True)
    return next(int(value) for value, seen in pairs if 100 * seen >= percent * running[-1])
