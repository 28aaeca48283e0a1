from playwright.sync_api import expect

from tests.support.client import get_id, ok, wait_for

SCRIPT = "<script>alert(1)</script>"


def test_an_operator_finds_a_game_steps_through_it_and_aborts_it(open_page, server, demo):
    ok(demo.put("/players/mallory", json={"name": SCRIPT}), 201)
    game, mallory = (
        demo.start_game("mallory", "bot:easy", "bot:random"),
        demo.acting_as("mallory"),
    )
    demo.start_game(None, None)
    for _ in range(3):
        mallory.finish_turn(game)
        wait_for(lambda: mallory.read(game)["legal"])
    page = open_page()
    page.goto(f"{server.origin}/admin/")
    page.get_by_label("Username").fill("operator")
    page.get_by_label("Password").fill(server.find_secrets()[1])
    page.get_by_role("button", name="Log in").click()
    expect(page.locator(".figures")).to_contain_text("1 game running")

    page.get_by_role("link", name="Players").click()
    expect(page.locator("#result_list")).to_contain_text(SCRIPT)
    page.get_by_role("link", name="mallory").click()
    expect(page.locator(".field-name")).to_contain_text(SCRIPT)
    page.get_by_role("link", name="Find their games").click()
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    page.get_by_role("link", name=get_id(game)).click()
    expect(page.locator(".scores")).to_contain_text(SCRIPT)
    expect(page.locator(".replay div > svg")).to_contain_text(SCRIPT)

    page.get_by_label("Version").fill("4")
    page.get_by_role("button", name="Go").click()
    expect(page.locator(".log .selected")).to_contain_text("started")
    empty_board = page.locator(".replay div > svg").inner_html()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".log .selected")).to_contain_text("build")
    assert page.locator(".replay div > svg").inner_html() != empty_board

    page.get_by_role("button", name="Abort").click()
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    assert demo.read(game)["status"] == "active"
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".log .selected")).to_contain_text("aborted")
    assert demo.read_all(f"{game}/log")[-1]["by"] == "operator"


def test_the_docs_page_and_the_explorer_work_offline(open_page, server, demo):
    page = open_page()
    page.goto(f"{server.origin}/api/docs")
    expect(page.get_by_text("Create game")).to_be_visible()

    page.goto(f"{server.origin}/graphql")
    page.locator(".graphiql-editor-tool .graphiql-editor:not(.hidden) .CodeMirror").evaluate(
        "(editor, headers) => editor.CodeMirror.setValue(JSON.stringify(headers))",
        demo.credentials,
    )
    page.locator(".graphiql-execute-button").click()

    expect(page.locator(".result-window")).to_contain_text('"games"')
