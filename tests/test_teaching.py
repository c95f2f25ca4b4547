"""From the trace to a case, and to an example."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from command import Command
from playwright.sync_api import Locator, expect
from rig import Account, ScriptedModel, Server
from tab import MEETING, PHONE, OpenTab, Tab
from test_everyone import OVERFLOWING

MARKED = "[items.when 다음 주 화요일 세 시]에 [items.members 민수]랑 [items.title 회의]"
SELECT = """(field, words) => {
    const start = field.value.indexOf(words);
    field.setSelectionRange(start, start + words.length);
}"""


@pytest.fixture
def author(tmp_path: Path, model: ScriptedModel) -> Iterator[Account]:
    """The admin of a server of their own. Name it before `open_tab`, so that it outlives the tabs."""
    with Server(tmp_path, model) as server:
        yield server.add_account(admin=True)


@pytest.fixture
def examples(tmp_path: Path) -> Path:
    return tmp_path / "data" / "examples" / "schedule.yaml"


def chat(author: Account, open_tab: OpenTab, text: str, **options: object) -> Tab:
    author.send("s", text)
    tab = open_tab(author, author.server.url, **options)
    tab.go("chat/schedule/s")
    return tab


def trace_first_turn(tab: Tab) -> Locator:
    tab.page.locator(".turn-foot button").first.click()
    return tab.button("Add as an example")


def test_a_chat_is_saved_as_a_case_that_passes(
    account: Account, open_tab: OpenTab, model: ScriptedModel, biseo: Command
) -> None:
    model.saves()
    permissions = ["clipboard-read", "clipboard-write"]
    tab = chat(account, open_tab, MEETING, permissions=permissions)
    tab.button("Approve").click()
    expect(tab.receipts).to_have_count(1)
    add = trace_first_turn(tab)
    tab.button("Save as a case").click()
    expect(add).to_have_count(0)  # That is for authors.

    yaml = tab.download(tab.button("Download"))
    assert MEETING in yaml
    expect(tab.field("YAML")).to_have_value(yaml)
    expect(tab.dialog).to_contain_text("biseo eval schedule case-s.yaml")
    tab.button("Copy").click()
    expect(tab.button("Copied")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == yaml
    tab.page.keyboard.press("Escape")
    expect(tab.button("Save as a case")).to_be_focused()

    biseo.write("case-s.yaml", yaml)
    model.saves()
    biseo("eval", "schedule", "case-s.yaml", "--repeat", "1")


def test_a_chat_with_no_message_is_no_case(tab: Tab, account: Account) -> None:
    account.api("PUT", "/v1/agents/schedule/sessions/s/state", json={"city": "서울"})
    tab.expects_failure(422)
    tab.go("chat/schedule/s")
    tab.button("Trace").click()
    tab.button("Save as a case").click()
    expect(tab.alert).to_contain_text("the session has no message")


def test_an_approved_call_is_added_with_one_click(
    author: Account, open_tab: OpenTab, model: ScriptedModel, examples: Path
) -> None:
    model.saves()
    tab = chat(author, open_tab, MEETING)
    tab.button("Approve").click()
    expect(tab.receipts).to_have_count(1)
    trace_first_turn(tab).click()
    added = tab.page.locator(".add-example .notice")
    expect(added).to_contain_text(MARKED)
    expect(tab.button("Edit the example")).to_be_focused()
    assert MARKED in examples.read_text()

    tab.page.keyboard.press("Enter")
    tab.field("Tool").select_option("none")
    tab.button("Add").click()
    expect(added).to_contain_text("an example of none")
    assert "save_schedules" not in examples.read_text()


def test_a_doubtful_draft_is_corrected_first(
    author: Account, open_tab: OpenTab, model: ScriptedModel, examples: Path
) -> None:
    model.saves("팀 미팅")
    tab = chat(author, open_tab, MEETING)
    tab.expects_failure(422)
    trace_first_turn(tab).click()
    expect(tab.dialog).to_contain_text("Nobody has confirmed this call")
    expect(tab.dialog).to_contain_text("No words were found for: items.title")
    expect(tab.field("Tool")).to_have_value("save_schedules")
    sentence = tab.field("Sentence")
    expect(sentence).to_be_focused()
    draft = sentence.input_value()

    sentence.fill(draft.replace("회의", "[items.colour 회의]"))
    tab.button("Add").click()
    expect(tab.dialog.locator(".field-error")).to_contain_text("items.colour")
    expect(sentence).to_have_attribute("aria-invalid", "true")
    expect(sentence).to_be_focused()
    assert not examples.exists()

    sentence.fill(draft)
    sentence.evaluate(SELECT, " 회의")
    tab.button("items.title").click()
    expect(sentence).to_have_value(MARKED)
    tab.button("Add").click()
    expect(tab.button("Edit the example")).to_be_focused()
    assert MARKED in examples.read_text()


def test_a_message_with_no_call_is_added_on_a_phone(
    author: Account, open_tab: OpenTab, examples: Path
) -> None:
    text = "<img src=x onerror=alert(1)> " + "W" * 80
    tab = chat(author, open_tab, text, **PHONE)
    trace_first_turn(tab).tap()
    expect(tab.field("Tool")).to_have_value("none")
    expect(tab.field("Sentence")).to_have_value(text)
    assert tab.page.evaluate(OVERFLOWING) == []
    tab.button("Add").tap()
    expect(tab.page.locator(".add-example .notice")).to_contain_text(text)
    expect(tab.page.locator(".inspector img")).to_have_count(0)
    assert tab.page.evaluate(OVERFLOWING) == []
    assert text in examples.read_text()


def test_a_complete_draft_that_is_refused_opens_the_form(
    author: Account, open_tab: OpenTab, model: ScriptedModel
) -> None:
    model.calls("list_schedules")
    tab = chat(author, open_tab, "Show my schedule" + ", please" * 40)
    tab.expects_failure(422)
    trace_first_turn(tab).click()
    expect(tab.dialog.locator(".field-error")).to_contain_text("over 300 characters")
    expect(tab.dialog.locator(".notice")).to_have_count(0)
