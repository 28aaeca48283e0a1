"""Notifications and installing the page. WebKit's rules are stubbed in."""

import json

from playwright.sync_api import expect

from tests.browser.play_page import PHONE
from tests.support.client import wait_for
from tests.support.push_service import PushService

# A headless browser has no push service, so this stands in for the browser's side of one. Like
# Safari, it denies a request that does not come from a tap. The first prompt is never answered.
WEBKIT = """
let isTapped = false;
addEventListener("click", () => {
    isTapped = true;
    setTimeout(() => (isTapped = false));
}, { capture: true });
Object.defineProperty(Notification, "permission", { get: () => localStorage.allowed ?? "default" });
Notification.requestPermission = async () => {
    if (!isTapped) return "denied";
    if (localStorage.asked) return (localStorage.allowed = "granted");
    localStorage.asked = true;
    await new Promise(() => {});
};
PushManager.prototype.subscribe = async () => ({ toJSON: () => (%s) });
"""
IPHONE_TAB = """
Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
delete window.PushManager, delete window.Notification, delete AbortSignal.any;
"""
PUSH_TWICE = """(source) => {
    const [listeners, shown] = [{}, []];
    const registration = { showNotification: (title, options) => shown.push(options) };
    const listen = (type, listener) => (listeners[type] = listener);
    new Function("addEventListener", "registration", source)(listen, registration);
    const event = { data: { json: () => ({ title: "Your turn", game: "1" }) }, waitUntil() {} };
    listeners.push(event), listeners.push(event);
    return shown;
}"""


def test_notifications_outlast_an_unanswered_prompt_and_a_reload(arrive, demo):
    ada = arrive()
    own = demo.acting_as(ada.id)
    with PushService() as service:
        subscription = service.subscribe(own.read("/me")["web_push_key"])
        ada.page.add_init_script(WEBKIT % json.dumps(subscription))
        ada.follow("Account")
        ada.page.reload()
        ada.press("Turn notifications on")
        expect(ada.main).to_contain_text("The browser is asking")
        ada.press("Turn notifications on")
        expect(ada.button("Turn notifications off")).to_be_visible()
        with ada.page.expect_response("**/me/devices/*") as renewal:
            ada.page.reload()
        assert renewal.value.request.method == "PUT"

        demo.start_game(ada.id, "bob")

        assert wait_for(lambda: service.pushes)[-1].payload["title"] == "Your turn"
        ada.press("Turn notifications off")
    assert own.read_all("/me/devices") == []


def test_a_notification_that_replaces_another_is_announced_again(open_page, demo, server):
    source = demo.get(f"{server.origin}/static/play/push-worker.js").text

    first, second = open_page().evaluate(PUSH_TWICE, source)

    assert (second["tag"], second["renotify"]) == (first["tag"], True)


def test_an_iphone_is_told_how_to_keep_its_account_and_takes_it_to_the_home_screen(
    face_bob, open_page, server
):
    ada = face_bob(**PHONE)
    ada.page.add_init_script(IPHONE_TAB)
    ada.page.reload()
    ada.press("Hint")
    expect(ada.page.locator(".hint")).to_be_visible()
    ada.follow("My games")
    ada.follow("Keep your account")
    expect(ada.page.locator(".key")).to_contain_text("after seven days")
    expect(ada.page.locator(".push")).to_contain_text("Home Screen")
    expect(ada.page.locator(".key")).not_to_contain_text("a year")
    found = ada.page.context.new_cdp_session(ada.page).send("Page.getAppManifest")
    assert (found["errors"], json.loads(found["data"])["display"]) == ([], "standalone")
    ada.press("Show my key")
    key = ada.page.get_by_label("Your key").input_value()

    # A page on the Home Screen has a storage of its own.
    home = open_page(tolerate="status of 40[01]")
    home.goto(server.origin)
    home.get_by_text("I already have an account").click()
    for typed, told in ((key[:-1], "No account has this key"), (f" {key} ", "Hello, Ada")):
        home.get_by_label("Your key").fill(typed)
        home.get_by_role("button", name="Open my account").click()
        expect(home.locator("body")).to_contain_text(told)
