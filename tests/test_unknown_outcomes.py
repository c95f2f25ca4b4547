"""Settling an action whose outcome is unknown, on the command line and in the browser."""

import pytest
from playwright.sync_api import expect
from rig import Server

AGENT = "instruction: You send mail.\ntools: [{python: tools.py, action: [send]}]"
TOOLS = """
def send(to: str) -> str:
    "Send a mail."
    raise TimeoutError("no answer")
"""


@pytest.fixture(autouse=True)
def post(biseo):
    biseo.write("post/agent.yaml", AGENT)
    biseo.write("post/tools.py", TOOLS)


def test_the_command_line_settles_one_even_without_its_folder(biseo, model, tmp_path):
    model.calls("send", to="kim")
    action = biseo("run", "post", "Mail Kim", "--yes", status=1)["calls"][0]["action"]
    assert [(it["id"], it["args"]) for it in biseo("actions")] == [
        (action, {"to": "kim"})
    ]
    (tmp_path / "post").rename(tmp_path / "gone")
    assert biseo("settle", action, "done")["receipts"][0]["tool"] == "send"
    assert biseo("actions") == []
    biseo("settle", action, "not-done", status=1)


def test_the_chat_and_the_inbox_ask_for_it(model, tmp_path, open_tab):
    with Server(tmp_path, model, "web", agents=[str(tmp_path / "post")]) as server:
        page = open_tab(url=server.url).page
        page.goto(server.link)
        cards = page.get_by_role("group", name="Outcome unknown")
        for count, to in enumerate(["kim", "lee"], 1):
            model.calls("send", to=to)
            page.get_by_role("textbox").fill(f"Mail {to}")
            page.keyboard.press("Enter")
            page.get_by_role("button", name="Approve").click()
            expect(cards).to_have_count(count)
        cards.first.get_by_role("button", name="It was not done").click()
        expect(page.get_by_text("Recorded as not done").first).to_be_visible()

        page.get_by_role("link", name="Inbox").click()
        expect(cards).to_have_count(1)
        expect(cards).to_contain_text("lee")
        cards.get_by_role("button", name="It was done").click()
        expect(page.get_by_role("group", name="Receipt")).to_contain_text("lee")
        assert server.cli("actions") == []


@pytest.mark.parametrize("admin", [False, True])
def test_only_an_author_is_shown_the_tools_error(model, tmp_path, open_tab, admin):
    with Server(tmp_path, model, agents=[str(tmp_path / "post")]) as server:
        account = server.add_account(admin=admin)
        call = {"tool": "send", "args": {"to": "kim"}}
        account.api("POST", "/v1/agents/post/sessions/s/calls", json=call)
        tab = open_tab(account, server.url)
        tab.go("inbox")
        tab.button("Approve").click()
        card = tab.page.get_by_role("group", name="Outcome unknown")
        expect(card).to_contain_text("kim")
        expect(card.get_by_text("tools.py:4")).to_have_count(int(admin))
