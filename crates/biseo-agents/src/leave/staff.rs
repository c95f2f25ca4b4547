//! The collection of employees.

use std::collections::{HashMap, HashSet};

use biseo::{Change, Collection, Filter, Grant, ImportedRow, Read, Result, ensure, worded};

use super::rules::Changed;
use super::staff_file::{self, Names};
use super::{HR, kept_by_hr};
use crate::company::{Directory, Employee, Named, is_oneself};
use crate::words::given;

const NUMBER: [&str; 9] = [
    "사번",
    "사원번호",
    "직원번호",
    "직번",
    "employee id",
    "employee number",
    "employee no",
    "staff id",
    "staff number",
];
const EMAIL: [&str; 7] =
    ["email", "이메일", "메일", "이메일 주소", "회사 이메일", "email address", "work email"];
/// The headers that name an employee in a file of requests or adjustments, the surest first.
pub(super) const NAMES_OF_USER: [&str; 9] =
    ["아이디", "사번", "사원번호", "employee id", "email", "이메일", "성명", "이름", "name"];

pub(super) fn collection() -> Collection {
    (kept_by_hr(Collection::of::<Employee>()))
        .reader(Grant::Field("user".into()))
        .reader(Grant::Field("manager".into()))
        .about("user")
        .open_to("schedule")
        .index("name")
        .index("department")
        .index("position")
        .index("deputy")
        .label("employees", "직원 명부", "Staff list")
        .label("user", "계정", "User")
        .label("name", "이름", "Name")
        .label("hire_date", "입사일", "Hire date")
        .label("manager", "결재자", "Manager")
        .label("deputy", "대결자", "Deputy")
        .label("department", "부서", "Department")
        .label("position", "직급", "Position")
        .label("number", "사번", "Staff number")
        .label("email", "이메일", "E-mail")
        .label("last_day", "퇴사일", "Last day")
        .label("opening_balance", "기초 잔여 연차", "Opening balance")
        .label("opening_date", "기준일", "Opening date")
        .label("sample", "예시", "Sample")
        .aliases("user", ["아이디", "사용자", "로그인", "username", "user id", "login", "account"])
        .aliases("number", NUMBER)
        .aliases("email", EMAIL)
        .aliases(
            "name",
            ["성명", "성함", "직원명", "사원명", "full name", "employee name", "employee"],
        )
        .aliases(
            "hire_date",
            [
                "입사일자",
                "입사 날짜",
                "입사년월일",
                "입사연월일",
                "입사",
                "hired",
                "date hired",
                "date of hire",
                "start date",
                "join date",
                "joined",
                "joining date",
            ],
        )
        .aliases(
            "manager",
            [
                "결재자 사번",
                "관리자 사번",
                "상사 사번",
                "관리자",
                "상사",
                "직속 상사",
                "상급자",
                "직속 상관",
                "팀장",
                "부서장",
                "매니저",
                "승인자",
                "승인권자",
                "결재권자",
                "관리자 이름",
                "관리자명",
                "supervisor",
                "reports to",
                "line manager",
                "manager name",
                "manager email",
                "manager id",
                "approver",
            ],
        )
        .aliases("deputy", ["대리 결재자", "대리 승인자", "대행자", "delegate"])
        .aliases("department", ["부서명", "소속", "소속 부서", "팀", "팀명", "dept", "team"])
        .aliases("position", ["직위", "직책", "직함", "title", "job title", "rank", "grade"])
        .aliases("last_day", ["퇴사일자", "퇴직일", "end date", "termination date"])
        .aliases(
            "opening_balance",
            [
                "잔여 연차",
                "잔여",
                "남은 연차",
                "연차 잔여",
                "잔여 일수",
                "기초 잔여",
                "balance",
                "remaining leave",
            ],
        )
        .aliases("opening_date", ["잔여 기준일", "as of"])
        .on_import_file(staff_file::complete)
        .check(check)
}

/// Each user is listed once, and HR does not set its own leave.
async fn check(cx: Read, changes: Vec<Change>) -> Result<()> {
    let (changed, language) = (Changed::<Employee>::all(&changes)?, cx.language());
    let (ids, listed) = (
        HashSet::<_>::from_iter(changed.iter().map(|it| &it.id)),
        changed.iter().flat_map(|it| &it.after),
    );
    let stored =
        Employee::find(&cx, Filter::new().includes_any("user", listed.clone().map(|it| &it.user)))
            .await?;
    let mut users = HashSet::<_>::from_iter(
        stored.iter().filter(|it| !ids.contains(&it.id)).map(|it| &it.user),
    );
    for Employee { user, opening_balance, opening_date, .. } in listed {
        ensure!(users.insert(user), language => "{user} 계정은 직원 명부에 이미 있어요.", "{user} is on the staff list already.");
        ensure!(
            opening_balance.is_none() || opening_date.is_some(),
            language => "{user}: 잔여 연차에는 기준일이 필요해요.", "{user}: an opening balance needs its date."
        );
    }
    let may_set_own = cx.as_administrator() || cx.has_role("admin");
    for Changed { before, after, .. } in &changed {
        let terms = |it: &Employee| (it.hire_date, it.opening_balance, it.opening_date);
        let Some((before, after)) = before.as_ref().zip(after.as_ref()) else { continue };
        ensure!(
            may_set_own || before.sample || before.user != cx.user() || terms(before) == terms(after),
            language => "자기 입사일이나 잔여 연차는 바꿀 수 없어요. 다른 인사 담당자나 관리자에게 요청해 주세요.",
            "Nobody changes their own hire date or opening balance. Ask someone else in HR, or an administrator."
        );
    }
    Ok(())
}

/// Why the user who is asking has no leave here, and what to do about it.
pub(super) async fn not_listed(cx: &Read) -> Result<String> {
    let (language, user) = (cx.language(), cx.user());
    Ok(match is_empty(cx).await? {
        true => worded!(
            language,
            "아직 직원 명부가 없어요. 인사 담당자({HR} 역할)가 사번(또는 이메일), 이름, 입사일이 있는 엑셀이나 CSV 파일을 데이터 화면이나 `biseo records import leave employees 파일`로 올리면 돼요. 먼저 둘러보려면 \"예시 회사 불러와 줘\"라고 말씀해 주세요.",
            "There is no staff list yet. HR (the role {HR}) loads an Excel or CSV file with each person's user, name and hire date, on the Records page or with `biseo records import leave employees FILE`. To look around first, say \"Load the sample company\"."
        ),
        false => worded!(
            language,
            "직원 명부에 {user} 계정이 없어요. 인사 담당자에게 이 계정으로 명부에 올려 달라고 요청해 주세요.",
            "The staff list has no user {user}. Ask HR to add you under that name."
        ),
    })
}

pub(super) async fn is_empty(cx: &Read) -> Result<bool> {
    Ok(Employee::find(cx, Filter::new().has("user")).await?.is_empty())
}

/// Turns the staff number, address or name in each row's `user` into that employee's user.
pub(super) async fn name_users(
    cx: &Read,
    rows: &mut [ImportedRow],
) -> Result<HashMap<String, Employee>> {
    let staff = Employee::find(cx, Filter::new().has("user")).await?;
    let mut names = Names::default();
    staff.iter().for_each(|it| names.add(&it.record));
    for row in rows {
        match row.text("user").map(|written| names.user(written, None, cx.language())) {
            Some(Ok(user)) => drop(row.fields.insert("user".into(), user.into())),
            Some(Err(fault)) => row.refuse(fault),
            None => row.refuse(cx.language().pick(
                "누구의 것인지 없어요. 사번이나 이름을 채워 주세요.",
                "it names no employee; fill in a staff number or a name",
            )),
        }
    }
    Ok(staff.into_iter().map(|it| (it.user.clone(), it.record)).collect())
}

/// The name that a tool was given, unless it is blank or means the user who is asking.
pub(super) async fn someone_else(cx: &Read, name: Option<String>) -> Result<Option<String>> {
    let Some(name) = given(name).filter(|it| !is_oneself(it)) else { return Ok(None) };
    Ok((users_called(cx, &name).await? != [cx.user()]).then_some(name))
}

/// Everyone whom a name or a department may mean.
pub(super) async fn users_called(cx: &Read, name: &str) -> Result<Vec<String>> {
    Ok(match Directory::for_names(cx, &[name.into()]).await?.find(name) {
        Named::Found(people) | Named::Ambiguous(people) => {
            people.into_iter().map(|it| it.user).collect()
        }
        Named::Unknown => Vec::new(),
    })
}
