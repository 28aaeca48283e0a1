from games.accounts import keys, usage
from games.models import Count
from tests.support import tasks
from tests.support.client import ok, refusal
from tests.support.work import later


def test_an_app_replaces_its_key(backend):
    made = ok(backend.post("/app/keys"), 201)
    successor = backend.using(made["key"])
    new, old = successor.read_all("/app/keys")

    for _ in range(2):
        ok(successor.delete(f"/app/keys/{old['id']}"), 204)

    assert (new["current"], old["current"], new["last_four"]) == (True, False, made["key"][-4:])
    assert made["key"] not in successor.get("/app/keys").text
    assert refusal(backend.get("/me")) == (401, "unauthenticated")
    assert refusal(successor.delete(f"/app/keys/{new['id']}")) == (403, "forbidden")


def test_working_keys_and_new_ones_have_caps(backend, settings, monkeypatch):
    settings.KINGDOM_MAX_KEYS = 2
    monkeypatch.setattr(keys, "MAX_NEW_KEYS_A_DAY", 2)
    second = ok(backend.post("/app/keys"), 201)

    assert backend.post("/app/keys").json()["params"]["quota"] == "working keys"
    ok(backend.delete(f"/app/keys/{second['id']}"), 204)
    assert backend.post("/app/keys").json()["params"]["quota"] == "new keys a day"
    with later(days=1, seconds=1):
        ok(backend.post("/app/keys"), 201)


def test_usage_is_counted_by_day_and_app(backend, stranger, django_capture_on_commit_callbacks):
    def read(app):
        return [(day["requests"], day["games"]) for day in app.read("/app/usage", days=2)["days"]]

    # No other test has counted anything on these days.
    with later(days=5000):
        backend.read("/me")
    with later(days=5001):
        with django_capture_on_commit_callbacks(execute=True):
            backend.start_game("bot:easy", None)
        backend.query("{ rules { goals { name } } }")

        assert read(backend) == [(3, 1), (1, 0)]
        assert read(stranger) == [(1, 0), (0, 0)]
    with later(days=5002 + usage.DAYS_KEPT):
        tasks.prune()
    assert not Count.objects.filter(series__startswith="usage|").exists()
