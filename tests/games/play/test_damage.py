"""A game whose log no longer replays is set aside, and fails nothing else."""

import pytest
from django.db import connection

from games.common.enums import Actor
from games.models import Delivery, Game, Player
from games.moderation import bans
from games.moderation.shapes import SanctionInput
from games.operations import interventions
from tests.support import tasks
from tests.support.client import get_id, graphql_code, ok, refusal
from tests.support.work import later

DAMAGED = (409, "game_damaged")
# Each spoils version 5 of the first game, which is Ada's build on F4.
DAMAGES = {
    "illegal move": "UPDATE games_logentry SET target = 'A7' WHERE target = 'F4'",
    "unknown hex": "UPDATE games_logentry SET target = 'Z99' WHERE target = 'F4'",
    "unknown type": "UPDATE games_logentry SET type = 'trade' WHERE target = 'F4'",
    "missing entry": "DELETE FROM games_logentry WHERE target = 'F4'",
    "missing tail": "DELETE FROM games_logentry WHERE version >= 5",
}
each_damage = pytest.mark.parametrize("damage", DAMAGES)


def run_sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.fixture
def damage():
    return "illegal move"


@pytest.fixture
def damaged(ada, game, damage):
    ok(ada.play(game, "E4", "F4", "E5"))
    run_sql(DAMAGES[damage])
    return game


def count_in_admin(admin_client):
    shown = admin_client.get("/admin/games/game/", {"damaged": "yes"}).context["cl"].result_count
    assert f"<b>{shown}</b> damaged game" in admin_client.get("/admin/").text
    return shown


@each_damage
def test_lists_go_on_without_it_and_their_pages_stay_full(backend, ada, game, request, damage):
    older = backend.start_game("ada", "bob")
    request.getfixturevalue("damaged")
    newer = backend.start_game("ada", "bob")

    page = ada.read("/games", limit=2)
    edges = ada.query("{ me { games { edges { node { id } } } } }")["me"]["games"]["edges"]

    assert [g["id"] for g in page["results"]] == [get_id(newer), get_id(older)]
    assert (page["next"], len(edges)) == (None, 2)


@each_damage
def test_each_way_to_read_or_play_it_says_so(ada, cy, damaged):
    reads = [ada.get(damaged + tail) for tail in ("", "/log", "/board.svg", "/hint")]
    writes = [ada.play(damaged, "end_turn"), ada.post(f"{damaged}/resign")]

    assert {refusal(response) for response in reads + writes} == {DAMAGED}
    assert reads[0].json()["params"] == {"game": get_id(damaged), "version": 5}
    assert graphql_code(ada.graphql(f'{{ game(id: "{get_id(damaged)}") {{ id }} }}')) == DAMAGED[1]
    assert refusal(cy.get(damaged)) == refusal(cy.post(f"{damaged}/resign")) == (404, "not_found")


@each_damage
def test_the_admin_counts_it_and_shows_it_up_to_the_damage(admin_client, ada, damaged):
    assert refusal(ada.play(damaged, "end_turn", key="rolled back")) == DAMAGED
    assert count_in_admin(admin_client) == 1

    page = admin_client.get(f"/admin/games/game/{Game.objects.get().pk}/change/").text

    assert "shown up to the damage. Entry 5 " in page
    assert ('data-settlement="E4"' in page, 'data-settlement="E5"' in page) == (True, False)


@each_damage
def test_the_app_aborts_it_once(admin_client, backend, damaged):
    ok(backend.post("/webhooks", json={"url": "https://hooks.test"}), 201)

    first, repeat = (
        ok(backend.post(f"{damaged}/abort", headers={"Idempotency-Key": "k"})) for _ in range(2)
    )

    assert first == repeat
    assert (first["status"], first["version"]) == ("aborted", 7)
    assert first["seats"][0]["settlements"] == ["E4"]
    assert refusal(backend.post(f"{damaged}/abort")) == (409, "game_not_active")
    assert list(Game.objects.values_list("status", "due_at", "awaiting")) == [
        ("aborted", None, None)
    ]
    assert [delivery.type for delivery in Delivery.objects.all()] == ["game.aborted"]
    assert count_in_admin(admin_client) == 0


@pytest.mark.parametrize("change", [{"setup": {}}, {"rules_version": 99}])
def test_one_whose_set_up_is_lost_has_a_page_and_can_be_aborted(admin_client, ada, game, change):
    Game.objects.update(**change)
    row = Game.objects.get()

    assert (refusal(ada.get(game)), ada.read("/games")["results"]) == (DAMAGED, [])
    assert "set-up can" in admin_client.get(f"/admin/games/game/{row.pk}/change/").text
    interventions.abort(row)
    assert Game.objects.get().status == "aborted"


@pytest.mark.parametrize("removal", ["erase", "ban"])
def test_removing_a_player_aborts_it_and_forfeits_their_other_games(backend, bob, damaged, removal):
    sound = backend.start_game("ada", "bob")

    if removal == "erase":
        ok(backend.delete("/players/ada"), 204)
    else:
        bans.ban(Player.objects.get(external_id="ada"), SanctionInput(), Actor.OPERATOR)

    assert Game.objects.get(public_id=get_id(damaged)).status == "aborted"
    assert bob.read(sound)["seats"][0]["status"] == "resigned"


def test_it_takes_no_place_in_a_quota_and_troubles_no_worker(backend, ada, damaged, settings):
    settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1

    with later(days=31):
        tasks.check_clock(Game.objects.get().pk)

    ok(backend.create_game("ada", None), 201)


def test_a_repaired_game_comes_back(admin_client, ada, damaged):
    assert refusal(ada.get(damaged)) == DAMAGED

    run_sql("UPDATE games_logentry SET target = 'F4' WHERE target = 'A7'")

    assert len(ada.read("/games")["results"]) == 1
    assert count_in_admin(admin_client) == 0
    ok(ada.play(damaged, "end_turn"))
