//! The connection to a server, which is made again when it has been lost.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use reqwest::Url;
use reqwest::header::HeaderMap;
use rmcp::model::{
    ClientCapabilities, ClientConfig, ClientRequest, ErrorCode, Implementation, PingRequest,
    ProtocolVersion, Tool,
};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RunningService};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{Peer, RoleClient, ServiceError};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::closing::KeptOpen;
use super::failure::{self, describe_transport};
use super::process::Program;
use super::settings::Settings;
use crate::Effect;
use crate::source::outside::{Secrets, http};

/// A package runner may first have to download the server.
const START_TIME: Duration = Duration::from_secs(45);
const PING_TIME: Duration = Duration::from_secs(3);
const MAX_PAGES: usize = 1000;

pub(super) struct Link {
    target: Target,
    pub secrets: Arc<Secrets>,
    current: Mutex<Option<Arc<Connection>>>,
}

enum Target {
    Program(Program),
    Http { url: Url, headers: HeaderMap, client: reqwest::Client },
}

pub(super) struct Connection {
    pub peer: Peer<RoleClient>,
    _open: KeptOpen,
    pub tools: Vec<Tool>,
    /// A call on it got no result, so the server may hang.
    pub in_doubt: AtomicBool,
    /// A server that has restarted refuses its old sessions, often in words that a tool could use
    /// too. Only a ping before the call tells the two apart without repeating anything.
    may_expire: bool,
}

impl Link {
    pub fn new(settings: &Settings, folder: &Path) -> Result<Self, String> {
        let mut secrets = Secrets::default();
        let target = Target::new(settings, folder, &mut secrets)?;
        Ok(Self { target, secrets: Arc::new(secrets), current: Mutex::default() })
    }

    /// The connection, or a new one if the server has gone or hangs.
    pub async fn connection(&self) -> Result<Arc<Connection>, String> {
        let known = self.current.lock().await.clone();
        if let Some(connection) = known {
            if connection.is_alive().await {
                return Ok(connection);
            }
            self.forget(&connection).await;
        }
        let mut current = self.current.lock().await;
        if let Some(made_meanwhile) = &*current {
            return Ok(made_meanwhile.clone());
        }
        let connecting = timeout(START_TIME, self.connect()).await;
        let connection = connecting
            .unwrap_or_else(|_| Err(format!("it did not answer within {START_TIME:?}")))
            .map_err(|fault| self.secrets.redact(&fault))?;
        Ok(current.insert(Arc::new(connection)).clone())
    }

    /// Makes the next call connect anew, unless another call has done so already.
    pub async fn forget(&self, lost: &Arc<Connection>) {
        self.current.lock().await.take_if(|current| Arc::ptr_eq(current, lost));
    }

    async fn connect(&self) -> Result<Connection, String> {
        let newest_first = ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
        };
        let service = match self.shake_hands(newest_first).await {
            Ok(service) => service,
            // Some old servers die of a request that they do not know.
            Err(_) => self.shake_hands(ClientLifecycleMode::Initialize).await?,
        };
        // Each connection must see the list, which says what arguments also go into headers.
        let list = service.list_all_tools_with_max_pages(MAX_PAGES).await;
        let list = list.map_err(|error| {
            format!("it does not list its tools: {}", failure::describe(&error))
        })?;
        let may_expire = matches!(self.target, Target::Http { .. })
            && service.peer_info().is_some_and(|server| server.protocol_version.has_initialize());
        let (peer, _open) = (service.peer().clone(), KeptOpen::new(service));
        Ok(Connection { peer, _open, tools: list.items, in_doubt: false.into(), may_expire })
    }

    async fn shake_hands(
        &self,
        mode: ClientLifecycleMode,
    ) -> Result<RunningService<RoleClient, ClientConfig>, String> {
        let biseo = Implementation::new("biseo", env!("CARGO_PKG_VERSION"));
        let us = ClientConfig::new(ClientCapabilities::default(), biseo)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
        match &self.target {
            Target::Program(program) => {
                let (process, last_words) = program.start(&self.secrets)?;
                match us.serve_with_lifecycle(process, mode).await {
                    Ok(service) => Ok(service),
                    Err(error) => Err(describe(&error) + &last_words.quoted().await),
                }
            }
            Target::Http { url, headers, client } => {
                let headers = headers.iter().map(|(name, value)| (name.clone(), value.clone()));
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                    .custom_headers(headers.collect());
                let transport = StreamableHttpClientTransport::with_client(client.clone(), config);
                us.serve_with_lifecycle(transport, mode).await.map_err(|error| describe(&error))
            }
        }
    }
}

impl Connection {
    async fn is_alive(&self) -> bool {
        if self.peer.is_transport_closed() {
            return false;
        }
        if !self.may_expire && !self.in_doubt.load(Ordering::Relaxed) {
            return true;
        }
        let ping = self.peer.send_request(ClientRequest::PingRequest(PingRequest::default()));
        let answers = match timeout(PING_TIME, ping).await {
            // A server that knows no ping says so, which shows as much.
            Ok(Err(ServiceError::McpError(error))) => error.code == ErrorCode::METHOD_NOT_FOUND,
            answer => matches!(answer, Ok(Ok(_))),
        };
        self.in_doubt.store(!answers, Ordering::Relaxed);
        answers
    }
}

impl Target {
    fn new(settings: &Settings, folder: &Path, secrets: &mut Secrets) -> Result<Self, String> {
        let Settings { command, args, env, url, headers } = settings;
        let place = match (command, url) {
            (Some(place), None) | (None, Some(place)) => secrets.expand(place)?,
            _ => return Err("give either `command` or `url`".into()),
        };
        if url.is_some() || place.contains("://") {
            if !args.is_empty() || !env.is_empty() {
                return Err("a URL takes no `args` or `env`; send secrets in `headers`".into());
            }
            let url = http::url(&place).map_err(|fault| format!("its address {fault}"))?;
            let client = http::client(&url, Effect::Action)?;
            return Ok(Self::Http { url, headers: http::headers(headers, secrets)?, client });
        }
        if !headers.is_empty() {
            return Err("a command takes no `headers`; give it secrets in `env`".into());
        }
        let args = args.iter().map(|arg| secrets.expand(arg)).collect::<Result<_, _>>()?;
        let env = env.iter().map(|(name, value)| Ok((name.clone(), secrets.expand(value)?)));
        let env = env.collect::<Result<_, String>>()?;
        let folder = std::path::absolute(folder.join(".")).map_err(|error| error.to_string())?;
        Ok(Self::Program(Program { command: place, args, env, folder }))
    }
}

fn describe(error: &ClientInitializeError) -> String {
    match error {
        ClientInitializeError::TransportError { error, .. } => describe_transport(error),
        ClientInitializeError::ConnectionClosed(_) => "it stopped before it had answered".into(),
        other => other.to_string(),
    }
}
