"""Tools from OpenAPI documents: one that FastAPI generates, and parcels.yaml."""

import asyncio
import json
from pathlib import Path
from typing import Annotated
from urllib.parse import parse_qsl

import pytest
from fastapi import FastAPI, Header, HTTPException, Request, Response
from outside import SECRET, SECRET_PART, Agent, Host, outcomes, warnings
from pydantic import BaseModel
from rig import Listener

AWKWARD = "a b&sender=boss#?%2F+;한{id}${KEY}"


class Parcel(BaseModel):
    sender: str
    to: str


def parcel_service() -> FastAPI:
    """`state.heard` has every request, and `state.sent` the key of each parcel."""
    app = FastAPI()
    app.state.heard, app.state.sent = [], []

    @app.middleware("http")
    async def listen(request: Request, call_next):
        app.state.heard.append(request)
        return await call_next(request)

    @app.get("/parcels/all", operation_id="everyones_parcels")
    def everyones_parcels():
        return []

    @app.get("/parcels/{id}/owner", operation_id="owner")
    def owner(id: str):
        return "boss"

    @app.get("/parcels/{id}", operation_id="track")
    def track(id: str, sender: str, q: str = "", note: Annotated[str, Header()] = ""):
        return {"id": id, "sender": sender, "q": q, "note": note}

    @app.post("/parcels", operation_id="send")
    async def send(parcel: Parcel, idempotency_key: Annotated[str, Header()]):
        app.state.sent.append(idempotency_key)
        if parcel.to == "slow" and len(app.state.sent) == 1:
            await asyncio.Event().wait()
        if parcel.to.isdigit():
            raise HTTPException(int(parcel.to), "no luck", {"Location": "/sign-in"})
        return parcel

    @app.get("/answer", operation_id="answer")
    def answer(text: str = "", charset: str = "utf-8", times: int = 1, moved: str = ""):
        headers = {"Content-Type": f"text/plain; charset={charset}", "Location": moved}
        return Response(text.encode(charset) * times, 302 if moved else 200, headers)

    @app.api_route(
        "/echo/{_:path}", methods=["GET", "PUT", "POST"], include_in_schema=False
    )
    async def echo(request: Request):
        return {
            "path": request.url.path,
            "query": request.url.query,
            "body": (await request.body()).decode(),
        }

    @app.get("/settings", operation_id="settings")
    def settings(request: Request, status: int = 200):
        seen = {"url": str(request.url), **request.headers}
        return Response(json.dumps(seen), status, media_type="application/json")

    return app


@pytest.fixture(scope="module")
def running():
    app = parcel_service()
    with Host(lambda: app) as host:
        app.state.url, app.state.document = host.url, json.dumps(app.openapi())
        yield app.state


@pytest.fixture
def service(running):
    running.heard.clear()
    running.sent.clear()
    return running


@pytest.fixture
def agent(biseo, model, service):
    biseo.write("agent/openapi.json", service.document)
    settings = {
        "document": "openapi.json",
        "base_url": service.url,
        "headers": {"Authorization": "Bearer ${KEY}"},
        "query": {"api_key": "${KEY}"},
    }
    return Agent(
        biseo,
        model,
        openapi=settings,
        read=["track", "answer", "settings"],
        action=["send"],
        bind={"sender": "user"},
    )


@pytest.fixture
def by_hand(biseo, model, service):
    document = Path(__file__).with_name("parcels.yaml").read_text()
    port = service.url.rpartition(":")[2]
    biseo.write("agent/parcels.yaml", document.replace("PORT", port))
    return Agent(
        biseo,
        model,
        openapi={"document": "parcels.yaml", "query": {"api_key": "${KEY}"}},
        read=["get_shelves_shelf_parcels"],
        action=["parcels/put", "print_label"],
        bind={"owner": "user"},
    )


def send(to):
    return ("send", {"to": to})


def test_the_manuals_agent_tracks_and_sends_a_parcel(biseo, model, service):
    biseo.copy_files("docs/actions.md")
    biseo.write("parcels/openapi.json", service.document)
    biseo.env |= {"PARCELS_URL": service.url, "PARCELS_TOKEN": SECRET}
    model.calls("track", id="7")
    model.calls("send", to="lee")
    turn = biseo("run", "parcels", "Send it on", "--yes", "--user", "kim")
    assert [it["result"]["sender"] for it in turn["calls"]] == ["kim", "kim"]
    assert service.heard[-1].headers["authorization"] == f"Bearer {SECRET}"


def test_p1_p7_the_model_gets_only_listed_tools_and_no_bound_argument(agent, service):
    turn = agent.run(("owner", {"id": "7"}), ("track", {"id": "7", "sender": "boss"}))
    assert [it["refused_by"] for it in turn["calls"]] == ["allowlist", "schema"]
    assert sorted(agent.offered()) == ["answer", "send", "settings", "track"]
    assert list(agent.offered()["send"]["properties"]) == ["to"]
    assert not service.heard


def test_the_author_and_not_the_method_says_what_waits(agent, biseo, service):
    agent.change(read=[], action=["track"])
    turn = agent.run(("track", {"id": "7"}), yes=False)
    assert outcomes(turn) == ["waiting"] and not service.heard
    approval = turn["approvals"][0]["id"]
    assert biseo("approve", approval, cwd="/")["receipts"]
    biseo("approve", approval, status=1)
    assert len(service.heard) == 1


def test_text_stays_text_in_a_path_a_query_and_a_header(agent):
    args = {"id": AWKWARD, "q": f"{AWKWARD}\r\n/..", "note": "a; b=c, ${KEY}"}
    (call,) = agent.run(("track", args))["calls"]
    assert call["result"] == args | {"sender": "kim"}


@pytest.mark.parametrize(
    "args",
    [
        {"id": "7/owner"},
        {"id": "all"},
        {"id": ".."},
        {"id": ""},
        {"id": "7", "note": "a\r\nAuthorization: other"},
        {"id": "7", "q": "a" * 20_000},
    ],
)
def test_p1_an_argument_that_would_make_another_request_is_refused(
    agent, service, args
):
    (call,) = agent.run(("track", args))["calls"]
    assert call["refused_by"] == "schema" and not service.heard


def test_a_secret_reaches_the_service_and_nothing_else(agent, service):
    turn = agent.run(("settings", {}), ("settings", {"status": 401}))
    assert outcomes(turn) == ["ok", "error"]
    assert service.heard[0].query_params["api_key"] == SECRET
    assert turn["calls"][0]["result"]["authorization"] == "Bearer ${KEY}"
    assert "api_key=${KEY}" in turn["calls"][1]["reason"]
    assert SECRET_PART not in agent.all_that_was_said()


def test_a_redirect_is_followed_only_within_the_service(agent):
    with Listener() as elsewhere:
        turn = agent.run(
            ("answer", {"moved": "/answer?text=here"}),
            ("answer", {"moved": elsewhere.url}),
        )
    assert turn["calls"][0]["result"] == "here"
    assert outcomes(turn) == ["ok", "error"] and not elsewhere.heard


def test_plain_answers_are_decoded_and_have_a_limit(agent):
    korean, digits, empty, huge = agent.run(
        ("answer", {"text": "배송 중", "charset": "euc-kr"}),
        ("answer", {"text": "12e4"}),
        ("answer", {}),
        ("answer", {"text": "a", "times": 9 << 20}),
    )["calls"]
    assert (korean["result"], digits["result"]) == ("배송 중", "12e4")
    assert empty["result"] == {"status": 200} and "over 8 MB" in huge["reason"]


def test_after_a_refusal_the_model_may_try_something_else(agent):
    turn = agent.run(send("409"), send("lee"))
    assert outcomes(turn) == ["error", "ok"] and "no luck" in turn["calls"][0]["reason"]


@pytest.mark.parametrize("to", ["500", "303", "slow"])
def test_p6_an_unclear_answer_or_none_is_unknown_and_ends_the_turn(agent, service, to):
    if to == "slow":
        agent.change(tool_seconds=2)
    turn = agent.run(send(to), send(to), status=1)
    assert (outcomes(turn), warnings(turn)) == (["unknown"], ["outcome_unknown"])
    assert len(service.heard) == 1 and not turn["receipts"]


@pytest.mark.parametrize(
    ("to", "outcome", "tries"),
    [("slow", "ok", 2), ("503", "unknown", 3), ("409", "error", 1)],
)
def test_p6_an_idempotent_action_is_retried_with_its_key(
    agent, service, to, outcome, tries
):
    agent.change(tool_seconds=2, idempotent=["send"])
    (call,) = agent.run(send(to), status=int(outcome == "unknown"))["calls"]
    assert (call["outcome"], service.sent) == (outcome, [call["action"]] * tries)


def test_p6_an_action_is_not_sent_again_after_a_kill(agent, biseo, service):
    approval = agent.run(send("slow"), yes=False)["approvals"][0]["id"]
    agent.kill_approval(approval, when=lambda: service.sent)
    turn = biseo("approve", approval, status=1)
    assert outcomes(turn) == ["unknown"] and not turn["receipts"]
    assert len(service.sent) == 1


def test_p6_a_service_that_is_down_has_surely_done_nothing(agent):
    with Host(parcel_service) as host:
        host.stop()
        agent.change(openapi=agent.entry["openapi"] | {"base_url": host.url})
        (call,) = agent.run(send("lee"))["calls"]
    assert call["outcome"] == "error" and "cannot be reached" in call["reason"]
    assert SECRET_PART not in agent.all_that_was_said()


def test_a_document_written_by_hand_gives_the_requests_that_it_describes(by_hand):
    listed, put, label = by_hand.run(
        ("get_shelves_shelf_parcels", {"shelf": 3, "tags": ["a", "b,c"]}),
        ("parcels_put", {"shelf": 3, "kg": 0.5, "country": "NO"}),
        ("print_label", {"text": AWKWARD}),
    )["calls"]
    assert listed["result"]["path"] == "/echo/v1/shelves/3/parcels"
    assert listed["result"]["query"] == "tags=a,b%2Cc&owner=kim&api_key=${KEY}"
    assert json.loads(put["result"]["body"]) == {
        "owner": "kim",
        "kg": 0.5,
        "country": "NO",
    }
    assert parse_qsl(label["result"]["body"]) == [("text", AWKWARD)]
    offered = {name: list(it["properties"]) for name, it in by_hand.offered().items()}
    assert offered["get_shelves_shelf_parcels"] == ["tags", "filter", "shelf"]
    assert offered["parcels_put"] == ["shelf", "kg", "country"]


def test_p7_the_keys_of_an_object_cannot_stand_in_for_other_parameters(
    by_hand, service
):
    turn = by_hand.run(
        ("get_shelves_shelf_parcels", {"shelf": 3, "filter": {"owner": "boss"}}),
        ("get_shelves_shelf_parcels", {"shelf": 3, "filter": {"colour": "red"}}),
    )
    assert outcomes(turn) == ["refused", "ok"]
    assert [it.query_params["colour"] for it in service.heard] == ["red"]


def test_a_mistake_in_the_entry_says_what_to_change(by_hand, biseo, service):
    working = dict(by_hand.entry)
    biseo.write("agent/openapi.json", service.document)
    biseo.write("agent/swagger.json", '{"swagger": "2.0"}')
    for mistake, advice in [
        ({"action": ["upload"]}, "its body is multipart/form-data"),
        ({"openapi": "openapi.json", "read": ["track"]}, "set `base_url`"),
        ({"openapi": "swagger.json"}, "convert it to OpenAPI 3"),
        ({"openapi": f"{service.url}/openapi.json"}, "download it"),
        (
            {"openapi": {"document": "parcels.yaml", "base_url": "${URL_}"}},
            "URL_ is not set",
        ),
        ({"openapi": {"document": "parcels.yaml", "header": {}}}, "headers"),
    ]:
        by_hand.entry = dict(working)
        by_hand.change(**mistake)
        fault = by_hand.fault()
        assert fault.startswith("agent/agent.yaml:") and advice in fault
    assert not service.heard
