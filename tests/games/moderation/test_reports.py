import pytest

from games.models import Player, Report
from tests.games.admin.test_operations import operate
from tests.support.client import get_id, ok, refusal
from tests.support.work import later

REPORTS = "/admin/games/report/"


@pytest.fixture
def message(backend, bob, game):
    ok(backend.patch("/app", json={"chat": "text"}))
    return ok(bob.post(f"{game}/messages", json={"text": "<i>Rude</i>"}), 201)["id"]


def report(reporter, **body):
    return reporter.post("/reports", json={"player": "bob", "reason": "abuse", **body})


def handle(admin_client, action, **answers):
    return operate(admin_client, Report.objects.get(), action, **answers).text


def test_a_report_is_told_to_the_app_alone(backend, ada, bob, game, message):
    made = ok(report(ada, message=message, comment="See this"), 201)

    assert (made["game"], made["quote"], made["status"]) == (get_id(game), "<i>Rude</i>", None)
    assert backend.read_all("/reports") == [made | {"status": "open"}]
    data = backend.read_all("/events")[-1]["data"]
    assert (data["player"], data["players"]) == ("bob", [])
    assert data["report"] == {"id": made["id"], "reason": "abuse"}
    assert made["id"] not in ada.get("/events").text + bob.get("/events").text


def test_a_players_own_export_does_not_say_who_reported_them(backend, ada, sign_up):
    guest = sign_up()
    made = ok(report(ada, player=guest.id), 201)
    own = ok(report(guest, player="ada", comment="Mine"), 201)

    assert made["id"] not in guest.get("/me/export").text
    assert guest.read("/me/export")["reports"] == [own]
    assert [r["id"] for r in backend.read(f"/players/{guest.id}/export")["reported"]] == [
        made["id"]
    ]


def test_evidence_must_be_what_the_reporter_can_see(backend, ada, cy, game, message):
    other = get_id(backend.start_game("ada", "cy"))

    answers = [
        report(cy, game=get_id(game)),
        report(cy, message=message),
        report(ada, player="cy", message=message),
        report(ada, player="eve"),
        report(ada, message="1"),
        report(ada, game=other, message=message),
        report(ada, player="ada"),
        report(ada, reason="dislike"),
    ]

    assert [answer.status_code for answer in answers] == [404] * 5 + [400] * 3


def test_a_blocked_players_message_can_still_be_reported(ada, message):
    ok(ada.put("/me/blocks/bob"), 204)

    assert ok(report(ada, message=message), 201)["quote"] == "<i>Rude</i>"


def test_a_repeat_is_one_report_and_others_are_limited(ada, bob, settings):
    settings.KINGDOM_REPORTS_PER_HOUR = 2

    assert ok(report(ada), 201) == ok(report(ada), 201)
    assert [report(ada, comment=c).status_code for c in "ab"] == [201, 429]
    with later(minutes=61):
        ok(report(ada, comment="b"), 201)


def test_a_reporters_erasure_leaves_the_report_without_them(backend, ada, message):
    ok(report(ada, message=message, comment="I am Ada"), 201)

    ok(backend.delete("/players/ada"), 204)

    [left] = backend.read_all("/reports")
    assert (left["reporter"]["id"], left["comment"], left["quote"]) == (None, None, "<i>Rude</i>")


class TestTheQueue:
    @pytest.fixture(autouse=True)
    def made(self, ada, message):
        ok(report(ada, message=message), 201)

    def test_an_operator_sees_the_evidence_as_text(self, backend, support):
        ok(backend.patch("/players/bob", json={"name": "Innocent"}))

        page = support.get(f"{REPORTS}{Report.objects.get().pk}/change/").text

        assert page.count("&lt;i&gt;Rude&lt;/i&gt;") == 3
        assert ">Bob<" in page
        assert "<b>1</b> open report" in support.get("/admin/").text
        handle(support, "ban")
        assert Report.objects.get().status == "open"

    def test_a_report_is_closed_once(self, admin_client):
        handle(admin_client, "dismiss")

        assert "closed already" in handle(admin_client, "ban")
        assert Report.objects.get().status == "dismissed"
        assert Player.objects.get(external_id="bob").is_active

    def test_renaming(self, admin_client, bob):
        handle(admin_client, "rename", name="Robert\u202e")

        assert (bob.read("/me")["name"], Report.objects.get().status) == ("Robert", "renamed")

    def test_muting(self, admin_client, bob, game):
        Player.objects.filter(external_id="bob").update(is_guest=True)

        handle(admin_client, "mute")

        assert refusal(bob.post(f"{game}/messages", json={"phrase": "oops"})) == (403, "muted")
        assert refusal(bob.patch("/me", json={"name": "Rude"})) == (403, "muted")
        assert Report.objects.get().status == "muted"

    def test_banning(self, admin_client, bob):
        handle(admin_client, "ban")

        assert refusal(bob.get("/me")) == (403, "banned")
        assert Report.objects.get().status == "banned"


def test_the_app_bans_sees_who_is_banned_and_gets_no_token_for_them(backend, ada, bob, game):
    ok(report(ada), 201)

    ok(backend.put("/players/bob/ban"), 204)
    banned_at = Player.objects.get(external_id="bob").banned_at
    backend.query('mutation { banPlayer(id: "bob") }')

    assert Player.objects.get(external_id="bob").banned_at == banned_at
    assert [(p["id"], p["banned"]) for p in backend.read_all("/players", banned=True)] == [
        ("bob", True)
    ]
    edges = backend.query("{ players(banned: false) { edges { node { id banned } } } }")
    assert edges["players"]["edges"] == [{"node": {"id": "ada", "banned": False}}]
    assert ada.read("/players/bob")["banned"] is None
    assert refusal(backend.post("/players/bob/tokens")) == (403, "banned")
    assert ada.read(game)["seats"][1]["status"] == "resigned"
    assert backend.read_all("/reports")[0]["status"] == "banned"
    ok(backend.delete("/players/bob/ban"), 204)
    assert backend.with_token("bob").read("/me")["id"] == "bob"
