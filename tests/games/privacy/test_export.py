from api.graphql import privacy
from games.privacy import export
from games.privacy.shapes import PlayerExport
from tests.support.client import graphql_code, ok


def test_an_export_that_is_written_in_parts_has_the_documented_shape(backend, ada, monkeypatch):
    monkeypatch.setattr(export, "SEATS_AT_ONCE", 1)
    ok(backend.post("/webhooks", json={"url": "https://hooks.invalid/"}), 201)
    # The waiting game has no delivery, so its part is empty.
    for rival in ("bot:easy", None, "bot:easy"):
        backend.start_game("ada", rival)
    exported = backend.read("/players/ada/export")
    assert PlayerExport.model_validate(exported).model_dump(mode="json") == exported
    assert [len(exported[name]) for name in ("seats", "deliveries", "events")] == [3, 4, 4]


def test_graphql_refuses_an_export_that_is_too_large_to_hold(backend, ada, monkeypatch):
    monkeypatch.setattr(privacy, "MAX_EXPORT_LENGTH", 100)
    assert graphql_code(backend.graphql('{ playerExport(id: "ada") }')) == "too_large"
