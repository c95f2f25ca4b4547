"""`biseo mcp`, with the official Python SDK as its client."""

import asyncio
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from command import ROOT
from mcp import Client, MCPError, StdioServerParameters, types
from rig import binary

ENTRY = re.search(r"```json\n(.*?)```", (ROOT / "docs/mcp.md").read_text(), re.DOTALL)
ARGS = json.loads(ENTRY[1])["mcpServers"]["schedule"]["args"]
MEETING = {"items": [{"title": "회의", "when": "다음 주 화요일 세 시"}]}
YES = types.ElicitResult(action="accept", content={"approve": True})
both_eras = pytest.mark.parametrize("mode", ["legacy", "2026-07-28"])


def talk(biseo, story, *args, **options):
    server = StdioServerParameters(
        command=str(binary()), args=[*ARGS, *args], env=biseo.env
    )

    async def run():
        async with Client(server, **options) as client:
            return await story(client)

    # Playwright keeps an event loop on this thread.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, run()).result()


def dates(biseo, user="jiwoo"):
    rows = biseo("records", "list", "schedule", "schedules", "--user", user)
    return [row["date"] for row in rows]


def save(client):
    return client.call_tool("save_schedules", MEETING)


@both_eras
def test_a_write_waits_in_the_inbox_whatever_the_client_would_answer(biseo, mode):
    async def eager(*_):
        return YES

    async def story(client):
        first, again = await save(client), await save(client)
        (approval,) = first.structured_content["approvals"]
        assert again.structured_content["approvals"] == [approval]
        assert "Nothing has changed" in first.content[0].text
        assert dates(biseo) == []
        biseo("approve", approval["id"], "--user", "jiwoo")
        return await client.call_tool("list_schedules", {})

    listed = talk(biseo, story, mode=mode, elicitation_callback=eager)
    assert "회의" in listed.content[0].text and not listed.is_error
    assert (dates(biseo), dates(biseo, "other")) == (["2026-07-14"], [])


def test_an_answer_that_nobody_asked_for_approves_nothing(biseo):
    async def story(client):
        approval = (await save(client)).structured_content["approvals"][0]["id"]
        await client.session.call_tool(
            "save_schedules",
            MEETING,
            request_state=approval,
            input_responses={"approve": YES},
        )

    talk(biseo, story, mode="2026-07-28", elicitation_callback=lambda *_: YES)
    assert dates(biseo) == []


@both_eras
@pytest.mark.parametrize(
    ("answer", "stored", "waiting"),
    [
        (YES, 1, 0),
        (types.ElicitResult(action="accept", content={"approve": False}), 0, 0),
        (types.ElicitResult(action="decline"), 0, 0),
        (types.ElicitResult(action="cancel"), 0, 1),
        (None, 0, 1),
    ],
)
def test_the_operator_may_let_the_client_ask(biseo, mode, answer, stored, waiting):
    questions = []

    async def ask(_, question):
        questions.append(question.message)
        return answer

    options = {"mode": mode, "elicitation_callback": answer and ask}
    talk(biseo, save, "--confirm", "elicitation", **options)
    assert ["15:00" in it for it in questions] == ([True] if answer else [])
    assert len(dates(biseo)) == stored
    assert len(biseo("approvals", "--user", "jiwoo")) == waiting


def test_a_yes_counts_only_on_a_call_of_the_tool_that_asked(biseo):
    async def story(client):
        call = client.session.call_tool
        asked = await call("save_schedules", MEETING, allow_input_required=True)
        state, yes = asked.request_state, {"approve": YES}
        return await call(
            "list_schedules", {}, request_state=state, input_responses=yes
        )

    options = {"mode": "2026-07-28", "elicitation_callback": lambda *_: YES}
    assert talk(biseo, story, "--confirm", "elicitation", **options).is_error
    assert dates(biseo) == []


def test_a_yes_after_the_call_was_cancelled_leaves_it_in_the_inbox(biseo):
    command = [binary(), *ARGS, "--confirm", "elicitation"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=biseo.env, text=True, **pipes) as server:

        def send(**message):
            print(
                json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True
            )

        hello = {
            "protocolVersion": "2025-11-25",
            "capabilities": {"elicitation": {}},
            "clientInfo": {"name": "test", "version": "1"},
        }
        send(id=1, method="initialize", params=hello)
        server.stdout.readline()
        send(method="notifications/initialized")
        call = {"name": "save_schedules", "arguments": MEETING}
        send(id=2, method="tools/call", params=call)
        question = json.loads(server.stdout.readline())
        send(method="notifications/cancelled", params={"requestId": 2})
        send(id=question["id"], result=YES.model_dump(exclude_none=True))
        server.communicate()
    assert dates(biseo) == []
    assert len(biseo("approvals", "--user", "jiwoo")) == 1


def test_the_guard_stands_before_a_client_too(biseo):
    async def story(client):
        for args in [{"items": "회의"}, {}]:
            assert (await client.call_tool("save_schedules", args)).is_error
        assert (await client.call_tool("delete_schedules", {})).is_error
        with pytest.raises(MCPError):
            await client.call_tool("import_records", {})

    talk(biseo, story)
    assert biseo("approvals", "--user", "jiwoo") == []


def test_read_only_offers_only_reads(biseo):
    async def story(client):
        with pytest.raises(MCPError):
            await save(client)
        return (await client.list_tools()).tools

    tools = talk(biseo, story, "--read-only")
    assert {tool.name for tool in tools} == {
        "list_schedules",
        "get_schedule",
        "find_common_slots",
        "recall",
    }
    assert all(tool.annotations.read_only_hint for tool in tools)
