import pytest

from tests.support.client import ok, refusal
from tests.support.work import later


def make_link(maker, path, **options):
    return maker.origin + ok(maker.post("/links", json={"path": path, **options}), 201)["url"]


def test_a_link_shows_what_its_maker_sees(nobody, ada, game):
    link = make_link(ada, f"{game}/board.svg")
    ok(ada.play(game, "E4"))

    assert nobody.get(link).text == ada.get(f"{game}/board.svg").text
    assert nobody.get(f"{link}&version=3").text == ada.get(f"{game}/board.svg?version=3").text


def test_it_opens_nothing_else(nobody, backend, ada, game):
    query = make_link(ada, f"{game}/board.svg").partition("?")[2]
    other = backend.start_game("ada", "bob")

    for path in (game, f"{game}/stream", f"{other}/board.svg", "/events/stream", "/me"):
        assert refusal(nobody.get(f"{path}?{query}")) == (401, "unauthenticated")
    assert refusal(nobody.using(query.partition("=")[2]).get("/me")) == (401, "unauthenticated")
    assert refusal(ada.post("/links", json={"path": game})) == (400, "invalid_request")


def test_it_expires(nobody, ada, game):
    link = make_link(ada, f"{game}/board.svg", ttl_seconds=60)

    with later(seconds=61):
        assert refusal(nobody.get(link)) == (401, "token_expired")


@pytest.mark.parametrize("path", ["{game}/stream", "/events/stream"])
def test_an_event_source_resumes_with_an_expired_link_for_a_day(nobody, ada, game, path):
    link = make_link(ada, path.format(game=game))
    [first_id] = [
        line[4:] for line in nobody.get(link).text.splitlines() if line.startswith("id: ")
    ]
    resuming = {"Last-Event-ID": first_id}

    with later(minutes=6):
        assert nobody.get(link, headers=resuming).status_code == 200
        assert refusal(nobody.get(link)) == (401, "token_expired")
    with later(hours=25):
        assert refusal(nobody.get(link, headers=resuming)) == (401, "token_expired")


def test_a_picture_cannot_be_resumed(nobody, ada, game):
    link = make_link(ada, f"{game}/board.svg")

    with later(minutes=6):
        assert refusal(nobody.get(link, headers={"Last-Event-ID": "1"})) == (401, "token_expired")


def test_it_ends_with_its_makers_token_or_key(nobody, backend, game):
    second = ok(backend.post("/app/keys"), 201)
    makers = [backend.with_token("ada"), backend.using(second["key"])]
    links = [make_link(maker, f"{game}/board.svg") for maker in makers]
    assert [nobody.get(link).status_code for link in links] == [200, 200]

    ok(backend.delete("/players/ada/tokens"), 204)
    ok(backend.delete(f"/app/keys/{second['id']}"), 204)

    assert [nobody.get(link).status_code for link in links] == [401, 401]


@pytest.mark.parametrize("how", ["leaves", "is erased"])
def test_it_ends_when_its_maker_may_no_longer_look(nobody, backend, ada, bob, how):
    table = ada.start_game("ada", "bob", None)
    link = make_link(bob, f"{table}/board.svg")

    assert (
        bob.post(f"{table}/leave") if how == "leaves" else backend.delete("/players/bob")
    ).is_success

    assert nobody.get(link).status_code == (404 if how == "leaves" else 401)
