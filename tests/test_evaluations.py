"""The runs of `biseo eval`, in the browser."""

from collections.abc import Iterator

import pytest
from command import Command
from playwright.sync_api import Locator, expect
from rig import Account, ScriptedModel, Server
from tab import PHONE, OpenTab, Tab
from test_everyone import OVERFLOWING, tab_to

MARKUP = "<img src=x onerror=alert(1)>"
CASES = f"""
now: 2026-07-08T09:00+09:00[Asia/Seoul]
ignore: [kind, time_zone, state]
records:
  schedules:
    - {{id: dentist, title: 치과, date: 2026-07-10, start_time: "15:00"}}
cases:
  - name: greeting
    say: Hello
    reference: []
    expect: {{unchanged: true}}
  - name: move {MARKUP}
    tags: [change]
    say: 치과 오후 4시로 바꿔줘
    reference: [{{tool: update_schedule, args: {{title: 치과, set: {{when: 오후 4시}}}}}}]
    expect:
      changed:
        schedules: {{dentist: {{start_time: "16:00"}}}}
"""
DECLINED = """
now: 2026-07-08T09:00+09:00
cases:
  - name: declined
    say: Hello
    decide: reject
    expect: {unchanged: true}
"""
ONCE = ["eval", "schedule", "cases.yaml", "--repeat", "1"]


@pytest.fixture(scope="module")
def author(
    tmp_path_factory: pytest.TempPathFactory, model_server: ScriptedModel
) -> Iterator[Account]:
    """The admin of a server with two runs. In the newer, the second of two models fails."""
    folder, model = tmp_path_factory.mktemp("evaluations"), model_server
    biseo = Command(folder, model)
    biseo.write("cases.yaml", CASES)
    run = ["eval", "schedule", "cases.yaml"]
    biseo(*run, "--reference")

    model.script.clear()
    for hours in [(4, 4), (4, 5)]:
        model.says("Hello.")
        model.says("Hello.")
        for hour in hours:
            model.calls("update_schedule", title="치과", set={"when": f"오후 {hour}시"})
    biseo(*run, "--repeat", "2", "--beside", "openai-chat/other", status=1)
    with Server(folder, model) as server:
        yield server.add_account(admin=True)


@pytest.fixture
def fresh(biseo: Command, model: ScriptedModel) -> Iterator[Account]:
    """The admin of a server with no runs. Name it before `open_tab`, so that it outlives the tabs."""
    biseo.write("cases.yaml", CASES)
    with Server(biseo.folder, model) as server:
        yield server.add_account(admin=True)


def runs(tab: Tab) -> Locator:
    return tab.page.locator(".data-table tbody tr")


def open_newest(tab: Tab) -> None:
    tab.go("evaluations/schedule")
    runs(tab).first.get_by_role("link").click()
    expect(tab.page.locator(".case").first).to_be_visible()


def test_only_an_author_has_the_page(author: Account, open_tab: OpenTab) -> None:
    server = author.server
    tab = open_tab(server.add_account(), server.url)
    tab.go("evaluations/schedule")
    expect(tab.title).to_have_text("Page not found")
    expect(tab.link("Evaluations")).to_have_count(0)


def test_the_empty_page_says_how_to_make_a_run(
    biseo: Command, model: ScriptedModel, open_tab: OpenTab
) -> None:
    with Server(biseo.folder, model, "web") as server:
        tab = open_tab(url=server.url)
        tab.page.goto(server.link)
        tab.link("Evaluations").click()
        expect(tab.page.locator(".empty .command")).to_have_text("biseo eval schedule")

        biseo.write("cases.yaml", CASES)
        biseo("eval", "schedule", "cases.yaml", "--reference")
        tab.button("Refresh").click()
        expect(runs(tab)).to_contain_text(["Passed"])

        tab.expects_failure(404)
        tab.go("evaluations/schedule/gone")
        expect(tab.alert).to_contain_text("does not exist")
        tab.page.goto("about:blank")


def test_a_run_shows_its_models_side_by_side(
    author: Account, open_tab: OpenTab
) -> None:
    tab = open_tab(author, author.server.url)
    tab.go("evaluations/schedule")
    expect(runs(tab).locator(".badge")).to_have_text(["Failed", "Passed"])
    expect(runs(tab).first.locator("code")).to_have_text(
        ["openai-chat/mock", "openai-chat/other"]
    )
    expect(runs(tab).first.locator("td").first).to_contain_text("cases.yaml")
    open_newest(tab)

    def region(name: str) -> Locator:
        return tab.page.get_by_role("region", name=name)

    expect(region("The chance that k trials all pass").locator("dd")).to_have_text(
        [
            "openai-chat/mock: 100.0% (34–100)",
            "openai-chat/other: 75.0% (20–97)",
            "openai-chat/mock: 100.0% (34–100)",
            "openai-chat/other: 50.0% (9–91)",
        ]
    )
    expect(region("pass^1 by tag").locator("dt")).to_have_text(
        ["ko (1)", "en (1)", "change (1)"]
    )
    for name, cells in {
        "Wrong writes proposed": ["0", "1"],
        "Wrong writes committed": ["0", "1"],
        "False claims": ["0", "0"],
        "Tokens in": ["4,936", "4,936"],
    }.items():
        row = region("Figures").get_by_role("row", name=name)
        expect(row.locator("td")).to_have_text(cells)

    expect(tab.page.locator(".run-notes")).to_contain_text("95% confidence intervals")
    tab.button("한국어").click()
    expect(tab.title).to_have_text("평가 결과")
    expect(tab.page.locator(".run-notes")).to_contain_text("95% 신뢰 구간")


def test_the_cases_can_be_filtered(author: Account, open_tab: OpenTab) -> None:
    tab = open_tab(author, author.server.url)
    open_newest(tab)
    names = tab.page.locator(".case-name > :first-child")
    expect(names).to_have_text([f"move {MARKUP}", "greeting"])
    tab.button("Passed 1").click()
    expect(names).to_have_text(["greeting"])
    tab.field("Model").select_option(label="openai-chat/mock")
    expect(names).to_have_text(["greeting", f"move {MARKUP}"])
    tab.field("Tag").select_option("change")
    expect(names).to_have_text([f"move {MARKUP}"])
    tab.field("Search").fill("GREET")
    expect(tab.page.locator(".empty")).to_contain_text("Nothing matches")
    tab.field("Tag").select_option("")
    expect(names).to_have_text(["greeting"])


def test_a_failure_opens_to_what_differs(author: Account, open_tab: OpenTab) -> None:
    tab = open_tab(author, author.server.url)
    open_newest(tab)
    tab_to(tab, tab.page.get_by_role("button", name="other: 1 of 2 passed"))
    tab.page.keyboard.press("Enter")
    failure = tab.page.locator(".failure")
    expect(failure.get_by_role("heading")).to_have_text("openai-chat/otherTrial 2")
    expect(failure.locator(".expected mark")).to_have_text('start_time: "16:00"')
    expect(failure.locator(".actual mark")).to_have_text('start_time: "17:00"')
    trace = failure.get_by_role("list", name="Trace")
    expect(trace).to_contain_text("치과 오후 4시로 바꿔줘")
    expect(trace).to_contain_text("오후 5시")
    expect(tab.page.locator("main img")).to_have_count(0)


def test_beside_a_baseline_a_run_says_what_regressed(
    fresh: Account, open_tab: OpenTab, biseo: Command, model: ScriptedModel
) -> None:
    move = [*ONCE, "--case", "move"]
    biseo(*move, "--report", "then.json", status=1)
    biseo(*move, "--baseline", "then.json")
    tab = open_tab(fresh, fresh.server.url)
    tab.go("evaluations/schedule")
    expect(runs(tab).locator(".badge")).to_have_text(["No regression", "Failed"])
    expect(runs(tab).first).to_contain_text("0.0%")
    open_newest(tab)
    expect(tab.page.locator(".run-head .badge")).to_have_text("No regression")
    expect(tab.page.locator("main .tone-good")).to_have_count(0)

    wrong = {"when": "오후 4시", "members": ["민수", "지영, {팀장}"]}
    model.calls("update_schedule", title="치과", set=wrong)
    biseo(*move, "--baseline", "then.json", status=1)
    open_newest(tab)
    expect(tab.page.locator(".run-head .badge")).to_have_text("Regressed")
    expect(tab.page.locator(".case-remark")).to_have_text(
        "Regressed: it now proposes a wrong write"
    )
    tab.page.locator("button.case-head").click()
    expect(tab.page.locator(".failure mark")).to_have_text(
        ['members: ["민수", "지영, {팀장}"]']
    )
    expect(tab.page.locator(".wrong-proposals")).to_contain_text("민수")


def test_a_case_that_passed_shows_its_wrong_proposal(
    fresh: Account, open_tab: OpenTab, biseo: Command, model: ScriptedModel
) -> None:
    biseo.write("cases.yaml", DECLINED)
    model.saves()
    biseo(*ONCE)
    tab = open_tab(fresh, fresh.server.url)
    open_newest(tab)
    tab.page.get_by_role("button", name="Passed, but proposed a wrong write").click()
    expect(tab.page.locator(".wrong-proposals")).to_contain_text('title: "회의"')


def test_a_trial_that_could_not_be_played_is_an_error(
    fresh: Account, open_tab: OpenTab, biseo: Command
) -> None:
    biseo(*ONCE, "--case", "greeting", "--record", "replies.json")
    biseo(*ONCE, "--replay", "replies.json", status=1)
    listed = fresh.api("GET", "/v1/agents/schedule/evaluations")["items"]
    assert [run["aborted"] for run in listed] == [True, False]
    tab = open_tab(fresh, fresh.server.url)
    tab.go("evaluations/schedule")
    expect(runs(tab).locator(".badge")).to_have_text(["Error", "Passed"])
    open_newest(tab)
    expect(tab.page.locator(".run-head")).to_contain_text("replies.json")
    expect(tab.page.locator("main .notice")).to_contain_text("1 case could not be")
    expect(tab.page.locator(".score")).to_have_text(["Error", "1/1"])
    tab.page.locator("button.case-head").click()
    expect(tab.page.locator(".failure")).to_contain_text("the agent was not graded")


def test_the_pages_fit_a_phone(author: Account, open_tab: OpenTab) -> None:
    tab = open_tab(author, author.server.url, **PHONE)
    tab.go("evaluations/schedule")
    expect(runs(tab)).to_have_count(2)
    assert tab.page.evaluate(OVERFLOWING) == []
    open_newest(tab)
    tab.page.locator("button.case-head").tap()
    expect(tab.page.locator(".failure")).to_be_visible()
    assert tab.page.evaluate(OVERFLOWING) == []
