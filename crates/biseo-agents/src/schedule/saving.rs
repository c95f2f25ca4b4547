//! The tool that saves new schedules. Its doc comments are what the model reads.

use biseo::when::Resolved;
use biseo::{Read, Reply, Result, Warning, When, Write, ensure, tool, worded};
use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::availability::Calendars;
use super::meetings::Offer;
use super::members::{Members, News, tell};
use super::occurrence::{overlap, whole_days, zone_named};
use super::record::{Kind, Schedule};
use super::warnings;
use crate::company::Directory;
use crate::words::{given, one_line, some_of, squeezed};

const MAX_ITEMS: usize = 200;
const MAX_TITLE_CHARS: usize = 1000;

// What a model fills in for a new schedule.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(super) struct Item {
    /// What it is, without the date or the people.
    pub title: String,
    /// The date and time in the user's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<When>,
    /// The names of the other people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub members: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// How long before it the user wants a reminder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remind_minutes: Option<u16>,
    /// An IANA name, only if it keeps to another zone's clock than the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

impl Item {
    pub fn when(&self) -> Option<&When> {
        self.when.as_ref().filter(|when| !when.is_blank())
    }

    pub fn into_schedule(self, when: Option<&Resolved>, asked_at: &ZonedDateTime) -> Schedule {
        let mut schedule = Schedule {
            kind: self.kind.unwrap_or_default(),
            title: one_line(&self.title),
            location: given(self.location),
            remind_minutes: Vec::from_iter(self.remind_minutes.map(i32::from)),
            time_zone: given(self.time_zone).filter(|_| when.is_some()),
            ..Schedule::default()
        };
        schedule.set_members(&self.members.unwrap_or_default());
        // A member makes it a group schedule, which must still remind.
        if self.kind == Some(Kind::Reminder)
            && schedule.kind != Kind::Reminder
            && schedule.remind_minutes.is_empty()
        {
            schedule.remind_minutes.push(0);
        }
        if let Some(when) = when {
            schedule.set_when(when, asked_at);
        }
        schedule
    }
}

/// Save new schedules, to-dos or reminders.
#[tool]
pub(super) async fn save_schedules(
    cx: &Write,
    #[schemars(length(min = 1))] items: Vec<Item>,
) -> Result<Reply> {
    let language = cx.language();
    ensure!(items.len() <= MAX_ITEMS, language => "한 번에 {MAX_ITEMS}건까지 저장할 수 있어요.", "I can save {MAX_ITEMS} at a time at most.");
    let names =
        Vec::from_iter(items.iter().flat_map(|item| item.members.iter().flatten().cloned()));
    let (directory, mut schedules, mut guests) =
        (Directory::for_names(cx, &names).await?, Vec::new(), Vec::new());
    let mut is_a_chosen_slot = false;
    for (place, item) in items.iter().enumerate() {
        let mut schedule = item.clone().into_schedule(read_date(cx, item)?.as_ref(), cx.asked_at());
        let with = |names| {
            let mut items = items.clone();
            items[place].members = Some(names);
            json!(items)
        };
        let members = Members::of(
            cx,
            &directory,
            item.members.as_deref().unwrap_or_default(),
            ("items", &with),
        )
        .await?;
        members.join(&mut schedule);
        refuse_a_double(cx, &schedule).await?;
        guests.extend(members.guests);
        is_a_chosen_slot |= Offer::completes(cx, &mut schedule)?;
        schedules.push(schedule);
    }
    let reply = save(cx, &schedules, is_a_chosen_slot).await?;
    Ok(warnings::added(reply, Vec::from_iter(of_guests(cx, &directory, guests))))
}

/// People, a day with no hour and the title of a meeting on that day: they are meant to join it.
async fn refuse_a_double(cx: &Read, new: &Schedule) -> Result<()> {
    let names_only_a_day =
        new.start_time.is_none() && new.end_date.is_none() && new.rrule.is_none();
    let title = squeezed(&new.title);
    let Some(day) =
        new.date.filter(|_| names_only_a_day && !new.members.is_empty() && !title.is_empty())
    else {
        return Ok(());
    };
    let calendars = Calendars::load(cx, &[cx.user().into()], day, day).await?;
    let whole_day = whole_days(cx.asked_at().time_zone(), day, day);
    let same = calendars.taken[cx.user()]
        .iter()
        .filter(|it| overlap(it.time, whole_day))
        .filter_map(|it| calendars.schedules.get(it.schedule?))
        .find(|it| it.start_time.is_some() && squeezed(&it.title).contains(&title));
    let Some(same) = same else { return Ok(()) };
    let what = same.describe(cx.language(), cx.asked_at());
    Err(biseo::ToolError::refuse(worded!(
        cx.language(),
        "그날 이미 있는 일정이에요: {what}. 참석자를 더하려면 그 일정에 초대해 달라고 하시고, 따로 잡으려면 시간을 알려 주세요.",
        "That day already has {what}. To add people, ask me to invite them to it. For a separate one, give its time."
    )))
}

fn read_date(cx: &Read, item: &Item) -> Result<Option<Resolved>> {
    let (Some(when), Some(name)) = (item.when(), given(item.time_zone.clone())) else {
        return item.when().map(|when| cx.resolve(when)).transpose();
    };
    let Some(zone) = zone_named(&name) else {
        let reason = worded!(
            cx.language(),
            "{name:?} 시간대는 몰라요. Asia/Seoul처럼 적어 주세요.",
            "{name:?} is no time zone; write one such as America/New_York."
        );
        return Err(biseo::ToolError::refuse(reason));
    };
    // Unclear words are unclear in the user's zone too, where they become a question.
    match biseo::when::resolve(when.as_str(), &cx.asked_at().with_time_zone(zone.clone())) {
        Ok(there) => Ok(Some(there)),
        Err(_) => cx.resolve(when).map(Some),
    }
}

/// Stages new schedules and their invitations. A slot that was offered as free must still be so.
pub(super) async fn save(cx: &Write, schedules: &[Schedule], must_be_free: bool) -> Result<Reply> {
    let (language, mut ids) = (cx.language(), Vec::new());
    for schedule in schedules {
        check_title(cx, &schedule.title)?;
        ids.push(cx.records().insert(schedule)?);
        tell(cx, &schedule.invited, News::Invited, schedule).await?;
    }
    let warnings = warnings::of(cx, &Vec::from_iter(schedules), &[]).await?;
    if let Some(Warning { message, .. }) =
        warnings.iter().find(|it| must_be_free && it.code == warnings::OVERLAP)
    {
        let reason = worded!(
            language,
            "그 시간은 더 이상 비어 있지 않아요. 다시 찾아 주세요. {message}",
            "That slot is no longer free, so search again. {message}"
        );
        return Err(biseo::ToolError::refuse(reason));
    }
    let what =
        some_of(schedules.iter().map(|it| it.describe(language, cx.asked_at())), "; ", language);
    let reply = Reply::say(worded!(language, "저장했어요: {what}", "Saved: {what}"))
        .summary(worded!(language, "일정 저장: {what}", "Save: {what}"))
        .data(json!({"ids": ids}));
    Ok(warnings::added(reply, warnings))
}

/// Where there is a staff list, a name that is not on it may be a slip.
pub(super) fn of_guests(cx: &Read, directory: &Directory, guests: Vec<String>) -> Option<Warning> {
    let names = some_of(guests, ", ", cx.language());
    let message = worded!(
        cx.language(),
        "직원 명부에 없어서 초대하지 않고 이름만 적어요: {names}",
        "Not on the staff list, so only named and not invited: {names}"
    );
    (directory.has_staff_list && !names.is_empty()).then(|| Warning::new("guests", message))
}

pub(super) fn check_title(cx: &Read, title: &str) -> Result<()> {
    ensure!(
        (1..=MAX_TITLE_CHARS).contains(&title.chars().count()),
        cx.language() => "일정에는 {MAX_TITLE_CHARS}자 이내의 제목이 필요해요.", "A schedule needs a title of up to {MAX_TITLE_CHARS} characters."
    );
    Ok(())
}
