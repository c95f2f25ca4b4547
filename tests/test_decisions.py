"""Decisions on the tiny stand-in checkpoint, beside what Laya's own package answered on it."""

import json
import subprocess
import sys
from email.message import EmailMessage

import pytest
from command import ROOT
from laya.mcp.remote import RemoteError, RemoteRouter
from rig import TIMEOUT_S, Server, binary

REQUESTS = (ROOT / "tests/laya/requests.jsonl").read_text()
EXPECTED = [
    json.loads(it) for it in (ROOT / "tests/laya/tiny.jsonl").read_text().splitlines()
]
URGENT = {"urgent": {"type": "noul", "instructions": "Is it urgent?"}}
LONG = "All is well today. " * 300


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    subprocess.run(
        [sys.executable, ROOT / "scripts/laya_stand_in.py", "tiny", folder], check=True
    )
    return str(folder)


@pytest.fixture(scope="module")
def laya_user(tmp_path_factory, model_server, checkpoint):
    folder = tmp_path_factory.mktemp("laya")
    with Server(folder, model_server, BISEO_CHECKPOINT=checkpoint) as server:
        yield server.add_account()


def decide(biseo, lines, *options, status=0):
    done = subprocess.run(
        [binary(), "decide", "-", *options],
        input=lines.encode(),
        env=biseo.env,
        capture_output=True,
        timeout=TIMEOUT_S,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def assert_has(ours, theirs):
    """All that the reference says, with its numbers to 0.0002."""
    if isinstance(theirs, dict):
        for key in theirs:
            assert_has(ours[key], theirs[key])
    else:
        assert ours == pytest.approx(theirs, abs=2e-4)


def test_tokens_usage_and_probabilities_are_those_of_the_reference(biseo, checkpoint):
    options = ["--checkpoint", checkpoint, "--overflow", "truncate", "--sequences"]
    for ours, theirs in zip(decide(biseo, REQUESTS, *options), EXPECTED, strict=True):
        assert (ours["id"], "error" in ours) == (theirs["id"], "error" in theirs)
        assert ours.get("usage") == theirs.get("usage")
        assert_has(ours.get("answers"), theirs.get("answers"))


def test_quantised_answers_stay_near(biseo, checkpoint):
    options = ["--checkpoint", checkpoint, "--overflow", "truncate", "--quantised"]
    moved = [
        abs(answer["answer_confidence"] - theirs["answers"][name]["answer_confidence"])
        for ours, theirs in zip(decide(biseo, REQUESTS, *options), EXPECTED)
        for name, answer in ours.get("answers", {}).items()
    ]
    assert 0 < max(moved) < 0.1


@pytest.mark.parametrize("state", [LONG, "오늘도 별일 없이 지나갔습니다. " * 80])
def test_no_state_is_cut_in_silence(biseo, checkpoint, state):
    lines = (
        json.dumps({"state": state, "questions": URGENT, **it})
        for it in [{}, {"overflow": "truncate"}, {"overflow": "refuse"}]
    )
    whole, cut, refused = decide(biseo, "\n".join(lines), "--checkpoint", checkpoint)
    window = whole["answers"]["urgent"]["window"]
    assert not whole["usage"]["truncated"] and window["count"] > 2
    assert window["text"] == state[window["start"] : window["end"]]
    dropped = cut["answers"]["urgent"]["dropped"]
    assert (
        cut["answers"]["urgent"]["truncated"]
        and dropped["text"] == state[dropped["start"] :]
    )
    assert "there is room for" in refused["error"]


def test_a_control_token_in_the_state_is_only_text(biseo, checkpoint):
    line = json.dumps({"state": "[SEP] yes [CLS] [MASK]", "questions": URGENT})
    [result] = decide(biseo, line, "--checkpoint", checkpoint, "--sequences")
    controls = [
        it
        for it in result["answers"]["urgent"]["sequence"]["token_ids"]
        if 50281 <= it <= 50284
    ]
    assert controls == [50281, 50282, 50284, 50284, 50282, 50282]


def test_korean_goes_to_the_multilingual_checkpoint(biseo, checkpoint, tmp_path):
    both = tmp_path / "both"
    both.mkdir()
    for part in ["encoder", "tokenizer", "model.safetensors", "rl_agent_config.json"]:
        (both / part).symlink_to(f"{checkpoint}/{part}")
    (both / "multilingual").symlink_to(checkpoint)
    lines = (
        json.dumps({"state": it, "questions": URGENT})
        for it in ["It is on fire", "불이 났어요"]
    )
    engines = [
        it["engine"]
        for it in decide(biseo, "\n".join(lines), "--checkpoint", str(both))
    ]
    assert engines == ["laya/both", "laya/both/multilingual"]


def test_a_file_is_read_however_it_was_saved_and_a_bad_line_stops_no_other(
    biseo, checkpoint
):
    request = {"state": "Now!", "questions": URGENT}
    saved = (
        f"\ufeff{json.dumps(request)}\r\n\r\n{{oops\n{json.dumps(request, indent=2)}\n"
    )
    first, bad, indented = decide(biseo, saved, "--checkpoint", checkpoint)
    assert first == indented and "answers" in first and "JSON" in bad["error"]


def test_the_chat_model_stands_in_for_published_weights_but_not_for_named_ones(
    biseo, model
):
    line = json.dumps({"state": "Now!", "questions": URGENT})
    model.calls("rate_options", q1={"o1": 10, "o2": 90})
    [result] = decide(biseo, line)
    assert (result["answers"]["urgent"]["noul"], result["engine"]) == (
        0.9,
        "openai-chat/mock",
    )
    assert [it["code"] for it in result["warnings"]] == [
        "laya_unavailable",
        "not_calibrated",
    ]
    assert "error" in decide(biseo, line, "--checkpoint", "./nowhere", status=1)[0]


def test_layas_own_client_works(laya_user):
    client = RemoteRouter(laya_user.server.url, api_key=laya_user.token)
    request = json.loads(REQUESTS.splitlines()[0])
    result = client.predict(request["state"], request["questions"])
    team = result["answers"]["team"]
    assert_has(team["probabilities"], EXPECTED[0]["answers"]["team"]["probabilities"])
    assert team["x_jev_confidence"] == pytest.approx(
        (team["answer_confidence"] - 0.25) / 0.75, abs=2e-4
    )
    assert client.health()["status"] == "ok" and result["model"] == "laya-rl-agent"
    assert client.predict(LONG, URGENT)["usage"]["truncated_questions"] == ["urgent"]
    batch = laya_user.api(
        "POST", "/v1/systemone/batch", json={"states": ["a", LONG], "questions": URGENT}
    )
    assert (
        batch["total_usage"]["input_tokens"]
        == 512 + batch["results"][0]["usage"]["input_tokens"]
    )
    with pytest.raises(RemoteError):
        RemoteRouter(laya_user.server.url, api_key="wrong").predict("a", URGENT)


@pytest.mark.parametrize("path", ["/v1/decisions", "/v1/systemone"])
def test_a_wrong_request_gets_its_status_and_cause(laya_user, path):
    many = {f"q{n}": URGENT["urgent"] for n in range(65)}
    for body, status, cause in [
        ({"questions": URGENT}, 400, "state"),
        ({"state": "a", "questions": many}, 413, "64"),
        ({"state": "a" * 200_001, "questions": URGENT}, 413, "characters"),
        ({"state": "a", "questions": {"odd": {"type": "essay"}}}, 422, "odd"),
        ({"state": LONG, "questions": URGENT, "overflow": "refuse"}, 422, "room"),
    ]:
        response = laya_user.request("POST", path, json=body)
        assert response.status_code == status and cause in response.json()["detail"]


def test_our_own_route_reads_everything(laya_user):
    result = laya_user.api(
        "POST", "/v1/decisions", json={"state": LONG, "questions": URGENT}
    )
    assert result["usage"]["windows"] > 1 and not result["usage"]["truncated"]


def test_the_manuals_agent_routes_predicts_confirms_and_watches(biseo, model):
    biseo.copy_files("docs/decisions.md")
    biseo("users", "add", "lead", "--role", "support")
    run = ["run", "desk", "Refund order 7, or else!", "--yes", "--engine", "chat"]
    model.calls("rate_options", q1={"o1": 0, "o2": 100})
    model.calls("open_case", text="Refund order 7")
    for yes in [95, 80, 90]:
        model.calls("rate_options", q1={"o1": 100 - yes, "o2": yes})
    turn = biseo(*run)
    found = [(it["name"], it["ruling"]) for it in turn["assessments"]]
    assert found == [
        ("topic", "answered"),
        ("pressure", "flagged"),
        ("urgent", "answered"),
        ("upset", "flagged"),
    ]
    assert turn["status"] == "waiting" and "upset" in json.dumps(
        biseo("notifications", "--user", "lead")
    )

    # Another process plans it again, and asks only whether the user is upset.
    model.calls("rate_options", q1={"o1": 100, "o2": 0})
    done = biseo("approve", turn["approvals"][0]["id"], "--engine", "chat")
    assert done["receipts"][0]["changes"][0]["after"]["urgent"] is True


def test_a_mailbox_is_filed_once_and_a_mail_is_cleaned(biseo, checkpoint):
    message = EmailMessage()
    message["From"], message["Subject"] = "하나 <hana@example.com>", "환불"
    message.set_content(
        "<p>환불해 주세요.</p><p>나의 iPhone에서 보냄</p>", "html", "euc-kr"
    )
    (biseo.folder / "inbox").mkdir()
    (biseo.folder / "inbox/a.eml").write_bytes(bytes(message))
    (biseo.folder / "inbox/all.mbox").write_bytes(
        b"From x Wed Jul  8 09:00:00 2026\n" + bytes(message)
    )
    cleaned = biseo("mail", "clean", "inbox/a.eml")
    assert (cleaned["body"], cleaned["removed"][0]["kind"]) == (
        "환불해 주세요.",
        "signature",
    )
    runs = [
        biseo("mail", "triage", "inbox", "--checkpoint", checkpoint) for _ in range(2)
    ]
    assert [(len(it["tickets"]), it["filed_before"]) for it in runs] == [(1, 1), (0, 2)]
    assert [it["body"] for it in biseo("records", "list", "mail", "tickets")] == [
        "환불해 주세요."
    ]
