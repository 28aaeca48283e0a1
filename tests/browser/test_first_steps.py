"""The docs page and the GraphQL explorer, as a newcomer meets them. Both work offline."""

import json

from playwright.sync_api import expect

from tests.support.client import get_id

HEADERS = ".graphiql-editor-tool .graphiql-editor:not(.hidden) .CodeMirror"
QUERY = ".graphiql-query-editor .CodeMirror"


def write(page, editor, text):
    page.locator(editor).evaluate("(editor, text) => editor.CodeMirror.setValue(text)", text)


class DocsPage:
    def __init__(self, open_page, server):
        # Swagger UI logs this about any link to an operation whose id has an underscore.
        self.page = open_page(tolerate="escaping deep link whitespace")
        self.page.goto(f"{server.origin}/api/docs")
        expect(self.page.get_by_role("heading", name="First steps")).to_be_visible()
        links = self.page.locator(".description a")
        self.links = links.evaluate_all("all => all.map((link) => link.href)")

    def authorize(self, secret):
        self.page.get_by_role("button", name="Authorize").first.click()
        self.page.get_by_label("auth-bearer-value").fill(secret)
        self.page.locator("form", has_text="bearer").get_by_label("Apply credentials").click()
        self.page.get_by_role("button", name="Close").first.click()

    def execute(self, operation, game_id=None):
        """Each link opens the document afresh, so the credential must have been kept."""
        self.page.goto("about:blank")
        self.page.goto(next(link for link in self.links if link.endswith(f"/{operation}")))
        block = self.page.locator(f".opblock[id$='-{operation}']")
        block.get_by_role("button", name="Try it out").click()
        if game_id:
            block.get_by_placeholder("game_id").fill(game_id)
        with self.page.expect_response("**/api/v1/**") as answer:
            block.get_by_role("button", name="Execute").click()
        assert answer.value.ok, answer.value.text()
        return answer.value.json()


def test_the_docs_first_steps_play_a_turn(open_page, server, demo):
    docs = DocsPage(open_page, server)
    docs.authorize(server.find_secrets()[0])

    docs.execute("put_player")
    game_id = docs.execute("create_game")["id"]
    played = docs.execute("play", game_id)

    assert played["seats"][0]["settlements"] == ["E4", "F4", "E5"]
    assert docs.execute("get_game", game_id)["id"] == game_id


def test_the_docs_first_steps_work_with_the_token_that_the_page_gave(open_page, server):
    docs = DocsPage(open_page, server)
    docs.authorize(docs.execute("sign_up")["token"])

    game_id = docs.execute("create_game")["id"]

    assert len(docs.execute("play")["seats"][0]["settlements"]) == 1
    assert docs.execute("get_game")["id"] == game_id


def test_the_explorer_signs_a_guest_up_and_keeps_their_token(open_page, server):
    page = open_page()
    page.goto(f"{server.origin}/graphql")
    run, result = page.locator(".graphiql-execute-button"), page.locator(".result-window")

    run.click()
    expect(page.locator(HEADERS)).to_contain_text("Bearer kd_player_")
    page.get_by_role("tab").nth(1).click()
    run.click()
    expect(result).to_contain_text('"name": "Guest"')
    for tab, answer in ((2, "createGame"), (3, '"buildsLeft": 2'), (3, '"buildsLeft": 1')):
        page.get_by_role("tab").nth(tab).click()
        run.click()
        expect(result).to_contain_text(answer)
    page.reload()
    page.get_by_label("Add tab").click()
    write(page, QUERY, "{ me { guest } }")
    run.click()

    expect(result).to_contain_text('"guest": true')


def test_the_explorer_says_at_once_that_a_key_is_wrong(open_page, server, demo):
    page = open_page()
    page.goto(f"{server.origin}/graphql")
    game = get_id(demo.start_game("bob", "bot:easy"))
    write(page, QUERY, f'subscription {{ game(gameId: "{game}") {{ status }} }}')
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket))

    for key, answer in (
        ("kd_app_...", "placeholder"),
        ("kd_app_wrong", "unauthenticated"),
        (server.find_secrets()[0], "ACTIVE"),
    ):
        write(page, HEADERS, json.dumps({"Authorization": f"Bearer {key}"}))
        page.locator(".graphiql-execute-button").click()
        expect(page.locator(".result-window")).to_contain_text(answer)
        expect(page.locator(".result-window")).not_to_contain_text("stack")

    assert len(sockets) == 2
