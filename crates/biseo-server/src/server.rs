//! Starting, accepting connections, and draining.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ConnectInfo;
use biseo::host::{self, Hosting};
use biseo::{Language, Runtime, User, Webhooks};
use hyper_util::rt::{TokioIo, TokioTimer};
use jiff::tz::TimeZone;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use crate::accounts::{Guesses, Oidc, Owner, Users};
use crate::app::{App, Shared};
use crate::metrics::Metrics;
use crate::problem::{Code, Problem, Result};
use crate::throttle::Places;
use crate::transfers::Transfers;
use crate::turns::{self, Turns};
use crate::{Preparation, Reloader, Settings};

/// How long a connection may go without a whole request head. Longer than proxies keep theirs.
const IDLE_CONNECTION: Duration = Duration::from_secs(75);
/// How long a refused upload is still read, so that its client gets to see the refusal.
const LINGER: Duration = Duration::from_secs(3);

/// What a server is made of.
pub struct Setup {
    /// The agents, the model and the store.
    pub runtime: Runtime,
    /// The settings.
    pub settings: Settings,
    /// The time zone of users whose accounts name none.
    pub zone: TimeZone,
    /// The language of replies to users whose accounts name none.
    pub language: Option<Language>,
    /// What the runtime's model reports its progress to.
    pub preparation: Arc<Preparation>,
    /// The folder with evaluations' reports, and with the examples that were added to shipped agents.
    pub data: Option<std::path::PathBuf>,
}

/// A server that is ready to [run](Self::run).
pub struct Server {
    app: App,
    reloader: Reloader,
    listener: TcpListener,
}

impl Server {
    /// A server for a team, where everyone signs in.
    pub async fn team(setup: Setup, listener: TcpListener) -> Result<Self> {
        let server = Self::new(setup, listener, None)?;
        if server.app.settings.is_https() && server.app.settings.trusted_proxies.is_empty() {
            tracing::warn!(
                "set trusted_proxies, or everyone shares the proxy's limit on wrong passwords"
            );
        }
        server.app.users.remember_server(server.url()).await?;
        Ok(server)
    }

    /// A server for one person on loopback. `show_link` gets a one-time link now, and a new one
    /// each time that has been used.
    pub fn personal(
        setup: Setup,
        listener: TcpListener,
        user: User,
        show_link: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Self> {
        let url = local_url(listener.local_addr().map_err(Problem::internal)?);
        let owner =
            Owner::new(user, Box::new(move |token| show_link(&format!("{url}/?token={token}"))))?;
        let settings = Settings { public_url: None, oidc_issuer: None, ..setup.settings };
        Self::new(Setup { settings, ..setup }, listener, Some(owner))
    }

    /// Where browsers reach it, with no slash at the end.
    pub fn url(&self) -> &str {
        &self.app.url
    }

    /// The means to give it other agents while it runs.
    pub fn reloader(&self) -> Reloader {
        self.reloader.clone()
    }

    /// Whether the store has an account yet.
    pub async fn has_accounts(&self) -> Result<bool> {
        self.app.users.any().await
    }

    /// Serves until `stop`, and then lets running turns end. Those that outlast the time for that
    /// are resumed by another node or the next start.
    pub async fn run(self, stop: impl Future<Output = ()>) -> Result<()> {
        let Self { app, reloader, listener } = self;
        allow_many_connections();
        tokio::spawn(crate::takeover::run(app.clone(), reloader.clone()));
        tokio::spawn(warm_up(app.clone()));
        let timekeeping = tokio::spawn(crate::timekeeping::run(app.clone(), reloader.clone()));

        let (connections, mut stop) = (TaskTracker::new(), pin!(stop));
        loop {
            tokio::select! {
                () = &mut stop => break,
                accepted = listener.accept() => match accepted {
                    Ok((stream, peer)) => {
                        tokio::spawn(serve(app.clone(), reloader.clone(), stream, peer, connections.token()));
                    }
                    Err(cause) => {
                        tracing::warn!(%cause, "cannot accept a connection");
                        sleep(Duration::from_millis(100)).await;
                    }
                },
            }
        }

        drop(listener);
        tracing::info!(running_turns = app.turns.tasks.len(), "draining");
        app.stopping.cancel();
        connections.close();
        app.turns.tasks.close();
        let drained = async {
            connections.wait().await;
            app.turns.tasks.wait().await;
            drop(timekeeping.await);
        };
        match timeout(Duration::from_secs(app.settings.drain_seconds.into()), drained).await {
            Ok(()) => tracing::info!("stopped"),
            Err(_) => tracing::warn!(
                turns = app.turns.tasks.len(),
                "stopped; the next start resumes what was running"
            ),
        }
        Ok(())
    }

    fn new(setup: Setup, listener: TcpListener, owner: Option<Owner>) -> Result<Self> {
        let Setup { runtime, settings, zone, language, preparation, data } = setup;
        let address = listener.local_addr().map_err(Problem::internal)?;
        let public = settings.public_url.as_ref().map(|url| url.origin().ascii_serialization());
        let metrics = Arc::new(Metrics::new());
        let counted = metrics.clone();
        let hosting = Hosting {
            resumes: true,
            stubs: None,
            span_content: settings.otlp_content,
            on_event: Some(Arc::new(move |session, event| {
                counted.event(session, event);
                turns::log(session, event);
            })),
        };
        let webhooks = Webhooks::new(host::store(&runtime), &settings.webhook_hosts);
        let shared = Shared {
            webhooks: webhooks
                .map_err(|fault| Code::InvalidInput.because(format!("webhook_hosts: {fault}")))?,
            url: public.unwrap_or_else(|| local_url(address)),
            users: Users::new(host::store(&runtime)),
            oidc: Oidc::new(&settings),
            transfers: Transfers::new(),
            guesses: Guesses::new(),
            turns: Turns::new(&settings, host::model_name(&runtime)),
            streams: Places::new(settings.streams_per_user.get(), settings.streams.get()),
            reloads: Default::default(),
            port: address.port(),
            stopping: Default::default(),
            settings,
            zone,
            language,
            owner,
            metrics,
            preparation,
            data,
            reload_wanted: Default::default(),
        };
        let app = App::new(host::hosted(&runtime, hosting), shared);
        Ok(Self { reloader: Reloader::new(app.clone()), app, listener })
    }
}

fn local_url(address: SocketAddr) -> String {
    match address.ip().is_unspecified() {
        true => format!("http://localhost:{}", address.port()),
        false => format!("http://{address}"),
    }
}

pub(crate) async fn warm_up(app: App) {
    let outcome = host::warm_up(&app.runtime, app.language.unwrap_or(Language::English)).await;
    if let Err(cause) = &outcome {
        tracing::error!(%cause, "the model is not ready");
    }
    app.preparation.set_error(outcome.err().map(|cause| cause.to_string()));
}

/// `serving` keeps a draining server up until the connection's last answer has been written.
async fn serve(
    app: App,
    reloader: Reloader,
    mut stream: TcpStream,
    peer: SocketAddr,
    serving: impl Send,
) {
    // Each event of a stream is a small write, which must not wait for the next.
    drop(stream.set_nodelay(true));
    {
        let service = hyper::service::service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            reloader.router().oneshot(request)
        });
        let mut connection = pin!(
            hyper::server::conn::http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(IDLE_CONNECTION)
                .serve_connection(TokioIo::new(&mut stream), service)
        );
        // A client that goes away or speaks no HTTP is not the operator's concern.
        if app.stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            drop(connection.await);
        }
    }
    drop((stream.shutdown().await, serving));
    drop(timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await);
}

/// Many systems start a process with room for 1024 open files, fewer than the streams we allow.
fn allow_many_connections() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let limit = getrlimit(Resource::Nofile);
        if let Err(cause) = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit })
        {
            tracing::debug!(%cause, "the limit on open files stays as it is");
        }
    }
}
