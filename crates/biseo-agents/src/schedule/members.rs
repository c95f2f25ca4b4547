//! The people of a schedule: who each name is, and what they are told.

use biseo::{
    Choice, Filter, Language, Notification, Read, Result, Text, ToolError, Write, ensure, worded,
};
use serde_json::Value;

use super::record::{Schedule, distinct_names};
use super::view::CALENDAR;
use crate::company::{Colleague, Directory, Employee, Named, is_oneself};
use crate::words::{one_line, squeezed};

const MAX_MEMBERS: usize = 200;
const MAX_CHOICES: usize = 15;
/// Words for the whole staff list, squeezed.
const EVERYONE: [&str; 13] = [
    "전직원",
    "전사원",
    "전임직원",
    "전체직원",
    "모든직원",
    "직원전체",
    "직원모두",
    "everyone",
    "everybody",
    "allstaff",
    "allemployees",
    "wholecompany",
    "thewholecompany",
];

/// The colleagues that some names mean, without the user, and the names that mean nobody.
#[derive(Default)]
pub(super) struct Members {
    pub colleagues: Vec<Colleague>,
    pub guests: Vec<String>,
    /// Both, in the order that they were named.
    names: Vec<String>,
}

impl Members {
    /// An ambiguous name is a question. Its answer sets `argument` to what `with` makes of the names.
    pub async fn of(
        cx: &Read,
        directory: &Directory,
        names: &[String],
        (argument, with): (&str, &(dyn Fn(Vec<String>) -> Value + Sync)),
    ) -> Result<Self> {
        let (language, mut members) = (cx.language(), Self::default());
        let too_many = |count: usize| {
            ensure!(count <= MAX_MEMBERS, language => "참석자는 {MAX_MEMBERS}명까지예요.", "A schedule may have {MAX_MEMBERS} members at most.");
            Ok(())
        };
        too_many(names.len())?;
        for (place, name) in names.iter().enumerate().filter(|(_, name)| !is_oneself(name)) {
            let named = match EVERYONE.contains(&&*squeezed(name)) {
                true => whole_staff(cx).await?,
                false => directory.find(name),
            };
            match named {
                Named::Found(mut people) => {
                    people.retain(|it| it.user != cx.user());
                    too_many(people.len())?;
                    people.into_iter().for_each(|it| members.add(it, name));
                }
                Named::Unknown => {
                    members.guests.push(one_line(name));
                    members.names.push(one_line(name));
                }
                Named::Ambiguous(people) => {
                    let instead = |it: &Colleague| {
                        with(
                            [&names[..place], std::slice::from_ref(&it.user), &names[place + 1..]]
                                .concat(),
                        )
                    };
                    let choices = people
                        .iter()
                        .take(MAX_CHOICES)
                        .map(|it| Choice::new(it.described(), argument, instead(it)));
                    let count = people.len();
                    let question = worded!(
                        language,
                        "{name:?}에 맞는 분이 {count}명이에요. 어느 분인가요?",
                        "{count} people fit {name:?}. Who do you mean?"
                    );
                    return Err(ToolError::choose(question, choices));
                }
            }
            too_many(members.names.len())?;
        }
        Ok(members)
    }

    pub fn from_colleagues(colleagues: Vec<Colleague>) -> Self {
        let mut members = Self::default();
        colleagues.into_iter().for_each(|it| members.add(it, ""));
        members
    }

    fn add(&mut self, colleague: Colleague, written: &str) {
        if self.colleagues.iter().any(|it| it.user == colleague.user) {
            return;
        }
        let is_as_written = squeezed(written) == squeezed(&colleague.name);
        let name = if is_as_written { one_line(written) } else { colleague.name.clone() };
        self.names.push(if self.names.contains(&name) { colleague.described() } else { name });
        self.colleagues.push(colleague);
    }

    pub fn users(&self) -> Vec<String> {
        self.colleagues.iter().map(|it| it.user.clone()).collect()
    }

    pub fn join(&self, schedule: &mut Schedule) {
        seat(schedule, &self.names, self.users());
    }

    pub fn add_to(&self, schedule: &mut Schedule) {
        let new = self.users().into_iter().filter(|user| !schedule.invited.contains(user));
        let users = schedule.invited.iter().cloned().chain(new).collect();
        seat(schedule, &[&schedule.members[..], &self.names].concat(), users);
    }

    pub fn remove_from(&self, schedule: &mut Schedule) {
        let (mut names, mut users) = (schedule.members.clone(), schedule.invited.clone());
        let described = self.colleagues.iter().map(Colleague::described);
        let leaving =
            Vec::from_iter(self.names.iter().cloned().chain(described).map(|it| squeezed(&it)));
        names.retain(|name| !leaving.contains(&squeezed(name)));
        users.retain(|user| !self.users().contains(user));
        seat(schedule, &names, users);
    }
}

async fn whole_staff(cx: &Read) -> Result<Named> {
    let listed = Employee::find(cx, Filter::new().has("user")).await?.into_iter();
    let present = listed.filter(|it| !it.has_left(cx.asked_at().date()));
    let staff = Vec::from_iter(present.map(|it| Colleague::from(it.record)));
    Ok(if staff.is_empty() { Named::Unknown } else { Named::Found(staff) })
}

fn seat(schedule: &mut Schedule, names: &[String], users: Vec<String>) {
    schedule.set_members(&distinct_names(names.iter().map(String::as_str)));
    schedule
        .declined
        .retain(|it| users.iter().any(|user| it == user || it.ends_with(&format!(" {user}"))));
    schedule.invited = users;
}

/// What an owner has done to a schedule.
#[derive(Clone, Copy)]
pub(super) enum News {
    Invited,
    Changed,
    Cancelled,
}

/// Tells each of `users` of a schedule as it now is, or as it was.
pub(super) async fn tell<'a>(
    cx: &Write,
    users: impl IntoIterator<Item = &'a String>,
    news: News,
    schedule: &Schedule,
) -> Result<()> {
    let users = Vec::from_iter(users.into_iter().filter(|user| *user != cx.user()));
    if users.is_empty() {
        return Ok(());
    }
    let name = Directory::own_name(cx).await?;
    for (user, zone) in super::availability::zones(cx, users).await? {
        let now = cx.asked_at().with_time_zone(zone);
        let text = Text::worded(|language: Language| {
            let what = schedule.describe(language, &now);
            match news {
                News::Invited => worded!(
                    language,
                    "{name} 님이 초대했어요: {what}",
                    "{name} has invited you: {what}"
                ),
                News::Changed => worded!(
                    language,
                    "{name} 님이 일정을 바꿨어요: {what}",
                    "{name} has changed a schedule: {what}"
                ),
                News::Cancelled => worded!(
                    language,
                    "{name} 님이 일정을 취소했어요: {what}",
                    "{name} has cancelled: {what}"
                ),
            }
        });
        cx.notify(Notification::new(user, text).view(CALENDAR));
    }
    Ok(())
}
