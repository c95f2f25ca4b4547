//! Ends connections as the protocol asks: a program's input is closed and it gets time to end by
//! itself, and an HTTP server is told that the session is over.

use std::sync::LazyLock;
use std::time::Duration;

use rmcp::RoleClient;
use rmcp::model::ClientConfig;
use rmcp::service::RunningService;
use tokio::sync::{oneshot, watch};

/// A server that is still running after this is killed as the process ends.
const PATIENCE: Duration = Duration::from_secs(2);

/// Each open connection has a receiver.
static EXITING: LazyLock<watch::Sender<()>> = LazyLock::new(watch::Sender::default);

/// Keeps a connection open until it is dropped.
pub(super) struct KeptOpen {
    _in_use: oneshot::Sender<()>,
}

impl KeptOpen {
    pub fn new(service: RunningService<RoleClient, ClientConfig>) -> Self {
        let (mut exiting, (_in_use, dropped)) = (EXITING.subscribe(), oneshot::channel());
        tokio::spawn(async move {
            tokio::select! { _ = dropped => {}, _ = exiting.changed() => {} }
            drop(service.cancel().await);
            drop(exiting);
        });
        Self { _in_use }
    }
}

/// Closes the connections to all MCP servers, before the process exits.
pub async fn close_mcp_connections() {
    EXITING.send_replace(());
    tokio::time::timeout(PATIENCE, EXITING.closed()).await.ok();
}
