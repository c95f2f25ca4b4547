//! The runtime: agents, a model and a store, put together.

use std::collections::BTreeMap;
use std::sync::Arc;

use biseo_core::store::{SessionKey, StoredApproval};
use jiff::Timestamp;

use crate::agent::LoadedAgent;
use crate::decide::{Decider, usual_decider};
use crate::driver::Tails;
use crate::error::check_name;
use crate::host::Hosting;
use crate::live::{Board, Live};
use crate::memory::Embedding;
use crate::model::{Embedder, Model};
use crate::{Agent, Clock, Collection, Error, Limits, Session, Store, User};

/// Runs agents. It is cheap to clone, and needs Tokio with timers.
#[derive(Clone)]
pub struct Runtime {
    settings: Arc<Settings>,
    agents: Arc<[Arc<LoadedAgent>]>,
}

#[derive(Clone)]
pub(crate) struct Settings {
    pub store: Store,
    pub model: Arc<dyn Model>,
    clock: Clock,
    pub read_only: bool,
    pub records_per_session: bool,
    pub hosting: Hosting,
    pub embedding: Option<Embedding>,
    pub decider: Decider,
    pub tails: Arc<Tails>,
    board: Arc<Board>,
}

/// Collects the parts of a [`Runtime`].
pub struct RuntimeBuilder {
    settings: Settings,
    agents: Vec<Agent>,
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

    /// Lets memory be searched by meaning as well as by words. It is first called when memory is
    /// first searched. The default is the model's own, which the matcher has.
    pub fn embedder(mut self, embedder: Arc<dyn Embedder>) -> Self {
        self.settings.embedding = Some(Embedding::new(embedder));
        self
    }

    /// What answers decisions. The default is Laya's published checkpoints, and the agent's model
    /// if those cannot be had.
    pub fn decider(mut self, decider: Decider) -> Self {
        self.settings.decider = decider;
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
        let empty = Runtime { settings: Arc::new(self.settings), agents: Arc::default() };
        empty.with_agents(self.agents).await
    }
}

impl Runtime {
    /// Starts a runtime on a store and a model.
    pub fn builder(store: Store, model: impl Model + 'static) -> RuntimeBuilder {
        let settings = Settings {
            store,
            embedding: model.embedder().map(Embedding::new),
            model: Arc::new(model),
            clock: Clock::system(),
            read_only: false,
            records_per_session: false,
            hosting: Hosting::default(),
            decider: usual_decider(),
            tails: Arc::default(),
            board: Arc::default(),
        };
        RuntimeBuilder { settings, agents: Vec::new() }
    }

    /// The same store and model with other agents. Turns that are running keep the old ones.
    pub async fn with_agents(&self, new: Vec<Agent>) -> Result<Self, Error> {
        // Declaring rewrites stored records, so it waits until every agent has been accepted.
        let agents = load_all(new)?;
        for member in agents.iter().flat_map(LoadedAgent::family) {
            for collection in &member.collections {
                collection.declare(&member.name, &**self.store()).await?;
            }
        }
        Ok(Self { settings: self.settings.clone(), agents: agents.into() })
    }

    pub(crate) fn with_settings(&self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::clone(&self.settings);
        change(&mut settings);
        Self { settings: Arc::new(settings), agents: self.agents.clone() }
    }

    /// The user's session with this id. Two users' `s1` are two sessions.
    pub fn session(&self, agent: &str, user: &User, id: &str) -> Result<Session, Error> {
        self.agent(agent)?;
        check_name("user name", user.name())?;
        check_name("session id", id)?;
        let key = SessionKey { agent: agent.into(), user: user.name().into(), id: id.into() };
        Ok(Session {
            runtime: self.clone(),
            user: user.clone(),
            key,
            own_rights: true,
            call_key: None,
        })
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

    /// A change of an agent's record as a person reads it.
    pub fn preview(
        &self,
        agent: &str,
        change: &crate::Change,
        language: crate::Language,
    ) -> crate::Preview {
        if change.collection == biseo_core::memory::COLLECTION {
            return crate::Preview::of(change, Some(&crate::memory::wording()), language);
        }
        let collection = self.collection(agent, &change.collection);
        crate::Preview::of(change, collection.ok(), language)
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
        self.agents.iter().find(|it| it.name == name).ok_or_else(|| {
            let known: Vec<_> = self.agents.iter().map(|it| &*it.name).collect();
            Error::NotFound(format!(
                "there is no agent {name:?} here; the agents are: {}",
                known.join(", ")
            ))
        })
    }

    pub(crate) fn loaded_agents(&self) -> impl Iterator<Item = &Arc<LoadedAgent>> {
        self.agents.iter()
    }

    /// A collection of the agent, or else of one of its sub-agents.
    pub(crate) fn collection(&self, agent: &str, name: &str) -> Result<&Collection, Error> {
        self.agent(agent)?.keeper(name).collection(name)
    }

    pub(crate) fn model_of<'a>(&'a self, agent: &'a LoadedAgent) -> &'a Arc<dyn Model> {
        agent.model.as_ref().unwrap_or(self.model())
    }

    pub(crate) fn live(&self, session: &SessionKey) -> Arc<Live> {
        self.settings.board.of(session)
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn store(&self) -> &Arc<dyn biseo_core::store::Store> {
        &self.settings.store.shared
    }

    pub(crate) fn model(&self) -> &Arc<dyn Model> {
        &self.settings.model
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.settings.clock
    }
}

/// Checks each agent, and that they can share a runtime.
fn load_all(new: Vec<Agent>) -> Result<Vec<Arc<LoadedAgent>>, Error> {
    let (mut agents, mut keepers) = (Vec::<Arc<LoadedAgent>>::new(), BTreeMap::new());
    for agent in new {
        let agent = Arc::new(agent.load()?);
        for member in agent.family().into_iter().filter(|it| !it.collections.is_empty()) {
            // Records are stored under the agent's name, so these two would mix theirs (P7).
            let twin = keepers.insert(member.name.clone(), member.folder.clone());
            if twin.is_some_and(|folder| folder != member.folder) {
                return Err(Error::Definition(format!(
                    "there are two agents named {}; give one another `name:`",
                    member.name
                )));
            }
        }
        if agents.iter().any(|it| it.name == agent.name) {
            return Err(Error::Definition(format!("there are two agents named {}", agent.name)));
        }
        agents.push(agent);
    }
    Ok(agents)
}
