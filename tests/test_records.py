"""The table of records, and their files."""

import json
from pathlib import Path

from playwright.sync_api import expect
from rig import Account, ScriptedModel, Server
from tab import OpenTab, Tab


def test_records_are_paged_and_searched(tab: Tab, account: Account) -> None:
    rows = [{"title": f"일정 {number}"} for number in range(59)]
    account.store(
        [*rows, {"title": "치과", "date": "2026-07-14", "members": ["민수", "지영"]}]
    )
    shown = tab.page.locator("tbody tr")
    tab.go("records")
    expect(shown).to_have_count(50)
    tab.button("Next").click()
    expect(shown).to_have_count(10)
    expect(tab.page.locator(".pager")).to_contain_text("Records 51–60")
    expect(tab.button("Next")).to_be_disabled()

    tab.field("Search").fill("민수")
    expect(shown).to_have_count(1)
    expect(shown.locator("td")).to_contain_text(
        ["group", "치과", "2026-07-14 (Tue)", "민수, 지영"]
    )
    tab.field("Search").fill("없는 말")
    expect(tab.page.get_by_text("Nothing matches")).to_be_visible()


def test_an_import_is_previewed_approved_and_exported(
    tab: Tab, account: Account
) -> None:
    lines = [f"회의 {number},2026-07-14,3층" for number in range(1200)]
    tab.go("records")
    expect(tab.page.get_by_text("No records yet")).to_be_visible()
    tab.upload("Import", "team.csv", "\n".join(["제목,날짜,층수", *lines]))
    expect(tab.approvals).to_contain_text("1,200 records")
    expect(tab.approvals.locator("[data-warning=ignored_fields]")).to_contain_text(
        "층수"
    )
    expect(tab.approvals.locator(".change")).to_have_count(3)
    tab.button("Show 50 more (1,197 left)").click()
    expect(tab.approvals.locator(".change")).to_have_count(53)
    assert account.records() == []

    tab.button("Approve").click()
    expect(tab.receipts).to_be_in_viewport()
    expect(tab.dialog.locator("[data-warning]")).to_have_count(1)
    tab.button("Close").click()
    expect(tab.page.locator("tbody tr")).to_have_count(50)

    tab.button("Export").click()
    tab.page.get_by_role("radio", name="JSON Lines").check()
    exported = tab.download(tab.button("Download")).splitlines()
    assert {json.loads(line)["title"] for line in exported} == {
        f"회의 {n}" for n in range(1200)
    }


def test_a_bad_file_is_refused_with_its_lines(tab: Tab, account: Account) -> None:
    tab.expects_failure(422)
    tab.go("records")
    tab.upload("Import", "team.csv", "title,date\n회의,2026-07-14\n면접,01/02/2026\n")
    expect(tab.alert).to_contain_text("line 3, date")
    assert account.records() == []


def test_an_import_is_offered_only_to_those_who_may_import(
    tmp_path: Path, model: ScriptedModel, open_tab: OpenTab
) -> None:
    with Server(tmp_path, model, agents=["mail", "schedule"]) as server:
        for admin in [False, True]:
            tab = open_tab(server.add_account(admin=admin), server.url)
            for page, offered in [
                ("mail/tickets", admin),
                ("mail/teams", admin),
                ("schedule/schedules", True),
            ]:
                tab.go(f"records/{page}")
                hint = "or import a CSV" if offered else "to save something."
                expect(tab.page.get_by_text(hint)).to_be_visible()
                expect(tab.page.locator("input[type=file]")).to_have_count(int(offered))
