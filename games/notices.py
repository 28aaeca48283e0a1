"""What players should be told of a change, recorded in the transaction that makes it."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from games import statements, wake
from games.models import Delivery, Game
from games.shapes.webhooks import EventType


class Notice(NamedTuple):
    type: EventType
    version: int
    player_pks: list[int]
    deadline: datetime | None


def record(game: Game, notices: Sequence[Notice], now: datetime) -> None:
    if not notices:
        return
    deliveries = [
        Delivery.prepare(webhook, now, game=game, **notice._asdict())
        for webhook in statements.list_webhooks(game.app_id)
        for notice in notices
        if webhook.events is None or notice.type in webhook.events
    ]
    Delivery.objects.bulk_create(deliveries)
    for webhook_pk in {delivery.webhook_id for delivery in deliveries if delivery.due_at}:
        wake.send_task("deliver", webhook_pk)
