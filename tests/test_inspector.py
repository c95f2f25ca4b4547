"""The trace, the state and the tools, beside the chat."""

import json
from collections.abc import Iterator

import pytest
from command import Command
from playwright.sync_api import expect
from rig import Account, ScriptedModel, Server
from tab import MEETING, OpenTab, Tab

WATCHED = """
name: desk
instruction: Help the user.
decisions:
  upset: {type: noul, instructions: "Is the user angry?", watch: support}
"""


@pytest.fixture
def author(biseo: Command, model: ScriptedModel) -> Iterator[Account]:
    """The admin of a server of their own. Name it before `open_tab`, so that it outlives the tabs."""
    biseo.write("desk/agent.yaml", WATCHED)
    agents = ["schedule", str(biseo.folder / "desk")]
    with Server(biseo.folder, model, agents=agents, BISEO_ENGINE="chat") as server:
        yield server.add_account(admin=True)


def test_the_trace_shows_every_step_of_a_turn(tab: Tab, model: ScriptedModel) -> None:
    model.saves()
    tab.go()
    tab.button("Trace").click()
    tab.send(MEETING)
    steps = tab.page.locator(".step")
    expect(steps.locator(".step-head > strong")).to_have_text(
        ["Request", "Model", "Tool", "Reply"]
    )
    expect(steps.nth(1)).to_contain_text("1,234 tokens in, 56 out")
    call = tab.page.locator(".call-step")
    expect(call).to_contain_text("save_schedules")
    expect(call.locator(".json").first).to_contain_text('"title": "회의"')
    expect(call.locator(".date-reading q")).to_have_text("다음 주 화요일 세 시")
    expect(call.locator(".date-reading strong")).to_have_text("2026-07-14 (Tue) 15:00")
    expect(call.locator(".checks li")).to_contain_text(
        ["Allowlist: passed", "Schema: passed", "Approval: waiting"]
    )
    expect(tab.page.get_by_role("list", name="Timing").locator("li")).to_have_count(3)

    tab.button("Approve").click()
    expect(call).to_contain_text("Stored change")
    tab.button("Raw JSON", call).click()
    raw = json.loads(call.locator(".json").inner_text())
    assert raw["receipt"]["changes"][0]["after"]["date"] == "2026-07-14"

    tab.page.locator(".turn-foot button").first.click()
    expect(call).to_contain_text("Proposed change")


def test_the_trace_names_the_guard_that_refused(tab: Tab, model: ScriptedModel) -> None:
    model.calls("drop_database")
    tab.go()
    tab.send("다 없애 줘")
    tab.page.locator(".turn-foot button").click()
    expect(tab.page.locator(".call-step .checks li").last).to_have_text(
        "Allowlist: refused"
    )

    tab.page.get_by_role("tab", name="Tools").click()
    tools = tab.page.locator(".tool")
    expect(tools.filter(has_text="save_schedules")).to_contain_text("Changes records")
    expect(tools.filter(has_text="list_schedules")).to_contain_text("Reads")


def test_state_goes_up_and_comes_down_with_every_digit(
    tab: Tab, account: Account
) -> None:
    state = {
        "city": "서울",
        "id": 2**63 + 1,
        "nested": {"empty": [], "text": 'a "{b}": [1,'},
    }
    tab.go()
    tab.button("Trace").click()
    tab.page.get_by_role("tab", name="State").click()
    panel = tab.page.get_by_role("tabpanel")
    expect(panel).to_contain_text("The state is empty")

    tab.upload("Upload", "state.json", "[1, 2")
    expect(tab.alert).to_contain_text("one JSON object")
    tab.upload("Upload", "state.json", json.dumps(state))
    tab.button("Replace state").click()
    expect(tab.dialog).to_have_count(0)
    expect(panel.locator(".json")).to_contain_text(str(2**63 + 1))

    expected = json.dumps(state, indent=2, ensure_ascii=False) + "\n"
    assert tab.download(tab.button("Download")) == expected
    session = tab.page.url.rsplit("/", 1)[1]
    assert account.api("GET", f"/v1/agents/schedule/sessions/{session}/state") == state

    tab.page.get_by_role("tab", name="Trace").click()
    expect(panel.locator(".facts > div", has_text="State changes")).to_contain_text(
        str(2**63 + 1)
    )


def test_an_assessment_arrives_with_its_probabilities(
    author: Account, open_tab: OpenTab, model: ScriptedModel
) -> None:
    model.says("I am sorry.")
    model.calls("rate_options", q1={"o1": 5, "o2": 95})
    tab = open_tab(author, author.server.url)
    tab.go("chat/desk")
    tab.button("Trace").click()
    tab.send("This is a disgrace!")
    expect(tab.replies).to_have_text(["I am sorry."])
    expect(tab.page.locator(".answer")).to_contain_text("'upset' has flagged this")
    step = tab.page.locator(".assessment-step")
    expect(step.locator(".step-head")).to_contain_text("upset Flagged")
    expect(step.locator("dl > div")).to_have_text(["no5.0%", "yes95.0%"])
    expect(step).to_contain_text("openai-chat/mock · not calibrated")
    expect(tab.page.get_by_role("list", name="Timing")).to_contain_text("upset")

    tab.send("Well?")
    expect(step.locator(".badge")).to_have_text("Failed")
    expect(step.locator(".notice")).to_contain_text("did not rate the options")
    expect(step.locator("dl")).to_have_count(0)


def test_a_case_is_corrected_before_it_is_copied_or_downloaded(
    account: Account, open_tab: OpenTab
) -> None:
    account.send("s", "Hello")
    tab = open_tab(account, permissions=["clipboard-read", "clipboard-write"])
    tab.go("chat/schedule/s")
    tab.button("Trace").click()
    tab.button("Save as a case").click()
    corrected = tab.field("YAML").input_value().replace("Hello", "안녕")
    assert "안녕" in corrected
    tab.field("YAML").fill(corrected)
    tab.button("Copy").click()
    expect(tab.button("Copied")).to_be_visible()
    assert tab.page.evaluate("navigator.clipboard.readText()") == corrected
    assert tab.download(tab.button("Download")) == corrected


def test_a_refused_example_loses_its_error_when_it_is_edited(
    author: Account, open_tab: OpenTab
) -> None:
    author.send("s", "Hello")
    tab = open_tab(author, author.server.url)
    tab.expects_failure(422)
    tab.go("chat/schedule/s")
    tab.button("Trace").click()
    tab.button("Add as an example").click()
    tab.field("Tool").select_option("save_schedules")
    for edit in [
        lambda: tab.field("Sentence").fill("Hello"),
        lambda: tab.button("items.title").click(),
        lambda: tab.field("Tool").select_option("none"),
    ]:
        tab.field("Sentence").fill("[colour Hello]")
        tab.button("Add").click()
        expect(tab.alert).to_contain_text("colour")
        edit()
        expect(tab.alert).to_have_count(0)
