"""Decisions in the browser: the playground, on the scripted model, and tickets."""

import json
from collections.abc import Iterator

import pytest
from playwright.sync_api import Locator, expect
from rig import ScriptedModel, Server
from tab import PHONE, OpenTab, Tab
from test_everyone import OVERFLOWING, tab_to

MARKUP = "<img src=x onerror=alert(1)>"
NO, YES = [90, 10], [20, 80]
BILLING, TECHNICAL, THIS_WEEK = [70, 20, 10], [30, 60, 10], [10, 60, 30]


@pytest.fixture(scope="module")
def server(
    tmp_path_factory: pytest.TempPathFactory, model_server: ScriptedModel
) -> Iterator[Server]:
    folder = tmp_path_factory.mktemp("playground")
    with Server(folder, model_server, agents=["mail"], BISEO_ENGINE="chat") as server:
        yield server


def rates(model: ScriptedModel, *questions: list[int]) -> None:
    """Scripts one pass: a rating for each option of each question."""
    ratings = {
        f"q{q}": {f"o{o}": rating for o, rating in enumerate(options, 1)}
        for q, options in enumerate(questions, 1)
    }
    model.calls("rate_options", **ratings)


def read_by(model: ScriptedModel) -> list[str]:
    """The text of each pass."""
    messages = [request["messages"][1]["content"] for request in model.requests]
    return [json.loads(it[it.index("{") :])["text"] for it in messages]


def open_demo(tab: Tab, name: str) -> None:
    tab.go("playground")
    tab.button(name).click()


def state(tab: Tab, name: str) -> Locator:
    return tab.page.get_by_role("region", name=name, exact=True)


def field(within: Locator, label: str) -> Locator:
    return within.get_by_label(label, exact=True)


def run(tab: Tab) -> Locator:
    """Runs to the end, and returns the answers."""
    with tab.page.expect_response("**/v1/decisions?*"):
        tab.button("Run").click()
    expect(tab.button("Run")).to_be_visible()
    return tab.page.locator(".finding")


def one_state(tab: Tab) -> Locator:
    """Leaves one noul and one text."""
    open_demo(tab, "The last line")
    tab.button("Remove In windows").click()
    return state(tab, "Truncated")


def test_one_claim_in_three_shapes_shows_what_flips(
    tab: Tab, model: ScriptedModel
) -> None:
    for team in [BILLING, BILLING, TECHNICAL]:
        rates(model, team, YES, THIS_WEEK)
    tab.go()
    tab.link("Playground").click()
    expect(tab.page.locator(".state")).to_have_count(3)
    assert model.requests == []
    expect(run(tab)).to_have_count(9)

    ticket, mail, record = read_by(model)
    assert ticket.startswith("I was charged $49 twice")
    assert list(json.loads(mail)) == ["subject", "from", "body"]
    assert json.loads(record)["order"] == 4471

    team, refund, urgency = state(tab, "Ticket").locator(".finding").all()
    expect(team.locator("dt")).to_have_text(["billing", "technical", "sales"])
    expect(team.locator("dd")).to_have_text(["70.0%", "20.0%", "10.0%"])
    expect(refund.locator(".likeliest")).to_have_text("yes80.0%")
    expect(refund).to_contain_text("Confidence 0.80")
    expect(urgency).to_contain_text("Score 1.20")
    expect(state(tab, "Ticket")).to_contain_text("openai-chat/mock")
    expect(state(tab, "Ticket")).to_contain_text("1,234 tokens in, 56 out")
    expect(tab.page.get_by_text("are not calibrated")).to_have_count(1)

    expect(tab.page.locator(".flips")).to_have_count(1)
    expect(state(tab, "Record").locator(".flips .likeliest")).to_have_text(
        "technical60.0%"
    )
    expect(tab.page.locator(".overview").first.locator("li")).to_have_text(
        ["Ticket: billing", "Mail: billing", "Record: technical (Flips)"]
    )
    tops = [it.bounding_box()["y"] for it in tab.page.locator(".state-outcome").all()]
    assert len(set(tops)) == 1


def test_an_edit_makes_answers_stale_and_only_those_are_asked_again(
    tab: Tab, model: ScriptedModel
) -> None:
    for team in [BILLING, BILLING, TECHNICAL, BILLING]:
        rates(model, team, YES, THIS_WEEK)
    tab.go("playground")
    run(tab)
    stale = tab.page.get_by_text("Stale")
    field(state(tab, "Record"), "Content").fill('{"charged": "twice"}')
    expect(stale).to_have_count(1)
    expect(tab.page.locator(".flips")).to_have_count(0)
    run(tab)
    expect(stale).to_have_count(0)
    assert read_by(model)[3:] == ['{"charged": "twice"}']

    tab.button("Remove refund").click()
    expect(stale).to_have_count(3)
    tab.page.reload()
    expect(tab.page.locator(".question")).to_have_count(2)
    tab.button("Reset this demonstration").click()
    expect(tab.page.locator(".question")).to_have_count(3)


def test_the_last_line_is_shaded_or_in_the_deciding_window(
    tab: Tab, model: ScriptedModel
) -> None:
    for ratings in [NO, NO, NO, YES]:
        rates(model, ratings)
    open_demo(tab, "The last line")
    run(tab)
    truncated, windows = state(tab, "Truncated"), state(tab, "In windows")
    text = field(truncated, "Content").input_value()
    kept, *_, last_window = read_by(model)
    assert "cancel the contract" not in kept
    assert kept + truncated.locator("mark.unread").text_content() == text
    expect(truncated).to_contain_text("tokens not read")
    expect(tab.page.locator("[data-warning=state_truncated]")).to_contain_text(
        "Truncated · These answers saw only part"
    )

    assert windows.locator("mark.deciding").text_content() == last_window
    assert last_window.endswith(text.splitlines()[-1])
    expect(windows.locator(".flips")).to_contain_text("Window 3 of 3, 1 agrees")


def test_json_is_sent_as_written_and_shaded_by_code_points(
    tab: Tab, model: ScriptedModel
) -> None:
    rates(model, YES)
    only = one_state(tab)
    field(only, "Shape").select_option("json")
    field(only, "Content").fill('{"a": 1}, "overflow": "refuse"')
    tab.button("Run").click()
    expect(only.get_by_role("alert")).to_contain_text("This is not JSON")
    expect(field(only, "Content")).to_be_focused()
    assert model.requests == []

    text = f'{{"z": 1.0, "2": {2**64 + 1}, "1": "{"😀" * 30}{MARKUP}"}}'
    field(only, "Content").fill(text.replace(", ", ",\n"))
    field(only, "Tokens read at once").fill("20")
    run(tab)
    [kept] = read_by(model)
    assert kept.endswith("😀")
    assert kept + only.locator("mark.unread").text_content() == text
    expect(tab.page.locator("main img")).to_have_count(0)


def test_a_mail_is_cleaned_first_and_shows_what_was_removed(
    tab: Tab, model: ScriptedModel
) -> None:
    rates(model, NO, TECHNICAL)
    rates(model, YES, BILLING)
    open_demo(tab, "Phishing mail")
    expect(state(tab, "Cleaned").get_by_role("switch")).to_be_checked()
    run(tab)
    raw, cleaned = (json.loads(it)["body"] for it in read_by(model))
    assert "fifth floor" in raw
    assert cleaned == raw.splitlines()[0]
    removed = state(tab, "Cleaned").locator(".reading")
    expect(removed.locator("dt")).to_contain_text(["Signature", "Disclaimer"])
    expect(removed).to_contain_text("fifth floor")
    expect(state(tab, "Raw").locator(".reading")).to_have_count(0)


def test_questions_and_states_are_added_with_the_keyboard(
    tab: Tab, model: ScriptedModel
) -> None:
    one_state(tab)
    keyboard = tab.page.keyboard
    expect(tab.button("Add a state")).to_be_focused()
    keyboard.press("Enter")
    keyboard.type("Two, please")
    tab.button("Remove Truncated").click()
    tab_to(tab, tab.button("Add a question"), "Shift+Tab")
    keyboard.press("Enter")
    keyboard.type(f"How many? {MARKUP}")
    tab.field("Type").select_option("choice")
    tab.field("Option 1").fill("2")
    tab.field("What option 1 means").fill("a pair")
    tab.field("Option 2").fill("1")
    tab.button("Add an option").press("Enter")
    keyboard.type("2")

    tab.button("Run").click()
    expect(tab.alert).to_have_text("This is there twice.")
    expect(tab.field("Option 3")).to_be_focused()
    tab.button("Remove Option 3").click()
    rates(model, NO, [75, 25])
    answer = run(tab).last
    expect(answer.get_by_role("heading")).to_have_text(f"How many? {MARKUP}")
    expect(answer.locator("dl > div")).to_have_text(["275.0%", "125.0%"])
    assert read_by(model) == ["Two, please"]
    assert '{"o1":"2: a pair","o2":"1"}' in model.requests[0]["messages"][1]["content"]


def test_an_error_stays_with_its_state(tab: Tab, model: ScriptedModel) -> None:
    tab.expects_failure(422, 503)
    tab.go("playground")
    field(state(tab, "Ticket"), "If it does not fit").select_option("refuse")
    field(state(tab, "Ticket"), "Tokens read at once").fill("10")
    model.says("I would rather not.")
    model.says("No.")
    rates(model, BILLING, YES, THIS_WEEK)
    run(tab)
    expect(state(tab, "Ticket").get_by_role("alert")).to_contain_text("room for 10")
    expect(state(tab, "Mail").get_by_role("alert")).to_contain_text("did not rate")
    expect(state(tab, "Record").locator(".finding")).to_have_count(3)


def test_a_run_shows_its_progress_and_can_be_stopped(
    tab: Tab, model: ScriptedModel
) -> None:
    rates(model, BILLING, YES, THIS_WEEK)
    slow = model.streams()
    task = {"kind": "download", "model": "example/laya", "done": 1, "total": 4}
    status = {"name": "openai-chat/mock", "task": None, "error": None}
    tab.page.route("**/v1/model", lambda route: route.fulfill(json=status))
    tab.go("playground")
    tab.button("Run").click()
    expect(tab.page.locator(".run-progress")).to_have_text("State 2 of 3")
    expect(state(tab, "Mail")).to_contain_text("Answering…")
    expect(state(tab, "Record")).to_contain_text("Waiting")
    status["task"] = task
    expect(tab.page.locator(".model-progress")).to_contain_text("25%")

    with tab.page.expect_event("requestfailed", lambda it: "decisions" in it.url):
        tab.button("Stop").click()
    slow.end()
    expect(tab.button("Run")).to_be_focused()
    expect(tab.page.locator(".finding")).to_have_count(3)
    expect(state(tab, "Record")).to_contain_text("Press Run")
    expect(tab.alert).to_have_count(0)
    assert len(model.requests) == 2


def test_what_was_cut_from_a_question_is_shown(tab: Tab, model: ScriptedModel) -> None:
    # Only a Laya checkpoint cuts questions, so the answer is amended on its way.
    def cut(route) -> None:
        prediction = route.fetch().json()
        ends = {"instructions": "the contract?", "options": {"true": "holds"}}
        prediction["answers"]["cancels"]["question_cut"] = ends
        route.fulfill(json=prediction)

    rates(model, NO)
    tab.page.route("**/v1/decisions?*", cut)
    one_state(tab)
    expect(run(tab).locator("mark.unread")).to_have_text(["…the contract?", "…holds"])


def test_every_demonstration_runs_in_korean_on_a_phone(
    server: Server, open_tab: OpenTab, model: ScriptedModel
) -> None:
    tab = open_tab(server.add_account(), locale="ko-KR", **PHONE)
    tab.go("playground")
    for name, states, passes, questions in [
        ("이중 결제", 3, 3, [BILLING, YES, THIS_WEEK]),
        ("피싱 메일", 2, 2, [YES, BILLING]),
        ("차분함과 분노", 2, 2, [THIS_WEEK, NO, YES]),
        ("마지막 줄", 2, 5, [NO]),
    ]:
        for _ in range(passes):
            rates(model, *questions)
        tab.button(name).tap()
        tab.page.locator(".question [aria-expanded]").first.tap()
        tab.button("실행").tap()
        expect(tab.page.locator(".findings")).to_have_count(states)
        expect(tab.page.get_by_text("보정되지 않았어요")).to_have_count(1)
        assert tab.page.evaluate(OVERFLOWING) == []
    expect(tab.page.locator("mark.unread")).to_contain_text("해지한다.")
    assert "이서연" not in read_by(model)[4]


def test_a_ticket_is_read_in_words_and_reviewed_from_the_inbox(
    open_tab: OpenTab, server: Server
) -> None:
    # Only an administrator imports tickets.
    account = server.add_account(admin=True)
    tab = open_tab(account)
    body = "I was charged twice. " * 40 + "The end."
    ticket = {
        "subject": MARKUP,
        "from": "alex@example.com",
        "team": "billing",
        "urgency": "low",
        "refund": False,
        "phishing": False,
        "status": "review",
        "doubts": ["unsure_of_team", "unsure_of_refund"],
        "decided_by": "test",
        "body": body,
        "key": "1",
    }
    path = "/v1/agents/mail/records/tickets/import?approve=true"
    headers = {"Content-Type": "application/octet-stream"}
    account.api("POST", path, data=json.dumps([ticket]), headers=headers)
    tab.go("records/mail")
    row = tab.page.locator("tbody tr")
    expect(row).to_contain_text("unsure of the team, unsure of a refund")
    expect(row.locator("[data-label=Refund]")).to_have_text("no")
    folded = row.bounding_box()["height"]
    row.get_by_role("button", expanded=False).click()
    expect(row.get_by_role("button", expanded=True)).to_have_text(body)
    assert row.bounding_box()["height"] > 3 * folded

    tab.link("Inbox").click()
    tab.button("Review").click()
    expect(tab.dialog).to_contain_text(f"{MARKUP} (alex@example.com)")
    tab.field("Refund").select_option(label="yes")
    tab.button("Continue").click()
    expect(tab.dialog.locator("ins").first).to_have_text("yes")
    expect(tab.dialog.get_by_text("The end.")).to_have_count(1)
    tab.button("Approve").click()
    expect(tab.page.locator(".view-list")).to_have_count(0)
