//! What Biseo's own command line, server and evaluator need beyond the public API.
//! None of it is promised.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use biseo_core::account::Accounts;
use biseo_core::event::Event;
use biseo_core::model::ModelRequest;
pub use biseo_core::plain_answer::decision as yes_or_no;
use biseo_core::plan::StateScope;
pub use biseo_core::state_file;
use biseo_core::store::SessionKey;
#[cfg(feature = "local")]
pub use biseo_local::Weights;
pub use biseo_store::{Filled, Found, is_url};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Map, Value};

use crate::agent::LoadedAgent;
pub use crate::builtin::ADMIN;
use crate::builtin::SetState;
pub use crate::decide::predicting::usual_decider;
use crate::driver::Driver;
pub use crate::folder::{added_examples, agent_file_schema};
use crate::model::{Model, ModelError};
use crate::source::Python;
#[cfg(feature = "mcp")]
pub use crate::source::mcp::closing::close_mcp_connections;
pub use crate::source::python::AdkAgent;
pub use crate::store::{copy_into, examine_store, place_of, restore_into};
use crate::{
    Agent, Error, Exchange, Language, Limits, Runtime, Scope, Session, Store, ToolSpec, Turn, User,
};

/// Hears each event once it is stored.
pub type EventListener = Arc<dyn Fn(&SessionKey, &Event) + Send + Sync>;

/// How a long-running process wants its turns run.
#[derive(Clone, Default)]
pub struct Hosting {
    /// An interrupted turn is finished, not closed, when the next arrives.
    pub resumes: bool,
    /// Spans carry messages, arguments and results.
    pub span_content: bool,
    /// Hears each event once it is stored.
    pub on_event: Option<EventListener>,
    /// Makes it a trial: nothing reaches the outside, and ids follow from the story alone.
    pub stubs: Option<Arc<dyn Stubs>>,
}

/// What stands in for the outside world in a trial.
pub trait Stubs: Send + Sync {
    /// A tool's result or failure, or `None` to run it. A `remote` one belongs to another program.
    fn tool(&self, tool: &ToolSpec, remote: bool, args: &Value) -> Option<Result<Value, String>>;

    /// A service's answer or failure.
    fn service(&self, name: &str, request: &Value) -> Result<Value, String>;

    /// The prediction for the request with this digest, or `None` to make it.
    fn prediction(&self, digest: &str) -> Option<Result<Value, String>>;

    /// Hears a prediction that was made, or why the engine failed.
    fn predicted(&self, digest: &str, prediction: Result<Value, String>);
}

/// A collection of one of a runtime's agents.
pub struct Kept {
    /// The agent that sessions are with.
    pub agent: String,
    /// That agent or its sub-agent, under whose name the records are stored.
    pub keeper: String,
    /// The collection.
    pub name: String,
    /// Whose records it holds.
    pub scope: Scope,
    /// The JSON Schema of a record.
    pub schema: Value,
}

/// Every collection of the runtime's agents.
pub fn collections(runtime: &Runtime) -> Vec<Kept> {
    let mut all = Vec::new();
    for agent in runtime.loaded_agents() {
        for keeper in agent.family() {
            all.extend(keeper.collections.iter().map(|collection| Kept {
                agent: agent.name.clone(),
                keeper: keeper.name.clone(),
                name: collection.name.clone(),
                scope: collection.access.scope,
                schema: collection.json_schema.clone(),
            }));
        }
    }
    all
}

/// The store with no regard to who may read what.
pub fn database(runtime: &Runtime) -> &dyn biseo_core::store::Store {
    &**runtime.store()
}

/// The agent with another model, or none, wherever it or a sub-agent has one of its own.
pub fn map_models(
    agent: Agent,
    change: &dyn Fn(Arc<dyn Model>) -> Option<Arc<dyn Model>>,
) -> Agent {
    agent.map_models(change)
}

/// An agent's own model.
pub fn own_model(agent: &Agent) -> Option<&Arc<dyn Model>> {
    agent.model.as_ref()
}

/// An agent's tools and its sub-agents' that have no example requests, which the default model needs.
pub fn tools_without_examples(agent: &Agent) -> Vec<&str> {
    agent.tools_without_examples()
}

/// All that an agent's model may call: its own tools, the handovers, and the structured answer.
pub fn offered_tools(agent: &Agent) -> Result<Vec<ToolSpec>, Error> {
    Ok(agent.clone().load()?.specs(false))
}

/// A Python module's `root_agent`, if it is a Google ADK agent.
pub fn adk_agent(python: &Python) -> Option<&AdkAgent> {
    python.adk_agent()
}

/// The tools of an agent and of its sub-agents.
pub fn all_tools(runtime: &Runtime, agent: &str) -> Result<Vec<ToolSpec>, Error> {
    Ok(runtime.agent(agent)?.family().into_iter().flat_map(|it| it.specs(false)).collect())
}

/// Those of them that another program carries out.
pub fn remote_tools(runtime: &Runtime, agent: &str) -> Vec<String> {
    let family = runtime.agent(agent).into_iter().flat_map(LoadedAgent::family);
    let names = |agent: &LoadedAgent| {
        let names = agent.specs(false).into_iter().map(|spec| spec.name);
        Vec::from_iter(names.filter(|name| agent.tool(name).is_some_and(|tool| tool.remote)))
    };
    family.flat_map(|agent| names(agent)).collect()
}

/// The folder that an agent was loaded from.
pub fn folder(runtime: &Runtime, agent: &str) -> Option<PathBuf> {
    runtime.agent(agent).ok()?.folder.clone()
}

/// The same runtime, hosted.
pub fn hosted(runtime: &Runtime, hosting: Hosting) -> Runtime {
    runtime.with_settings(|settings| settings.hosting = hosting)
}

/// The same agents, store and embedder with another model.
pub fn with_model(runtime: &Runtime, model: impl Model + 'static) -> Runtime {
    runtime.with_settings(|settings| settings.model = Arc::new(model))
}

/// The runtime's store.
pub fn store(runtime: &Runtime) -> Store {
    runtime.settings().store.clone()
}

/// A store's accounts.
pub fn accounts(store: &Store) -> &dyn Accounts {
    store.shared.accounts()
}

/// The spec of the runtime's model.
pub fn model_name(runtime: &Runtime) -> &str {
    runtime.model().name()
}

/// The session for a message with an idempotency key that names none: the one in which the key
/// was used before, or else `preferred`, or else a new one that every retry also gets.
pub async fn session_for_key(
    runtime: &Runtime,
    agent: &str,
    user: &User,
    key: &str,
    preferred: Option<Session>,
) -> Result<Session, Error> {
    match (runtime.store().keyed_session(agent, user.name(), key).await?, preferred) {
        (Some(id), _) => runtime.session(agent, user, &id),
        (None, Some(preferred)) => Ok(preferred),
        (None, None) => runtime.session(agent, user, &biseo_core::id::derive(&[key])),
    }
}

/// The same session, whose imports and state uploads have this idempotency key.
pub fn keyed(session: Session, key: Option<String>) -> Session {
    Session { call_key: key, ..session }
}

/// Appends turns that were held elsewhere and replaces the state, in one commit or not at all.
/// A stored `user:` or `app:` key stays, since other sessions may have changed it.
pub async fn carry_over(
    session: &Session,
    turns: Vec<Exchange>,
    mut state: Map<String, Value>,
) -> Result<(), Error> {
    let stored = session.state().await?;
    state.retain(|key, _| StateScope::of(key) == StateScope::Session || !stored.contains_key(key));
    session.append(turns, SetState { state, own_rights: session.own_rights, merge: false }).await
}

/// Sets or removes the state keys that are named, and keeps the others.
pub async fn update_state(session: &Session, state: Map<String, Value>) -> Result<(), Error> {
    session
        .append(Vec::new(), SetState { state, own_rights: session.own_rights, merge: true })
        .await
}

/// Whether an idempotency key has started a turn in this session.
pub async fn knows_key(session: &Session, key: &str) -> Result<bool, Error> {
    Ok(session.runtime.store().keyed_turn(&session.key, key).await?.is_some())
}

/// The sessions of the runtime's agents whose last turn has not ended, and may have no holder.
pub async fn unfinished(runtime: &Runtime) -> Result<Vec<SessionKey>, Error> {
    let mut sessions = runtime.store().catalog().unfinished_sessions().await?;
    // One that only reads leaves them for a server that can finish them.
    sessions.retain(|it| runtime.agent(&it.agent).is_ok() && !runtime.settings().read_only);
    Ok(sessions)
}

/// That many days before now by the real clock, which dates sessions whatever the calendar's says.
pub fn days_ago(days: u16) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days))
}

/// [Prunes](Store::prune) the sessions that are older than `days`, unless the runtime only reads.
pub async fn prune(runtime: &Runtime, days: u16) -> Result<u64, Error> {
    if runtime.settings().read_only {
        return Ok(0);
    }
    // The default stands for the store's other agents, which are not loaded here.
    let own = runtime.loaded_agents().map(|agent| agent.limits.approval_time);
    let longest = own.fold(Limits::default().approval_time, Duration::max);
    store(runtime).prune(days_ago(days), longest).await
}

/// Ends a session's unfinished turn if its holder is gone: by carrying it on if `go_on`, and
/// otherwise as interrupted. `None` if there was nothing to do.
pub async fn resume(
    runtime: &Runtime,
    session: SessionKey,
    go_on: bool,
) -> Result<Option<Turn>, Error> {
    match Driver::open_within(runtime, session, Duration::ZERO).await {
        Err(Error::Busy) => Ok(None),
        driver => driver?.resume(go_on).await,
    }
}

/// Does the model's slow, one-off work for each agent before anyone has to wait for it.
pub async fn warm_up(runtime: &Runtime, language: Language) -> Result<(), ModelError> {
    for agent in runtime.loaded_agents().flat_map(LoadedAgent::family) {
        let mut request = ModelRequest::new(runtime.clock().now().to_zoned_datetime(TimeZone::UTC));
        agent.describe(&mut request, runtime.settings().read_only);
        request.language = language;
        runtime.model_of(agent).prepare(&request).await?;
        for decision in &agent.decisions {
            // A decision that cannot be made goes to a person, with the cause.
            let request = decision.request("".into(), language);
            drop(runtime.predictor(agent, Default::default()).prepare(&request).await);
        }
    }
    Ok(())
}
