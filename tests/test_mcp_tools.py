"""Tools from MCP servers that are written with the official Python SDK."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

import mcp_bank
import pytest
from mcp_bank import NEWEST, payments
from outside import SECRET_PART, Agent, Host, outcomes, until, warnings

OLDEST_HTTP = "2025-03-26"


@pytest.fixture
def bank(biseo, model):
    """Makes an agent whose tools are the bank's. Over HTTP, its `host` is the server."""
    hosts = ExitStack()

    def bank(transport="http", version=NEWEST, wrap=lambda app: app):
        agent = Agent(
            biseo,
            model,
            read=["balance", "settings", "cards.photo"],
            action=["pay"],
            bind={"account": "user"},
        )
        if transport == "stdio":
            program = {"command": sys.executable, "args": [mcp_bank.__file__, version]}
            agent.change(mcp=program | {"env": {"BANK_KEY": "${KEY}"}})
            return agent
        host = Host(
            lambda: wrap(mcp_bank.bank(version, agent.folder).streamable_http_app())
        )
        agent.host = hosts.enter_context(host)
        headers = {"Authorization": "Bearer ${KEY}"}
        agent.change(mcp={"url": f"{host.url}/mcp", "headers": headers})
        return agent

    with hosts:
        yield bank


def pay(to):
    return ("pay", {"to": to})


def test_a_program_gets_to_end_by_itself(bank):
    agent = bank("stdio")
    agent.biseo("tools", str(agent.folder))
    assert (agent.folder / "closed").exists()


def test_the_manuals_shop_takes_an_order(biseo, model):
    biseo.copy_files("docs/actions.md")
    biseo.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{biseo.env['PATH']}"
    model.calls("in_stock", item="pens")
    model.calls("order", item="pens")
    turn = biseo("run", "shop", "Order pens", "--yes", "--user", "kim")
    assert [it["result"] for it in turn["calls"]] == [12, "Ordered pens for kim."]


@pytest.mark.parametrize(
    ("transport", "version"),
    [
        ("stdio", "2024-11-05"),
        ("stdio", NEWEST),
        ("http", OLDEST_HTTP),
        ("http", "2025-06-18"),
        ("http", "2025-11-25"),
        ("http", NEWEST),
    ],
)
def test_each_version_reads_and_acts_and_no_secret_comes_back(bank, transport, version):
    agent = bank(transport, version)
    turn = agent.run(
        ("balance", {}), ("settings", {}), ("settings", {"fail": True}), pay("lee")
    )
    assert outcomes(turn) == ["ok", "ok", "error", "ok"]
    balance, settings, failure, payment = turn["calls"]
    assert balance["result"] == {"account": "kim", "version": version}
    assert payments(agent.folder) == [
        {"account": "kim", "to": "lee", "key": payment["action"]}
    ]
    assert payment["result"] == "Paid lee." and len(turn["receipts"]) == 1

    if transport == "stdio":
        assert settings["result"]["BANK_KEY"] == "${KEY}"
        assert not {"KEY", "OPENAI_API_KEY"} & settings["result"].keys()
    else:
        assert settings["result"]["authorization"] == "Bearer ${KEY}"
    assert "${KEY}" in failure["reason"]
    assert SECRET_PART not in agent.all_that_was_said()


def test_p1_p7_the_model_gets_only_listed_tools_and_no_bound_argument(bank):
    agent = bank()
    turn = agent.run(("close_account", {}), ("balance", {"account": "boss"}))
    assert [it["refused_by"] for it in turn["calls"]] == ["allowlist", "schema"]
    assert sorted(agent.offered()) == ["balance", "cards_photo", "pay", "settings"]
    assert list(agent.offered()["pay"]["properties"]) == ["to"]


def test_an_action_waits_and_a_read_does_not_whatever_the_server_hints(bank, biseo):
    agent = bank()
    turn = agent.run(("balance", {}), pay("lee"), yes=False)
    assert outcomes(turn) == ["ok", "waiting"] and not payments(agent.folder)
    approval = turn["approvals"][0]["id"]
    assert biseo("approve", approval, cwd="/")["receipts"]
    biseo("approve", approval, status=1)
    assert len(payments(agent.folder)) == 1


def test_p10_an_image_is_left_out_with_a_warning(bank):
    turn = bank().run(("cards_photo", {}))
    assert turn["calls"][0]["result"] == "The front:\n[not text, so left out]"
    assert warnings(turn) == ["result_trimmed"]


@pytest.mark.parametrize(
    ("transport", "version", "to"),
    [
        ("http", NEWEST, "slow"),
        ("http", OLDEST_HTTP, "slow"),
        ("http", NEWEST, "broken"),
        ("stdio", NEWEST, "fatal"),
    ],
)
def test_p6_a_payment_with_no_result_is_unknown_and_the_next_call_works(
    bank, transport, version, to
):
    agent = bank(transport, version)
    if to == "slow":
        agent.change(tool_seconds=2)
    with agent.served() as call:
        assert call("pay", to=to)["outcome"] == "unknown"
        assert call("balance")["outcome"] == "ok"
    assert len(payments(agent.folder)) == 1


@pytest.mark.parametrize(
    ("to", "outcome"),
    [("clearing", "ok"), ("stuck", "unknown"), ("bounced", "unknown")],
)
def test_p6_a_payment_that_takes_rounds_is_never_reported_as_not_made(
    bank, to, outcome
):
    agent = bank()
    with agent.served() as call:
        assert call("pay", to=to)["outcome"] == outcome
    assert len(payments(agent.folder)) == 1


def test_p6_a_tools_own_protocol_error_is_not_taken_for_a_lost_session(bank):
    agent = bank("http", OLDEST_HTTP)
    (call,) = agent.run(pay("invalid"))["calls"]
    assert (call["outcome"], call["reason"]) == ("error", "no such payee")
    assert len(payments(agent.folder)) == 1


def test_p6_an_idempotent_payment_goes_to_a_new_process_with_the_same_key(bank):
    agent = bank("stdio")
    agent.change(idempotent=["pay"])
    turn = agent.run(pay("fatal"))
    assert outcomes(turn) == ["ok"] and len(turn["receipts"]) == 1
    keys = [it["key"] for it in payments(agent.folder)]
    assert keys == [turn["calls"][0]["action"]] * 2


@pytest.mark.parametrize(
    ("idempotent", "outcome", "tries"), [([], "unknown", 1), (["pay"], "ok", 2)]
)
def test_p6_after_a_kill_only_an_idempotent_payment_is_sent_again(
    bank, biseo, idempotent, outcome, tries
):
    agent = bank()
    agent.change(idempotent=idempotent)
    approval = agent.run(pay("slow"), yes=False)["approvals"][0]["id"]
    agent.kill_approval(approval, when=lambda: payments(agent.folder))
    (call,) = biseo("approve", approval, status=int(outcome != "ok"))["calls"]
    assert call["outcome"] == outcome
    assert [it["key"] for it in payments(agent.folder)] == [call["action"]] * tries


@pytest.mark.parametrize(
    "kind", [[NEWEST], [OLDEST_HTTP], [OLDEST_HTTP, mcp_bank.with_old_session_errors]]
)
def test_a_server_may_restart_or_be_down_between_calls(bank, kind):
    agent = bank("http", *kind)
    with agent.served() as call:
        agent.host.stop()
        agent.host.start()
        assert call("pay", to="lee")["outcome"] == "ok"
        agent.host.stop()
        missed = call("pay", to="park")
        assert missed["outcome"] == "error" and "cannot be reached" in missed["reason"]
        agent.host.start()
        assert call("balance")["outcome"] == "ok"
    assert [it["to"] for it in payments(agent.folder)] == ["lee"]


def test_the_log_has_what_a_server_writes_but_not_its_secret(bank):
    agent = bank("stdio")
    with agent.served() as call:
        call("settings", fail=True)
        until(lambda: "the bank has ${KEY}" in agent.log.read_text())
    assert SECRET_PART not in agent.log.read_text()


def test_an_approval_stays_open_while_its_server_is_down(bank, biseo):
    agent = bank()
    approval = agent.run(pay("lee"), yes=False)["approvals"][0]["id"]
    agent.host.stop()
    assert "refused" in biseo("approve", approval, status=1)["error"]
    agent.host.start()
    assert biseo("approve", approval)["receipts"]


def test_a_mistake_in_the_entry_says_what_to_change(bank):
    agent = bank()
    working = dict(agent.entry)
    dying = "import sys; sys.exit('bad key ' + sys.argv[1])"
    dying = {"command": sys.executable, "args": ["-c", dying, "${KEY}"]}
    for mistake, advice in [
        ({"read": ["balanse"]}, "there are: balance, pay"),
        ({"action": [], "write": ["pay"]}, "list it under `action:`"),
        ({"bind": {"acount": "user"}}, "has an argument acount"),
        ({"mcp": "${UNSET_URL}"}, "UNSET_URL is not set"),
        ({"mcp": "no-such-program --stdio"}, "check that no-such-program is installed"),
        ({"mcp": f"{agent.host.url}/wrong?key=${{KEY}}"}, "404"),
        ({"mcp": dying}, "it wrote:\n  bad key ${KEY}"),
    ]:
        agent.entry = dict(working)
        agent.change(**mistake)
        fault = agent.fault()
        assert fault.startswith("agent/agent.yaml:") and advice in fault
        assert SECRET_PART not in fault
