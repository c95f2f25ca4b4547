//! The calendar page.

use std::collections::{BTreeSet, HashMap};

use biseo::view::{Block, Button, Entry, Input, Item, Labelled, Target, Tone, View};
use biseo::{Filter, Read, Result, Stored, worded};
use jiff::civil::Date;
use serde_json::json;

use super::occurrence::Occurrence;
use super::preferences::Preference;
use super::record::{Kind, Schedule};
use super::search::around;
use crate::company::{Calendar, Directory, KEEPER, LeaveRequest, Status};

pub(super) const CALENDAR: &str = "calendar";
const MAX_TODOS: usize = 200;

pub(super) fn calendar() -> View {
    View::of_days(CALENDAR, "달력", "Calendar", blocks).all_users()
}

async fn blocks(cx: Read, first: Date, last: Date) -> Result<Vec<Block>> {
    let (language, own) = (cx.language(), cx.records::<Schedule>().within_own_rights());
    let schedules = own.find(around(Filter::new(), Some(first), Some(last))).await?;
    let users = BTreeSet::from_iter(
        schedules.iter().flat_map(|it| it.invited.iter().chain([&it.owner])).cloned(),
    );
    let people = Directory::of_users(&cx, &Vec::from_iter(users)).await?;
    let names = HashMap::from_iter(people.into_iter().map(|it| (it.user, it.name)));

    let mut entries = Vec::new();
    for schedule in &schedules {
        for occurrence in schedule.between(cx.asked_at().time_zone(), first, last) {
            let entry = Entry::new(
                item(&cx, schedule, &occurrence, &names),
                occurrence.when.date,
                occurrence.last_day(),
            );
            entries.push(entry.times(occurrence.when.time, occurrence.when.end_time));
        }
    }
    let leave = cx
        .records::<LeaveRequest>()
        .of_agent(KEEPER)
        .find(LeaveRequest::of([cx.user()], first, last))
        .await?;
    entries.extend(leave.iter().filter(|it| it.is_live()).map(|it| {
        let status = it.status.name(language);
        let item = Item::new(worded!(language, "휴가 ({status})", "Leave ({status})"))
            .lines([it.when(language, cx.asked_at().date())]);
        let (from, to) =
            it.part.map(|part| part.hours()).filter(|_| it.start_date == it.end_date).unzip();
        let tone = if it.status == Status::Approved { Tone::Good } else { Tone::Waiting };
        Entry::new(item.badge(status, tone), it.start_date, it.end_date).times(from, to)
    }));
    let marks: Vec<_> = Calendar::load(&cx)
        .await?
        .holidays(first, last)
        .map(|(day, name)| Labelled::new(name, day))
        .collect();

    let mut todos = own.find(Filter::new().equals("kind", Kind::Todo)).await?;
    todos.retain(|it| !it.done);
    todos.sort_by_key(|it| (it.date.is_none(), it.date));
    let (title, total) = (language.pick("할 일", "To-dos"), todos.len());
    let todo = |it: &Stored<Schedule>| {
        let when = it.when().map(|when| when.describe(language, cx.asked_at().date()));
        Item::new(&it.title).lines(when).buttons([Button::call(
            language.pick("완료", "Done"),
            "complete_todo",
            json!({"id": it.id}),
        )])
    };
    Ok(vec![
        Block::days(entries, marks),
        Block::card(actions(&cx), []),
        Block::list(
            if total > MAX_TODOS { format!("{title} ({MAX_TODOS}/{total})") } else { title.into() },
            todos.iter().take(MAX_TODOS).map(todo),
            language.pick("남은 할 일이 없어요.", "No to-do is open."),
        ),
        preferences(&cx).await?,
    ])
}

fn item(
    cx: &Read,
    schedule: &Stored<Schedule>,
    occurrence: &Occurrence,
    names: &HashMap<String, String>,
) -> Item {
    let (language, today, day) = (cx.language(), cx.asked_at().date(), Some(occurrence.day));
    let name = |user: &String| names.get(user).unwrap_or(user).clone();
    let labelled = |label: &str, all: Vec<String>| {
        (!all.is_empty()).then(|| format!("{label}: {}", all.join(", ")))
    };
    let declined = schedule
        .invited
        .iter()
        .filter(|user| schedule.is_declined_by(user, day))
        .map(name)
        .collect();
    let is_mine = schedule.owner == cx.user();
    let item = Item::new(&schedule.title)
        .lines([occurrence.when.describe(language, today)])
        .lines(labelled(
            language.pick("반복", "Repeats"),
            Vec::from_iter(
                schedule
                    .when()
                    .filter(|it| it.rrule.is_some())
                    .map(|it| it.describe(language, today)),
            ),
        ))
        .lines(labelled(language.pick("장소", "Place"), Vec::from_iter(schedule.location.clone())))
        .lines(labelled(
            language.pick("초대한 사람", "Invited by"),
            Vec::from_iter((!is_mine).then(|| name(&schedule.owner))),
        ))
        .lines(labelled(language.pick("참석자", "Members"), schedule.members.clone()))
        .lines(labelled(language.pick("불참", "Declined"), declined))
        .lines(schedule.notes.clone());

    let mut this = json!({"id": schedule.id});
    if schedule.rrule.is_some() {
        this["when"] = json!(occurrence.when.date);
    }
    match schedule.kind {
        _ if schedule.is_declined_by(cx.user(), day) => {
            item.badge(language.pick("불참", "declined"), Tone::Faded)
        }
        _ if !is_mine => {
            item.buttons([Button::call(language.pick("불참", "Decline"), "decline_schedule", this)])
        }
        Kind::Todo if schedule.done => item
            .badge(language.pick("완료", "done"), Tone::Faded)
            .buttons(own_buttons(cx, schedule, this)),
        Kind::Todo => (item.badge(language.pick("할 일", "to-do"), Tone::Waiting))
            .buttons([Button::call(language.pick("완료", "Done"), "complete_todo", this.clone())])
            .buttons(own_buttons(cx, schedule, this)),
        Kind::Reminder => item
            .badge(language.pick("알림", "reminder"), Tone::Waiting)
            .buttons(own_buttons(cx, schedule, this)),
        _ => item.buttons(own_buttons(cx, schedule, this)),
    }
}

fn own_buttons(cx: &Read, schedule: &Schedule, this: serde_json::Value) -> [Button; 2] {
    let language = cx.language();
    let scopes = [
        Labelled::new(language.pick("이 날만", "This day only"), "this"),
        Labelled::new(language.pick("이 날부터", "This and the following"), "following"),
        Labelled::new(language.pick("전체", "All"), "all"),
    ];
    let scope = schedule
        .rrule
        .as_ref()
        .map(|_| Input::new("scope", language.pick("범위", "Which days")).options(scopes));
    let to = Input::new("set.when", language.pick("언제로", "To when"))
        .hint(language.pick("4시, 다음 주 월요일", "4pm, or Monday next week"));
    [
        Button::call(language.pick("옮기기", "Move"), "update_schedule", this.clone()).input(to),
        Button::call(language.pick("삭제", "Delete"), "delete_schedules", this).tone(Tone::Bad),
    ]
    .map(|button| scope.iter().cloned().fold(button, Button::input))
}

fn actions(cx: &Read) -> Item {
    let language = cx.language();
    let new = Button::call(language.pick("새 일정", "New schedule"), "save_schedules", json!({}))
        .tone(Tone::Good)
        .input(Input::new("items.0.title", language.pick("제목", "Title")))
        .input(
            Input::new("items.0.when", language.pick("언제", "When"))
                .hint(language.pick("다음 주 화요일 3시부터 4시까지", "Tuesday next week, 3-4pm")),
        )
        .input(
            Input::new("items.0.members", language.pick("참석자", "Members"))
                .hint(language.pick("민수, 개발팀", "Minsu, Sales"))
                .optional(),
        );
    let files = Target::Records { collection: "schedules".into() };
    Item::new("").buttons([
        new,
        Button::new(
            language.pick("가져오기 · 내보내기 · 구독", "Import, export, subscribe"),
            files,
        ),
    ])
}

async fn preferences(cx: &Read) -> Result<Block> {
    let (language, all) =
        (cx.language(), cx.records::<Preference>().within_own_rights().find(Filter::new()).await?);
    let item = |it: &Stored<Preference>| {
        Item::new(it.describe(language)).buttons([Button::call(
            language.pick("지우기", "Remove"),
            "forget_preference",
            json!({"id": it.id}),
        )])
    };
    Ok(Block::list(language.pick("회의 선호", "Preferences for meetings"), all.iter().map(item), language.pick(
            "평일 09:00~18:00에 회의를 받아요. 대화에서 \"금요일 오후에는 회의 안 잡아\"처럼 말씀해 보세요.",
            "You take meetings on working days from 09:00 to 18:00. In the chat, try \"No meetings on Friday afternoons\".",
        )))
}
