"""The examples of `/api/docs` work as they stand."""

from games.accounts.apps import prepare_first_start
from tests.support.client import get_id, ok
from tests.support.work import from_now, run_due_work

# Only the reader can get these tokens and keys, and say when their vacation ends.
NEED_A_TOKEN = {"create_session", "link_identity", "put_device", "put_firebase", "set_vacation"}
AS_A_GUEST = {"change_me", "add_friend", "create_access_token"}
# These come last, since Ada can do little after them.
SANCTIONS = ["mute_player", "ban_player"]


def test_each_example_body_is_accepted(nobody):
    demo = nobody.using(prepare_first_start().key)
    paths = ok(nobody.get(f"{nobody.origin}/api/openapi.json"))["paths"]
    operations = {
        described["operationId"]: (method, path.removeprefix("/api/v1"), described)
        for path, methods in paths.items()
        for method, described in methods.items()
        if "requestBody" in described
    }
    ids = {}

    def send(name, caller=demo, **other_ids):
        method, path, described = operations.pop(name)
        given = {p["name"]: p["example"] for p in described.get("parameters", ()) if "example" in p}
        response = caller.request(
            method,
            path.format(**given | ids | other_ids),
            params={name: given[name] for name in given.keys() & {"dry_run"}},
            json=described["requestBody"]["content"]["application/json"]["example"],
            headers={name: given[name] for name in given.keys() & {"X-Player"}},
        )
        assert response.is_success, (name, response.text)
        return response.content and response.json()

    send("put_player")
    ids |= {"game_id": send("create_game")["id"], "webhook_id": send("create_webhook")["id"]}
    guest = nobody.using(send("sign_up", nobody)["token"])
    send("add_bots", game_id=ok(demo.create_game(None, None), 201)["id"])
    ended = demo.start_game("ada", "bot:easy")
    ok(demo.acting_as("ada").post(f"{ended}/resign")), run_due_work()
    send("retry_game", game_id=get_id(ended))
    ids["report_id"] = send("create_report", guest)["id"]
    ids["tournament_id"] = send("create_tournament")["id"]
    ok(demo.acting_as("ada").post(f"/tournaments/{ids['tournament_id']}/join"))
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    ids["challenge_id"] = ok(demo.post("/challenges", json=deal), 201)["id"]
    ok(demo.acting_as("ada").post(f"/challenges/{ids['challenge_id']}/attempts"), 201)
    ok(demo.acting_as("ada").post("/tickets", json={"ladder": send("put_ladder")["slug"]}), 201)
    ok(demo.patch("/app", json={"public_api": True}))
    for name in sorted(operations.keys() - NEED_A_TOKEN - {*SANCTIONS}) + SANCTIONS:
        send(name, guest if name in AS_A_GUEST else demo)

    assert operations.keys() == NEED_A_TOKEN
