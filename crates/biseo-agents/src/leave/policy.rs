//! What a company sets: the basis of accrual, backdating, its types of leave and its holidays.

use biseo::{
    Change, Collection, Filter, ImportedRow, Language, Read, Record, Result, Scope, ensure,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::kept_by_hr;
use crate::company::{Calendar, Days, Holiday};
use crate::words::squeezed;

pub(super) const ANNUAL: &str = "annual";

/// A type's name, its days a year and a request, and what people call it, Korean and English first.
type UsualType = (&'static str, Option<i64>, Option<i64>, &'static [&'static str]);

const USUAL_TYPES: [UsualType; 4] = [
    (
        ANNUAL,
        None,
        None,
        &[
            "연차",
            "annual leave",
            "휴가",
            "연차휴가",
            "연가",
            "월차",
            "유급휴가",
            "여름휴가",
            "leave",
            "vacation",
            "holiday",
            "pto",
            "al",
            "personal",
            "paid leave",
            "day off",
            "time off",
        ],
    ),
    ("sick", Some(30), None, &["병가", "sick leave", "sick day"]),
    (
        "family_event",
        None,
        Some(5),
        &[
            "경조사",
            "family event leave",
            "경조",
            "경조휴가",
            "경조사휴가",
            "family",
            "family event",
            "bereavement",
            "compassionate",
            "wedding",
        ],
    ),
    ("official", None, None, &["공가", "official leave", "public duty"]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Basis {
    #[default]
    HireDate,
    FiscalYear,
}

impl Basis {
    pub fn name(self, language: Language) -> &'static str {
        match self {
            Self::HireDate => language.pick("입사일 기준", "counted by hire date"),
            Self::FiscalYear => language.pick("회계연도 기준", "counted by fiscal year"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settings {
    pub basis: Basis,
    /// How many days back a request may begin.
    #[schemars(range(max = 365))]
    pub backdate_days: u16,
}

impl Record for Settings {
    const COLLECTION: &str = "leave_settings";
}

/// A type of the company's own, or its own rule for a usual one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct LeaveType {
    pub name: String,
    /// It is taken from the annual leave.
    #[serde(default)]
    pub deducts: bool,
    /// The most in a calendar year.
    pub days_per_year: Option<Days>,
    pub days_per_request: Option<Days>,
    /// Instead of the company's setting.
    #[schemars(range(max = 365))]
    pub backdate_days: Option<u16>,
}

impl Record for LeaveType {
    const COLLECTION: &str = "leave_types";
}

pub(super) struct Policy {
    pub settings: Settings,
    pub types: Vec<LeaveType>,
    pub calendar: Calendar,
}

impl Policy {
    pub async fn load(cx: &Read) -> Result<Self> {
        let settings = cx.records::<Settings>().find(Filter::new()).await?.pop();
        let usual = USUAL_TYPES.map(|(name, year, request, _)| LeaveType {
            name: name.into(),
            deducts: name == ANNUAL,
            days_per_year: year.map(Days::whole),
            days_per_request: request.map(Days::whole),
            backdate_days: None,
        });
        let mut types = Vec::from(usual);
        for own in cx.records::<LeaveType>().find(Filter::new().has("name")).await? {
            let name = stored_name(&own.name);
            types.retain(|it| squeezed(&it.name) != squeezed(&name));
            types.push(LeaveType { deducts: own.deducts || name == ANNUAL, name, ..own.record });
        }
        let settings = settings.map(|it| it.record).unwrap_or_default();
        Ok(Self { settings, types, calendar: Calendar::load(cx).await? })
    }

    /// The type that these words name.
    pub fn leave_type(&self, words: &str) -> Option<&LeaveType> {
        let exact = self.types.iter().find(|it| it.name == words);
        exact.or_else(|| {
            self.types.iter().find(|it| squeezed(&it.name) == squeezed(&stored_name(words)))
        })
    }

    pub fn deducts(&self, kind: &str) -> bool {
        self.leave_type(kind).is_some_and(|it| it.deducts)
    }
}

fn stored_name(words: &str) -> String {
    let is_it = |(name, .., others): &UsualType| {
        let is_named = |it: &&str| {
            ["", "leave", "day", "days", "휴가", "를", "로", "는"]
                .iter()
                .any(|ending| squeezed(it) + ending == squeezed(words))
        };
        others.iter().chain([name]).any(is_named)
    };
    USUAL_TYPES.iter().find(|it| is_it(it)).map_or(words.trim(), |it| it.0).into()
}

/// What people call a type.
pub(super) fn type_name(kind: &str, language: Language) -> &str {
    let usual = USUAL_TYPES.iter().find(|it| it.0 == kind);
    usual.map_or(kind, |(.., names)| language.pick(names[0], names[1]))
}

pub(super) fn collections() -> [Collection; 3] {
    let settings = Collection::of::<Settings>()
        .label("leave_settings", "휴가 설정", "Leave settings")
        .label("basis", "산정 기준", "Basis")
        .label("hire_date", "입사일", "hire date")
        .label("fiscal_year", "회계연도", "fiscal year")
        .label("backdate_days", "소급 신청 일수", "Days of backdating")
        .on_import_file(|cx, rows| {
            replacing::<Settings>(cx, rows, |_| Some(String::new()), |_| String::new())
        })
        .check(only_one_setting);
    let types = Collection::of::<LeaveType>()
        .label("leave_types", "휴가 종류", "Leave types")
        .label("name", "이름", "Name")
        .label("deducts", "연차 차감", "Deducts")
        .label("days_per_year", "연간 한도", "Days a year")
        .label("days_per_request", "1회 한도", "Days a request")
        .label("backdate_days", "소급 신청 일수", "Days of backdating")
        .aliases("name", ["type", "종류", "휴가명", "휴가 종류"])
        .on_import_file(|cx, rows| {
            replacing(
                cx,
                rows,
                |row| row.text("name").map(stored_name),
                |it: &LeaveType| stored_name(&it.name),
            )
        });
    let holidays = Collection::of::<Holiday>()
        .open_to("schedule")
        .label("holidays", "회사 휴일", "Company holidays")
        .label("date", "날짜", "Date")
        .label("name", "이름", "Name")
        .label("working", "근무함", "Worked")
        .aliases("date", ["일자", "day"])
        .aliases("name", ["휴일", "휴일명", "명칭", "내용", "holiday", "title"])
        .on_import_file(|cx, rows| {
            replacing(
                cx,
                rows,
                |row| row.text("date").map(Into::into),
                |it: &Holiday| it.date.to_string(),
            )
        });
    [settings, types, holidays].map(|it| kept_by_hr(it).scope(Scope::Shared))
}

/// Has each row update the record with the same key. Of two rows with one key, the second is refused.
async fn replacing<T: Record>(
    cx: Read,
    mut rows: Vec<ImportedRow>,
    key_of_row: fn(&ImportedRow) -> Option<String>,
    key_of_record: fn(&T) -> String,
) -> Result<Vec<ImportedRow>> {
    let stored = cx.records::<T>().find(Filter::new()).await?;
    let ids = std::collections::HashMap::<_, _>::from_iter(
        stored.iter().map(|it| (key_of_record(it), &it.id)),
    );
    let mut lines = std::collections::HashMap::new();
    for row in &mut rows {
        let Some(key) = key_of_row(row) else { continue };
        row.fields.extend(ids.get(&key).map(|id| ("id".into(), id.as_str().into())));
        if let Some(first) = lines.insert(key, row.line()) {
            row.refuse(biseo::worded!(
                cx.language(),
                "{first}번째 줄과 겹쳐요. 하나만 남겨 주세요.",
                "line {first} sets the same; keep one"
            ));
        }
    }
    Ok(rows)
}

async fn only_one_setting(cx: Read, changes: Vec<Change>) -> Result<()> {
    let added = changes.iter().filter(|change| change.before.is_none()).count();
    ensure!(
        added + cx.records::<Settings>().find(Filter::new()).await?.len() <= 1,
        cx.language() => "휴가 설정은 하나만 둘 수 있어요.", "There can be only one record of settings."
    );
    Ok(())
}
