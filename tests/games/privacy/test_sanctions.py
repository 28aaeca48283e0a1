"""A ban leaves a player their data, and deleting or unlinking an account sheds no sanction."""

import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from games.common.enums import Actor
from games.models import Attempt, Block, FormerIdentity, Identity, Player, Report, Standing
from games.moderation import sanctions
from games.moderation.shapes import SanctionInput, Verdict
from tests.support import tasks
from tests.support.client import graphql_code, ok, refusal
from tests.support.work import (
    deliver_webhooks,
    from_now,
    later,
    match_tickets,
    play_rated,
    run_due_work,
)

BANNED = (403, "banned")


@pytest.fixture
def eve(nobody, backend, issuer, sign_in):
    ok(backend.patch("/app", json={"chat": "text"}))
    return nobody.signed_in(sign_in(issuer.sign(), name="Evil Eve"))


@pytest.fixture(params=["deletes and signs in", "deletes and links", "unlinks and signs in"])
def come_back(request, nobody, issuer, sign_in, sign_up, eve):
    """Eve tries to start afresh with the same account. Gives the new player."""

    def run():
        if request.param.startswith("deletes"):
            ok(eve.delete("/me"), 204)
        else:
            ok(eve.post("/me/identities", json={"id_token": issuer.sign("spare")}))
            ok(eve.delete(f"/me/identities/{eve.read_all('/me/identities')[-1]['id']}"), 204)
        tasks.prune()
        if request.param.endswith("signs in"):
            return nobody.signed_in(sign_in(issuer.sign()))
        guest = sign_up()
        ok(guest.post("/me/identities", json={"id_token": issuer.sign()}))
        return guest

    return run


def test_a_mute_follows_the_account(eve, come_back):
    sanctions.mute(Player.objects.get(), SanctionInput())

    assert refusal(come_back().patch("/me", json={"name": "Nice"})) == (403, "muted")


@pytest.mark.parametrize(
    ("old", "new", "longer"), [(None, 1, None), (2, 1, 2), (1, 2, 2), (1, None, None)]
)
def test_the_longer_of_two_mutes_stays(backend, eve, issuer, sign_up, old, new, longer):
    guest, ends = sign_up(), {}
    for player, days in ((eve, old), (guest, new)):
        terms = {"until": days and from_now(days=days)}
        ok(backend.put(f"/players/{player.id}/mute", json=terms), 204)
        ends[days] = player.read("/me")["mute"]["until"]
    ok(eve.delete("/me"), 204)

    ok(guest.post("/me/identities", json={"id_token": issuer.sign()}))

    assert guest.read("/me")["mute"]["until"] == ends[longer]


@pytest.mark.parametrize("hours", [(2, -1), (1, 2)])
@pytest.mark.parametrize("walkouts", [(1, 3), (3, 1)])
def test_the_longer_of_two_waits_after_walkouts_stays(eve, issuer, sign_up, walkouts, hours):
    guest, now = sign_up(), timezone.now()
    for client, count, wait in zip((eve, guest), walkouts, hours, strict=True):
        player = Player.objects.get(external_id=client.id)
        facts = {"walkouts": count, "next_match_at": now + timedelta(hours=wait)}
        Standing.objects.update_or_create(facts, player=player, app=player.app)
    ok(eve.delete("/me"), 204)

    ok(guest.post("/me/identities", json={"id_token": issuer.sign()}))

    own = Standing.objects.get(player__external_id=guest.id)
    assert (own.walkouts, own.next_match_at) == (3, now + timedelta(hours=2))


def test_a_block_follows_the_account(ada, eve, come_back):
    ok(ada.put(f"/me/blocks/{eve.id}"), 204)

    again = come_back()

    assert refusal(again.create_game(again.id, "ada")) == (403, "forbidden")
    assert again.id in [row["id"] for row in ada.read_all("/me/blocks")]


@pytest.mark.parametrize("kind", ["ladder", "tournament"])
def test_a_disqualification_follows_the_account(kind, backend, eve, come_back):
    terms = {"name": "One", "seats": 2, "turn_seconds": 60}
    ok(backend.put("/ladders/one", json=terms), 201)
    cup = "/tournaments/" + ok(backend.post("/tournaments", json=terms | {"rounds": 1}), 201)["id"]
    ok(eve.post(f"{cup}/join"))
    ok(eve.post("/tickets", json={"ladder": "one"}), 201)
    contest = "/ladders/one" if kind == "ladder" else cup
    ok(backend.post(f"{contest}/disqualify", json={"player": eve.id}))

    again = come_back()

    answers = again.post("/tickets", json={"ladder": "one"}), again.post(f"{cup}/join")
    assert [a.status_code for a in answers] == ([403, 200] if kind == "ladder" else [201, 403])


def test_an_attempt_follows_the_account(backend, eve, come_back):
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    challenge = "/challenges/" + ok(backend.post("/challenges", json=deal), 201)["id"]
    ok(eve.post(f"{challenge}/attempts"), 201)

    assert refusal(come_back().post(f"{challenge}/attempts")) == (409, "quota_reached")


def test_the_wait_after_a_walkout_follows_the_account(ada, eve, come_back):
    for player in (ada, eve):
        ok(player.post("/tickets"), 201)
    match_tickets()
    ok(eve.post(f"/games/{eve.read('/games')['results'][0]['id']}/resign"))
    run_due_work()

    assert ok(come_back().post("/tickets"), 201)["held_until"]


def meet(winner, loser):
    """Match the two, and give the path of their game."""
    Standing.objects.update(mu=25)
    for player in (winner, loser):
        ticket = ok(player.post("/tickets", json={"turn_seconds": 600}), 201)
    match_tickets()
    return f"/games/{loser.read('/tickets/' + ticket['id'])['game']}"


def beat(winner, loser):
    """Why the game did not count."""
    play_rated(game := meet(winner, loser), winner, loser)
    return winner.read(game)["not_counted_reason"]


def test_the_limit_on_pairs_follows_the_account(ada, bob, eve, come_back, settings):
    settings.KINGDOM_RATED_GAMES_PER_PAIR = 1
    assert beat(ada, eve) is None

    again = come_back()

    assert (beat(ada, again), beat(bob, again)) == ("pair_limit", None)


def test_the_limit_on_pairs_counts_each_game_that_a_deletion_ended(
    nobody, ada, eve, issuer, sign_in, settings
):
    settings.KINGDOM_RATED_GAMES_PER_PAIR = 2
    reasons = []
    for _ in range(3):
        game = meet(ada, eve)
        for _ in range(4):
            (ada if ada.read(game)["legal"] else eve).finish_turn(game)
        ok(eve.delete("/me"), 204)
        eve = nobody.signed_in(sign_in(issuer.sign()))
        run_due_work()
        reasons.append(ada.read(game)["not_counted_reason"])

    assert reasons == [None, None, "pair_limit"]


def test_the_limit_on_pairs_outlasts_two_deletions_in_a_row(
    nobody, ada, eve, issuer, sign_in, settings
):
    settings.KINGDOM_RATED_GAMES_PER_PAIR = 1
    beat(ada, eve)

    for _ in range(2):
        ok(eve.delete("/me"), 204)
        eve = nobody.signed_in(sign_in(issuer.sign()))

    assert beat(ada, eve) == "pair_limit"


def test_the_limit_on_pairs_follows_a_backends_id(backend, ada, bob, settings):
    settings.KINGDOM_RATED_GAMES_PER_PAIR = 1
    beat(ada, bob)
    ok(backend.delete("/players/bob"), 204)

    assert beat(ada, backend.add_player("bob")) == "pair_limit"
    with later(hours=25):
        assert beat(ada, bob) is None


def test_results_alone_keep_an_account_known_for_30_days(ada, eve):
    beat(ada, eve)
    ok(eve.delete("/me"), 204)

    for days, kept in ((29, 1), (31, 0)):
        with later(days=days):
            tasks.prune()
        assert FormerIdentity.objects.count() == kept


CHILDREN = pytest.mark.parametrize(
    "child", [{"restricted": True}, {"birth_date": from_now(days=-3650)[:10]}], ids=["set", "age"]
)


@CHILDREN
def test_a_restriction_follows_the_account(backend, eve, come_back, child):
    ok(backend.patch(f"/players/{eve.id}", json=child))

    again = come_back()

    assert again.read("/me")["restricted"]
    assert not Player.objects.filter(external_id=None, birth_date__isnull=False).exists()
    ok(backend.patch(f"/players/{again.id}", json={"restricted": False}))
    assert not again.read("/me")["restricted"]


@CHILDREN
@pytest.mark.parametrize(
    ("details", "restricted"),
    [({}, True), ({"restricted": False}, False), ({"birth_date": "1990-01-01"}, False)],
)
def test_a_restriction_follows_a_backends_id_unless_the_backend_knows_better(
    backend, ada, child, details, restricted
):
    ok(backend.patch("/players/ada", json=child))
    ok(backend.delete("/players/ada"), 204)

    again = ok(backend.put("/players/ada", json={"name": "Ada"} | details), 201)

    assert again["restricted"] is ada.read("/me")["restricted"] is restricted


@pytest.mark.parametrize("cause", ["restricted", "muted", "renamed"])
def test_starting_afresh_is_no_way_to_choose_a_name(backend, eve, come_back, cause):
    row = Player.objects.get()
    if cause == "restricted":
        ok(backend.patch(f"/players/{eve.id}", json={"restricted": True}))
    elif cause == "muted":
        sanctions.mute(row, SanctionInput())
    else:
        sanctions.rename(row, "Player")

    again = come_back()

    assert again.read("/me")["name"] == "Player"
    assert again.patch("/me", json={"name": "Evil Eve"}).status_code == 403


def test_a_guest_who_links_a_childs_account_loses_strangers_requests(
    backend, ada, eve, issuer, sign_up
):
    ok(backend.patch(f"/players/{eve.id}", json={"restricted": True}))
    ok(eve.delete("/me"), 204)
    ok((guest := sign_up()).patch("/me", json={"avatar": "fox"}))
    ok(ada.post("/me/friends", json={"player": guest.id}), 201)

    me = ok(guest.post("/me/identities", json={"id_token": issuer.sign()}))

    assert (me["restricted"], me["name"], me["avatar"]) == (True, "Player", None)
    assert guest.read_all("/me/friends") == []


def test_that_a_player_was_a_child_is_forgotten_with_their_account(backend, eve):
    ok(backend.patch(f"/players/{eve.id}", json={"restricted": True}))
    ok(eve.delete("/me"), 204)

    with later(days=366):
        tasks.prune()

    assert not Player.objects.get().is_restricted


def test_a_ban_and_an_old_id_outlast_two_changes_of_the_secret_key(
    backend, eve, issuer, sign_in, settings
):
    ok(backend.put(f"/players/{eve.id}/ban"), 204)
    ok(eve.delete("/me"), 204)

    settings.SECRET_KEY_FALLBACKS = ["the second key", settings.SECRET_KEY]
    settings.SECRET_KEY = "the third key"

    assert refusal(sign_in(issuer.sign())) == BANNED
    ok(backend.post(f"/players/{eve.id}/void_games"), 202)


def test_an_account_that_is_deleted_under_the_new_key_needs_no_earlier_one(
    backend, eve, issuer, sign_in, settings
):
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "the second key"
    ok(backend.put(f"/players/{eve.id}/ban"), 204)
    ok(eve.delete("/me"), 204)

    settings.SECRET_KEY_FALLBACKS = []

    assert refusal(sign_in(issuer.sign())) == BANNED


def test_a_report_keeps_its_evidence_until_it_is_closed(
    nobody, backend, ada, eve, issuer, sign_in, admin_client
):
    game = backend.start_game(eve.id, "ada")
    said = [ok(eve.post(f"{game}/messages", json={"text": t}), 201) for t in ("Rude", "Ruder")]
    complaint = {"player": eve.id, "reason": "abuse", "message": said[1]["id"]}
    ok(ada.post("/reports", json=complaint), 201)

    ok(eve.delete("/me"), 204)

    page = admin_client.get(f"/admin/games/report/{Report.objects.get().pk}/change/").text
    assert all(f"{evidence}<" in page for evidence in ("Evil Eve", "Rude", "Ruder"))
    sanctions.decide(Report.objects.get(), Verdict(status="muted"), Actor.OPERATOR)
    call_command("dumpdata", "games", stdout=(database := io.StringIO()))
    assert not any(evidence in database.getvalue() for evidence in ("Evil Eve", "Rude"))
    again = nobody.signed_in(sign_in(issuer.sign()))
    assert [row["player"]["id"] for row in backend.read_all("/reports")] == [again.id]
    assert refusal(again.patch("/me", json={"name": "Nice"})) == (403, "muted")


def test_an_open_report_outlasts_pruning(backend, ada, bob):
    ok(ada.post("/reports", json={"player": "bob", "reason": "name"}), 201)

    with later(days=400):
        tasks.prune()

    assert len(backend.read_all("/reports")) == 1


def test_only_a_keyed_hash_is_kept_and_only_for_a_year(nobody, backend, ada, eve, issuer, sign_in):
    deal = {"bots": ["easy"], "closes_at": from_now(hours=1)}
    challenge = ok(backend.post("/challenges", json=deal), 201)["id"]
    ok(eve.post(f"/challenges/{challenge}/attempts"), 201)
    ok(ada.put(f"/me/blocks/{eve.id}"), 204)
    ok(backend.put(f"/players/{eve.id}/ban"), 204)
    plain = Identity.objects.get().digest

    ok(eve.delete("/me"), 204)

    assert FormerIdentity.objects.get().digest != plain
    assert ada.read_all("/me/blocks") == []
    with later(days=364):
        tasks.prune()
        assert refusal(sign_in(issuer.sign())) == BANNED
    with later(days=366):
        tasks.prune()
        assert [model.objects.count() for model in (FormerIdentity, Block, Attempt)] == [0, 0, 0]
        ok(sign_in(issuer.sign()), 201)


def test_nothing_is_kept_of_an_account_with_no_sanction(nobody, eve, issuer, sign_in):
    ok(eve.delete("/me"), 204)

    assert (Identity.objects.count(), FormerIdentity.objects.count()) == (0, 0)
    assert nobody.signed_in(sign_in(issuer.sign())).id != eve.id


@pytest.mark.parametrize("api", ["REST", "GraphQL"])
def test_a_banned_player_can_only_export_and_delete(
    nobody, backend, eve, issuer, sign_in, sign_up, api
):
    ok(backend.put(f"/players/{eve.id}/ban"), 204)

    fresh = nobody.signed_in(nobody.refresh(eve.session))
    others = ["GET /me", "PATCH /me", "GET /games", "POST /me/token", "DELETE /me/sessions"]
    assert {refusal(fresh.request(*request.split())) for request in others} == {BANNED}
    assert graphql_code(fresh.graphql("{ me { id } }")) == "banned"
    assert refusal(sign_in(issuer.sign())) == BANNED
    if api == "REST":
        assert fresh.read("/me/export")["banned_at"]
        ok(fresh.delete("/me"), 204)
    else:
        assert fresh.query("{ myExport }")["myExport"]["banned_at"]
        fresh.query("mutation { eraseMe }")

    assert refusal(sign_in(issuer.sign())) == BANNED
    assert refusal(sign_up().post("/me/identities", json={"id_token": issuer.sign()})) == BANNED
    assert not Identity.objects.exists()


def test_a_lifted_ban_needs_no_new_token(nobody, backend, sign_up):
    guest = sign_up()
    ok(backend.put(f"/players/{guest.id}/ban"), 204)

    with later(days=30):
        ok(backend.delete(f"/players/{guest.id}/ban"), 204)

        assert nobody.signed_in(nobody.refresh(guest.session)).read("/me")["id"] == guest.id


def test_the_app_alone_hears_once_of_each_ban_and_erasure(backend, ada, eve, receiver):
    ok(backend.post("/webhooks", json={"url": receiver.url}), 201)

    for method in ("PUT", "PUT", "DELETE", "DELETE"):
        ok(backend.request(method, f"/players/{eve.id}/ban"), 204)
    ok(eve.delete("/me"), 204)
    deliver_webhooks()

    expected = [(f"player.{what}", eve.id) for what in ("banned", "erased", "unbanned")]
    for events in (backend.read_all("/events"), receiver.events):
        assert sorted((event["type"], event["data"]["player"]) for event in events) == expected
    assert ada.read_all("/events") == []
