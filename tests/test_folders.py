"""Agent folders: the starter, the manual's examples, approving elsewhere, and reloading."""

import json
import re
import shlex

import jsonschema
import pytest
import yaml
from command import ROOT
from playwright.sync_api import expect
from rig import Server

MANUAL = (ROOT / "docs/agents.md").read_text()


@pytest.fixture(autouse=True)
def manuals_files(biseo):
    for page in ["tutorial", "agents", "migrating"]:
        biseo.copy_files(f"docs/{page}.md")


def test_the_manuals_first_commands_store_an_order(biseo, model, tmp_path):
    model.calls("order_supplies", item="pens", quantity=10, needed_by="Friday")
    for line in re.search(r"```sh\n(.*?)```", MANUAL, re.DOTALL)[1].splitlines():
        last = biseo(*shlex.split(line)[1:])
    assert [(it["item"], it["needed_by"]) for it in last] == [("pens", "2026-07-10")]
    assert "exists already" in biseo("new", "supplies", status=1)["error"]

    schema = json.loads((tmp_path / "supplies/agent.schema.json").read_text())
    for file in [*tmp_path.glob("*/agent.yaml"), *ROOT.glob("examples/*/agent.yaml")]:
        jsonschema.validate(yaml.safe_load(file.read_text()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"tools": [{"pyhton": "tools.py"}]}, schema)


def test_an_approval_finds_its_folder_and_stays_open_while_that_is_broken(
    biseo, model, tmp_path
):
    approvals = []
    for user in ["a", "b", "c"]:
        model.calls("book", room="Oak", when="Friday")
        turn = biseo("run", "rooms", "Oak on Friday", "--user", user)
        approvals.append((turn["approvals"][0]["id"], "--user", user))
    tools = tmp_path / "rooms/tools.py"
    working = tools.read_text()
    tools.write_text(working + "\ndef broken(:\n")
    assert "tools.py" in biseo("approve", *approvals[0], cwd="/", status=1)["error"]
    assert biseo("reject", *approvals[2], cwd="/")["status"] == "done"

    tools.write_text(working)
    receipt = biseo("approve", *approvals[0], cwd="/")["receipts"][0]
    assert biseo("approve", *approvals[1], status=1)["reply"] == "Oak is taken."
    biseo("undo", receipt["id"], "--user", "a", cwd="/")
    assert biseo("records", "list", "rooms", "bookings") == []


def test_a_front_desk_hands_over_to_a_folder_and_a_shipped_agent(biseo, model):
    model.calls("transfer_to_rooms")
    model.calls("book", room="Oak", when="Friday")
    model.calls("transfer_to_schedule")
    model.saves()
    for message in ["Oak on Friday", "회의"]:
        assert biseo("run", "front", message, "--yes")["receipts"]
    assert len(biseo("records", "list", "rooms", "bookings")) == 1
    assert len(biseo("records", "list", "schedule", "schedules")) == 1


def test_an_adk_tool_is_an_action_until_it_is_marked(biseo, model, tmp_path):
    assert [it["effect"] for it in biseo("tools", "clock")] == ["read"]
    model.calls("get_offset", city="Seoul")
    assert biseo("run", "clock", "Seoul?")["calls"][0]["result"] == {"hours": 9}

    (tmp_path / "clock/agent.yaml").unlink()
    assert [it["effect"] for it in biseo("tools", "clock")] == ["action"]
    assert "count as actions" in biseo.stderr
    biseo("tools", "clock", "--model", "matcher")
    assert "no example requests" in biseo.stderr


def test_a_wrong_tool_name_is_answered_with_the_right_ones(biseo, tmp_path):
    file = tmp_path / "rooms/agent.yaml"
    file.write_text(file.read_text().replace("[book]", "[boook]"))
    error = biseo("tools", "rooms", status=1)["error"]
    assert error.startswith("rooms/agent.yaml:3: ") and "list_rooms, book" in error


def test_a_bound_name_inside_an_argument_is_not_left_to_the_model(biseo):
    entry = "{python: tools.py, read: [mine, find], bind: {owner: user}}"
    biseo.write("bank/agent.yaml", f"instruction: Hi\ntools: [{entry}]")
    tools = """
from typing import TypedDict
class Query(TypedDict):
    owner: str
def mine(owner: str): "Mine."
def find(queries: list[Query]): "Find."
"""
    biseo.write("bank/tools.py", tools)
    assert "find has owner inside" in biseo("tools", "bank", status=1)["error"]


def test_web_reloads_on_save_and_shows_a_mistake(biseo, model, tmp_path, open_tab):
    folder = tmp_path / "rooms"
    with Server(tmp_path, model, "web", agents=[str(folder)]) as server:
        page = open_tab(url=server.url).page
        page.goto(server.link)
        file, working = folder / "agent.yaml", (folder / "agent.yaml").read_text()
        file.write_text(working + "starters: [Which rooms are free?\n")
        expect(page.get_by_role("alert")).to_contain_text("agent.yaml:")

        tools = folder / "tools.py"
        tools.write_text(tools.read_text().replace("is taken", "is gone"))
        tools.write_text(tools.read_text().replace("if bookings.", "if not bookings."))
        file.write_text(working + "starters: [Book Oak]\n")
        expect(page.get_by_text("Reloaded what you saved.")).to_be_visible()
        model.calls("book", room="Oak", when="Friday")
        page.get_by_role("button", name="Book Oak").click()
        expect(page.get_by_role("alert")).to_have_count(0)
        expect(page.get_by_text("OK.").first).to_be_visible()
        assert "Oak is gone." in json.dumps(model.requests[-1])


def test_after_an_approval_a_sub_agent_still_has_its_own_model(biseo, model):
    del biseo.env["BISEO_MODEL"]
    front = "instruction: Route.\nmodel: openai-chat/front\nsub_agents: [back]"
    biseo.write("top/agent.yaml", front)
    back = "instruction: Send.\nmodel: openai-chat/back\n"
    biseo.write("top/back/agent.yaml", back + "tools: [{python: t.py, action: [send]}]")
    biseo.write("top/back/t.py", "def send(): 'Send.'")
    model.calls("transfer_to_back")
    model.calls("send")
    model.says("All right.")
    biseo("approve", biseo("run", "top", "Go")["approvals"][0]["id"])
    assert [it["model"] for it in model.requests] == ["front", "back", "back"]


def test_a_no_does_not_expire_the_other_approvals(biseo, model, tmp_path):
    with (tmp_path / "rooms/agent.yaml").open("a") as file:
        file.write(
            "limits: {approval_hours: 720}\nconfirmation: {calls_per_request: {book: 2}}"
        )
    waiting = []
    for room, when in [("Oak", "August 20"), ("Elm", "August 21")]:
        model.calls("book", room=room, when=when)
        turn = biseo("run", "rooms", room, "--session", "s")
        waiting.append(turn["approvals"][0]["id"])
    biseo.env["BISEO_NOW"] = "2026-07-20T09:00:00+09:00"
    biseo("reject", waiting[0])
    assert biseo("approve", waiting[1])["receipts"]


def test_memory_follows_the_confirmation_policy(biseo, model):
    policy = "confirmation: {skip: [remember]}"
    biseo.write("aide/agent.yaml", f"instruction: Help.\nmemory: true\n{policy}")
    model.calls("remember", fact="The dog is Bori")
    assert biseo("run", "aide", "Remember my dog")["receipts"]


def test_an_approved_import_asks_no_model_for_a_structured_answer(biseo, model):
    with (biseo.folder / "rooms/agent.yaml").open("a") as file:
        file.write("output_schema: {type: object}\n")
    biseo.write("rows.json", '[{"room": "Oak", "day": "2026-07-10", "booker": "me"}]')
    waiting = biseo("records", "import", "rooms", "bookings", "rows.json")["approvals"]
    assert biseo("approve", waiting[0]["id"])["status"] == "done"
    assert model.requests == []
