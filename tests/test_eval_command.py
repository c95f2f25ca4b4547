"""`biseo eval` and `biseo case` on a folder, with files that ADK's own classes wrote."""

import json
from xml.etree import ElementTree

from google.adk.evaluation.eval_case import (
    EvalCase,
    IntermediateData,
    Invocation,
    SessionInput,
)
from google.adk.evaluation.eval_set import EvalSet
from google.genai import types

CASE = """
now: 2026-07-08T09:00+09:00
say: Order 10 pens
expect: {added: {orders: [{item: pens, quantity: 10}]}}
"""


def test_a_recording_is_replayed_with_no_key_until_the_prompt_changes(biseo, model):
    biseo("new", "shop")
    biseo.write("pens.yaml", CASE)
    model.calls("order_supplies", item="pens", quantity=10)
    run = ["eval", "shop", "pens.yaml"]
    files = ["--report", "out/base.json", "--report", "out/junit.xml"]
    biseo(*run, "--repeat", "1", "--record", "tape.json", *files)
    suite = ElementTree.parse(biseo.folder / "out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("1", "0")

    biseo.env = {k: v for k, v in biseo.env.items() if not k.startswith("OPENAI")}
    replay = [*run, "--replay", "tape.json", "--baseline", "out/base.json"]
    assert biseo(*replay)["baseline"]["regressions"] == []
    agent = biseo.folder / "shop/agent.yaml"
    agent.write_text(agent.read_text().replace("You take", "You accept"))
    report = biseo(*replay, status=1)
    assert report["baseline"]["regressions"] == ["pens: it passed, and now fails"]
    assert "in the instruction" in json.dumps(report)


def test_a_session_becomes_a_case_and_no_trial_touches_the_store(biseo, model):
    biseo("new", "shop")
    model.calls("order_supplies", item="pens", quantity=10)
    biseo("run", "shop", "Order 10 pens", "--yes")
    biseo("case", "shop", "pens.yaml")
    model.calls("order_supplies", item="pens", quantity=10)
    biseo("eval", "shop", "pens.yaml", "--repeat", "1")
    model.calls("order_supplies", item="pens", quantity=11)
    report = biseo("eval", "shop", "pens.yaml", "--repeat", "1", status=1)
    assert report["models"][0]["summary"]["counts"]["wrong_writes_committed"] == 1
    assert [it["quantity"] for it in biseo("records", "list", "shop", "orders")] == [10]


def test_an_adk_evaluation_set_is_graded_in_either_spelling(biseo, model):
    biseo("new", "shop")
    call = types.FunctionCall(name="list_orders", args={"item": "pens"})
    turn = Invocation(
        user_content=types.Content(role="user", parts=[types.Part(text="Any pens?")]),
        intermediate_data=IntermediateData(tool_uses=[call]),
    )
    case = EvalCase(
        eval_id="pens",
        conversation=[turn],
        session_input=SessionInput(app_name="shop", user_id="u", state={"floor": 3}),
    )
    cases = EvalSet(eval_set_id="shop", eval_cases=[case])
    for by_alias, item, status in [
        (False, "pens", 0),
        (True, "pens", 0),
        (True, "ink", 1),
    ]:
        biseo.write("shop.evalset.json", cases.model_dump_json(by_alias=by_alias))
        model.calls("list_orders", item=item)
        model.says("There are none.")
        biseo("eval", "shop", "shop.evalset.json", "--repeat", "1", status=status)


def test_an_adk_case_that_writes_is_replayed_on_another_day(biseo, model):
    biseo("new", "shop")
    call = {"name": "order_supplies", "args": {"item": "pens", "quantity": 2}}
    message = {"user_content": {"parts": [{"text": "Two pens"}]}}
    cases = [
        {
            "eval_id": "pens",
            "conversation": [message | {"intermediate_data": {"tool_uses": [call]}}],
        },
        {"eval_id": "chatter", "conversation": [message]},
    ]
    biseo.write("shop.evalset.json", json.dumps({"eval_cases": cases}))
    del biseo.env["BISEO_NOW"]
    model.calls(call["name"], **call["args"])
    run = ["eval", "shop", "shop.evalset.json", "--repeat", "1"]
    biseo(*run, "--record", "tape.json")
    assert "chatter" in biseo.stderr
    assert "2026-01-05" in (biseo.folder / "tape.json").read_text()

    # A model that cannot be asked leaves the recording as it was.
    biseo.env["OPENAI_BASE_URL"] = "not a URL"
    biseo(*run, "--record", "tape.json", status=1)
    biseo(*run, "--replay", "tape.json")
