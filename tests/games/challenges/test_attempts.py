from unittest import mock

import pytest

from games.models import Attempt, Challenge, Game
from games.operations import interventions
from tests.support import tasks
from tests.support.client import get_id, ok, pointers, refusal
from tests.support.work import from_now, later, play_out, run_contests, run_due_work


def enter(player, challenge):
    return "/games/" + ok(player.post(f"{challenge}/attempts"), 201)["id"]


def outline(player, challenge, **query):
    entries = player.read_all(f"{challenge}/leaderboard", **query)
    return " ".join(f"{entry['rank']}:{entry['player']['id']}" for entry in entries)


@pytest.mark.parametrize("bots", [["random", "easy"], ["medium"]])
def test_two_entrants_who_make_the_same_moves_get_the_same_result(create, ada, bob, bots):
    challenge = create(bots=bots)

    adas, bobs = (play_out(player, enter(player, challenge)) for player in (ada, bob))

    assert adas["result"] == bobs["result"]
    assert [seat["settlements"] for seat in adas["seats"]] == [
        seat["settlements"] for seat in bobs["seats"]
    ]
    gold, *theirs = (seat["gold"] for seat in adas["result"]["seats"])
    assert ada.read(challenge)["attempt"] == {
        "challenge": get_id(challenge),
        "game": adas["id"],
        "status": "finished",
        "practice": False,
        "disqualified": False,
        "rank": 1,
        "lead": gold - max(theirs),
        "gold": gold,
    }
    assert outline(ada, challenge) == "1:ada 1:bob"


def test_a_player_has_one_attempt_whatever_becomes_of_it(backend, create, ada):
    challenge = create()
    game = enter(ada, challenge)
    mutation = "mutation($id: ID!) { attemptChallenge(id: $id) { id } }"

    assert ada.query(mutation, id=get_id(challenge))["attemptChallenge"]["id"] == get_id(game)
    ok(ada.post(f"{game}/resign"))
    run_due_work()
    assert ok(ada.post(f"{challenge}/attempts"))["status"] == "finished"
    ok(backend.delete(game), 204)
    assert refusal(ada.post(f"{challenge}/attempts")) == (404, "not_found")
    assert ada.read(challenge)["attempt"]["status"] is None


def test_only_a_game_played_to_its_end_in_time_is_ranked(create, ada, bob, cy):
    challenge = create()
    resigned, handed, late = (enter(player, challenge) for player in (ada, bob, cy))

    ok(ada.post(f"{resigned}/resign"))
    interventions.hand_to_bot(Game.objects.get(public_id=get_id(handed)), 0, "easy")
    run_due_work()
    with later(hours=2):
        play_out(cy, late)

    assert set(Game.objects.values_list("status", flat=True)) == {"finished"}
    assert outline(ada, challenge) == ""
    assert ada.read(challenge)["attempt"]["rank"] is None


@pytest.mark.parametrize("limit", [1, 2, 20])
def test_attempts_rank_by_lead_and_then_by_gold(backend, create, limit):
    challenge = create()
    scores = {"a": (-5, 90), "b": (7, 40), "c": (7, 41), "d": (7, 40), "e": (9, 1), "f": (8, 1)}
    for name, (lead, gold) in scores.items():
        enter(backend.add_player(name), challenge)
        Attempt.objects.filter(player__external_id=name).update(lead=lead, gold=gold)
    assert backend.read("/players/e/export")["attempts"][0]["lead"] == 9

    ok(backend.delete("/players/e"), 204)
    ok(backend.put("/players/f/ban"), 204)

    assert outline(backend, challenge, limit=limit) == "1:c 2:b 2:d 4:a"
    own = [backend.acting_as(name).read("/challenges")["results"][0]["attempt"] for name in "cda"]
    assert [attempt["rank"] for attempt in own] == [1, 2, 4]


def test_an_attempt_begins_only_while_the_challenge_is_open(backend, create, ada, bob):
    challenge = create(opens_at=from_now(minutes=30))

    def look(player):
        [listed] = player.read("/challenges", status=player.read(challenge)["status"])["results"]
        return (
            listed["status"],
            bool(listed["setup"]),
            player.post(f"{challenge}/attempts").status_code,
        )

    assert look(ada) == ("scheduled", False, 409)
    assert look(backend) == ("scheduled", True, 403)
    with later(minutes=31):
        assert look(ada) == ("open", True, 201)
    with later(minutes=61):
        assert (look(ada), look(bob)) == (("closing", True, 200), ("closing", True, 409))


def test_closing_aborts_the_unfinished_and_opens_the_deal(backend, nobody, create, ada, bob, cy):
    challenge = create(setup={"cards": ["grass"]})
    run_contests()
    won, unfinished = enter(ada, challenge), enter(bob, challenge)
    play_out(ada, won)
    tag = {"If-None-Match": ada.get(won).headers["ETag"]}
    assert cy.read(f"{challenge}/leaderboard")["results"][0]["game"] is None

    with later(minutes=61):
        run_contests()

    closed, board = cy.read(challenge), cy.read(f"{challenge}/leaderboard")
    assert (closed["status"], bob.read(unfinished)["status"]) == ("closed", "aborted")
    assert [(row["player"]["id"], row["game"]) for row in board["results"]] == [
        ("ada", get_id(won))
    ]
    record = cy.read(f"{won}/record")
    assert (record["seed"], record["setup"]["cards"]) == (closed["seed"], ["grass"])
    ok(backend.post("/records", json=record), 201)
    assert ok(ada.get(won, headers=tag))["deck"]["seed"] == closed["seed"]
    assert cy.get(f"{won}/review").status_code == 202
    par = cy.read(f"/games/{board['par']['game']}")
    own, other = (seat["gold"] for seat in par["result"]["seats"])
    assert board["par"] == closed["par"] == {"game": par["id"], "lead": own - other, "gold": own}
    assert par["deck"]["seed"] == closed["seed"]
    told = [e for e in backend.read_all("/events") if e["type"].startswith("challenge.")]
    assert [(e["type"], e["data"]["challenge"]) for e in told] == [
        ("challenge.opened", closed["id"]),
        ("challenge.closed", closed["id"]),
    ]
    assert Challenge.objects.get().due_at is None


def test_a_damaged_attempt_does_not_keep_a_challenge_from_closing(create, ada):
    challenge = create()
    Game.objects.filter(public_id=get_id(enter(ada, challenge))).update(version=99)

    with later(minutes=61):
        run_contests()

    assert ada.read(challenge)["status"] == "closed"


def test_a_search_that_is_cut_short_is_made_again(create, ada):
    game = enter(ada, create(bots=["medium"]))
    version = ada.finish_turn(game)["version"]

    for minutes, fault in enumerate([{"return_value": ([], True)}, {"side_effect": TimeoutError}]):
        with (
            later(minutes=minutes),
            mock.patch("games.play.bots._POOL.run", **fault),
            pytest.raises(TimeoutError),
        ):
            tasks.run_searches()

    assert (ada.read(game)["version"], Game.objects.get().failures) == (version, 2)


@pytest.mark.parametrize(
    ("changes", "pointer"),
    [
        ({"closes_at": "2020-01-01T00:00:00Z"}, "/closes_at"),
        ({"closes_at": "9999-01-01T00:00:00Z"}, "/closes_at"),
        ({"opens_at": "9999-01-01T00:00:00Z"}, "/closes_at"),
        ({"bots": []}, "/bots"),
        ({"bots": ["easy"] * 5}, "/bots"),
    ],
)
def test_a_challenge_that_cannot_be_played_is_refused(backend, changes, pointer):
    body = {"bots": ["easy"], "closes_at": from_now(hours=1)} | changes

    assert pointers(backend.post("/challenges", json=body)) == [pointer]


def test_challenges_have_a_cap_and_the_cap_on_games_bars_no_attempt(backend, ada, settings):
    settings.KINGDOM_MAX_CONTESTS = settings.KINGDOM_MAX_GAMES_PER_PLAYER = 1
    request = {"json": {"bots": ["easy"], "closes_at": from_now(hours=1)}}
    ada.start_game("ada", None)

    first, again = (
        ok(backend.post("/challenges", **request, headers={"Idempotency-Key": "k"}), 201)
        for _ in range(2)
    )

    assert first == again
    assert refusal(backend.post("/challenges", **request)) == (409, "quota_reached")
    ok(ada.post(f"/challenges/{first['id']}/attempts"), 201)


@pytest.mark.parametrize("rated", [False, True])
def test_a_guest_who_is_not_rated_practises_on_another_deck(backend, create, sign_up, rated):
    if rated:
        ok(backend.patch("/app", json={"guests_in_rated_games": True}))
    challenge, guest = create(setup={"cards": ["grass"]}), sign_up()

    ended = play_out(guest, enter(guest, challenge))

    shown = guest.read(challenge)
    assert ended["setup"] == shown["setup"]
    assert (ended["deck"]["commitment"] == shown["commitment"], ended["scripted"]) == (rated, rated)
    assert outline(guest, challenge) == (f"1:{guest.id}" if rated else "")
    assert shown["attempt"]["practice"] is not rated


def test_an_attempt_whose_player_ended_it_in_time_is_ranked_after_the_close(create, ada, bob):
    challenge = create()
    run_contests()
    # Bob makes the same moves first, which shows which of Ada's turns is her last.
    play_out(bob, bobs := enter(bob, challenge))
    turns = sum(e["type"] == "end_turn" and e["seat"] == 0 for e in bob.read_all(f"{bobs}/log"))
    game = enter(ada, challenge)
    for _ in range(turns):
        run_due_work()
        ada.finish_turn(game)

    with later(minutes=61):
        for _ in range(2):
            tasks.run_challenge(Challenge.objects.get().pk)
        run_contests()

    assert outline(ada, challenge) == "1:bob 1:ada"


def test_par_outlives_its_game(backend, create):
    challenge = create()

    with later(minutes=61):
        tasks.run_challenge(Challenge.objects.get().pk)
        run_due_work()
        ok(backend.delete(f"/games/{Game.objects.get().public_id}"), 204)
        assert backend.read(challenge)["par"] is None
        run_contests()

    assert backend.read(challenge)["par"]["gold"] > 0


def test_an_upgrade_that_changes_the_bots_closes_what_is_open(backend, create, ada):
    ok(backend.patch("/app", json={"daily_challenge": {"bots": ["easy"]}}))
    running, scheduled = create(), create(opens_at=from_now(minutes=30))
    run_contests()
    game, daily = enter(ada, running), Challenge.objects.exclude(day=None).get()
    version = backend.read(running)["bots_version"]
    Challenge.objects.update(bots_version=version - 1)

    tasks.sweep()
    run_contests()

    assert (ada.read(running)["status"], ada.read(game)["status"]) == ("closed", "aborted")
    assert [ada.read(scheduled)[name] for name in ("status", "bots_version")] == [
        "scheduled",
        version,
    ]
    [successor] = ada.read_all("/challenges", status="open")
    assert successor["day"] > str(daily.day)
