//! The collection of leave requests, and how HR's file of earlier leave is read.

use biseo::{Collection, Grant, ImportedRow, Language, Read, Result, worded};
use jiff::civil::Date;
use serde_json::{Map, Value, json};

use super::policy::{ANNUAL, Policy, type_name};
use super::{HR, rules, staff, wish};
use crate::company::{Calendar, Days, Employee, LeaveRequest, Part, Status};

pub(super) fn collection() -> Collection {
    let readers = ["user", "manager", "decided_by"].map(|field| Grant::Field(field.into()));
    let collection =
        (readers.into_iter().fold(Collection::of::<LeaveRequest>(), Collection::reader))
            .writer(Grant::Role(HR.into()))
            .only_writers_write()
            .users_may_import()
            .about("user")
            .open_to("schedule")
            .index("status")
            .span(LeaveRequest::span())
            .label("leave_requests", "휴가 신청", "Leave requests")
            .label("user", "직원", "Employee")
            .label("type", "종류", "Type")
            .label("start_date", "시작일", "From")
            .label("end_date", "종료일", "To")
            .label("part", "반차 구분", "Part of the day")
            .label("days", "일수", "Days")
            .label("status", "상태", "Status")
            .label("reason", "사유", "Reason")
            .label("manager", "결재자", "Manager")
            .label("decided_by", "결정한 사람", "Decided by")
            .label("note", "의견", "Note")
            .aliases("user", staff::NAMES_OF_USER)
            .aliases("type", ["휴가 종류", "휴가 구분", "구분", "leave type"])
            .aliases("start_date", ["date", "start", "날짜", "일자", "사용일"])
            .aliases("end_date", ["end"])
            .aliases("days", ["사용 일수"])
            .aliases("pending", ["대기"])
            .aliases("morning", ["오전"])
            .aliases("afternoon", ["오후"])
            .on_import_file(complete)
            .check(rules::check);
    let (korean, english) = (Language::Korean, Language::English);
    let statuses = [Status::Pending, Status::Approved, Status::Rejected, Status::Cancelled];
    let statuses = statuses.map(|it| (json!(it), it.name(korean).into(), it.name(english).into()));
    let parts = Part::HALVES.into_iter().chain(Part::QUARTERS);
    let parts = parts.map(|it| (json!(it), it.name(korean), it.name(english)));
    let types = [ANNUAL, "sick", "family_event", "official"];
    let types =
        types.map(|it| (json!(it), type_name(it, korean).into(), type_name(it, english).into()));
    parts.chain(statuses).chain(types).fold(collection, |collection, (value, korean, english)| {
        collection.label(value.as_str().unwrap_or_default(), &korean, &english)
    })
}

/// "7월 14일(화) ~ 7월 15일(수) · 연차 2일"
pub(super) fn described(request: &LeaveRequest, language: Language, today: Date) -> String {
    let (when, kind) = (request.when(language, today), type_name(&request.kind, language));
    let days = request.days.worded(language);
    worded!(language, "{when} · {kind} {days}", "{when} · {kind}, {days}")
}

/// A row is approved annual leave for its working days, unless it says otherwise.
async fn complete(cx: Read, mut rows: Vec<ImportedRow>) -> Result<Vec<ImportedRow>> {
    let (staff, policy) = (staff::name_users(&cx, &mut rows).await?, Policy::load(&cx).await?);
    for row in &mut rows {
        let Some(employee) = row.text("user").and_then(|user| staff.get(user)) else { continue };
        complete_row(&mut row.fields, employee, &policy, cx.language())
            .unwrap_or_else(|fault| row.refuse(fault));
    }
    Ok(rows)
}

fn complete_row(
    row: &mut Map<String, Value>,
    employee: &Employee,
    policy: &Policy,
    language: Language,
) -> Result<(), String> {
    let written = row.get("type").and_then(Value::as_str).unwrap_or(ANNUAL).to_owned();
    let (kind, parts) = wish::type_and_parts(policy, &written)
        .ok_or_else(|| wish::no_such_type(policy, &written, language))?;
    row.insert("type".into(), kind.into());
    if let [part] = parts[..] {
        row.entry("part").or_insert(json!(part));
    }
    row.entry("status").or_insert(json!(Status::Approved));
    if let Some(manager) = &employee.manager {
        row.entry("manager").or_insert(json!(manager));
    }
    if let Some(start) = row.get("start_date").cloned() {
        row.entry("end_date").or_insert(start);
    }
    let mut fields = row.clone();
    fields.entry("days").or_insert(json!(0));
    // The schema names what is missing.
    let Ok(mut request) = serde_json::from_value::<LeaveRequest>(fields.into()) else {
        return Ok(());
    };
    if !row.contains_key("days") {
        let (first, last) = (request.start_date, request.end_date);
        Calendar::check_known(first, last, language).map_err(|_| {
            worded!(
                language,
                "공휴일 표 밖의 날짜예요. 일수를 적어 주세요.",
                "its dates lie outside the table of holidays; give its days"
            )
        })?;
        let each = Part::cost(request.part.or(parts.first().copied()));
        request.days = policy.calendar.working_days(first, last).map(|_| each).sum::<Days>();
        row.insert("days".into(), request.days.into());
    }
    rules::unfit(policy, employee, &request, language)
        .filter(|_| request.is_live())
        .map_or(Ok(()), Err)
}
