//! The runtime: agents, a model and a store, put together.

use std::collections::BTreeMap;
use std::sync::Arc;

use biseo_core::event::Decision;
use biseo_core::record::{Query, Viewer};
use biseo_core::record_file;
use biseo_core::store::{SessionKey, StoredApproval};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::agent::LoadedAgent;
use crate::builtin::{UNDO, Undo};
use crate::driver::Driver;
use crate::error::check_name;
use crate::model::Model;
use crate::{Agent, Approval, Clock, Error, Format, Limits, Session, Store, Turn, User};

/// Runs agents. It is cheap to clone, and needs Tokio with timers.
#[derive(Clone)]
pub struct Runtime {
    settings: Arc<Settings>,
    agents: Arc<BTreeMap<String, Arc<LoadedAgent>>>,
}

#[derive(Clone)]
pub(crate) struct Settings {
    store: Store,
    model: Arc<dyn Model>,
    clock: Clock,
    pub read_only: bool,
    pub records_per_session: bool,
}

/// Collects the parts of a [`Runtime`].
pub struct RuntimeBuilder {
    settings: Settings,
    agents: Vec<Agent>,
}

/// An approval that waits, with where it came from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pending {
    /// The approval.
    #[serde(flatten)]
    pub approval: Approval,
    /// The agent that proposed it.
    pub agent: String,
    /// The session that it waits in.
    pub session: String,
    /// The spec of the model that the request was made with.
    pub model: String,
}

impl RuntimeBuilder {
    /// Adds an agent.
    pub fn agent(mut self, agent: Agent) -> Self {
        self.agents.push(agent);
        self
    }

    /// The calendar's present, instead of the system's.
    pub fn clock(mut self, clock: Clock) -> Self {
        self.settings.clock = clock;
        self
    }

    /// Whether only read tools are offered, and no approval, import or undo is carried out.
    pub fn read_only(mut self, read_only: bool) -> Self {
        self.settings.read_only = read_only;
        self
    }

    /// Whether a user's records are seen only in the conversation that made them.
    pub fn records_per_session(mut self, narrowed: bool) -> Self {
        self.settings.records_per_session = narrowed;
        self
    }

    /// Checks the agents, and brings their collections in the store up to date.
    pub async fn build(self) -> Result<Runtime, Error> {
        let mut agents = BTreeMap::new();
        for agent in self.agents {
            let agent = agent.load()?;
            for collection in &agent.collections {
                collection.declare(&agent.name, &*self.settings.store.0).await?;
            }
            if let Some(twin) = agents.insert(agent.name.clone(), Arc::new(agent)) {
                return Err(Error::Definition(format!("there are two agents named {}", twin.name)));
            }
        }
        Ok(Runtime { settings: Arc::new(self.settings), agents: Arc::new(agents) })
    }
}

impl Runtime {
    /// Starts a runtime on a store and a model.
    pub fn builder(store: Store, model: impl Model + 'static) -> RuntimeBuilder {
        let settings = Settings {
            store,
            model: Arc::new(model),
            clock: Clock::system(),
            read_only: false,
            records_per_session: false,
        };
        RuntimeBuilder { settings, agents: Vec::new() }
    }

    /// The same agents and store with another model.
    pub fn with_model(&self, model: impl Model + 'static) -> Self {
        let settings = Settings { model: Arc::new(model), ..Settings::clone(&self.settings) };
        Self { settings: Arc::new(settings), agents: self.agents.clone() }
    }

    /// The user's session with this id. Two users' `s1` are two sessions.
    pub fn session(&self, agent: &str, user: &User, id: &str) -> Result<Session, Error> {
        self.agent(agent)?;
        check_name("user name", user.name())?;
        check_name("session id", id)?;
        let key = SessionKey { agent: agent.into(), user: user.name().into(), id: id.into() };
        Ok(Session { runtime: self.clone(), user: user.clone(), key })
    }

    /// A session with a new id.
    pub fn new_session(&self, agent: &str, user: &User) -> Result<Session, Error> {
        self.session(agent, user, &crate::session::random_id()?)
    }

    /// The session in which the user last wrote to the agent.
    pub async fn latest_session(&self, agent: &str, user: &User) -> Result<Option<Session>, Error> {
        let id = self.store().latest_session(agent, user.name()).await?;
        id.map(|id| self.session(agent, user, &id)).transpose()
    }

    /// The session for a message with an idempotency key that names none: the one in which the
    /// key was used before, or else `preferred`, or else a new one that every retry also gets.
    pub async fn session_for_key(
        &self,
        agent: &str,
        user: &User,
        key: &str,
        preferred: Option<Session>,
    ) -> Result<Session, Error> {
        match (self.store().keyed_session(agent, user.name(), key).await?, preferred) {
            (Some(id), _) => self.session(agent, user, &id),
            (None, Some(preferred)) => Ok(preferred),
            (None, None) => self.session(agent, user, &biseo_core::id::derive(&[key])),
        }
    }

    /// The user's approvals that wait, oldest first.
    pub async fn pending(&self, user: &User) -> Result<Vec<Pending>, Error> {
        let mut open = self.store().open_approvals(user.name(), None).await?;
        open.retain(|it| {
            !self
                .agents
                .get(&it.session.agent)
                .is_some_and(|agent| self.has_expired(it, &agent.limits))
        });
        let pending = |it: StoredApproval| Pending {
            approval: it.shown(),
            agent: it.session.agent,
            session: it.session.id,
            model: it.request.model,
        };
        Ok(open.into_iter().map(pending).collect())
    }

    /// Says yes. The tool plans again: the same change is committed, and another is asked anew.
    pub async fn approve(&self, user: &User, approval: &str) -> Result<Turn, Error> {
        self.decide(user, Decision { approval: approval.into(), approve: true, text: None }).await
    }

    /// Says no. The model reads the reason with the next message.
    pub async fn reject(
        &self,
        user: &User,
        approval: &str,
        reason: Option<&str>,
    ) -> Result<Turn, Error> {
        crate::message::check_length(reason.unwrap_or_default())?;
        self.decide(
            user,
            Decision { approval: approval.into(), approve: false, text: reason.map(Into::into) },
        )
        .await
    }

    /// Reverses one of the user's receipts, unless its records have changed since.
    pub async fn undo(&self, user: &User, receipt: &str) -> Result<Turn, Error> {
        let stored = self.store().receipt(user.name(), receipt).await?;
        let (stored, _) = stored.ok_or_else(|| not_found("receipt", receipt, user))?;
        let driver = Driver::open(self, stored.session).await?;
        driver.call(user, UNDO, json!(Undo { receipt: stored.id }), true).await
    }

    /// The records that the user may read, from all of their sessions, as flat objects with `id`.
    pub async fn records(
        &self,
        agent: &str,
        user: &User,
        collection: &str,
    ) -> Result<Vec<Map<String, Value>>, Error> {
        self.visible_records(agent, user, None, collection).await
    }

    /// Those records as a file that [`Session::import`] reads back unchanged.
    pub async fn export(
        &self,
        agent: &str,
        user: &User,
        collection: &str,
        format: Format,
    ) -> Result<Vec<u8>, Error> {
        let rows = self.records(agent, user, collection).await?;
        Ok(record_file::write(&rows, self.agent(agent)?.collection(collection)?.schema()?, format))
    }

    /// A change of an agent's record as a person reads it.
    pub fn preview(
        &self,
        agent: &str,
        change: &crate::Change,
        language: crate::Language,
    ) -> crate::Preview {
        let collection = self.agent(agent).and_then(|agent| agent.collection(&change.collection));
        crate::Preview::of(change, collection.ok(), language)
    }

    async fn decide(&self, user: &User, decision: Decision) -> Result<Turn, Error> {
        let stored = self.store().approval(user.name(), &decision.approval).await?;
        let (stored, _) = stored.ok_or_else(|| not_found("approval", &decision.approval, user))?;
        Driver::open(self, stored.session).await?.decide(user, decision).await
    }

    pub(crate) async fn visible_records(
        &self,
        agent: &str,
        user: &User,
        session: Option<&str>,
        name: &str,
    ) -> Result<Vec<Map<String, Value>>, Error> {
        let collection = self.agent(agent)?.collection(name)?;
        let viewer = Viewer {
            user: &user.identity,
            session,
            records_per_session: self.settings.records_per_session,
        };
        let query = Query {
            agent: agent.into(),
            collection: name.into(),
            conditions: collection.access.readable(viewer),
        };
        let flat = |row| {
            let row = collection.upgraded_row(row)?;
            Ok([("id".into(), row.id.into())].into_iter().chain(row.fields).collect())
        };
        self.store().rows(&query).await?.into_iter().map(flat).collect()
    }

    /// An approval ages by the real clock, and also by a fixed clock that has been moved on.
    pub(crate) fn has_expired(&self, approval: &StoredApproval, limits: &Limits) -> bool {
        let on_calendar = self
            .clock()
            .fixed_now()
            .map(|now| now.duration_since(approval.request.asked_at.timestamp()));
        let mut ages =
            on_calendar.into_iter().chain([Timestamp::now().duration_since(approval.at)]);
        ages.any(|age| age.is_positive() && age.unsigned_abs() > limits.approval_time)
    }

    pub(crate) fn agent(&self, name: &str) -> Result<&Arc<LoadedAgent>, Error> {
        self.agents.get(name).ok_or_else(|| {
            let known: Vec<_> = self.agents.keys().map(String::as_str).collect();
            Error::NotFound(format!(
                "there is no agent {name:?} here; the agents are: {}",
                known.join(", ")
            ))
        })
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn store(&self) -> &Arc<dyn biseo_core::store::Store> {
        &self.settings.store.0
    }

    pub(crate) fn model(&self) -> &Arc<dyn Model> {
        &self.settings.model
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.settings.clock
    }
}

fn not_found(what: &str, id: &str, user: &User) -> Error {
    Error::NotFound(format!("user {:?} has no {what} {id:?}", user.name()))
}
