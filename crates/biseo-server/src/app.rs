//! What every request shares.

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use biseo::{AgentInfo, CollectionInfo, Language, Runtime, Session, Webhooks};
use jiff::tz::TimeZone;
use tokio_util::sync::CancellationToken;

use crate::accounts::{Guesses, Oidc, Owner, Users};
use crate::http::{Caller, Via};
use crate::metrics::Metrics;
use crate::problem::{Code, Result};
use crate::reload::Reloads;
use crate::throttle::Places;
use crate::transfers::Transfers;
use crate::turns::Turns;
use crate::{Preparation, Settings};

#[derive(Clone)]
pub(crate) struct App {
    pub runtime: Runtime,
    pub agents: Arc<[AgentInfo]>,
    shared: Arc<Shared>,
}

/// What stays when the agents are reloaded.
pub(crate) struct Shared {
    pub settings: Settings,
    /// For users whose accounts name none.
    pub zone: TimeZone,
    pub language: Option<Language>,
    pub port: u16,
    /// Where browsers reach it, with no slash at the end.
    pub url: String,
    pub users: Users,
    /// Set in `biseo web`, which has one person and no sign-in.
    pub owner: Option<Owner>,
    pub oidc: Option<Oidc>,
    pub guesses: Guesses,
    pub turns: Turns,
    pub streams: Places,
    pub transfers: Transfers,
    pub webhooks: Webhooks,
    pub metrics: Arc<Metrics>,
    pub preparation: Arc<Preparation>,
    pub reloads: Mutex<Reloads>,
    pub reload_wanted: tokio::sync::Notify,
    pub data: Option<std::path::PathBuf>,
    /// Cancelled when the server begins to drain.
    pub stopping: CancellationToken,
}

impl Deref for App {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl App {
    pub fn new(runtime: Runtime, shared: Shared) -> Self {
        Self { agents: runtime.agents().into(), runtime, shared: Arc::new(shared) }
    }

    pub fn with_runtime(&self, runtime: Runtime) -> Self {
        Self { agents: runtime.agents().into(), runtime, shared: self.shared.clone() }
    }

    pub fn agent(&self, name: &str) -> Result<&AgentInfo> {
        named("agent", name, &self.agents, |agent| &agent.name)
    }

    pub fn collection(&self, agent: &str, name: &str) -> Result<&CollectionInfo> {
        named("collection", name, &self.agent(agent)?.collections, |it| &it.name)
    }

    pub fn check_length(&self, message: &str) -> Result<()> {
        let most = self.settings.message_chars;
        let advice = || format!("a message may have {most} characters at most; split it up");
        message
            .chars()
            .nth(most.get())
            .map_or(Ok(()), |_| Err(Code::MessageTooLong.because(advice())))
    }

    /// The caller's own session with this id. There is no way to name another user's.
    pub fn session(&self, caller: &Caller, agent: &str, id: &str) -> Result<Session> {
        let session = self.runtime.session(&self.agent(agent)?.name, &caller.user, id)?;
        // The one person of `biseo web` could as well use the command line.
        Ok(if matches!(caller.via, Via::Terminal) { session.as_administrator() } else { session })
    }
}

fn named<'a, T>(what: &str, name: &str, all: &'a [T], name_of: fn(&T) -> &str) -> Result<&'a T> {
    all.iter().find(|it| name_of(it) == name).ok_or_else(|| {
        let known = all.iter().map(name_of).collect::<Vec<_>>().join(", ");
        Code::NotFound.because(format!("there is no such {what}; there are: {known}"))
    })
}
