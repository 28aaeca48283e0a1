"""What the pages of ladders, tournaments and challenges say, and what their operations say."""

import pytest
from django.contrib.admin.models import LogEntry as AuditEntry

from games.models import Challenge, Ladder, Player, Tournament
from tests.games.admin.pages import open_row, read_fields, read_messages, read_text
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import find_url, operate
from tests.games.ladders.test_ladders import BLITZ, LADDER, enter, match
from tests.support.client import ok
from tests.support.work import from_now, later, play_rated, run_contests


def ask(client, row, action):
    return OpenForm(client, operate(client, row, action, confirmed=False))


@pytest.mark.parametrize("monthly", [False, True])
def test_last_year_is_refused_as_a_seasons_end(march, admin_client, backend, monthly):
    terms = BLITZ | {"ends_at": "2030-03-20T00:00:00Z", "repeats_monthly": monthly}
    before = ok(backend.put(LADDER, json=terms), 201)

    page = ask(admin_client, Ladder.objects.get(), "edit").send(ends_at="2029-03-25T00:00")

    assert page.context["form"].errors == {
        "ends_at": ["This time has passed. To end the season now, use “End the season”."]
    }
    assert backend.read(LADDER) == before


def test_ending_a_monthly_season_says_that_the_next_starts(march, admin_client, backend):
    terms = BLITZ | {"ends_at": "2030-03-20T00:00:00Z", "repeats_monthly": True}
    ok(backend.put(LADDER, json=terms), 201)
    question = operate(admin_client, Ladder.objects.get(), "end", confirmed=False)

    answer = OpenForm(admin_client, question).send()
    run_contests()

    assert "season 2 starts at once" in question.text
    assert "Season 2 starts now, and ends on 20 Mar 2030, 00:00 UTC." in read_messages(answer)
    assert backend.read(LADDER)["ends_at"] == "2030-03-20T00:00:00Z"


def test_an_edit_that_edits_nothing_does_not_say_done(admin_client, backend):
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(days=1)}), 201)

    page = ask(admin_client, Ladder.objects.get(), "edit").send()

    assert ("nothing changed" in page.text, AuditEntry.objects.count()) == (True, 0)


@pytest.fixture(params=["ladder", "tournament", "challenge"])
def contest(request, backend, ada, bob):
    """Ada has entered it, and Bob has not."""
    if request.param == "ladder":
        ok(backend.put(LADDER, json=BLITZ), 201)
        ok(enter(ada), 201)
        return Ladder.objects.get()
    if request.param == "tournament":
        made = ok(backend.post("/tournaments", json=BLITZ | {"rounds": 1}), 201)
        ok(ada.post(f"/tournaments/{made['id']}/join"))
        return Tournament.objects.get()
    deal = {"name": "Blitz", "bots": ["easy"], "closes_at": from_now(days=1)}
    ok(
        ada.post(f"/challenges/{ok(backend.post('/challenges', json=deal), 201)['id']}/attempts"),
        201,
    )
    return Challenge.objects.get()


def disqualify(client, contest, player):
    return OpenForm(client, ask(client, contest, "disqualify").send(player=player)).send()


def test_a_disqualified_player_is_named_before_and_afterwards(admin_client, contest):
    ada = Player.objects.get(external_id="ada")

    question = ask(admin_client, contest, "disqualify").send(player=" ada ")
    assert "Ada (ada)" in question.text
    assert read_fields(open_row(admin_client, contest))["disqualified"] == "None"
    answer = OpenForm(admin_client, question).send()

    assert "Ada (ada)" in read_messages(answer)
    assert "Ada (ada)" in read_fields(answer)["disqualified"]
    for page in (open_row(admin_client, contest, "history"), admin_client.get("/admin/")):
        assert "Disqualify Ada (ada)" in read_text(page.text)
    own = read_fields(open_row(admin_client, ada))
    assert ("Blitz" in own["disqualified_from"], "Blitz" in own["history"]) == (True, True)
    assert "nothing changed" in disqualify(admin_client, contest, "ada").text


def test_the_name_of_a_disqualified_player_goes_with_their_erasure(admin_client, backend, contest):
    disqualify(admin_client, contest, "ada")

    ok(backend.delete("/players/ada"), 204)

    assert "Disqualify an erased player" in read_text(
        open_row(admin_client, contest, "history").text
    )
    assert "ada" not in str(list(AuditEntry.objects.values())).lower()


@pytest.mark.parametrize("player", ["bob", "nobody", "no body"])
def test_somebody_who_never_entered_is_refused(admin_client, contest, player):
    page = ask(admin_client, contest, "disqualify").send(player=player)

    assert list(page.context["form"].errors) == ["player"]
    assert not AuditEntry.objects.exists()


def test_another_id_than_the_one_that_was_named_is_asked_about_again(
    admin_client, backend, ada, bob
):
    ok(backend.put(LADDER, json=BLITZ), 201)
    match(ada, bob)
    question = ask(admin_client, Ladder.objects.get(), "disqualify").send(player="ada")

    page = OpenForm(admin_client, question).send(player="bob")

    assert ("Bob (bob)" in page.text, AuditEntry.objects.count()) == (True, 0)


def test_a_tournaments_standings_explain_their_order(admin_client, backend, ada, bob, cy):
    path = f"/tournaments/{ok(backend.post('/tournaments', json=BLITZ | {'rounds': 1}), 201)['id']}"
    for player in (ada, bob, cy):
        ok(player.post(f"{path}/join"))
    ok(backend.post(f"{path}/start"))
    run_contests()
    [game] = backend.read_all("/games")
    winner, loser = (seat["player"]["id"] for seat in game["seats"])
    play_rated(f"/games/{game['id']}", backend.acting_as(winner), backend.acting_as(loser))
    run_contests()
    ok(backend.delete(f"/players/{loser}"), 204)

    shown = read_fields(open_row(admin_client, Tournament.objects.get()))["standings"]

    columns = ("points", "opponents_points", "tie_break_gold", "gold", "games", "byes")
    for place in backend.read_all(f"{path}/standings"):
        player = place["player"]
        name = f"{player['name']} ({player['id']})" if player["id"] else "an erased player"
        assert " ".join([str(place["rank"]), name, *(f"{place[c]:g}" for c in columns)]) in shown
    assert "Points Opponents' points Tie-break gold" in shown
    ok(backend.put(f"/players/{winner}/ban"), 204)
    assert winner in read_fields(open_row(admin_client, Tournament.objects.get()))["banned"]


def test_a_final_table_explains_its_order_and_an_erased_player(admin_client, backend, ada, bob):
    ok(backend.put(LADDER, json=BLITZ | {"ends_at": from_now(hours=1)}), 201)
    play_rated(match(ada, bob), ada, bob)
    with later(hours=2):
        run_contests()
    ok(backend.delete("/players/ada"), 204)

    shown = read_fields(open_row(admin_client, Ladder.objects.get()))["table"]

    assert ("1 an erased player" in shown, "fewer than 5 games" in shown) == (True, True)


def test_a_challenge_has_the_status_that_the_api_gives(admin_client, backend):
    times = {"opens_at": from_now(hours=1), "closes_at": from_now(hours=3)}
    ok(backend.post("/challenges", json={"bots": ["easy"], **times}), 201)

    for hours in (0, 2, 4):
        with later(hours=hours):
            [status] = [challenge["status"] for challenge in backend.read_all("/challenges")]
            listed = admin_client.get(find_url(Challenge), {"status": status}).context["cl"]

            assert read_fields(open_row(admin_client, Challenge.objects.get()))["state"] == status
            assert listed.result_count == 1
