"""The admin gives the API's facts and refusals, in words for a person."""

import re

import pytest

from games.admin.wording import tell_seconds
from games.models import App, Challenge, Game, Ladder, NotificationTexts, Report, Tournament
from tests.games.admin.pages import log_in, open_row, read_fields, read_messages
from tests.games.admin.test_live_game import OpenForm
from tests.games.admin.test_operations import find_url, operate
from tests.support.client import get_id, ok
from tests.support.work import play_rated, run_due_work

CUP = {"name": "Cup", "slug": "cup"}
API_WORDS = re.compile(r"`|\(/|/app|/rules|Input should|String should|after validation|\w_\w")


@pytest.mark.parametrize(
    ("model", "typed", "field", "error"),
    [
        (Ladder, CUP | {"turn_seconds": 1}, "turn_seconds", "This must be at least 5."),
        (Ladder, CUP | {"seats": 9}, "seats", "This must be at most 5."),
        (Ladder, CUP | {"name": "x" * 999}, "name", "This must have at most"),
        (Ladder, CUP | {"slug": "-cup"}, "slug", "begin with a letter or a digit"),
        (Ladder, CUP | {"repeats_monthly": "on"}, "__all__", "needs “Ends at”"),
        (Ladder, CUP | {"visibility": "public"}, "visibility", "on the app's page"),
        (Ladder, CUP | {"expansions": "nomads"}, "expansions", "on the app's page"),
        (
            Ladder,
            CUP | {"starts_at": "2040-01-02T00:00", "ends_at": "2040-01-01T00:00"},
            "__all__",
            "“Ends at” must come after “Starts at”.",
        ),
        (Tournament, CUP | {"goals": ["lords"]}, "goals", "Give at least 3, not 1."),
        (Challenge, {"bots": "easy, hrd", "closes_at": "2040-01-01"}, "bots", "In entry 2: 'hrd'"),
        (NotificationTexts, {"language": "?"}, "language", "such as “de”"),
        (NotificationTexts, {"language": "fr", "texts": "[1]"}, "texts", "In entry 1: "),
    ],
)
def test_a_refusal_is_in_the_words_of_its_form(admin_client, backend, model, typed, field, error):
    form = OpenForm(admin_client, admin_client.get(find_url(model, "add")))

    errors = form.send(**typed).context["form"].errors

    assert error in errors[field][0]
    assert not API_WORDS.search(errors[field][0])


def test_an_apps_form_has_the_same_words(admin_client, backend):
    page = OpenForm(admin_client, open_row(admin_client, App.objects.get())).send(
        rated_clocks="60, 1"
    )

    assert page.context["adminform"].form.errors == {
        "rated_clocks": ["In entry 2: This must be at least 5."]
    }


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0, "0 seconds"), (60, "1 minute"), (90, "1 minute 30 seconds"), (259_200, "3 days")],
)
def test_a_length_of_time_is_in_the_largest_units(seconds, words):
    assert tell_seconds(seconds) == words


@pytest.mark.parametrize(
    ("rated", "end", "counted"),
    [
        (True, "abort", "No, since it was aborted."),
        (True, "play", "Yes."),
        (True, None, "Not yet known."),
        (False, "play", "No, since it is not rated."),
    ],
)
def test_a_games_page_has_the_facts_of_the_api(
    admin_client, backend, ada, bob, rated, end, counted
):
    game = backend.start_game("ada", "bob", rated=rated, turn_seconds=90, bank_seconds=3600)
    if end == "abort":
        ok(backend.post(f"{game}/abort"))
    elif end:
        play_rated(game, ada, bob)
    ok(bob.post("/reports", json={"player": "ada", "reason": "other", "game": get_id(game)}), 201)

    shown, given = read_fields(open_row(admin_client, Game.objects.get())), backend.read(game)

    assert shown["coach"] == ("Allowed" if given["hints"] else "Not allowed")
    assert shown["counted"] == counted
    assert shown["ending"] == (given["end_reason"] or "-").replace("_", " ")
    assert shown["time_allowed"] == "1 minute 30 seconds a turn, and 1 hour in reserve"
    assert counted in read_fields(open_row(log_in("Moderator"), Report.objects.get()))["game"]


def test_a_games_page_names_its_scenario_and_stars(admin_client, backend, ada):
    ok(backend.put("/scenarios/one", json={"name": "One", "turns": 1, "stars": [1, 90, 99]}), 201)
    game = f"/games/{ok(ada.post('/scenarios/one/games'), 201)['id']}"
    ada.finish_turn(game)
    run_due_work()

    shown = read_fields(open_row(admin_client, Game.objects.get()))["part_of"]

    assert re.fullmatch(f"The scenario one, with {ada.read(game)['stars']} stars?", shown)


def test_extending_a_deadline_gives_the_new_one(march, admin_client, backend, ada, bob):
    backend.start_game("ada", "bob", turn_seconds=600)

    page = operate(admin_client, Game.objects.get(), "extend_deadline", seconds=3600)

    assert "1 Mar 2030, 13:10 UTC" in read_messages(page)
    assert (
        "Extend the deadline, by 1 hour"
        in open_row(admin_client, Game.objects.get(), "history").text
    )
