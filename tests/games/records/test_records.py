import io
import json

import pytest
from django.core.management import CommandError, call_command

from games.models import Delivery, Game
from tests.support.client import get_id, ok, pointers, refusal
from tests.support.work import check_clocks, later, run_due_work


@pytest.fixture
def end_game(backend, ada, bob, cy):
    def finished():
        return backend.start_game("bot:random", "bot:easy", "bot:random", starter="random")

    def redrawn():
        return backend.start_game(*["bot:random"] * 5, setup={"cards": ["desert"] * 60})

    def resigned():
        game = ada.start_game("ada", "bob", "cy")
        for player, step in ((bob, "leave"), (bob, "join"), (cy, "join")):
            ok(player.post(f"{game}/{step}"))
        ok(ada.play(game, ada.read(game)["legal"][0]["to"][0], "undo"))
        ok(ada.post(f"{game}/resign"))
        run_due_work()
        ok(bob.post(f"{game}/resign"))
        return game

    def timed_out():
        game = backend.start_game("ada", "bob", turn_seconds=60, rated=True)
        for minutes in range(1, 6):
            with later(minutes=2 * minutes):
                check_clocks()
        return game

    def expired():
        game = backend.start_game("ada", None)
        with later(days=8):
            check_clocks()
        return game

    def end(how):
        game = {f.__name__: f for f in (finished, redrawn, resigned, timed_out, expired)}[how]()
        run_due_work()
        return game

    return end


@pytest.fixture
def record(backend, end_game):
    return backend.read(f"{end_game('finished')}/record")


def verify(tmp_path, content, *options):
    (tmp_path / "game.json").write_bytes(content)
    call_command("verify", str(tmp_path / "game.json"), *options, stdout=(output := io.StringIO()))
    return output.getvalue()


@pytest.mark.parametrize("how", ["finished", "redrawn", "resigned", "timed_out", "expired"])
def test_export_import_and_export_again_give_the_same_record(backend, stranger, end_game, how):
    game = end_game(how)
    exported = backend.read(f"{game}/record")
    ok(stranger.post("/webhooks", json={"url": "https://hooks.test"}), 201)
    stranger.add_player("ada")

    imported = ok(stranger.post("/records", json=exported), 201)

    nameless = {"id": None, "name": None}
    seats = [seat | {"player": seat["player"] and nameless} for seat in exported["seats"]]
    assert stranger.read(f"/games/{imported['id']}/record") == exported | {
        "id": imported["id"],
        "seats": seats,
    }
    assert (imported["imported"], imported["result"]) == (True, backend.read(game)["result"])
    assert exported["log"] == backend.read_all(f"{game}/log")
    assert stranger.read("/players/ada/stats")["games"] == 0
    assert not Delivery.objects.exists()


def test_the_cards_of_a_record_are_every_draw_in_order(backend, end_game):
    record = backend.read(f"{end_game('redrawn')}/record")
    revealed = [card for entry in record["log"] for card in entry["cards_revealed"]]

    assert any(len(entry["cards_revealed"]) > 1 for entry in record["log"])
    assert record["cards"][:60] == (["desert"] * 60)[: len(record["cards"])]
    assert len(record["cards"]) == len(revealed) + 5


def test_a_record_is_for_ended_games_and_a_scripted_one_for_the_app(backend, ada, game):
    assert refusal(backend.get(f"{game}/record")) == (409, "game_not_active")
    ok(backend.post(f"{game}/abort"))

    assert refusal(ada.get(f"{game}/record")) == (403, "forbidden")
    assert refusal(ada.post("/records", json=backend.read(f"{game}/record"))) == (403, "forbidden")


@pytest.mark.parametrize(
    ("path", "value", "pointer"),
    [
        (["log", 5, "to"], lambda record: record["log"][4]["to"], "/log/5"),
        (["log", 5, "seat"], lambda record: 4, "/log/5"),
        (["log", 5, "version"], lambda record: 7, "/log/5"),
        (["log", 5, "cards_revealed"], lambda record: ["grass"], "/log/5"),
        (["log", 5, "at"], lambda record: "2001-01-01T00:00:00Z", "/log/5"),
        (["log", 5, "at"], lambda record: "9999-01-01T00:00:00Z", "/log/5"),
        (["created_at"], lambda record: "1970-01-01T00:00:00Z", "/created_at"),
        (["log", 7, "bot"], lambda record: "easy", "/log/7"),
        (["log"], lambda record: record["log"][:-1], "/status"),
        (["seed"], lambda record: "0" * 64, "/seed"),
        (["cards"], lambda record: record["cards"][:-1], "/cards"),
        (["result", "seats", 0, "gold"], lambda record: 999, "/result"),
        (["result"], lambda record: None, "/result"),
        (["format_version"], lambda record: 2, "/format_version"),
        (["rules_version"], lambda record: 2, "/rules_version"),
    ],
)
def test_a_false_record_is_refused_at_its_first_bad_entry(
    backend, record, tmp_path, path, value, pointer
):
    part = record
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value(record)

    response = backend.post("/records", json=record)

    assert (refusal(response), pointers(response)) == ((422, "invalid_record"), [pointer])
    assert Game.objects.count() == 1
    with pytest.raises(CommandError, match="not a true record"):
        verify(tmp_path, json.dumps(record).encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_record_saved_on_windows_reads_the_same(backend, record, tmp_path, encoding):
    content = json.dumps(record, indent=2).replace("\n", "\r\n").encode(encoding)
    gold = record["result"]["seats"][1]["gold"]

    assert f"Seat 1 has {gold} gold" in verify(
        tmp_path, content, "--commitment", record["commitment"].upper()
    )
    assert ok(backend.post("/records", content=content), 201)["result"] == record["result"]


def test_verify_refuses_another_commitment(record, tmp_path):
    with pytest.raises(CommandError, match="another commitment"):
        verify(tmp_path, json.dumps(record).encode(), "--commitment", "0" * 64)


def test_verify_names_each_field_that_is_missing(record, tmp_path):
    del record["seed"], record["cards"]
    faults = "\n/seed: This field is required.\n/cards: This field is required.$"
    with pytest.raises(CommandError, match=faults):
        verify(tmp_path, json.dumps(record).encode())


def test_records_over_graphql(backend, ada, end_game):
    game = end_game("resigned")

    record = ada.query("query($id: ID!) { record(gameId: $id) }", id=get_id(game))["record"]

    assert record == ada.read(f"{game}/record")
    assert backend.query("mutation($r: JSON!) { importRecord(record: $r) { imported } }", r=record)


@pytest.mark.parametrize(
    ("change", "pointer"),
    [
        ({"goals": ["lords", "families", "miners"]}, "/setup/goals/1"),
        (
            {"sections": [{"name": name} for name in ("farm", "quarry", "oasis", "barn")]},
            "/setup/sections/1/name",
        ),
        ({"nomads": [{"hex": "A1", "tile": "sword"}]}, "/setup/nomads/0/hex"),
    ],
)
def test_a_base_game_with_a_part_of_nomads_is_a_false_record(backend, ada, record, change, pointer):
    record["setup"] |= change

    imported = backend.post("/records", json=record)
    uploaded = ada.post("/me/games", json={"record": record, "seat": 0})

    assert refusal(imported) == refusal(uploaded) == (422, "invalid_record")
    assert (pointers(imported), pointers(uploaded)) == ([pointer], [f"/record{pointer}"])
