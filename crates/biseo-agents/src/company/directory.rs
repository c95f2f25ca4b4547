//! Who is meant by 민수 님, 김 팀장님 or 개발팀: the staff list and the accounts, searched by code.

use std::collections::{HashMap, HashSet};

use biseo::{Filter, Person, Read, Result};

use super::Employee;
use crate::words::{one_line, squeezed};

const HONORIFICS: [&str; 2] = ["님", "씨"];
const ENGLISH_TITLES: [&str; 5] = ["the ", "mr. ", "ms. ", "mrs. ", "dr. "];
const OWN_TEAM: [&str; 6] = ["우리팀", "저희팀", "팀원들", "우리부서", "myteam", "ourteam"];
const ONESELF: [&str; 7] = ["", "나", "저", "본인", "i", "me", "myself"];
const OWN_MANAGER: [&str; 3] = ["mymanager", "myboss", "상사"];

/// Someone on the staff list, or with an account.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Colleague {
    pub user: String,
    pub name: String,
    department: Option<String>,
    position: Option<String>,
    manager: Option<String>,
    keys: Keys,
}

/// What names are compared with, squeezed once rather than for each name.
#[derive(Clone, Debug, Default, PartialEq)]
struct Keys {
    name: String,
    department: Option<String>,
    position: Option<String>,
    /// Their user, address and staff number.
    others: Vec<String>,
}

impl From<Employee> for Colleague {
    fn from(
        Employee { user, name, department, position, manager, email, number, .. }: Employee,
    ) -> Self {
        let keys = Keys {
            name: squeezed(&name),
            department: department.as_deref().map(squeezed),
            position: position.as_deref().map(squeezed),
            others: email.iter().chain(&number).chain([&user]).map(|it| squeezed(it)).collect(),
        };
        Self { user, name, department, position, manager, keys }
    }
}

impl From<Person> for Colleague {
    fn from(Person { user, name, .. }: Person) -> Self {
        Employee { user, name, ..Employee::default() }.into()
    }
}

impl Colleague {
    /// "김민수 (개발팀, 대리, minsu)", which tells namesakes apart.
    pub fn described(&self) -> String {
        let more = self.department.iter().chain(&self.position).chain([&self.user]);
        format!("{} ({})", self.name, Vec::from_iter(more.map(String::as_str)).join(", "))
    }

    /// Whether squeezed words are their name, or a part of it with their position or department.
    fn is_called(&self, words: &str) -> bool {
        let (name, mut rest) = (&self.keys.name, words);
        let mut is_qualified = false;
        for detail in self.keys.department.iter().chain(&self.keys.position) {
            if let Some(less) = rest.strip_suffix(detail).or(rest.strip_prefix(detail)) {
                (rest, is_qualified) = (less, true);
            }
        }
        // 지영이 is 지영.
        let is_given = |given: &str| given.chars().count() >= 2 && name.ends_with(given);
        let is_korean_part = !rest.is_ascii()
            && (is_given(rest)
                || rest.strip_suffix('이').is_some_and(is_given)
                || is_qualified && name.starts_with(rest));
        rest == name
            || is_korean_part
            || name.contains(rest)
                && self.name.split_whitespace().any(|word| squeezed(word) == rest)
            || is_qualified && rest.is_empty()
    }
}

/// What a name turns out to be.
#[derive(Debug, PartialEq)]
pub(crate) enum Named {
    /// One person, or all of a department.
    Found(Vec<Colleague>),
    /// One of these.
    Ambiguous(Vec<Colleague>),
    Unknown,
}

/// The people that some names may mean.
pub(crate) struct Directory {
    people: Vec<Colleague>,
    me: String,
    pub has_staff_list: bool,
}

impl Directory {
    /// Whole names and teams are found by index, and partial ones by a pass over the index's keys.
    /// Only a name that is not found so has the whole staff list read, and then the accounts.
    pub async fn for_names(cx: &Read, names: &[String]) -> Result<Self> {
        let mut directory =
            Self { people: Vec::new(), me: cx.user().into(), has_staff_list: false };
        let names = Vec::from_iter(names.iter().filter(|name| !is_oneself(name)));
        if names.is_empty() {
            return Ok(directory);
        }
        let me = Employee::of(cx, cx.user()).await?.unwrap_or_default();
        let mut whole = Vec::from_iter(names.iter().map(|name| bare(name)));
        let is_own_team = |name: &String| OWN_TEAM.contains(&&*squeezed(name));
        if let Some(own) = me.department.filter(|_| whole.iter().any(is_own_team)) {
            whole.retain(|name| !is_own_team(name));
            whole.push(own);
        }
        let mut filters = Vec::from(
            ["user", "name", "department"].map(|field| Filter::new().includes_any(field, &whole)),
        );
        let mut people = Self::staff(cx, Filter::new().any(filters.clone())).await?;
        whole.retain(|name| {
            !people.iter().any(|it| {
                [&it.user, &it.name].contains(&name) || it.department.as_ref() == Some(name)
            })
        });
        if !whole.is_empty() {
            let ends = Vec::from_iter(whole.iter().flat_map(|name| ends(name)));
            let fields = ["name", "department", "position"].into_iter();
            let fields = fields.chain(whole.iter().any(|it| it.is_ascii()).then_some("user"));
            filters.extend(fields.map(|field| Filter::new().contains_any(field, &ends)));
            filters
                .push(Filter::new().includes_any("user", me.manager.into_iter().chain([me.user])));
            people = Self::staff(cx, Filter::new().any(filters)).await?;
        }
        let narrowed = Self { people, me: cx.user().into(), has_staff_list: true };
        if whole.iter().all(|name| narrowed.find(name) != Named::Unknown) {
            return Ok(narrowed);
        }

        let all = Employee::find(cx, Filter::new().has("user")).await?;
        let listed = HashSet::<_>::from_iter(all.iter().map(|it| it.user.clone()));
        let present = all.into_iter().filter(|it| !it.has_left(cx.asked_at().date()));
        directory.people.extend(present.map(|it| Colleague::from(it.record)));
        directory.has_staff_list = !listed.is_empty();
        if names.iter().any(|name| directory.find(name) == Named::Unknown) {
            let unlisted = cx.people().await?.into_iter().filter(|it| !listed.contains(&it.user));
            directory.people.extend(unlisted.map(Colleague::from));
        }
        Ok(directory)
    }

    /// What these users are called, in their order.
    pub async fn of_users(cx: &Read, users: &[String]) -> Result<Vec<Colleague>> {
        if users.is_empty() {
            return Ok(Vec::new());
        }
        let mut known = Self::staff(cx, Filter::new().includes_any("user", users)).await?;
        known.extend(cx.people_named(users).await?.into_iter().map(Colleague::from));
        let known =
            HashMap::<_, _>::from_iter(known.into_iter().rev().map(|it| (it.user.clone(), it)));
        let colleague = |user: &String| {
            let bare = || {
                Employee { user: user.clone(), name: user.clone(), ..Employee::default() }.into()
            };
            known.get(user).cloned().unwrap_or_else(bare)
        };
        Ok(users.iter().map(colleague).collect())
    }

    /// What the user who is asking is called.
    pub async fn own_name(cx: &Read) -> Result<String> {
        Ok(Self::of_users(cx, &[cx.user().into()]).await?.swap_remove(0).name)
    }

    async fn staff(cx: &Read, filter: Filter) -> Result<Vec<Colleague>> {
        let found = Employee::find(cx, filter).await?.into_iter();
        Ok(found
            .filter(|it| !it.has_left(cx.asked_at().date()))
            .map(|it| it.record.into())
            .collect())
    }

    pub fn find(&self, name: &str) -> Named {
        let words = squeezed(&bare(name));
        let those = |fits: &dyn Fn(&Colleague) -> bool| {
            Some(Vec::from_iter(self.people.iter().filter(|it| fits(it)).cloned()))
                .filter(|it| !it.is_empty())
        };
        let me = self.people.iter().find(|it| it.user == self.me);
        let my_manager = me.and_then(|me| me.manager.as_ref());
        let is_mine = |it: &Colleague| {
            it.department.is_some() && Some(&it.department) == me.map(|me| &me.department)
        };
        let is_meant_team = |it: &Colleague| {
            it.keys.department.as_ref().is_some_and(|own| team(own) == team(&words))
                || OWN_TEAM.contains(&&*words) && is_mine(it)
        };
        let has_position = |it: &Colleague| it.keys.position.as_ref() == Some(&words);
        let person = those(&|it| it.user == name.trim())
            .or_else(|| those(&|it| it.keys.name == words || it.keys.others.contains(&words)));
        if person.is_none()
            && let Some(team) = those(&is_meant_team)
        {
            return Named::Found(team);
        }
        // A bare 팀장님 is the user's own.
        let is_my_manager = |it: &Colleague| {
            Some(&it.user) == my_manager && (has_position(it) || OWN_MANAGER.contains(&&*words))
        };
        let plain = words.replace(['(', ')', ','], "");
        let found =
            person.or_else(|| those(&is_my_manager)).or_else(|| those(&|it| it.is_called(&plain)));
        let mut found = found.filter(|_| !words.is_empty()).unwrap_or_default();
        // Nobody arranges a meeting with themselves by their given name.
        if found.len() > 1 {
            found.retain(|it| it.user != self.me);
        }
        match found.len() {
            0 => Named::Unknown,
            1 => Named::Found(found),
            _ => Named::Ambiguous(found),
        }
    }
}

/// Whether a name is the user's word for themselves.
pub(crate) fn is_oneself(name: &str) -> bool {
    ONESELF.contains(&&*squeezed(name))
}

/// Whoever a name may mean has one of these in their name, department or position: its words, or
/// its first and last two syllables.
fn ends(name: &str) -> Vec<String> {
    if name.is_ascii() {
        return name.split([' ', '(', ')', ',']).map(String::from).collect();
    }
    let letters = Vec::from_iter(squeezed(name).chars().filter(|c| !"(),".contains(*c)));
    let ends = [letters.chunks(2).next(), letters.rchunks(2).next()];
    ends.into_iter().flatten().map(String::from_iter).collect()
}

/// A name without 님 or "Ms.".
fn bare(name: &str) -> String {
    let name = one_line(name);
    let title = ENGLISH_TITLES
        .iter()
        .find(|it| name.get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it)));
    let name = &name[title.map_or(0, |it| it.len())..];
    HONORIFICS
        .iter()
        .chain(&["'s", "’s"])
        .find_map(|it| name.strip_suffix(it))
        .unwrap_or(name)
        .trim()
        .into()
}

/// 개발팀 and 개발 are one department.
fn team(squeezed: &str) -> &str {
    ["팀", "team"].iter().find_map(|it| squeezed.strip_suffix(it)).unwrap_or(squeezed)
}
