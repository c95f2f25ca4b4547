//! Swapping a running server's agents. Requests that have begun keep the old ones.

use std::sync::Arc;

use axum::Router;
use biseo::{Agent, Runtime};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::watch;

use crate::app::App;
use crate::routes;
use crate::server::warm_up;
use crate::throttle::locked;

/// Gives a server other agents, from [`Server::reloader`](crate::Server::reloader).
#[derive(Clone)]
pub struct Reloader {
    app: App,
    current: Arc<watch::Sender<(Router, Runtime)>>,
}

/// What has come of saving the agents' folders.
#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Reloads {
    /// How often the agents have been replaced.
    count: u64,
    /// Why the last save did not load. The agents from before it go on.
    error: Option<String>,
}

impl Reloader {
    pub(crate) fn new(app: App) -> Self {
        let current = watch::Sender::new((routes::all(app.clone()), app.runtime.clone()));
        Self { current: Arc::new(current), app }
    }

    pub(crate) fn router(&self) -> Router {
        self.current.borrow().0.clone()
    }

    pub(crate) fn runtime(&self) -> Runtime {
        self.current.borrow().1.clone()
    }

    /// Serves these agents from now on.
    pub async fn replace(&self, agents: Vec<Agent>) -> Result<(), biseo::Error> {
        let app = self.app.with_runtime(self.app.runtime.with_agents(agents).await?);
        drop(self.current.send_replace((routes::all(app.clone()), app.runtime.clone())));
        tokio::spawn(warm_up(app));
        let mut reloads = locked(&self.app.reloads);
        *reloads = Reloads { count: reloads.count + 1, error: None };
        Ok(())
    }

    /// Waits until the server has changed an agent's files, and wants it loaded again.
    pub async fn wanted(&self) {
        self.app.reload_wanted.notified().await;
    }

    /// Lets the page say why the agents were not replaced.
    pub fn report(&self, error: String) {
        locked(&self.app.reloads).error = Some(error);
    }
}
