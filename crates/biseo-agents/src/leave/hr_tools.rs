//! What HR does. The doc comments are what the model reads.

use biseo::{
    Choice, Filter, Notification, Read, Reply, Result, Text, ToolError, When, Write, ensure, tool,
    worded,
};

use super::adjustment::Adjustment;
use super::employee_tools::short;
use super::policy::{Basis, Settings};
use super::{HR, is_keeper, views};
use crate::company::{
    Colleague, Days, Directory, Employee, Holiday, LeaveRequest, Named, each_day,
};
use crate::words::{self, one_line};

const LONGEST_CLOSURE: usize = 31;

/// For HR: add days to an employee's annual leave, or take some away.
#[tool]
pub(super) async fn adjust_leave(
    cx: &Write,
    /// Their name.
    employee: String,
    /// Below zero to take days away.
    days: Days,
    reason: Option<String>,
) -> Result<Reply> {
    let language = cx.language();
    ensure!(cx.has_role(HR), language => "연차 조정은 인사 담당자(hr 역할)만 할 수 있어요.", "Only HR (the role hr) adjusts leave.");
    ensure!(days != Days::NONE, language => "더하거나 뺄 일수를 알려 주세요.", "Tell me how many days to add or take away.");
    let (Employee { user, name, .. }, reason) = (listed(cx, &employee).await?, short(cx, reason)?);
    let what = |language| {
        let (sign, why) = (
            if days > Days::NONE { "+" } else { "" },
            reason.as_ref().map(|it| format!(" ({it})")),
        );
        format!("{sign}{}{}", days.worded(language), why.unwrap_or_default())
    };
    let text = Text::worded(|language| {
        language.pick("연차가 조정됐어요: ", "Your annual leave was adjusted: ").to_owned()
            + &what(language)
    });
    cx.notify(Notification::new(&user, text).view(views::BALANCE));
    let what = what(language);
    cx.records().insert(&Adjustment {
        user,
        days,
        date: cx.asked_at().date(),
        expires: None,
        reason,
    })?;
    Ok(Reply::say(worded!(
        language,
        "{name} 님의 연차를 조정했어요: {what}",
        "Adjusted the leave of {name}: {what}"
    ))
    .summary(worded!(
        language,
        "연차 조정: {name} {what}",
        "Adjust the leave of {name}: {what}"
    )))
}

pub(super) async fn listed(cx: &Read, name: &str) -> Result<Employee> {
    let language = cx.language();
    let found = match Directory::for_names(cx, &[name.into()]).await?.find(name) {
        Named::Found(one) if one.len() == 1 => Employee::of(cx, &one[0].user).await?,
        Named::Found(several) | Named::Ambiguous(several) => {
            let choice = |it: &Colleague| Choice::new(it.described(), "employee", &*it.user);
            return Err(ToolError::choose(
                language.pick("어느 분인가요?", "Who do you mean?"),
                several.iter().take(20).map(choice),
            ));
        }
        Named::Unknown => None,
    };
    found.ok_or_else(|| {
        ToolError::refuse(worded!(
            language,
            "직원 명부에 없는 이름이에요: {name}",
            "{name} is not on the staff list."
        ))
    })
}

/// For HR: set how the company counts annual leave, and how far back leave may be requested.
#[tool]
pub(super) async fn set_leave_policy(
    cx: &Write,
    basis: Option<Basis>,
    #[schemars(range(max = 365))] backdate_days: Option<u16>,
) -> Result<Reply> {
    check_keeper(cx).await?;
    let (language, stored) =
        (cx.language(), cx.records::<Settings>().find(Filter::new()).await?.pop());
    let old = stored.as_ref().map(|it| it.record.clone()).unwrap_or_default();
    let new = Settings {
        basis: basis.unwrap_or(old.basis),
        backdate_days: backdate_days.unwrap_or(old.backdate_days),
    };
    let what = described(&new, language);
    ensure!(new != old, language => "이미 그렇게 되어 있어요: {what}", "That is how it is already: {what}");
    match stored {
        Some(stored) => drop(
            cx.records()
                .update(Filter::new().id(&stored.id), |it: &mut Settings| *it = new.clone())
                .await?,
        ),
        None => drop(cx.records().insert(&new)?),
    }
    let reply = Reply::say(worded!(language, "바꿨어요: {what}", "Changed: {what}"))
        .summary(worded!(language, "휴가 설정: {what}", "Leave settings: {what}"));
    let anew = language.pick(
        "모든 직원의 연차를 입사 때부터 다시 계산해요.",
        "Everyone's leave is counted anew, from their hire date on.",
    );
    Ok(if new.basis == old.basis { reply } else { reply.warning("counted_anew", anew) })
}

pub(super) fn described(settings: &Settings, language: biseo::Language) -> String {
    let basis = settings.basis.name(language);
    match settings.backdate_days {
        0 => worded!(language, "{basis}, 지난 날짜 신청 불가", "{basis}, no backdating"),
        back => worded!(
            language,
            "{basis}, {back}일 전까지 소급 신청",
            "{basis}, backdating up to {back} days"
        ),
    }
}

/// For HR: make a day, or several, a holiday for the whole company.
#[tool]
pub(super) async fn add_company_holiday(
    cx: &Write,
    /** In the user's own words. */
    when: When,
    name: String,
) -> Result<Reply> {
    check_keeper(cx).await?;
    let (when, name, language) = (cx.resolve(&when)?, one_line(&name), cx.language());
    let (first, last) = (when.date, when.end_date.unwrap_or(when.date));
    ensure!(
        when.rrule.is_none() && each_day(first, last).nth(LONGEST_CLOSURE).is_none() && (1..=200).contains(&name.chars().count()),
        language => "휴일에는 이름과, 반복되지 않는 {LONGEST_CLOSURE}일 이내의 날짜가 필요해요.",
        "A holiday needs a name, and up to {LONGEST_CLOSURE} days that do not repeat."
    );
    let known = cx
        .records::<Holiday>()
        .find(Filter::new().at_least("date", first).at_most("date", last))
        .await?;
    ensure!(known.is_empty(), language => "그 날짜는 회사 휴일 기록에 이미 있어요.", "The company's holidays already have that date.");
    for date in each_day(first, last) {
        cx.records().insert(&Holiday { date, name: name.clone(), working: false })?;
    }
    let days = words::days(first, last, language, cx.asked_at().date());
    let reply = Reply::say(worded!(
        language,
        "회사 휴일로 넣었어요: {days} {name}",
        "Added a company holiday: {days}, {name}"
    ))
    .summary(worded!(
        language,
        "회사 휴일 추가: {days} {name}",
        "Add a company holiday: {days}, {name}"
    ));
    let live = Filter::new().includes_any("status", ["pending", "approved"]).during(
        &LeaveRequest::span(),
        first,
        last,
    );
    Ok(match cx.records::<LeaveRequest>().find(live).await?.len() {
        0 => reply,
        count => reply.warning("requests_keep_their_days", worded!(
            language,
            "이 날짜가 든 휴가 신청 {count}건의 일수는 그대로예요. 취소하고 다시 신청하거나 연차를 조정해 주세요.",
            "Requests with that date keep their days ({count}). Have them made again, or adjust the leave."
        )),
    })
}

pub(super) async fn check_keeper(cx: &Read) -> Result<()> {
    ensure!(
        is_keeper(cx).await?,
        cx.language() => "인사 담당자(hr 역할)나 관리자만 할 수 있어요.", "Only HR (the role hr) or an administrator may do that."
    );
    Ok(())
}
