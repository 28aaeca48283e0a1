"""Sharing a worker's senders, so that a slow service holds up only its own notifications.

A sender is a request that waits for its answer. A player may hold 2 of them, a host 100 for each
app, and an app only as many as are still free.
"""

from collections import Counter
from concurrent.futures import Future

from django.db.models import QuerySet, Window
from django.db.models.functions import RowNumber

from games.common.batches import BATCH
from games.models import Device
from games.runtime.open_files import get_open_file_limit
from games.runtime.outbound import Outcome

SENDERS = 1000
FOR_A_HOST = 100
FOR_A_PLAYER = 2


class Senders:
    """Those of one process. Only one thread at a time may use this."""

    def __init__(self) -> None:
        self._held: dict[Future[Outcome], Device] = {}

    def hold(self, device: Device, until: Future[Outcome]) -> None:
        self._held[until] = device

    def choose(self, due: QuerySet[Device]) -> list[int]:
        """The keys of those of these devices that may have a sender now."""
        self._held = {answer: device for answer, device in self._held.items() if not answer.done()}
        # Each takes a file, and most of those must be left for streams and webhooks.
        free = min(SENDERS, get_open_file_limit() // 4) - len(self._held)
        apps = Counter(device.app_id for device in self._held.values())
        hosts = Counter((device.app_id, device.host) for device in self._held.values())
        players = Counter(device.player_id for device in self._held.values())

        # Leave out whoever has their share already, or their backlog would fill the whole batch.
        due = due.exclude(app__in=[app for app in apps if apps[app] >= free])
        due = due.exclude(player__in=[pk for pk in players if players[pk] >= FOR_A_PLAYER])
        for app, host in (one for one in hosts if hosts[one] >= FOR_A_HOST):
            due = due.exclude(app=app, host=host)

        chosen = []
        for pk, app, host, player in _take_turns(due).values_list("pk", "app", "host", "player"):
            if (
                apps[app] < free
                and hosts[app, host] < FOR_A_HOST
                and players[player] < FOR_A_PLAYER
            ):
                chosen.append(pk)
                free -= 1
                apps[app] += 1
                hosts[app, host] += 1
                players[player] += 1
        return chosen


def _take_turns(devices: QuerySet[Device]) -> QuerySet[Device]:
    """A batch with each app's first device, then each app's second, and so on."""
    place = Window(RowNumber(), partition_by="app", order_by=("due_at", "pk"))
    return devices.annotate(place=place).order_by("place", "due_at")[:BATCH]
