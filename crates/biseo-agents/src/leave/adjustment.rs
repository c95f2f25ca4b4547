//! Days that HR adds to an employee's annual leave, or takes from it.

use biseo::{Change, Collection, Grant, ImportedRow, Read, Record, Result, ensure};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::account::Account;
use super::policy::Policy;
use super::{HR, rules, staff};
use crate::company::Days;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Adjustment {
    pub user: String,
    /// Below zero, they are taken away.
    pub days: Days,
    #[schemars(with = "String", extend("format" = "date"))]
    pub date: Date,
    /// The last day for added days, if that is not the end of the leave year.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub expires: Option<Date>,
    pub reason: Option<String>,
}

impl Record for Adjustment {
    const COLLECTION: &str = "leave_adjustments";
}

pub(super) fn collection() -> Collection {
    Collection::of::<Adjustment>()
        .reader(Grant::Field("user".into()))
        .writer(Grant::Role(HR.into()))
        .only_writers_write()
        .users_may_import()
        .about("user")
        .label("leave_adjustments", "연차 조정", "Adjustments")
        .label("user", "직원", "Employee")
        .label("days", "일수", "Days")
        .label("date", "적용일", "From")
        .label("expires", "사용 기한", "Until")
        .label("reason", "사유", "Reason")
        .aliases("user", staff::NAMES_OF_USER)
        .aliases("days", ["조정 일수"])
        .aliases("date", ["날짜", "일자", "기준일"])
        .on_import_file(async |cx: Read, mut rows: Vec<ImportedRow>| {
            staff::name_users(&cx, &mut rows).await.map(|_| rows)
        })
        .check(check)
}

/// Nobody adjusts their own leave, and no adjustment or undo takes away what is already booked.
async fn check(cx: Read, changes: Vec<Change>) -> Result<()> {
    let changed = rules::Changed::<Adjustment>::all(&changes)?;
    let users = Vec::from_iter(changed.iter().flat_map(|it| it.sides()).map(|it| it.user.clone()));
    ensure!(
        cx.as_administrator() || !users.iter().any(|user| user == cx.user()),
        cx.language() => "자기 연차는 조정할 수 없어요. 다른 인사 담당자에게 요청해 주세요.",
        "Nobody adjusts their own leave. Ask someone else in HR."
    );
    let (policy, before) = (Policy::load(&cx).await?, Account::all(&cx, &users).await?);
    let after =
        rules::applied(&before, &changed, |it| &it.user, |account| &mut account.adjustments);
    let mut faults = Vec::from_iter(after.iter().filter_map(|(user, after)| {
        let fault = rules::overdraft(&cx, &policy, &before[user], after)?;
        Some(format!("{}: {fault}", after.employee.name))
    }));
    faults.sort();
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
