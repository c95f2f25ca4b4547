//! What a tool is handed. The type is the guarantee: a [`Read`] has no way to change a record (P2).

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use biseo_core::event::Request;
use biseo_core::guard::{MAX_DEPTH, is_shallow};
use biseo_core::id::derive;
use biseo_core::plan::{DateReading, Plan};
use biseo_core::question::Question;
use biseo_core::record::Viewer;
use biseo_core::store::{SessionKey, Store};
use biseo_when::{Period, Resolved, Unclear};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::agent::LoadedAgent;
use crate::{
    Clock, Effect, Language, Notification, Person, Record, Records, Result, ToolError, When,
};

const MAX_STATE_KEY_BYTES: usize = 256;
const MAX_STATE_VALUE_BYTES: usize = 256 << 10;

/// The circumstances of one run of a tool.
pub(crate) struct Scene {
    pub store: Arc<dyn Store>,
    pub agent: Arc<LoadedAgent>,
    pub clock: Clock,
    pub embedding: Option<crate::memory::Embedding>,
    pub stubs: Option<Arc<dyn crate::host::Stubs>>,
    pub predictor: crate::decide::Predictor,
    /// It may be stopped, and run again once an engine for decisions has loaded.
    pub may_run_again: bool,
    pub session: SessionKey,
    pub request: Request,
    pub seed: String,
    pub effect: Effect,
    pub as_administrator: bool,
    pub time_allowed: Duration,
    /// The session as the agent's records name it.
    pub records_session: String,
    /// The state as it was before the tool ran.
    pub state: Map<String, Value>,
}

impl Scene {
    pub fn viewer(&self) -> Viewer<'_> {
        Viewer {
            user: &self.request.user,
            session: Some(&self.records_session),
            records_per_session: self.request.records_per_session,
        }
    }
}

/// What the tool has done so far.
#[derive(Default)]
pub(crate) struct Draft {
    pub plan: Plan,
    /// The collection and id of each edit.
    pub edited: HashSet<(String, String)>,
    /// The request whose engine it has stopped for.
    pub unprepared: Option<crate::decide::Request>,
    ids_made: usize,
}

/// The context of a tool that reads records and keeps notes in state.
pub struct Read {
    pub(crate) scene: Arc<Scene>,
    pub(crate) all_users: bool,
    draft: Arc<Mutex<Draft>>,
}

/// The context of a tool that also stages changes to records.
///
/// Such a tool runs once for the preview and again on approval, so it must do nothing outside,
/// and must store no time or id but [`asked_at`](Read::asked_at) and [`new_id`](Self::new_id).
pub struct Write(Read);

/// The context of a tool that changes the outside world. It runs only after a yes, and only once.
pub struct Action(Read);

impl Read {
    pub(crate) fn new(scene: Scene, all_users: bool) -> Self {
        Self { scene: Arc::new(scene), all_users, draft: Arc::default() }
    }

    /// Another handle on the same plan.
    pub(crate) fn share(&self, all_users: bool) -> Self {
        Self { scene: self.scene.clone(), all_users, draft: self.draft.clone() }
    }

    pub(crate) fn draft(&self) -> MutexGuard<'_, Draft> {
        self.draft.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The name of the user who is asking.
    pub fn user(&self) -> &str {
        &self.scene.request.user.name
    }

    /// Whether that user has a role.
    pub fn has_role(&self, role: &str) -> bool {
        self.scene.request.user.roles.iter().any(|own| own == role)
    }

    /// Whether this is an import by the store's administrator, such as on the command line.
    pub fn as_administrator(&self) -> bool {
        self.scene.as_administrator
    }

    /// Everyone who has an account.
    pub async fn people(&self) -> Result<Vec<Person>> {
        self.accounts(None).await
    }

    /// Those of these users who have an account. A name finds it in any letter case.
    pub async fn people_named(
        &self,
        users: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Vec<Person>> {
        self.accounts(Some(users.into_iter().map(Into::into).collect())).await
    }

    async fn accounts(&self, names: Option<Vec<String>>) -> Result<Vec<Person>> {
        let people = self.scene.store.accounts().people(names).await?;
        if self.scene.effect == Effect::Write {
            self.draft().plan.reads.people_seen.push(derive(&[&format!("{people:?}")]));
        }
        Ok(people)
    }

    pub(crate) fn next_id(&self) -> String {
        let mut draft = self.draft();
        draft.ids_made += 1;
        derive(&[&self.scene.seed, &draft.ids_made.to_string()])
    }

    /// The language to reply in.
    pub fn language(&self) -> Language {
        self.scene.request.language
    }

    /// When the user asked, in their zone. It stays the same until the call is committed.
    pub fn asked_at(&self) -> &ZonedDateTime {
        &self.scene.request.asked_at
    }

    /// The present, for checking conditions. Do not store it: it differs on approval.
    pub fn now(&self) -> ZonedDateTime {
        self.scene.clock.now().to_zoned_datetime(self.asked_at().time_zone().clone())
    }

    /// The records of `T` that this user may read.
    pub fn records<T: Record>(&self) -> Records<'_, T, Self> {
        Records::new(self)
    }

    /// A value from the state, or `None` if the key is not set.
    ///
    /// A key belongs to the session unless it starts with `user:` (all of this user's sessions),
    /// `app:` (all users) or `temp:` (this turn only, never stored).
    pub fn state<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let plan = &mut self.draft().plan;
        let value = plan.state.get(key).cloned().unwrap_or_else(|| {
            let stored = self.scene.state.get(key).cloned().unwrap_or_default();
            plan.reads.state.insert(key.to_owned(), stored.clone());
            stored
        });
        serde_json::from_value(value)
            .map_err(|error| ToolError::failed(format!("state key {key}: {error}")))
    }

    /// Sets a state key if the call succeeds; `None` removes it. The model sees the state.
    pub fn set_state(&self, key: &str, value: impl Serialize) -> Result<()> {
        let value = serde_json::to_value(value)?;
        check_state(key, &value)?;
        self.draft().plan.state.insert(key.to_owned(), value);
        Ok(())
    }

    /// The date of something to be booked. With `?`, unclear words become a question to the user.
    pub fn resolve(&self, when: &When) -> Result<Resolved> {
        self.read_date(when, biseo_when::resolve(when.as_str(), self.asked_at()))
    }

    /// The days and hours to search, which may be vaguer ("this month", "내일 오후").
    pub fn period(&self, when: &When) -> Result<Period> {
        self.read_date(when, biseo_when::period(when.as_str(), self.asked_at()))
    }

    /// The day of something that has happened: "Monday" and "November 20" are the latest ones, today
    /// included. Words that can only lie ahead, such as "tomorrow", still give that day.
    pub fn past_day(&self, when: &When) -> Result<Date> {
        let only_day = |period: &Period| period.first.filter(|day| period.last == Some(*day));
        let read = |words: &str| biseo_when::period(words, self.asked_at());
        let is_past =
            |period: &Period| only_day(period).is_some_and(|day| day <= self.asked_at().date());
        // "last" can be read only before words that leave their week, month or year open.
        let readings = [when.as_str().to_owned(), format!("last {}", when.as_str())];
        let past = readings.iter().filter_map(|words| read(words).ok()).find(is_past);
        let reading = past.map_or_else(|| read(when.as_str()), Ok);
        let day = reading.map(|period| only_day(&period).map(Resolved::on)).transpose();
        let which_day = || {
            self.ask_about(when, self.language().pick("어느 날인가요?", "Which day was it?").into())
        };
        Ok(self.read_date(when, day.ok_or_else(which_day)?)?.date)
    }

    /// The new date of something that moves. What the words leave out stays as it is.
    pub fn reschedule(&self, when: &When, current: &Resolved) -> Result<Resolved> {
        self.read_date(when, biseo_when::reschedule(when.as_str(), self.asked_at(), current))
    }

    fn ask_about(&self, when: &When, question: String) -> ToolError {
        let question = Question::open(question);
        ToolError::asking(Question { unclear_date: Some(when.as_str().into()), ..question })
    }

    fn read_date<T: Serialize>(&self, when: &When, reading: Result<T, Unclear>) -> Result<T> {
        let date = reading.map_err(|it| self.ask_about(when, it.question(self.language())))?;
        let reading = DateReading::new(when.as_str(), serde_json::to_value(&date)?);
        self.draft().plan.dates.push(reading);
        Ok(date)
    }
}

impl Write {
    pub(crate) fn for_all_users(&self) -> Self {
        Self(self.share(true))
    }

    /// The records of `T` that this user may read, and the means to change them.
    pub fn records<T: Record>(&self) -> Records<'_, T, Self> {
        Records::new(self)
    }

    /// A new id, which is the same when the call is planned again.
    pub fn new_id(&self) -> String {
        self.next_id()
    }

    /// Stages a notification, which is sent if the call's changes are committed. An undo of them
    /// tells the same user.
    pub fn notify(&self, notification: Notification) {
        self.draft().plan.notifications.push(notification);
    }
}

impl Action {
    /// A key that names this call, for services that drop a repeated request.
    pub fn idempotency_key(&self) -> &str {
        &self.scene.seed
    }
}

impl Deref for Write {
    type Target = Read;

    fn deref(&self) -> &Read {
        &self.0
    }
}

impl Deref for Action {
    type Target = Read;

    fn deref(&self) -> &Read {
        &self.0
    }
}

/// Only this crate can make one, so no tool can turn its [`Read`] into a [`Write`].
pub struct Seal;

/// [`Read`], [`Write`] or [`Action`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool context",
    note = "use `biseo::Read`, `biseo::Write` or `biseo::Action`"
)]
pub trait Context: Sized {
    /// What a tool with this context may do.
    const EFFECT: Effect;

    #[doc(hidden)]
    fn wrap(cx: Read, seal: Seal) -> Self;
}

impl Context for Read {
    const EFFECT: Effect = Effect::Read;

    fn wrap(cx: Read, _: Seal) -> Self {
        cx
    }
}

impl Context for Write {
    const EFFECT: Effect = Effect::Write;

    fn wrap(cx: Read, _: Seal) -> Self {
        Self(cx)
    }
}

impl Context for Action {
    const EFFECT: Effect = Effect::Action;

    fn wrap(cx: Read, _: Seal) -> Self {
        Self(cx)
    }
}

pub(crate) fn check_state(key: &str, value: &Value) -> Result<()> {
    if key.len() > MAX_STATE_KEY_BYTES {
        return Err(ToolError::failed(format!(
            "a state key may have {MAX_STATE_KEY_BYTES} bytes at most"
        )));
    }
    check_size(&format!("state key {key}"), value, MAX_STATE_VALUE_BYTES)
}

pub(super) fn check_size(what: &str, value: &Value, max_bytes: usize) -> Result<()> {
    if !is_shallow(value) || value.to_string().len() > max_bytes {
        let limit = format!("{} kB and {MAX_DEPTH} levels of nesting", max_bytes >> 10);
        return Err(ToolError::failed(format!("{what} is over the limit of {limit}")));
    }
    Ok(())
}
