"""Pruning spares a row that comes back into use after it was chosen."""

from contextlib import contextmanager

from django.db import connection
from django.utils import timezone

from games.models import Delivery, FormerIdentity
from tests.support import tasks
from tests.support.client import ok
from tests.support.work import later


@contextmanager
def changed_before_deletion(model, **values):
    """Change all of a model's rows between pruning's first read of them and its next statement."""
    seen = []

    def run(execute, sql, *args):
        if f'FROM "{model._meta.db_table}"' in sql:
            seen.append(sql)
            if len(seen) == 2:
                model.objects.update(**values)
        return execute(sql, *args)

    with connection.execute_wrapper(run):
        yield


def test_a_delivery_that_is_queued_again_stays(backend, receiver, settings):
    settings.KINGDOM_WEBHOOKS_ALLOW_PRIVATE = True
    webhook = ok(backend.post("/webhooks", json={"url": receiver.url}), 201)["id"]
    backend.post(f"/webhooks/{webhook}/test")
    assert Delivery.objects.update(due_at=None) == 1

    with later(days=400), changed_before_deletion(Delivery, due_at=timezone.now()):
        tasks.prune()

    assert Delivery.objects.count() == 1


def test_a_former_identity_that_is_renewed_stays(nobody, backend, issuer, sign_in):
    eve = nobody.signed_in(sign_in(issuer.sign()))
    ok(backend.put(f"/players/{eve.id}/mute"), 204)
    ok(eve.delete("/me"), 204)

    with later(days=400), changed_before_deletion(FormerIdentity, created_at=timezone.now()):
        tasks.prune()

    assert FormerIdentity.objects.count() == 1
