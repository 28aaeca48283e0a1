"""An endpoint that comes back after an outage, with few deliveries waiting and with many."""

import time

from tests.bench.loads import run_servers, run_stack
from tests.bench.measuring import Row
from tests.bench.webhooks import run_endpoint
from tests.support.client import wait_for

COUNTED = 5000
# Each has failed, and waits for a retry. The endpoint is known to be failing.
FILL = """
    INSERT INTO games_delivery (public_id, webhook_id, created_at, type, player_pks, details,
        status, due_at, attempts, last_error)
    SELECT gen_random_uuid(), (SELECT max(id) FROM games_webhook), now(), 'webhook.test', '[]',
        '{{}}', 'pending', now() + interval '1 hour' * (1 + random()), 6, 'No answer.'
    FROM generate_series(1, {count});
    UPDATE games_webhook SET failing_since = now();
    ANALYZE games_delivery"""


def measure():
    with (
        run_endpoint() as (endpoint, _),
        run_servers() as servers,
        run_stack(*servers) as stack,
        stack.open_database() as database,
    ):
        client, rates = stack.connect(), []
        for count in (6000, 600_000):
            url = f"http://127.0.0.1:{endpoint.ports['http']}"
            hook = f"/webhooks/{client.read('POST', '/webhooks', {'url': url})['id']}"
            database.execute(FILL.format(count=count))
            rates.append(recover(client, hook, endpoint))
            client.call("POST", f"{hook}/redeliver", {"since": "2020-01-01T00:00:00Z"})
            client.call("PATCH", hook, {"enabled": False})
            client.call("DELETE", hook)
            time.sleep(2)
    few, many = rates
    name = "Deliveries a second with 600,000 waiting, over that with 6,000"
    yield Row(name, f"{many:.0f} against {few:.0f}", many / few, least=0.7)
    slowest = max(client.seconds[-3:])
    yield Row("Seconds for the slowest of redelivering, disabling and deleting it", "", slowest)


def recover(client, hook, endpoint):
    """One delivery arrives, which tells Kingdom that the endpoint works again."""
    before = endpoint.received
    client.call("POST", f"{hook}/test")
    wait_for(lambda: endpoint.received > before)
    began = time.perf_counter()
    wait_for(lambda: endpoint.received > before + COUNTED)
    return (endpoint.received - before) / (time.perf_counter() - began)
