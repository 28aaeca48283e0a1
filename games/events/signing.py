"""Writing a delivery as a request, signed to the Standard Webhooks specification."""

from collections.abc import Sequence
from datetime import datetime

import standardwebhooks

from games.accounts.sight import WEBHOOK
from games.events.presenting import Named, find_named, present_event
from games.models import Delivery, Webhook
from games.runtime.outbound import Message


def write_messages(webhook: Webhook, batch: Sequence[Delivery], now: datetime) -> list[Message]:
    named = find_named(batch, WEBHOOK)
    secrets = [webhook.secret]
    if webhook.old_secret_expires_at and now < webhook.old_secret_expires_at:
        secrets.append(webhook.old_secret)
    return [_sign(delivery, named, secrets, now) for delivery in batch]


def _sign(delivery: Delivery, named: Named, secrets: Sequence[str], now: datetime) -> Message:
    body = present_event(delivery, named, WEBHOOK).model_dump_json()
    message_id = str(delivery.public_id)
    signatures = [
        standardwebhooks.Webhook(secret).sign(message_id, now, body) for secret in secrets
    ]
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Kingdom",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
    return Message(headers, body.encode())
