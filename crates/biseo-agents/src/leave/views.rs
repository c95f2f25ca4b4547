//! The agent's pages: one's own balance, the manager's queue, and HR's desk.

use biseo::view::{Block, Button, Input, Item, Labelled, Target, Tone, View};
use biseo::{Filter, Language, Read, Result, Stored, worded};
use serde_json::json;

use super::account::Account;
use super::balance::Balance;
use super::policy::{Basis, Policy, type_name};
use super::requests::described;
use super::team::Queue;
use super::{HR, KEEPERS, employee_tools, hr_tools, is_keeper, staff};
use crate::company::{Employee, LeaveRequest, Status};

pub(super) const BALANCE: &str = "balance";
pub(super) const TEAM: &str = "team";
const MAX_ITEMS: usize = 200;

pub(super) fn all() -> [View; 3] {
    [
        View::new(BALANCE, "내 휴가", "My leave", balance),
        View::new(TEAM, "팀 휴가", "Team leave", team).in_inbox(),
        KEEPERS.into_iter().fold(View::new("hr", "인사 관리", "HR desk", desk), View::role),
    ]
    .map(View::all_users)
}

async fn balance(cx: Read) -> Result<Vec<Block>> {
    let (language, today) = (cx.language(), cx.asked_at().date());
    let Some(account) = Account::all(&cx, &[cx.user().into()]).await?.remove(cx.user()) else {
        let item = Item::new(language.pick("연차 정보가 없어요", "No leave on record"))
            .lines([staff::not_listed(&cx).await?]);
        return Ok(vec![Block::card(item.buttons(getting_started(&cx).await?), [])]);
    };
    let policy = Policy::load(&cx).await?;
    let balance = Balance::of(&account, &policy, today, language);
    let figures = [
        (language.pick("남은 연차", "Remaining"), balance.remaining),
        (language.pick("발생", "Granted"), balance.granted),
        (language.pick("사용", "Used"), balance.used),
        (language.pick("승인 대기", "Pending"), balance.pending),
    ];
    let types =
        policy.types.iter().map(|it| Labelled::new(type_name(&it.name, language), &it.name));
    let request =
        Button::call(language.pick("휴가 신청", "Request leave"), "request_leave", json!({}))
            .tone(Tone::Good)
            .input(Input::new("when", language.pick("언제", "When")).hint(language.pick(
                "8월 3일부터 5일까지, 금요일 오후 반차",
                "Aug 3 to Aug 5, or Friday afternoon",
            )))
            .input(Input::new("type", language.pick("종류", "Type")).options(types))
            .input(Input::new("reason", language.pick("사유", "Reason")).optional());
    let card = Item::new(&account.employee.name)
        .lines(balance.explanation)
        .lines(employee_tools::allowances(&account, &policy, today.year(), language))
        .buttons([request]);

    let mut requests = Vec::from_iter(account.requests.iter().rev());
    requests.sort_by_key(|(_, it)| std::cmp::Reverse(it.start_date));
    let item = |(id, it): &(String, LeaveRequest)| {
        let may_cancel =
            it.status == Status::Pending || it.status == Status::Approved && it.start_date >= today;
        let cancel = may_cancel.then(|| {
            Button::call(
                language.pick("신청 취소", "Cancel request"),
                "cancel_leave",
                json!({"id": id}),
            )
        });
        with_status(&cx, Item::new(described(it, language, today)), it)
            .lines(it.note.as_ref().map(|note| worded!(language, "의견: {note}", "Note: {note}")))
            .buttons(cancel)
    };
    Ok(vec![
        Block::card(card, figures.map(|(label, days)| Labelled::new(label, days))),
        Block::list(
            language.pick("신청 내역", "Requests"),
            requests.into_iter().map(item),
            language.pick("아직 신청한 휴가가 없어요.", "You have requested no leave yet."),
        ),
    ])
}

fn with_status(cx: &Read, item: Item, request: &LeaveRequest) -> Item {
    let tone = match request.status {
        Status::Pending => Tone::Waiting,
        Status::Approved => Tone::Good,
        Status::Rejected => Tone::Bad,
        Status::Cancelled => Tone::Faded,
    };
    let reason = request
        .reason
        .as_ref()
        .map(|reason| worded!(cx.language(), "사유: {reason}", "Reason: {reason}"));
    item.badge(request.status.name(cx.language()), tone).lines(reason)
}

async fn team(cx: Read) -> Result<Vec<Block>> {
    let (queue, language, today) = (Queue::load(&cx).await?, cx.language(), cx.asked_at().date());
    let (mine, others): (Vec<_>, Vec<_>) =
        queue.pending.iter().partition(|it| queue.team.lets_decide(&cx, &it.user));
    let users = Vec::from_iter(mine.iter().take(MAX_ITEMS).map(|it| it.user.clone()));
    let (accounts, policy) = (Account::all(&cx, &users).await?, Policy::load(&cx).await?);
    let item = |it: &Stored<LeaveRequest>| {
        let title = format!("{}: {}", queue.team.name(&it.user), described(it, language, today));
        with_status(&cx, Item::new(title), it)
    };
    let to_decide = |it: &Stored<LeaveRequest>| {
        let decide = |label, approve| {
            Button::call(label, "decide_leave", json!({"id": it.id, "approve": approve}))
        };
        let left = accounts.get(&it.user).filter(|_| policy.deducts(&it.kind)).map(|account| {
            let left = account.ledger(&policy, today, true).left_on(it.end_date).worded(language);
            worded!(language, "승인 후 남는 연차: {left}", "Left after this: {left}")
        });
        let nobody = || {
            language
                .pick("같은 기간에 쉬는 팀원은 없어요.", "Nobody else on the team is off then.")
                .into()
        };
        item(it).lines(left).lines([queue.who_else(&cx, it).unwrap_or_else(nobody)]).buttons([
            decide(language.pick("승인", "Approve"), true).tone(Tone::Good),
            decide(language.pick("반려", "Reject"), false)
                .input(Input::new("reason", language.pick("반려 사유", "Reason"))),
        ])
    };
    let list = |title: &str,
                empty: &str,
                requests: Vec<&Stored<LeaveRequest>>,
                item: &dyn Fn(&Stored<LeaveRequest>) -> Item| {
        let title = counted(title, requests.len(), language);
        Block::list(title, requests.into_iter().take(MAX_ITEMS).map(item), empty)
    };
    let none = language.pick("결정을 기다리는 신청이 없어요.", "No request waits for you.");
    let mut blocks =
        vec![list(language.pick("결정할 휴가 신청", "Leave to decide"), none, mine, &to_decide)];
    if !others.is_empty() {
        blocks.push(list(
            language.pick("결재자가 결정할 신청", "Waiting for their managers"),
            "",
            others,
            &item,
        ));
    }
    let none = language.pick("예정된 휴가가 없어요.", "No leave is coming up.");
    blocks.push(list(
        language.pick("앞으로 쉬는 사람", "Who will be off"),
        none,
        queue.coming.iter().collect(),
        &item,
    ));
    Ok(blocks)
}

fn records(label: &str, collection: &str) -> Button {
    Button::new(label, Target::Records { collection: collection.into() })
}

async fn getting_started(cx: &Read) -> Result<Vec<Button>> {
    let language = cx.language();
    let mut buttons = Vec::new();
    if is_keeper(cx).await? {
        buttons.push(
            records(language.pick("직원 명부 올리기", "Load the staff list"), "employees")
                .tone(Tone::Good),
        );
        let sample = Button::call(
            language.pick("예시 회사 불러오기", "Load the sample company"),
            "load_sample_company",
            json!({}),
        );
        buttons.extend(staff::is_empty(cx).await?.then_some(sample));
    }
    Ok(buttons)
}

async fn desk(cx: Read) -> Result<Vec<Block>> {
    let (policy, language, today) = (Policy::load(&cx).await?, cx.language(), cx.asked_at().date());
    let staff = Employee::find(&cx, Filter::new().has("user")).await?;
    let present = Vec::from_iter(staff.iter().filter(|it| !it.has_left(today)));
    let with_accounts = cx.people_named(present.iter().map(|it| &it.user)).await?.len();
    let figures = vec![
        Labelled::new(language.pick("재직", "Employed"), present.len()),
        Labelled::new(
            language.pick("결재자 없음", "No manager"),
            present.iter().filter(|it| it.manager.is_none()).count(),
        ),
        Labelled::new(
            language.pick("계정 없음", "No account"),
            present.len().saturating_sub(with_accounts),
        ),
    ];
    let remove = Button::call(
        language.pick("예시 회사 지우기", "Remove the sample company"),
        "remove_sample_company",
        json!({}),
    );
    let adjust =
        Button::call(language.pick("연차 조정", "Adjust leave"), "adjust_leave", json!({}))
            .input(Input::new("employee", language.pick("직원", "Employee")))
            .input(Input::new("days", language.pick("일수", "Days")).hint("2, -0.5"))
            .input(Input::new("reason", language.pick("사유", "Reason")).optional());
    let people = Item::new(language.pick("직원", "Staff"))
        .buttons(getting_started(&cx).await?)
        .buttons(cx.has_role(HR).then_some(adjust))
        .buttons(staff.iter().any(|it| it.sample).then_some(remove));

    let mut bases = [Basis::HireDate, Basis::FiscalYear];
    bases.sort_by_key(|it| *it != policy.settings.basis);
    let bases =
        bases.map(|it| Labelled::new(it.name(language), json!(it).as_str().unwrap_or_default()));
    let settings = Button::call(
        language.pick("설정 바꾸기", "Change the settings"),
        "set_leave_policy",
        json!({}),
    )
    .input(Input::new("basis", language.pick("산정 기준", "Basis")).options(bases))
    .input(
        Input::new("backdate_days", language.pick("소급 신청 일수", "Days of backdating"))
            .optional(),
    );
    let holiday = Button::call(
        language.pick("회사 휴일 추가", "Add a company holiday"),
        "add_company_holiday",
        json!({}),
    )
    .input(Input::new("when", language.pick("언제", "When")))
    .input(Input::new("name", language.pick("이름", "Name")));
    let policy_text = hr_tools::described(&policy.settings, language);
    let rules = Item::new(language.pick("규칙", "Rules"))
        .lines([worded!(language, "연차 산정: {policy_text}", "Annual leave is {policy_text}")])
        .buttons([
            settings,
            holiday,
            records(language.pick("휴가 종류", "Leave types"), "leave_types"),
            Button::new(language.pick("규정 문서", "Rule books"), Target::Documents),
        ]);
    let mut blocks = vec![Block::card(people, figures), Block::card(rules, [])];
    if cx.has_role(HR) && !present.is_empty() {
        blocks.push(balances(&cx, present.iter().map(|it| it.record.clone()).collect()).await?);
    }
    Ok(blocks)
}

async fn balances(cx: &Read, mut staff: Vec<Employee>) -> Result<Block> {
    let language = cx.language();
    let title = counted(language.pick("남은 연차", "Balances"), staff.len(), language);
    staff.sort_by(|one, another| one.name.cmp(&another.name));
    staff.truncate(MAX_ITEMS);
    let item = |(Employee { user, name, .. }, balance): (Employee, Balance)| {
        Item::new(format!("{name} ({user}): {}", balance.remaining.worded(language)))
            .lines([balance.arithmetic(language)])
    };
    Ok(Block::list(title, Balance::of_each(cx, &staff).await?.into_iter().map(item), ""))
}

/// A list's title, which says so if the list is cut short.
fn counted(title: &str, total: usize, language: Language) -> String {
    match total > MAX_ITEMS {
        true => worded!(
            language,
            "{title} ({total}건 중 {MAX_ITEMS}건)",
            "{title} ({MAX_ITEMS} of {total})"
        ),
        false => title.into(),
    }
}
